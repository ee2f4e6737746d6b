package typescript

import (
	"strings"

	"xfile/internal/code/facts"
)

// docParser reads the types in JSDoc, which mix TypeScript's syntax with Closure's.
type docParser struct {
	w       *walker
	at, end int32
	depth   int
	failed  bool
}

const maxDocTypeDepth = 50

// docType returns the type written in a tag's braces. One that cannot be read says nothing.
func (w *walker) docType(written span) exprID {
	if written.start == written.end {
		return 0
	}
	local := w.local
	w.local = local || w.Decls[w.owner].Kind != facts.KindAlias
	p := docParser{w: w, at: written.start, end: written.end}
	t := p.rest()
	p.take("=")
	if w.local = local; p.failed || p.peek() != 0 || t == 0 {
		return w.anything()
	}
	return t
}

// skipBlanks stays on the line.
func (p *docParser) skipBlanks() {
	for p.at < p.end && (p.w.text[p.at] == ' ' || p.w.text[p.at] == '\t') {
		p.at++
	}
}

// peek returns the next byte after any space and margin, or 0 at the end.
func (p *docParser) peek() byte {
	for p.skipBlanks(); p.at < p.end; p.skipBlanks() {
		if p.w.text[p.at] != '\n' {
			return p.w.text[p.at]
		}
		p.at++
		if p.skipBlanks(); p.at < p.end && p.w.text[p.at] == '*' {
			p.at++
		}
	}
	return 0
}

func (p *docParser) take(token string) bool {
	if p.peek() == 0 || !strings.HasPrefix(p.w.text[p.at:p.end], token) {
		return false
	}
	p.at += int32(len(token))
	return true
}

func (p *docParser) expect(token string) { p.failed = !p.take(token) || p.failed }

func (p *docParser) name() span {
	p.peek()
	start := p.at
	for p.at < p.end && isNameByte(p.w.text[p.at]) {
		p.at++
	}
	return span{start, p.at}
}

func (p *docParser) dottedName() span {
	start := p.at
	for p.at < p.end && (isNameByte(p.w.text[p.at]) || p.w.text[p.at] == '.') {
		p.at++
	}
	return span{start, p.at}
}

// braced returns what stands between balanced braces, if they come next.
func (p *docParser) braced() span {
	if p.skipBlanks(); p.at >= p.end || p.w.text[p.at] != '{' {
		return span{}
	}
	depth := 0
	for i := p.at; i < p.end; i++ {
		switch p.w.text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				inner := span{p.at + 1, i}
				p.at = i + 1
				return inner
			}
		}
	}
	return span{}
}

func (p *docParser) rest() exprID {
	if p.take("...") {
		return p.w.builtin("Array", p.union())
	}
	return p.union()
}

func (p *docParser) union() (t exprID) {
	if p.depth++; p.depth > maxDocTypeDepth {
		p.failed = true
		return 0
	}
	p.take("|")
	for more := true; more && !p.failed; more = p.take("|") {
		part := p.postfix()
		for p.take("&") {
			part = p.w.binary(facts.OpIntersection, part, p.postfix())
		}
		t = p.w.Union(t, part)
	}
	p.depth--
	return t
}

func (p *docParser) postfix() exprID {
	if p.take("?") || p.take("!") {
		if next := p.peek(); next == 0 || strings.IndexByte(",>)=|", next) >= 0 {
			return p.w.anything()
		}
	}
	start := p.at
	t := p.primary()
	for !p.failed {
		switch {
		case p.take("[]"):
			t = p.w.builtin("Array", t)
		case p.take("["):
			t = p.w.computed(span{start, p.at}, func() exprID { return p.w.lookup(t, p.union()) })
			p.expect("]")
		case !p.take("?") && !p.take("!"):
			return t
		}
	}
	return 0
}

func (p *docParser) list(closer string) (items []exprID) {
	for !p.failed && !p.take(closer) {
		items = append(items, p.rest())
		p.failed = p.failed || !p.take(",") && p.peek() != closer[0]
	}
	return items
}

func (p *docParser) quoted() span {
	quote := p.peek()
	if quote == '"' || quote == '\'' || quote == '`' {
		if length := strings.IndexByte(p.w.text[p.at+1:p.end], quote); length >= 0 {
			text := span{p.at + 1, p.at + 1 + int32(length)}
			p.at = text.end + 1
			return text
		}
	}
	p.failed = true
	return span{}
}

func (p *docParser) primary() exprID {
	switch next := p.peek(); {
	case p.take("*"):
		return p.w.anything()
	case next == '"' || next == '\'' || next == '`':
		return p.w.literal(p.w.source(p.quoted()), facts.StringLiteral)
	case next == '-' || next >= '0' && next <= '9':
		start := p.at
		p.at++
		return p.w.literal(p.w.text[start:p.dottedName().end], facts.NumberLiteral)
	case next == '{':
		return p.object()
	case p.take("["):
		return p.w.operation(facts.OpTuple, 0, p.list("]")...)
	case next == '(' && p.isArrow():
		return p.function("=>")
	case p.take("("):
		defer p.expect(")")
		return p.union()
	}
	return p.named()
}

// isArrow looks past the parentheses that come next.
func (p *docParser) isArrow() bool {
	ahead := *p
	for depth := 0; ahead.at < ahead.end; ahead.at++ {
		switch p.w.text[ahead.at] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				ahead.at++
				return ahead.take("=>")
			}
		}
	}
	return false
}

func (p *docParser) named() exprID {
	w, name := p.w, p.name()
	switch word := w.source(name); word {
	case "":
		p.failed = true
		return 0
	case "string", "number", "boolean", "void", "never", "null", "undefined", "any", "unknown", "object", "symbol", "bigint":
		return w.keywordType(word)
	case "true", "false":
		return w.literal(word, facts.BooleanLiteral)
	case "this":
		return w.selfType()
	case "function":
		return p.function(":")
	case "readonly", "asserts":
		return p.union()
	case "keyof":
		return w.computed(name, func() exprID { return w.Unary(facts.OpKeyOf, p.postfix(), 0) })
	case "typeof":
		name = p.name()
		if w.source(name) == "import" {
			return w.Unary(facts.OpTypeOf, p.members(w.Unary(facts.OpWhole, p.module(), 0)), 0)
		}
		x := facts.Expr{Role: facts.Read, Name: w.Str(w.source(name)), Start: name.start}
		return w.Unary(facts.OpTypeOf, p.members(w.Read(w.Find(x.Name, facts.ValueSpace), x)), 0)
	case "import":
		return p.applied(p.members(p.module()))
	case "Object":
		if !p.take("<") && !p.take(".<") {
			return w.anything()
		}
		types := p.list(">")
		return w.namelessType(facts.KindInterface, name, func(id declID) {
			if len(types) == 2 {
				w.setType(w.unnamedMember(id, indexKey, facts.KindField, name), types[1])
			}
		})
	}
	if p.take("is ") {
		return w.predicate(w.source(name), p.union())
	}
	flags := facts.InType
	if rest := w.text[p.at:p.end]; strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, ".<") {
		flags = 0
	}
	return p.applied(p.members(w.typeName(name, flags)))
}

func (p *docParser) module() exprID {
	p.expect("(")
	defer p.expect(")")
	return p.w.importOf(p.quoted(), facts.Deferred)
}

func (p *docParser) members(t exprID) exprID {
	for p.take(".") && p.peek() != '<' {
		t = p.w.typeMember(t, p.name(), 0)
	}
	return t
}

func (p *docParser) applied(t exprID) exprID {
	if p.take("<") {
		return p.w.operation(facts.OpIndex, t, p.list(">")...)
	}
	return t
}

// function reads `(a: A) => B` or `(A): B`, by what stands before the result.
func (p *docParser) function(arrow string) exprID {
	w := p.w
	if !p.take("(") {
		return w.anything()
	}
	return w.namelessType(facts.KindFunction, span{p.at, p.at}, func(id declID) {
		var params []declID
		for !p.failed && !p.take(")") {
			start, flags := p.at, facts.Optional
			if p.take("...") {
				flags = facts.Variadic
			}
			ahead := *p
			name := w.source(ahead.name())
			if ahead.take("?"); ahead.take(":") {
				if p.at = ahead.at; name == "this" || name == "new" {
					flags = facts.Receiver
				}
			}
			written := p.union()
			if p.take("="); flags == facts.Variadic && arrow == ":" {
				written = w.builtin("Array", written)
			}
			params = append(params, w.docSignatureParameter(span{start, p.at}, written, flags))
			p.failed = p.failed || !p.take(",") && p.peek() != ')'
		}
		list := facts.NewList(w.Builder, params...)
		if w.Detail(id).Params = list; p.take(arrow) {
			w.setType(id, p.union())
		}
	})
}

func (p *docParser) object() exprID {
	w := p.w
	p.expect("{")
	return w.namelessType(facts.KindInterface, span{p.at, p.at}, func(id declID) {
		for !p.failed && !p.take("}") {
			p.take("readonly ")
			p.objectMember(id)
			_ = p.take(",") || p.take(";")
		}
	})
}

func (p *docParser) objectMember(owner declID) {
	w := p.w
	if p.take("[") {
		name := p.name()
		p.expect(":")
		p.union()
		p.expect("]")
		p.expect(":")
		w.setType(w.unnamedMember(owner, indexKey, facts.KindField, name), p.union())
		return
	}
	name := p.name()
	if name.start == name.end {
		if name = p.quoted(); p.failed {
			return
		}
	}
	member, start := w.docField(owner, name, name, p.take("?")), p.at
	if p.peek() == '(' {
		w.setType(member, p.function(":"))
	} else if p.take(":") {
		start = p.at
		w.setType(member, p.union())
	}
	w.describeHolder(member, holder{}, span{start, p.at}, nil)
}

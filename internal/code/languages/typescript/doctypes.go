package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

const maxDocTypeDepth = 50

// docType returns the type written in a tag's braces, which mixes TypeScript's syntax with
// Closure's. One that cannot be read says nothing.
func (w *walker) docType(written span) exprID {
	if written.IsEmpty() {
		return 0
	}
	wasLocal := w.local
	w.local = wasLocal || w.Decls[w.owner].Kind != facts.KindAlias // only a @typedef's members can be named
	p := docParser{w: w, at: written.Start, end: written.End}
	t := p.rest()
	w.local = wasLocal
	p.take("=")
	if p.failed || p.peek() != 0 || t == 0 {
		return w.anything()
	}
	return t
}

func (p *docParser) rest() exprID {
	if p.take("...") {
		return p.w.Builtin("Array", p.union())
	}
	return p.union()
}

func (p *docParser) union() (t exprID) {
	if p.depth == maxDocTypeDepth {
		p.failed = true
		return 0
	}
	p.depth++
	p.take("|")
	for more := true; more && !p.failed; more = p.take("|") {
		t = p.w.Union(t, p.intersection())
	}
	p.depth--
	return t
}

func (p *docParser) intersection() exprID {
	t := p.postfix()
	for p.take("&") {
		t = p.w.Binary(facts.OpIntersection, t, p.postfix())
	}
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
			t = p.w.Builtin("Array", t)
		case p.take("["):
			t = p.w.computed(walk.Between(start, p.at), func() exprID { return p.w.lookup(t, p.union()) })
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
		p.endItem(closer)
	}
	return items
}

func (p *docParser) primary() exprID {
	switch next := p.peek(); {
	case p.take("*"):
		return p.w.anything()
	case isQuote(next):
		return p.w.literal(p.w.SourceOf(p.quoted()), facts.StringLiteral)
	case next == '-' || next >= '0' && next <= '9':
		start := p.at
		p.at++
		return p.w.literal(p.w.Source[start:p.dottedName().End], facts.NumberLiteral)
	case next == '{':
		return p.object()
	case p.take("["):
		return p.w.Operation(facts.OpTuple, 0, p.list("]")...)
	case next == '(' && p.isArrow():
		return p.function("=>")
	case p.take("("):
		defer p.expect(")")
		return p.union()
	}
	return p.named()
}

func (p *docParser) named() exprID {
	w, name := p.w, p.name()
	switch word := w.SourceOf(name); word {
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
		return w.Unary(facts.OpTypeOf, p.members(p.value()), 0)
	case "import":
		return p.applied(p.members(p.module()))
	case "Object":
		return p.dictionary(name)
	}
	if p.take("is ") {
		return w.predicate(w.SourceOf(name), p.union())
	}
	flags := facts.InType
	rest := w.Source[p.at:p.end]
	if isQualifier := strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, ".<"); isQualifier {
		flags = 0
	}
	return p.applied(p.members(w.typeName(name, flags)))
}

// value reads the name or the import after `typeof`.
func (p *docParser) value() exprID {
	w, name := p.w, p.name()
	if w.SourceOf(name) == "import" {
		return w.Unary(facts.OpWhole, p.module(), 0)
	}
	x := facts.Expr{Role: facts.Read, Name: w.Str(w.SourceOf(name)), Start: name.Start}
	return w.Read(w.Find(x.Name, facts.ValueSpace), x)
}

// dictionary reads what follows the keyword in `Object<K, V>`.
func (p *docParser) dictionary(keyword span) exprID {
	w := p.w
	if !p.take("<") && !p.take(".<") {
		return w.anything()
	}
	types := p.list(">")
	return w.namelessType(facts.KindInterface, keyword, func(id declID) {
		if len(types) == 2 {
			w.SetType(w.unnamedMember(id, indexKey, facts.KindField, keyword), types[1])
		}
	})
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
		return p.w.Operation(facts.OpIndex, t, p.list(">")...)
	}
	return t
}

// function reads `(a: A) => B` or Closure's `(A): B`, by what stands before the result.
func (p *docParser) function(arrow string) exprID {
	w := p.w
	if !p.take("(") {
		return w.anything()
	}
	return w.namelessType(facts.KindFunction, walk.Between(p.at, p.at), func(id declID) {
		var params []declID
		for !p.failed && !p.take(")") {
			params = append(params, p.parameter(arrow == ":"))
			p.endItem(")")
		}
		w.SetParams(id, params)
		if p.take(arrow) {
			w.SetType(id, p.union())
		}
	})
}

func (p *docParser) parameter(isClosureStyle bool) declID {
	start, flags := p.at, facts.Optional
	if p.take("...") {
		flags = facts.Variadic
	}
	label := p.label()
	if label == "this" || label == "new" {
		flags = facts.Receiver
	}
	written := p.union()
	p.take("=")
	if flags == facts.Variadic && isClosureStyle { // it gives the type of each, and not of all
		written = p.w.Builtin("Array", written)
	}
	return p.w.docSignatureParameter(walk.Between(start, p.at), written, flags)
}

func (p *docParser) object() exprID {
	p.expect("{")
	return p.w.namelessType(facts.KindInterface, walk.Between(p.at, p.at), func(id declID) {
		for !p.failed && !p.take("}") {
			p.take("readonly ")
			if p.take("[") {
				p.indexSignature(id)
			} else {
				p.property(id)
			}
			if !p.take(",") {
				p.take(";")
			}
		}
	})
}

// indexSignature reads what follows the bracket in `[key: K]: V`.
func (p *docParser) indexSignature(owner declID) {
	name := p.name()
	p.expect(":")
	p.union()
	p.expect("]")
	p.expect(":")
	member := p.w.unnamedMember(owner, indexKey, facts.KindField, name)
	p.w.SetType(member, p.union())
}

func (p *docParser) property(owner declID) {
	w, name := p.w, p.name()
	if name.IsEmpty() {
		name = p.quoted()
	}
	if p.failed {
		return
	}
	isOptional := p.take("?")
	member := w.docField(owner, name, name, isOptional)
	start := p.at
	if p.peek() == '(' {
		w.SetType(member, p.function(":"))
	} else if p.take(":") {
		start = p.at
		w.SetType(member, p.union())
	}
	w.describeHolder(member, holder{}, walk.Between(start, p.at), nil)
}

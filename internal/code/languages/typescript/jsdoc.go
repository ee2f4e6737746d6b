package typescript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
)

// jsdoc is a documentation comment. Its methods accept nil.
type jsdoc struct {
	span
	// tags are read only in JavaScript, as TypeScript ignores their types.
	tags []docTag
}

// docTag is `@name {written} word`, or `[word]` if it is optional.
type docTag struct {
	name                 string
	whole, written, word span
	optional             bool
}

func docComments(roots []node) (comments []span) {
	for _, root := range roots {
		for n := range root.Descendants() {
			if n.IsComment() && n.End()-n.Start() > 4 && strings.HasPrefix(n.Text(), "/**") {
				comments = append(comments, spanOf(n))
			}
		}
	}
	slices.SortFunc(comments, func(a, b span) int { return int(a.start - b.start) })
	return comments
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

// docBefore returns the comment that documents what starts at an offset. Line comments,
// such as a linter's, may stand between them.
func (w *walker) docBefore(at int32) *jsdoc {
	i, _ := slices.BinarySearchFunc(w.comments, at+1, func(c span, at int32) int { return int(c.end - at) })
	if i == 0 {
		return nil
	}
	for gap := w.text[w.comments[i-1].end:at]; ; {
		if gap = strings.TrimLeft(gap, " \t\n"); gap == "" {
			break
		}
		if !strings.HasPrefix(gap, "//") {
			return nil
		}
		_, gap, _ = strings.Cut(gap, "\n")
	}
	doc := w.readDoc(w.comments[i-1])
	if doc.tag("typedef") != nil && doc.tag("param") == nil || doc.tag("callback") != nil {
		return nil // it is a declaration of its own
	}
	return doc
}

func (w *walker) readDoc(comment span) *jsdoc {
	if w.lastDoc != nil && w.lastDoc.span == comment {
		return w.lastDoc
	}
	doc, end := &jsdoc{span: comment}, comment.end-2
	for at := comment.start; w.isJavaScript; {
		i := strings.IndexByte(w.text[at:end], '@')
		if i < 0 {
			break
		}
		at += int32(i)
		if before := w.text[at-1]; !isSpace(before) && before != '*' {
			at++
			continue
		}
		tag := w.readTag(at, end)
		doc.tags, at = append(doc.tags, tag), tag.whole.end
	}
	w.lastDoc = doc
	return doc
}

func (w *walker) readTag(start, end int32) docTag {
	p := docParser{w: w, at: start + 1, end: end}
	tag := docTag{name: w.source(p.name())}
	if tag.name != "import" {
		tag.written = p.braced()
		p.skipBlanks()
		tag.optional = p.at < end && w.text[p.at] == '['
		if tag.optional {
			p.at++
		}
		// A name path such as A~B declares nothing that code can name.
		if tag.word = p.dottedName(); p.at < end && strings.IndexByte("~#", w.text[p.at]) >= 0 {
			tag.word = span{}
		}
	}
	if tag.written == (span{}) && (tag.name == "param" || tag.name == "property") {
		tag.written = p.braced()
	}
	tag.whole = span{start, p.at}
	return tag
}

// tag returns the first tag of a name that has a type.
func (d *jsdoc) tag(name string) *docTag {
	if d != nil {
		for i := range d.tags {
			if tag := &d.tags[i]; tag.name == name && (tag.written != span{} || name == "typedef" || name == "callback") {
				return tag
			}
		}
	}
	return nil
}

func (d *jsdoc) result() *docTag { return cmp.Or(d.tag("returns"), d.tag("return")) }

func (t *docTag) isParameter() bool {
	return t.name == "param" || t.name == "arg" || t.name == "argument"
}
func (t *docTag) isProperty() bool { return t.name == "property" || t.name == "prop" }

// parameterTag returns the position among the tags of a parameter's, or -1. A pattern has
// no name, and is matched by its place.
func (w *walker) parameterTag(doc *jsdoc, index int, p parameter) int {
	if doc == nil {
		return -1
	}
	place := 0
	for i := range doc.tags {
		if word := w.source(doc.tags[i].word); doc.tags[i].isParameter() && !strings.Contains(word, ".") {
			if word == p.pattern.Text() || place == index && p.pattern.Kind() != "identifier" {
				return i
			}
			place++
		}
	}
	return -1
}

func (w *walker) docParameter(d *facts.Decl, doc *jsdoc, index int, p parameter) {
	if i := w.parameterTag(doc, index, p); i >= 0 {
		if d.Type = w.taggedType(doc.tags[i:]); w.isOptional(doc.tags[i]) {
			d.Flags |= facts.Optional
		}
	} else if w.isJavaScript {
		d.Flags |= facts.Optional
	}
}

func (w *walker) isOptional(tag docTag) bool {
	return tag.optional || strings.HasSuffix(w.source(tag.written), "=")
}

// taggedType returns the type of the first tag. Those after it may list its members,
// as in `@param {Object} a` and `@param {B} a.b`.
func (w *walker) taggedType(tags []docTag) exprID {
	prefix := w.source(tags[0].word) + "."
	if len(tags) > 1 && strings.HasPrefix(w.source(tags[1].word), prefix) && isPlainObject(w.source(tags[0].written)) {
		return w.taggedObject(tags[0].whole, tags[1:], prefix)
	}
	return w.docType(tags[0].written)
}

func isPlainObject(written string) bool {
	return written == "" || written == "Object" || written == "object"
}

func (w *walker) taggedObject(whole span, tags []docTag, prefix string) exprID {
	return w.namelessType(facts.KindInterface, whole, func(id declID) {
		for i, tag := range tags {
			name, ok := strings.CutPrefix(w.source(tag.word), prefix)
			if ok && name != "" && !strings.Contains(name, ".") && (tag.isProperty() || prefix != "" && tag.isParameter()) {
				member := w.docField(id, span{tag.word.end - int32(len(name)), tag.word.end}, tag.whole, w.isOptional(tag))
				w.setType(member, w.taggedType(tags[i:]))
				w.describeHolder(member, holder{}, tag.written, nil)
			}
		}
	})
}

func (w *walker) docField(owner declID, name, whole span, optional bool) declID {
	d := w.declaration(facts.KindField, name, whole)
	if optional {
		d.Flags |= facts.Optional
	}
	return w.addMember(memberKey{owner, d.Name}, d)
}

func (w *walker) docTypeParameters(doc *jsdoc) (params []declID) {
	if doc == nil {
		return nil
	}
	for _, tag := range doc.tags {
		if tag.name != "template" || tag.word.start == tag.word.end {
			continue
		}
		params = append(params, w.typeParameter(tag.word, tag.whole))
		first := params[len(params)-1]
		w.setType(first, w.docType(tag.written))
		p := docParser{w: w, at: tag.word.end, end: doc.end - 2}
		if tag.optional && p.take("=") {
			w.setValue(first, p.union())
		}
		for p.take(",") {
			params = append(params, w.typeParameter(p.name(), tag.whole))
		}
	}
	return params
}

// docDeclarations declares the file's @typedef, @callback and @import names, wherever they stand.
func (w *walker) docDeclarations() {
	var declaring []*jsdoc
	for _, comment := range w.comments {
		text := w.source(comment)
		if !strings.Contains(text, "@typedef") && !strings.Contains(text, "@callback") && !strings.Contains(text, "@import") {
			continue
		}
		doc := w.readDoc(comment)
		declaring = append(declaring, doc)
		for _, tag := range doc.tags {
			if tag.declaresType() {
				w.hoistName(w.source(tag.word), facts.TypeSpace, true)
			} else if tag.name == "import" {
				w.docImport(span{tag.whole.end, doc.end - 2})
			}
		}
	}
	for _, doc := range declaring {
		for i, tag := range doc.tags {
			if tag.declaresType() {
				rest := doc.tags[i+1:]
				if next := slices.IndexFunc(rest, docTag.declaresType); next >= 0 {
					rest = rest[:next]
				}
				w.docAlias(doc, tag, rest)
			}
		}
	}
}

func (t docTag) declaresType() bool {
	return (t.name == "typedef" || t.name == "callback") && t.word.start < t.word.end
}

func (w *walker) docAlias(doc *jsdoc, tag docTag, rest []docTag) {
	id := w.define(w.declaration(facts.KindAlias, tag.word, doc.span))
	outer, mark := w.surroundings, w.Enter()
	w.owner = id
	w.setTypeParameters(id, w.docTypeParameters(doc))
	switch {
	case tag.name == "callback":
		w.setType(id, w.docCallback(tag.whole, rest))
	case isPlainObject(w.source(tag.written)):
		w.setType(id, w.taggedObject(tag.whole, rest, ""))
	default:
		w.setType(id, w.docType(tag.written))
	}
	w.Leave(mark)
	w.surroundings = outer
	signature := "type " + w.Name(id)
	if !isPlainObject(w.source(tag.written)) {
		signature += " = " + w.oneLine(tag.written, maxAlias)
	}
	w.describe(id, signature, doc)
}

func (w *walker) docCallback(whole span, tags []docTag) exprID {
	return w.namelessType(facts.KindFunction, whole, func(id declID) {
		w.local = true
		var params []declID
		for i, tag := range tags {
			if tag.isParameter() && !strings.Contains(w.source(tag.word), ".") {
				params = append(params, w.docSignatureParameter(tag.whole, w.taggedType(tags[i:]), facts.Optional))
			} else if tag.name == "returns" || tag.name == "return" {
				w.setType(id, w.docType(tag.written))
			}
		}
		list := facts.NewList(w.Builder, params...)
		w.Detail(id).Params = list
	})
}

func (w *walker) docSignatureParameter(whole span, written exprID, flags facts.DeclFlags) declID {
	id := w.nameless(facts.KindParameter, whole)
	w.Decls[id].Type, w.Decls[id].Flags = written, flags|facts.Local
	return id
}

var docImportSource = regexp.MustCompile(`^[^@"']*\bfrom\s+["']([^"'\n]+)["']`)

// docImport handles what follows @import.
func (w *walker) docImport(text span) {
	match := docImportSource.FindStringSubmatchIndex(w.source(text))
	if match == nil {
		return
	}
	module := w.importOf(span{text.start + int32(match[2]), text.start + int32(match[3])}, facts.Deferred)
	bind := func(local span, value exprID) {
		if local.start < local.end {
			w.bindImport(local, text, value, facts.TypeSpace)
		}
	}
	p := docParser{w: w, at: text.start, end: text.end}
	if p.take("*") && p.take("as") {
		bind(p.name(), module)
		return
	}
	if local := p.name(); local.start < local.end {
		bind(local, w.defaultImport(module, local, facts.Deferred))
		p.take(",")
	}
	for more := p.take("{"); more; more = p.take(",") {
		name := p.name()
		if local := name; name.start < name.end {
			if p.take("as ") {
				local = p.name()
			}
			bind(local, w.imported(module, name, facts.Deferred))
		}
	}
}

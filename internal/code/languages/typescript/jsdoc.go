package typescript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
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

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

// docBefore returns the comment that documents what starts at an offset.
func (w *walker) docBefore(at int32) *jsdoc {
	comment, found := w.DocBlockBefore(at)
	if !found {
		return nil
	}
	doc := w.readDoc(comment)
	if doc.tag("typedef") != nil && doc.tag("param") == nil || doc.tag("callback") != nil {
		return nil // it is a declaration of its own
	}
	_, own := splitOverloads(doc)
	return own
}

func (w *walker) readDoc(comment span) *jsdoc {
	if w.lastDoc == nil || w.lastDoc.span != comment {
		w.lastDoc = &jsdoc{span: comment}
		if w.isJavaScript {
			w.lastDoc.tags = w.readTags(comment)
		}
	}
	return w.lastDoc
}

// textEnd returns where the closing */ of a comment starts.
func textEnd(comment span) int32 { return comment.End - int32(len("*/")) }

func (w *walker) readTags(comment span) (tags []docTag) {
	for at, end := comment.Start, textEnd(comment); ; {
		distance := strings.IndexByte(w.Source[at:end], '@')
		if distance < 0 {
			return tags
		}
		at += int32(distance)
		if before := w.Source[at-1]; !isSpace(before) && before != '*' { // as in an address
			at++
			continue
		}
		tag := w.readTag(at, end)
		tags = append(tags, tag)
		at = tag.whole.End
	}
}

func (w *walker) readTag(start, end int32) docTag {
	p := docParser{w: w, at: start + 1, end: end}
	tag := docTag{name: w.SourceOf(p.name())}
	if tag.name != "import" {
		tag.written = p.braced()
		p.skipBlanks()
		tag.optional = p.current() == '['
		if tag.optional {
			p.at++
		}
		tag.word = p.dottedName()
		if p.current() == '~' || p.current() == '#' { // a name path such as A~B declares nothing that code can name
			tag.word = span{}
		}
	}
	if !tag.hasType() && (tag.name == "param" || tag.name == "property") { // the type may also follow the name
		tag.written = p.braced()
	}
	tag.whole = walk.Between(start, p.at)
	return tag
}

// tag returns the first tag of a name that has a type, or that declares one.
func (d *jsdoc) tag(name string) *docTag {
	if d == nil {
		return nil
	}
	for i := range d.tags {
		if tag := &d.tags[i]; tag.name == name && (tag.hasType() || name == "typedef" || name == "callback") {
			return tag
		}
	}
	return nil
}

// result returns the tag with the type of what a function returns.
func (d *jsdoc) result(function facts.Decl) *docTag {
	tag := cmp.Or(d.tag("returns"), d.tag("return"))
	if tag == nil && function.Is(facts.Getter) {
		return d.tag("type")
	}
	return tag
}

func (t *docTag) hasType() bool { return t.written != span{} }

func (t *docTag) isParameter() bool {
	return t.name == "param" || t.name == "arg" || t.name == "argument"
}
func (t *docTag) isProperty() bool { return t.name == "property" || t.name == "prop" }

// isWholeParameter reports a @param that is not about a member of one, as `@param {B} a.b` is.
func (w *walker) isWholeParameter(tag *docTag) bool {
	return tag.isParameter() && !strings.Contains(w.SourceOf(tag.word), ".")
}

// parameterTags returns the tags from a parameter's own on, or nil. A pattern has no name, and is matched by its place.
func (w *walker) parameterTags(doc *jsdoc, index int, p parameter) []docTag {
	if doc == nil {
		return nil
	}
	place := 0
	for i := range doc.tags {
		if !w.isWholeParameter(&doc.tags[i]) {
			continue
		}
		if w.SourceOf(doc.tags[i].word) == p.pattern.Text() || place == index && p.pattern.Kind() != "identifier" {
			return doc.tags[i:]
		}
		place++
	}
	return nil
}

// docParameter gives a parameter the type from its tag. In JavaScript, one without a tag may be left out.
func (w *walker) docParameter(d *facts.Decl, doc *jsdoc, index int, p parameter) {
	isOptional := w.isJavaScript
	if tags := w.parameterTags(doc, index, p); tags != nil {
		d.Type = w.taggedType(tags)
		isOptional = w.isOptional(tags[0])
	}
	if isOptional {
		d.Flags |= facts.Optional
	}
}

func (w *walker) isOptional(tag docTag) bool {
	return tag.optional || strings.HasSuffix(w.SourceOf(tag.written), "=")
}

// isRest reports `@param {...A} a`.
func (w *walker) isRest(tag docTag) bool { return strings.HasPrefix(w.SourceOf(tag.written), "...") }

// taggedType returns the type of the first tag. Those after it may list its members,
// as in `@param {Object} a` and `@param {B} a.b`.
func (w *walker) taggedType(tags []docTag) exprID {
	prefix := w.SourceOf(tags[0].word) + "."
	if len(tags) > 1 && strings.HasPrefix(w.SourceOf(tags[1].word), prefix) && isPlainObject(w.SourceOf(tags[0].written)) {
		return w.taggedObject(tags[0].whole, tags[1:], prefix)
	}
	return w.docType(tags[0].written)
}

func isPlainObject(written string) bool {
	return written == "" || written == "Object" || written == "object"
}

// taggedObject returns the type whose members some tags list, each with a prefix before its name.
func (w *walker) taggedObject(whole span, tags []docTag, prefix string) exprID {
	return w.namelessType(facts.KindInterface, whole, func(id declID) {
		for i, tag := range tags {
			name, hasPrefix := strings.CutPrefix(w.SourceOf(tag.word), prefix)
			isOwnMember := hasPrefix && name != "" && !strings.Contains(name, ".")
			listsMember := tag.isProperty() || prefix != "" && tag.isParameter()
			if !isOwnMember || !listsMember {
				continue
			}
			nameAt := walk.Between(tag.word.Start+int32(len(prefix)), tag.word.End)
			member := w.docField(id, nameAt, tag.whole, w.isOptional(tag))
			w.SetType(member, w.taggedType(tags[i:]))
			w.describeHolder(member, holder{}, tag.written, nil)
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
		if tag.name != "template" || tag.word.IsEmpty() {
			continue
		}
		params = append(params, w.typeParameter(tag.word, tag.whole))
		first := params[len(params)-1]
		w.SetType(first, w.docType(tag.written))
		p := docParser{w: w, at: tag.word.End, end: textEnd(doc.span)}
		if tag.optional && p.take("=") {
			w.SetValue(first, p.union())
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
	for _, comment := range w.Comments {
		if !w.IsDocBlock(comment) || !mayDeclare(w.SourceOf(comment)) {
			continue
		}
		doc := w.readDoc(comment)
		declaring = append(declaring, doc)
		for _, tag := range doc.tags {
			if tag.declaresType() {
				w.hoistName(w.SourceOf(tag.word), facts.TypeSpace, true)
			} else if tag.name == "import" {
				w.docImport(walk.Between(tag.whole.End, textEnd(comment)))
			}
		}
	}
	for _, doc := range declaring {
		for i, tag := range doc.tags {
			if tag.declaresType() {
				w.docAlias(doc, tag, untilNextType(doc.tags[i+1:]))
			}
		}
	}
}

// mayDeclare spares most comments the cost of reading their tags.
func mayDeclare(comment string) bool {
	return strings.Contains(comment, "@typedef") || strings.Contains(comment, "@callback") || strings.Contains(comment, "@import")
}

func untilNextType(tags []docTag) []docTag {
	if next := slices.IndexFunc(tags, docTag.declaresType); next >= 0 {
		return tags[:next]
	}
	return tags
}

func (t docTag) declaresType() bool {
	return (t.name == "typedef" || t.name == "callback") && !t.word.IsEmpty()
}

// docAlias declares a @typedef or a @callback. The tags after it list its members or its parameters.
func (w *walker) docAlias(doc *jsdoc, tag docTag, rest []docTag) {
	id := w.define(w.declaration(facts.KindAlias, tag.word, doc.span))
	listsMembers := isPlainObject(w.SourceOf(tag.written))
	w.inScopeOf(id, func() {
		w.SetTypeParams(id, w.docTypeParameters(doc))
		switch {
		case tag.name == "callback":
			w.SetType(id, w.docCallback(tag.whole, rest))
		case listsMembers:
			w.SetType(id, w.taggedObject(tag.whole, rest, ""))
		default:
			w.SetType(id, w.docType(tag.written))
		}
	})
	signature := "type " + w.Name(id)
	if !listsMembers {
		signature += " = " + w.OneLine(tag.written, walk.MaxType)
	}
	w.describe(id, signature, doc)
}

func (w *walker) docCallback(whole span, tags []docTag) exprID {
	return w.namelessType(facts.KindFunction, whole, func(id declID) {
		w.local = true
		var params []declID
		for i, tag := range tags {
			if w.isWholeParameter(&tag) {
				params = append(params, w.docSignatureParameter(tag.whole, w.taggedType(tags[i:]), facts.Optional))
			} else if tag.name == "returns" || tag.name == "return" {
				w.SetType(id, w.docType(tag.written))
			}
		}
		w.SetParams(id, params)
	})
}

func (w *walker) docSignatureParameter(whole span, written exprID, flags facts.DeclFlags) declID {
	id := w.nameless(facts.KindParameter, whole)
	w.Decls[id].Flags |= flags
	w.SetType(id, written)
	return id
}

var docImportSource = regexp.MustCompile(`^[^@"']*\bfrom\s+["']([^"'\n]+)["']`)

// docImport handles what follows @import.
func (w *walker) docImport(clause span) {
	match := docImportSource.FindStringSubmatchIndex(w.SourceOf(clause))
	if match == nil {
		return
	}
	module := w.importOf(walk.Between(clause.Start+int32(match[2]), clause.Start+int32(match[3])), facts.Deferred)
	bind := func(local span, value exprID) {
		if !local.IsEmpty() {
			w.bindImport(local, clause, value, facts.TypeSpace)
		}
	}
	p := docParser{w: w, at: clause.Start, end: clause.End}
	if p.take("*") && p.take("as") {
		bind(p.name(), module)
		return
	}
	defaultName := p.name()
	if !defaultName.IsEmpty() {
		bind(defaultName, w.defaultImport(module, defaultName, facts.Deferred))
		p.take(",")
	}
	for more := p.take("{"); more; more = p.take(",") {
		name := p.name()
		if name.IsEmpty() {
			continue
		}
		local := name
		if p.take("as ") {
			local = p.name()
		}
		bind(local, w.Imported(module, name, facts.Deferred))
	}
}

package typescript

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

// This file declares the overloads that JSDoc gives a function, each by an @overload and the tags after it.

// docOverloads returns one jsdoc for each @overload in the comments that directly precede an offset.
func (w *walker) docOverloads(at int32) (overloads []*jsdoc) {
	if !w.isJavaScript {
		return nil
	}
	for {
		comment, found := w.DocBlockBefore(at)
		if !found {
			return overloads
		}
		inComment, _ := splitOverloads(w.readDoc(comment))
		overloads = append(inComment, overloads...)
		at = comment.Start
	}
}

// splitOverloads parts the tags of a comment's overloads from the rest, which describe the implementation.
func splitOverloads(doc *jsdoc) (overloads []*jsdoc, rest *jsdoc) {
	if !slices.ContainsFunc(doc.tags, docTag.startsOverload) {
		return nil, doc
	}
	rest = &jsdoc{span: doc.span}
	current := rest
	for _, tag := range doc.tags {
		switch {
		case tag.startsOverload():
			current = &jsdoc{span: doc.span}
			overloads = append(overloads, current)
		case tag.name == "template": // it holds for the whole comment
			rest.tags = append(rest.tags, tag)
		default:
			current.tags = append(current.tags, tag)
		}
		if endsOverload := tag.name == "returns" || tag.name == "return"; endsOverload {
			current = rest
		}
	}
	for _, overload := range overloads {
		overload.tags = append(overload.tags, slices.DeleteFunc(slices.Clone(rest.tags), isNoTemplate)...)
	}
	return overloads, rest
}

func (t docTag) startsOverload() bool { return t.name == "overload" }

func isNoTemplate(t docTag) bool { return t.name != "template" }

// declareDocOverloads must come before the implementation is declared. The comments do not spell
// the name, so each overload has the place of the implementation.
func (w *walker) declareDocOverloads(implementation facts.Decl, n node, declare func(facts.Decl) declID) {
	for _, doc := range w.docOverloads(implementation.Start) {
		d := implementation
		d.Flags |= facts.Bodiless
		id := declare(d)
		outer := w.surroundings
		w.Function(func() {
			w.owner = id
			w.local = true
			w.SetTypeParams(id, w.docTypeParameters(doc))
			w.docSignature(id, n, doc)
		})
		w.surroundings = outer
	}
}

func (w *walker) docSignature(id declID, n node, doc *jsdoc) {
	var params []declID
	var shown []string
	for i, tag := range doc.tags {
		if !w.isWholeParameter(&tag) {
			continue
		}
		name, flags := w.SourceOf(tag.word), facts.DeclFlags(0)
		if w.isOptional(tag) {
			name, flags = name+"?", facts.Optional
		}
		written := w.taggedType(doc.tags[i:])
		if w.isRest(tag) {
			name, flags = "..."+name, facts.Variadic
		}
		parameter := w.docSignatureParameter(tag.whole, written, flags)
		w.Decls[parameter].Spelling = w.Spelling(tag.written)
		params = append(params, parameter)
		shown = append(shown, name+": "+w.taggedParameterType(tag))
	}
	w.SetParams(id, params)

	arguments := walk.JoinParameters(shown)
	signature := functionKeywords(w.Decls[id], n) + w.shownName(id) + "(" + arguments + ")"
	if result := doc.result(w.Decls[id]); result != nil {
		w.SetType(id, w.docType(result.written))
		w.Decls[id].Spelling = w.Spelling(result.written)
		signature += ": " + w.OneLine(result.written, walk.MaxSignature)
	}
	w.describe(id, signature, doc)
	if w.Name(id) == constructorName {
		w.DescribeArguments(id, arguments)
	}
}

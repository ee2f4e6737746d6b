package typescript

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/walk"
)

func (w *walker) describe(id declID, signature string, doc *jsdoc) {
	prose := ""
	if doc != nil {
		prose = w.DocBlockText(doc.span)
	}
	w.Describe(id, signature, prose)
}

// shownName qualifies the names that other files can use, and marks those that are optional.
func (w *walker) shownName(id declID) string {
	name := w.Name(id)
	if !w.Decls[id].Is(facts.Local) {
		name = w.QualifiedName(id)
	}
	if w.Decls[id].Is(facts.Optional) {
		name += "?"
	}
	return name
}

func (w *walker) describeFunction(id declID, n node, doc *jsdoc) {
	d := w.Decls[id]
	if d.Name == 0 {
		return
	}
	var params []string
	eachParameter(parametersOf(n), func(index int, p parameter) {
		params = append(params, w.describeParameter(p, doc, index))
	})
	arguments := walk.JoinParameters(params)
	generic := w.OneLine(n.Field("type_parameters").Span(), walk.MaxSignature)
	signature := functionKeywords(d, n) + w.shownName(id) + generic + "(" + arguments + ")"
	if written := n.Field("return_type"); written.Exists() {
		signature += ": " + w.OneLine(written.First().Span(), walk.MaxSignature)
	} else if tag := doc.result(d); tag != nil {
		signature += ": " + w.OneLine(tag.written, walk.MaxSignature)
	}
	w.describe(id, signature, doc)
	if n.Field("name").Text() == constructorName {
		w.DescribeArguments(id, arguments)
	}
}

func functionKeywords(d facts.Decl, n node) (keywords string) {
	if d.Is(facts.Static) {
		keywords = "static "
	}
	if n.Has("async") {
		keywords += "async "
	}
	switch {
	case d.Kind == facts.KindFunction && n.Has("*"):
		keywords += "function* "
	case d.Kind == facts.KindFunction:
		keywords += "function "
	case n.Has("set"):
		keywords += "set "
	case d.Is(facts.Getter):
		keywords += "get "
	}
	return keywords
}

// describeParameter leaves out modifiers, and shortens a default that would crowd out the rest.
func (w *walker) describeParameter(p parameter, doc *jsdoc, index int) string {
	written := w.OneLine(p.annotation.First().Span(), walk.MaxSignature)
	isOptional := p.flags == facts.Optional
	if tags := w.parameterTags(doc, index, p); tags != nil && !p.annotation.Exists() {
		written = w.taggedParameterType(tags[0])
		isOptional = w.isOptional(tags[0])
	}

	shown := w.OneLine(p.pattern.Span(), 2*walk.MaxValue)
	if p.flags == facts.Variadic {
		shown = "..." + shown
	} else if isOptional && !p.fallback.Exists() {
		shown += "?"
	}
	if written != "" {
		shown += ": " + written
	}
	if p.fallback.Exists() {
		shown += " = " + w.OneLine(p.fallback.Span(), walk.MaxValue/2)
	}
	return shown
}

// taggedParameterType words JSDoc's `{A=}` and `{...A}` as TypeScript would.
func (w *walker) taggedParameterType(tag docTag) string {
	written := strings.TrimSuffix(w.OneLine(tag.written, walk.MaxSignature), "=")
	if element, isRest := strings.CutPrefix(written, "..."); isRest {
		return element + "[]"
	}
	return written
}

// describeType describes a class, interface, alias, enum or namespace. rest follows its name.
func (w *walker) describeType(id declID, keyword string, rest span, doc *jsdoc) {
	limit := walk.MaxSignature
	if w.Decls[id].Kind == facts.KindAlias {
		limit = walk.MaxType
	}
	tail := w.OneLine(rest, limit)
	if tail != "" && tail[0] != '<' {
		tail = " " + tail
	}
	w.describe(id, keyword+" "+w.shownName(id)+tail, doc)
}

// describeHolder describes a field, or a variable that is typed or visible to other files.
func (w *walker) describeHolder(id declID, h holder, written span, doc *jsdoc) {
	d, isTyped := w.Decls[id], written != span{}
	if d.Is(facts.Local) && d.Kind != facts.KindField && !isTyped {
		return
	}
	signature := w.shownName(id)
	if h.keyword != "" {
		signature = h.keyword + " " + signature
	} else if d.Is(facts.Static) {
		signature = "static " + signature
	}
	isShorthand := h.value.Span() == h.name
	if isTyped {
		signature += ": " + w.OneLine(written, walk.MaxType)
	} else if h.value.Exists() && !isShorthand {
		signature += " = " + w.Excerpt(h.value)
	}
	w.describe(id, signature, doc)
}

var isFileTag = lang.Words("fileoverview file module packageDocumentation")

// fileDoc returns the first doc comment, if it says that it is about the file.
func (w *walker) fileDoc() string {
	first := slices.IndexFunc(w.Comments, w.IsDocBlock)
	if first < 0 {
		return ""
	}
	comment := w.Comments[first]
	for _, tag := range w.readTags(comment) {
		if isFileTag(tag.name) {
			return strings.TrimPrefix(w.DocBlockText(comment), "@"+tag.name)
		}
	}
	return ""
}

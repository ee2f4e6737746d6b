package python

import (
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

func (w *walker) describeFunction(id declID, n node, decorators string) {
	d := w.Decls[id]
	name, parameters := w.QualifiedName(id), n.Field("parameters")
	signature := decorators
	if d.Is(facts.Getter) { // it is read like a field
		signature += name
	} else {
		if d.Is(facts.Async) {
			signature += "async "
		}
		generic := w.OneLine(n.Field("type_parameters").Span(), walk.MaxSignature)
		signature += "def " + name + generic + "(" + w.parametersFrom(parameters.First()) + ")"
	}
	if result := n.Field("return_type"); result.Exists() {
		signature += " -> " + w.OneLine(result.Span(), walk.MaxSignature)
	}
	w.Describe(id, signature, docstring(n.Field("body")))
	if w.Name(id) == constructorName {
		w.DescribeArguments(id, w.parametersFrom(afterReceiver(parameters)))
	}
}

// afterReceiver returns the first parameter of a method that its caller fills in.
func afterReceiver(parameters node) node {
	first := parameters.First()
	if first.Kind() != "keyword_separator" && collects(first) == 0 {
		first = first.Next()
	}
	if first.Kind() == "positional_separator" {
		return first.Next()
	}
	return first
}

func (w *walker) parametersFrom(first node) string {
	var shown []string
	for n := first; n.Exists(); n = n.Next() {
		shown = append(shown, w.describeParameter(n))
	}
	return walk.JoinParameters(shown)
}

// describeParameter shortens a long default, which would crowd out the rest.
func (w *walker) describeParameter(n node) string {
	value := n.Field("value")
	if value.End()-value.Start() <= walk.MaxValue {
		return w.OneLine(n.Span(), walk.MaxSignature)
	}
	head := w.OneLine(walk.Between(n.Start(), value.Start()), walk.MaxSignature)
	if w.Source[value.Start()-1] == ' ' {
		head += " "
	}
	return head + w.OneLine(value.Span(), walk.MaxValue/2)
}

func (w *walker) describeClass(id declID, n node) {
	signature := "class " + w.QualifiedName(id) + w.OneLine(n.Field("type_parameters").Span(), walk.MaxSignature)
	if bases := n.Field("superclasses"); bases.First().Exists() {
		signature += w.OneLine(bases.Span(), walk.MaxSignature)
	}
	w.Describe(id, signature, docstring(n.Field("body")))
}

// describeVariable describes a variable or field that has a type, or that other files can see.
func (w *walker) describeVariable(id declID, a assignment) {
	d, isTyped := w.Decls[id], a.annotation.Exists()
	if d.Is(facts.Local) && !isTyped {
		return
	}
	rest := ""
	if isTyped {
		rest = ": " + w.OneLine(a.annotation.Span(), walk.MaxSignature)
	}
	// A field's first value is one of many, and its written type says more.
	if a.source.Exists() && (!isTyped || !d.Is(facts.OnInstance)) {
		rest += " = " + w.Excerpt(a.source)
	}
	w.Describe(id, w.QualifiedName(id)+rest, a.doc)
	if d.Is(facts.Argument) {
		w.DescribeArguments(id, w.Name(id)+rest)
	}
}

// docstring returns the documentation that opens a body.
func docstring(body node) string { return docText(body.First()) }

// docText returns the text of a statement that is only a string, without its margin.
func docText(statement node) string {
	if statement.Kind() != "expression_statement" || !isFixedString(statement.First()) {
		return ""
	}
	lines := strings.Split(text.Shorten(stringContent(statement.First()), walk.MaxDoc), "\n")
	margin := walk.MaxDoc
	for _, line := range lines[1:] {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(margin, len(lines[i])):]
	}
	return strings.TrimPrefix(strings.Join(lines, "\n"), "\\\n")
}

package python

import (
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
)

// Limits on what is kept for showing, in characters.
const (
	maxSignature = 1200
	maxValue     = 60
	maxDoc       = 2000
)

func oneLine(n node, limit int) string {
	return text.Shorten(strings.ReplaceAll(n.OneLine(n.End(), 4*limit), "\\ ", " "), limit)
}

func (w *walker) describeFunction(id facts.DeclID, n node, decorators string) {
	d := w.Decls[id]
	keyword := "def "
	if d.Is(facts.Async) {
		keyword = "async def "
	}
	var params []string
	for param := range n.Field("parameters").Children() {
		params = append(params, describeParameter(param))
	}
	signature := decorators + keyword + w.QualifiedName(id) + oneLine(n.Field("type_parameters"), maxSignature)
	if d.Is(facts.Getter) {
		signature = decorators + w.QualifiedName(id)
	} else {
		signature += "(" + text.Shorten(strings.Join(params, ", "), maxSignature) + ")"
	}
	if result := n.Field("return_type"); result.Exists() {
		signature += " -> " + oneLine(result, maxSignature)
	}
	detail := facts.Detail{Signature: w.Prose(signature), Doc: w.Prose(docstring(n.Field("body")))}
	if w.Name(id) == constructorName && len(params) > 0 {
		if !strings.HasPrefix(params[0], "*") {
			params = params[1:]
		}
		if len(params) > 0 && params[0] == "/" {
			params = params[1:]
		}
		detail.Arguments = w.Prose(text.Shorten(strings.Join(params, ", "), maxSignature))
	}
	w.setDescription(id, detail)
}

// describeParameter shortens a long default, which would crowd out the rest.
func describeParameter(n node) string {
	value := n.Field("value")
	if !value.Exists() || value.End()-value.Start() <= maxValue {
		return oneLine(n, maxSignature)
	}
	head := n.OneLine(value.Start(), maxSignature)
	if strings.HasSuffix(head, " =") {
		head += " "
	}
	return head + oneLine(value, maxValue/2)
}

func (w *walker) describeClass(id facts.DeclID, n node) {
	signature := "class " + w.QualifiedName(id) + oneLine(n.Field("type_parameters"), maxSignature)
	if bases := n.Field("superclasses"); bases.First().Exists() {
		signature += oneLine(bases, maxSignature)
	}
	w.setDescription(id, facts.Detail{Signature: w.Prose(signature), Doc: w.Prose(docstring(n.Field("body")))})
}

// describeVariable describes a variable or field that other files can see.
func (w *walker) describeVariable(id facts.DeclID, a assignment) {
	d := w.Decls[id]
	if d.Is(facts.Local) && a.annotation.Kind() == "" {
		return
	}
	rest := ""
	if a.annotation.Exists() {
		rest = ": " + oneLine(a.annotation, maxSignature)
	}
	// A field's first value is one of many, and its written type says more.
	if a.source.Exists() && (rest == "" || !d.Is(facts.OnInstance)) {
		rest += " = " + oneLine(a.source, maxValue)
	}
	detail := facts.Detail{Signature: w.Prose(w.QualifiedName(id) + rest), Doc: w.Prose(a.doc)}
	if d.Kind == facts.KindField && !d.Is(facts.OnInstance) && a.annotation.Exists() && takesArgument(a) {
		detail.Arguments = w.Prose(w.Name(id) + rest)
		w.Decls[id].Flags |= facts.Argument | w.argumentFlags(a)
	}
	w.setDescription(id, detail)
}

// argumentFlags says whether a generated constructor can do without a field.
func (w *walker) argumentFlags(a assignment) facts.DeclFlags {
	qualifier := lastName(a.annotation)
	isPartial := w.class != nil && w.class.isPartial
	if hasDefault(a) || qualifier == "NotRequired" || isPartial && qualifier != "Required" {
		return facts.Optional
	}
	return 0
}

// hasDefault looks into field(…) and Field(…), which describe a field and need not give it a default.
func hasDefault(a assignment) bool {
	if isFieldDescription(a.source) {
		return givesDefault(a.source)
	}
	if a.source.Exists() {
		return a.source.Kind() != "ellipsis"
	}
	for part := range a.annotation.Descendants() { // as in Annotated[int, Field(default=1)]
		if isFieldDescription(part) && givesDefault(part) {
			return true
		}
	}
	return false
}

func isFieldDescription(n node) bool {
	return n.Kind() == "call" && strings.EqualFold(lastName(n), "field")
}

func givesDefault(description node) bool {
	for argument := range description.Field("arguments").Children() {
		switch argument.Kind() {
		case "ellipsis":
		case "keyword_argument":
			if defaultKeywords[argument.First().Text()] {
				return true
			}
		default:
			return true
		}
	}
	return false
}

var defaultKeywords = wordSet("default default_factory factory")

// takesArgument reports whether a dataclass's constructor would have the field.
func takesArgument(a assignment) bool {
	kind := lastName(a.annotation)
	return kind != "ClassVar" && kind != "KW_ONLY" && !strings.Contains(a.source.Text(), "init=False")
}

func (w *walker) setDescription(id facts.DeclID, from facts.Detail) {
	detail := w.Detail(id)
	detail.Signature, detail.Arguments, detail.Doc = from.Signature, from.Arguments, from.Doc
}

// docstring returns the documentation that opens a body.
func docstring(body node) string { return docText(body.First()) }

// docText returns the text of a statement that is only a string, without its margin.
func docText(statement node) string {
	literal := statement.First()
	if statement.Kind() != "expression_statement" || literal.Kind() != "string" || literal.Has("interpolation") {
		return ""
	}
	lines := strings.Split(text.Shorten(literal.Child("string_content").Text(), maxDoc), "\n")
	margin := maxDoc
	for _, line := range lines[1:] {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(margin, len(lines[i])):]
	}
	return strings.TrimSpace(strings.TrimPrefix(strings.Join(lines, "\n"), "\\\n"))
}

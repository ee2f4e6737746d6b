package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/walk"
)

// The grammar has its own nodes for some annotations, and uses expressions for the rest.
func annotationDetectors() []detector {
	return []detector{
		walk.On((*walker).VisitFirst, "type"),
		walk.On((*walker).unionType, "union_type"),
		walk.On((*walker).memberType, "member_type"),
		{Kinds: []string{"generic_type", "subscript"}, Priority: 10, Detect: (*walker).genericType},
		{Kinds: []string{"string"}, Priority: 10, Detect: (*walker).quotedType},
		{Kinds: []string{"binary_operator"}, Priority: 10, Detect: (*walker).unionOperator},
		{Kinds: []string{"identifier", "attribute"}, Priority: 10, Detect: (*walker).selfType},
		{Kinds: []string{"call"}, Priority: 20, Detect: (*walker).callInType},
	}
}

func (w *walker) annotation(n node) exprID {
	if !n.Exists() {
		return 0
	}
	if value := w.visitAs(n, true); value != 0 {
		return value
	}
	return w.Add(facts.Expr{}) // there is a written type, though we cannot read it
}

func (w *walker) visitAs(n node, inType bool) exprID {
	was := w.inType
	w.inType = inType
	value := w.Visit(n)
	w.inType = was
	return value
}

// callInType keeps the strings in `Annotated[int, Field("x")]` from being read as types.
func (w *walker) callInType(n node) exprID {
	if !w.inType {
		return walk.Pass
	}
	return w.visitAs(n, false)
}

// selfType ties typing's Self to the class in which it stands.
func (w *walker) selfType(n node) exprID {
	if !w.inType || w.class == nil || lastName(n) != "Self" {
		return walk.Pass
	}
	if own := w.Root.Lookup(w.Str("Self")); own != nil && w.Decls[own.Decls[0]].Kind == facts.KindClass {
		return walk.Pass
	}
	w.visitAs(n, false)
	return w.Add(facts.Expr{Op: facts.OpSelf, A: int32(w.class.decl)})
}

func (w *walker) unionType(n node) exprID {
	return w.Union(w.VisitFirst(n), w.Visit(n.First().Next()))
}

func (w *walker) unionOperator(n node) exprID {
	if !w.inType || n.Field("operator").Kind() != "|" {
		return walk.Pass
	}
	return w.unionType(n)
}

func (w *walker) memberType(n node) exprID {
	name := n.First().Next()
	return w.Member(w.VisitFirst(n), name.Text(), name.Start(), 0)
}

// Outside an annotation, these still take types: `Pair = Union["A", "B"]`.
var isTypingForm = lang.Words("Union Optional Callable Type List Dict")

func (w *walker) genericType(n node) exprID {
	name := lastName(n)
	if !w.inType && !isTypingForm(name) {
		return walk.Pass
	}
	generic := w.operand(n.First())
	argument := n.First().Next()
	if argument.Kind() == "type_parameter" {
		argument = argument.First()
	}
	var arguments []exprID
	for ; argument.Exists(); argument = argument.Next() {
		arguments = append(arguments, w.typeArgument(name, len(arguments), argument))
	}
	return w.Operation(facts.OpIndex, generic, arguments...)
}

// typeArgument visits what stands at some position in a generic type's brackets, which need not be a type.
func (w *walker) typeArgument(generic string, position int, n node) exprID {
	if n.Kind() == "type" {
		n = n.First()
	}
	switch {
	case generic == "Literal", generic == "Annotated" && position > 0:
		return w.visitAs(n, false)
	case generic == "Callable" && position == 0 && n.Kind() == "list":
		var params []exprID
		for param := range n.Children() {
			params = append(params, w.visitAs(param, true))
		}
		return w.Operation(facts.OpTuple, 0, params...)
	}
	return w.visitAs(n, true)
}

// maxQuotedType is longer than any annotation that people quote.
const maxQuotedType = 1000

// quotedType reads a forward reference such as "list[Node]".
func (w *walker) quotedType(n node) exprID {
	content := n.Child("string_content")
	if !w.inType || !isFixedString(n) || len(content.Text()) > maxQuotedType {
		return walk.Pass
	}
	written := strings.TrimLeft(content.Text(), " \t\n")
	if written == "" || w.inQuotes {
		return 0
	}
	tree, err := w.Grammar.Parse("(" + written + ")") // the parentheses let it span lines
	if err != nil || tree.Damage > 0 {
		return 0
	}
	expression := tree.Root().First().First().First()
	if expression.Contains(isForeignToTypes) {
		return 0
	}

	mark := w.Mark()
	w.inQuotes = true
	value := w.Visit(expression)
	w.inQuotes = false
	w.Tolerate(mark, facts.OpName) // some libraries put other words in an annotation's strings
	offset := content.End() - int32(len("("+written))
	for e := mark; e < w.Mark(); e++ {
		w.Exprs[e].Start += offset
	}
	return value
}

// isForeignToTypes reports syntax that would declare or warn of something, at a wrong offset.
func isForeignToTypes(n node) bool {
	switch n.Kind() {
	case "lambda", "for", ":=", "argument_list":
		return true
	}
	return false
}

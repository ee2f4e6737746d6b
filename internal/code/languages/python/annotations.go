package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// The grammar has its own nodes for some annotations, and uses expressions for the rest.
func annotationDetectors() []detector {
	return []detector{
		lang.On(func(w *walker, n node) exprID { return w.visit(n.First()) }, "type"),
		lang.On((*walker).unionType, "union_type"),
		lang.On((*walker).memberType, "member_type"),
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
	value := w.visit(n)
	w.inType = was
	return value
}

// callInType keeps the strings in `Annotated[int, Field("x")]` from being read as types.
func (w *walker) callInType(n node) exprID {
	if !w.inType {
		return lang.Pass
	}
	return w.visitAs(n, false)
}

// selfType ties typing's Self to the class in which it stands.
func (w *walker) selfType(n node) exprID {
	if !w.inType || w.class == nil || lastName(n) != "Self" {
		return lang.Pass
	}
	if own := w.Root.Lookup(w.Str("Self")); own != nil && w.Decls[own.Decls[0]].Kind == facts.KindClass {
		return lang.Pass
	}
	w.visitAs(n, false)
	return w.Add(facts.Expr{Op: facts.OpSelf, A: int32(w.class.decl)})
}

func (w *walker) unionType(n node) exprID {
	return w.Union(w.visit(n.First()), w.visit(n.First().Next()))
}

func (w *walker) unionOperator(n node) exprID {
	if !w.inType || n.Field("operator").Kind() != "|" {
		return lang.Pass
	}
	return w.unionType(n)
}

func (w *walker) memberType(n node) exprID {
	name := n.First().Next()
	return w.Member(w.visit(n.First()), name.Text(), name.Start(), 0)
}

// Outside an annotation, these still take types: `Pair = Union["A", "B"]`.
var typingForms = map[string]bool{"Union": true, "Optional": true, "Callable": true, "Type": true, "List": true, "Dict": true}

func (w *walker) genericType(n node) exprID {
	name := lastName(n)
	if !w.inType && !typingForms[name] {
		return lang.Pass
	}
	generic, argument := w.operand(n.First()), n.First().Next()
	if argument.Kind() == "type_parameter" {
		argument = argument.First()
	}
	var arguments []exprID
	for ; argument.Exists(); argument = argument.Next() {
		isValue := name == "Literal" || name == "Annotated" && len(arguments) > 0
		if list := argument; name == "Callable" && len(arguments) == 0 && strings.HasPrefix(list.Text(), "[") {
			if list.Kind() == "type" {
				list = list.First()
			}
			var params []exprID
			for param := range list.Children() {
				params = append(params, w.visitAs(param, true))
			}
			arguments = append(arguments, w.operation(facts.OpTuple, 0, params...))
			continue
		}
		arguments = append(arguments, w.visitAs(argument, !isValue))
	}
	return w.operation(facts.OpIndex, generic, arguments...)
}

// maxQuotedType is longer than any annotation that people quote.
const maxQuotedType = 1000

// quotedType reads a forward reference such as "list[Node]".
func (w *walker) quotedType(n node) exprID {
	content := n.Child("string_content")
	if !w.inType || n.Has("interpolation") || len(content.Text()) > maxQuotedType {
		return lang.Pass
	}
	text := strings.TrimLeft(content.Text(), " \t\n")
	tree, err := w.dispatch.Grammar.Parse("(" + text + ")")
	if err != nil || tree.Damage > 0 || text == "" || w.inQuotes {
		return 0
	}
	expression := tree.Root().First().First().First()
	if !isPlainType(expression) {
		return 0
	}
	firstNew := len(w.Exprs)
	w.inQuotes = true
	value := w.visit(expression)
	w.inQuotes = false
	for i := firstNew; i < len(w.Exprs); i++ {
		if w.Exprs[i].Op == facts.OpName { // some libraries put other words in an annotation's strings
			w.Exprs[i].Flags |= facts.Tolerated
		}
		w.Exprs[i].Start += content.End() - int32(len(text)) - int32(len("("))
	}
	return value
}

// isPlainType rules out text that would declare or warn of something at a wrong offset.
func isPlainType(n node) bool {
	for part := range n.Descendants() {
		switch part.Kind() {
		case "lambda", "for", ":=", "argument_list":
			return false
		}
	}
	return true
}

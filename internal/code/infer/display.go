package infer

import (
	"cmp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// TypeAt words the type of an expression, the same way in every language: `list[Item]`, `A | B`,
// `class A`, `function f`, `unknown`. It is for tests and for debugging.
func (e *Engine) TypeAt(f *lang.File, id facts.ExprID) string {
	e.StartQuestion(f)
	return e.display(e.Value(f, id), 0)
}

// maxDisplayDepth cuts off types that hold themselves.
const maxDisplayDepth = 5

func (e *Engine) display(t *Type, depth int) string {
	t = e.Reduced(t)
	if t == nil {
		return "unknown"
	}
	if depth > maxDisplayDepth {
		return "…"
	}
	list := func(types []*Type, separator string) string {
		var words []string
		for _, part := range types {
			words = append(words, e.display(part, depth+1))
		}
		return strings.Join(words, separator)
	}
	switch t.Kind {
	case Instance:
		return displayInstance(t, list)
	case Class:
		return "class " + e.display(t.Of, depth+1)
	case Function:
		return strings.TrimSpace("function " + t.Name())
	case Union:
		return list(t.Args, " | ")
	case Intersection, Merged:
		return list(t.Args, " & ")
	case Variable, Super:
		return t.Name()
	case Module:
		return "module " + slices.Concat(t.Module.Files, t.Module.Folders)[0]
	case External:
		name, _ := e.globalName(t)
		return cmp.Or(name, "unknown")
	case Null:
		return "null"
	case Top:
		return "any"
	}
	return "object"
}

func displayInstance(t *Type, list func([]*Type, string) string) string {
	// A stub starts the names that are its own with an underscore.
	name := cmp.Or(t.Name(), "object")
	if t.File.Builtin {
		name = strings.TrimPrefix(name, "_")
	}
	switch {
	case t.IsLiteral && t.Text != "":
		return name + "(" + t.Text + ")"
	case len(t.Items) > 0:
		return name + "[" + list(t.Items, ", ") + "]"
	case len(t.Args) > 0 && !t.isPredicate:
		return name + "[" + list(t.Args, ", ") + "]"
	}
	return name
}

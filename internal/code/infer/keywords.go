package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// keyword returns the parameters that a keyword argument may name or, for a generated constructor, the field.
func (e *Engine) keyword(f *lang.File, x *facts.Expr) (found []meaning) {
	name, call := f.Text(x.Name), &f.Exprs[x.B]
	var searched []ref
	search := func(function ref) {
		// The overloads of a function repeat its parameters, and its implementation comes first.
		first := ref{function.file, function.decl().First}
		param := parameterNamed(function, name)
		if param != 0 && !slices.Contains(searched, first) {
			searched = append(searched, first)
			found = append(found, meaning{ref: ref{function.file, param}})
		}
	}
	for _, callee := range e.value(f, facts.ExprID(call.A)).alternatives() {
		switch {
		case callee.kind == function:
			search(callee.ref)
		case callee.kind == class && callee.of.kind == instance:
			constructors := e.constructor(callee.of.ref)
			for _, constructor := range constructors {
				if constructor.id != 0 {
					search(constructor.ref)
				}
			}
			if len(constructors) == 0 && slices.ContainsFunc(e.ancestors(callee.of.ref), isRecord) {
				found = append(found, e.argumentFields(callee.of, name)...)
			}
		}
	}
	return found
}

func parameterNamed(function ref, name string) facts.DeclID {
	for _, id := range function.file.DeclList(function.detail().Params) {
		if function.file.Name(id) == name && !function.file.Decls[id].Is(facts.Variadic|facts.KeywordRest|facts.Receiver) {
			return id
		}
	}
	return 0
}

func isRecord(t *Type) bool { return t.kind == instance && t.decl().Is(facts.Record) }

func (e *Engine) argumentFields(object *Type, name string) []meaning {
	return slices.DeleteFunc(e.member(object.file, object, name), func(m meaning) bool {
		return m.id == 0 || !m.decl().Is(facts.Argument)
	})
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// keywordTargets returns the parameters that a keyword argument may name or, for a generated constructor, the field.
func (e *Engine) keywordTargets(f *lang.File, keyword *facts.Expr) (found []Meaning) {
	name := f.Text(keyword.Name)
	call := &f.Exprs[keyword.B]
	var searched []Ref
	search := func(function Ref) {
		// The overloads of a function repeat its parameters, and its implementation comes first.
		parameter := parameterNamed(function, name)
		if parameter != 0 && !slices.ContainsFunc(searched, function.sharesName) {
			searched = append(searched, function)
			found = append(found, Meaning{Ref: Ref{function.File, parameter}})
		}
	}
	for _, callee := range e.Value(f, facts.ExprID(call.A)).Alternatives() {
		if callee.Kind == Function {
			search(callee.Ref)
		}
		if callee.Kind != Class || callee.Of.Kind != Instance {
			continue
		}
		constructors := e.Constructor(callee.Of.Ref)
		for _, constructor := range constructors {
			if constructor.IsDeclaration() {
				search(constructor.Ref)
			}
		}
		if len(constructors) == 0 && slices.ContainsFunc(e.Ancestors(callee.Of.Ref), IsRecord) {
			isNoArgument := func(m Meaning) bool { return !m.Has(facts.Argument) }
			found = append(found, Without(e.Member(callee.Of, name), isNoArgument)...)
		}
	}
	return found
}

func parameterNamed(function Ref, name string) facts.DeclID {
	for _, id := range function.Params() {
		takesKeyword := !function.File.Decls[id].Is(facts.Variadic | facts.KeywordRest | facts.Receiver)
		if takesKeyword && function.File.Name(id) == name {
			return id
		}
	}
	return 0
}

package infer

import "xfile/internal/code/facts"

// TypeOf returns the type of a meaning's value, as its receiver sees it.
func (e *Engine) TypeOf(m Meaning) *Type {
	switch {
	case m.isMapped:
		return m.mappedTo
	case !m.IsDeclaration():
		return m.Other
	case m.Owner == nil:
		return e.typeOfDeclaration(m.Ref, m.asDeclared)
	}
	return e.policies.Members.Read(e, m)
}

// TypeOfAll joins the types of some meanings.
func (e *Engine) TypeOfAll(found []Meaning) (t *Type) {
	for _, m := range found {
		t = Join(t, e.Needed(e.TypeOf(m)))
	}
	return t
}

// typeOfDeclaration returns the type of the value that a declaration binds. Given asDeclared,
// a variable has its written type, whatever it was assigned.
func (e *Engine) typeOfDeclaration(r Ref, asDeclared bool) *Type {
	asked := askBinding
	if asDeclared {
		asked = askDeclared
	}
	return e.types.get(e, r.slot(asked), func() *Type { return e.evaluateDeclaration(r, asDeclared) })
}

func (e *Engine) evaluateDeclaration(r Ref, asDeclared bool) *Type {
	d := r.Decl()
	if d.Kind == facts.KindImport {
		return e.TypeOfAll(e.MeaningsOf(r.File, d.Value))
	}
	if d.Space == facts.TypeSpace { // it has no value
		return nil
	}
	// These are the only object of their own type. The first declaration holds the members of all that merge.
	isObjectLiteral := d.Kind == facts.KindInterface && d.Name == 0
	if isObjectLiteral || d.Kind == facts.KindNamespace || d.Kind == facts.KindEnum {
		return &Type{Ref: Ref{r.File, d.First}}
	}
	switch d.Kind {
	case facts.KindClass, facts.KindInterface:
		return ClassOf(&Type{Ref: r})
	case facts.KindAlias:
		return ClassOf(e.Written(r.File, d.Type))
	case facts.KindFunction, facts.KindMethod:
		return e.decorated(r)
	case facts.KindParameter:
		return e.parameterValue(r)
	case facts.KindVariable, facts.KindField:
		return e.variableValue(r, asDeclared)
	}
	return nil
}

func (e *Engine) variableValue(variable Ref, asDeclared bool) *Type {
	d := variable.Decl()
	if d.Type == 0 {
		return e.Value(variable.File, d.Value)
	}
	declared := e.Written(variable.File, d.Type)
	if declared != nil && d.Is(facts.Optional) {
		declared = Join(declared, e.policies.Vocabulary.Omitted)
	}
	if asDeclared {
		return declared
	}
	return preferAssigned(declared, e.Value(variable.File, d.Value))
}

func (e *Engine) parameterValue(parameter Ref) *Type {
	f, d := parameter.File, parameter.Decl()
	written := e.Written(f, d.Type)
	collectsItems := d.Is(facts.Variadic) && !e.policies.Parameters.RestIsList()
	if collectsItems || d.Is(facts.KeywordRest) {
		return e.policies.Parameters.Collected(e, parameter, written)
	}
	// `self: T` and `cls: type[T]` say less than the class around the method does.
	isVague := written == nil || written.Kind == Variable || written.Kind == Class
	if d.Is(facts.Receiver) && d.Value != 0 && isVague {
		return e.Value(f, d.Value)
	}
	if hasNoDefault := d.Value == 0; written != nil && d.Is(facts.Optional) && hasNoDefault {
		return Join(written, e.policies.Vocabulary.Omitted)
	}
	if d.Type != 0 {
		return written
	}
	// The place of a callback, or a framework, says what will be passed. A default only says what may be.
	if source := f.Exprs[d.Value].Op; source != facts.OpParameter && source != facts.OpSupplied {
		e.MarkApproximate()
	}
	return e.Value(f, d.Value)
}

package infer

// Env gives type variables their values. The first entry for a variable holds.
type Env []Assignment

// Assignment gives a type variable its value, which may be unknown.
type Assignment struct {
	Variable Ref
	Value    *Type
}

// BindAll pairs variables with values in order. Those that are left over are unknown.
func BindAll(variables, values []*Type) Env {
	env := make(Env, len(variables), len(variables)+1) // callers often add the receiver
	for i, variable := range variables {
		env[i].Variable = variable.Ref
		if i < len(values) {
			env[i].Value = values[i]
		}
	}
	return env
}

// BindWithDefaults is BindAll, but the type parameters that are left over get their defaults.
func (e *Engine) BindWithDefaults(parameters, values []*Type) Env {
	env := BindAll(parameters, values)
	for i := len(values); i < len(parameters); i++ {
		// A default may mention the parameters before it: <A, B = A[]>.
		fallback := e.Written(parameters[i].File, parameters[i].Decl().Value)
		env[i].Value = e.Substitute(fallback, env)
	}
	return env
}

// Lookup returns a variable's value, and whether the environment has an entry for it.
func (env Env) Lookup(variable Ref) (value *Type, isBound bool) {
	for _, assignment := range env {
		if assignment.Variable == variable {
			return assignment.Value, true
		}
	}
	return nil, false
}

// Values returns the values in order.
func (env Env) Values() (values []*Type) {
	for _, assignment := range env {
		values = append(values, assignment.Value)
	}
	return values
}

// Substitute replaces the type variables in t that an environment binds.
func (e *Engine) Substitute(t *Type, env Env) *Type {
	if len(env) == 0 {
		return t
	}
	s := substitution{engine: e, env: env}
	result := s.apply(t)
	// The types that it has built are kept, so they count against the file's allowance, though not the question's.
	e.steps += s.size / 2
	e.stepLimit += s.size / 2
	return result
}

// maxTypeSize stops generic types that double at every step.
const maxTypeSize = 400

type substitution struct {
	engine *Engine
	env    Env
	// size counts the types that have been visited.
	size int
}

func (s *substitution) apply(t *Type) *Type { return s.replace(t).withNulls(t.allNulls()) }

func (s *substitution) replace(t *Type) *Type {
	if t != nil && t.IsLiteral {
		return t
	}
	s.size++
	if t == nil || s.size > maxTypeSize {
		return nil
	}
	switch t.Kind {
	case Variable:
		return s.valueOf(t)
	case Union:
		return t.Each(s.apply)
	case Class:
		return ClassOf(s.apply(t.Of))
	case Instance:
		return s.applyToInstance(t)
	case Function:
		return &Type{Kind: Function, Ref: t.Ref, Of: s.apply(t.Of), Env: s.enclose(t)}
	case Computed, Mapped:
		return &Type{Kind: t.Kind, Ref: t.Ref, Env: s.enclose(t)}
	case Merged:
		return &Type{Kind: Merged, Args: s.applyToAll(t.Args)}
	case Intersection:
		var all *Type
		for _, part := range t.Args {
			all = intersect(all, s.apply(part))
		}
		return all
	}
	return t
}

func (s *substitution) valueOf(variable *Type) *Type {
	value, isBound := s.env.Lookup(variable.Ref)
	if !isBound {
		return variable
	}
	if value != nil {
		return value
	}
	s.engine.MarkApproximate()
	return s.apply(s.engine.policies.Generics.Unsolved(s.engine, variable))
}

func (s *substitution) applyToInstance(t *Type) *Type {
	isNested := t.isNested()
	if !isNested && len(t.Args)+len(t.Items) == 0 {
		return t
	}
	result := *t
	result.Args = s.applyToAll(t.Args)
	result.Items = s.applyToAll(t.Items)
	if isNested {
		result.Env = s.enclose(t)
	}
	return &result
}

func (s *substitution) applyToAll(types []*Type) []*Type {
	if len(types) == 0 {
		return nil
	}
	result := make([]*Type, len(types))
	for i, t := range types {
		result[i] = s.apply(t)
	}
	return result
}

// enclose keeps the substitution for later, in a type whose parts are evaluated on demand.
func (s *substitution) enclose(t *Type) (enclosed Env) {
	for _, inner := range t.Env {
		enclosed = append(enclosed, Assignment{inner.Variable, s.apply(inner.Value)})
	}
	for _, outer := range s.env {
		_, isShadowed := enclosed.Lookup(outer.Variable)
		if !isShadowed && t.isInScopeOf(outer.Variable) {
			enclosed = append(enclosed, outer)
		}
	}
	return enclosed
}

package infer

import "slices"

// TypeParameters returns the type parameters of a class or a function.
func (e *Engine) TypeParameters(declaration Ref) []*Type {
	return e.typeLists.get(e, declaration.slot(askTypeParameters), func() []*Type {
		return e.policies.Generics.Parameters(e, declaration)
	})
}

// Bound returns what every value of a type variable is known to be.
func (e *Engine) Bound(variable *Type) *Type {
	if !variable.isTypeParameter() {
		return &Type{Ref: variable.Ref, Args: e.TypeParameters(variable.Ref)}
	}
	// A bound that is a variable again could lead back here.
	return e.Written(variable.File, variable.Decl().Type).Filter(func(bound *Type) bool { return bound.Kind != Variable })
}

// Concrete replaces a type variable by its bound.
func (e *Engine) Concrete(t *Type) *Type {
	if t.Is(Variable) {
		return e.Bound(t)
	}
	return t
}

// maxBoundChain stops type parameters that are bounded by each other.
const maxBoundChain = 6

// Apparent returns the type whose members a value has: computed types are worked out, and
// each type variable among the alternatives is replaced by its bound.
func (e *Engine) Apparent(t *Type) *Type {
	for range maxBoundChain {
		t = e.Reduced(t)
		if !hasVariableAlternative(t) {
			return t
		}
		t = t.Each(func(alternative *Type) *Type {
			if alternative.isTypeParameter() {
				return e.Written(alternative.File, alternative.Decl().Type)
			}
			return e.Concrete(alternative)
		})
	}
	return nil
}

func hasVariableAlternative(t *Type) bool {
	if t.Is(Union) {
		return slices.ContainsFunc(t.Args, hasVariableAlternative)
	}
	return t.Is(Variable)
}

// maxVariableDepth bounds how far into a type its variables are looked for.
const maxVariableDepth = 6

// CollectVariables appends the type parameters in t that found does not have yet.
func CollectVariables(found []*Type, t *Type) []*Type { return collectVariables(found, t, 0) }

func collectVariables(found []*Type, t *Type, depth int) []*Type {
	if t == nil || depth > maxVariableDepth {
		return found
	}
	if t.isTypeParameter() && !slices.ContainsFunc(found, t.Equals) {
		return append(found, t)
	}
	for _, part := range slices.Concat(t.Items, t.Args) {
		found = collectVariables(found, part, depth+1)
	}
	return collectVariables(found, t.Of, depth+1)
}

// mayBeGeneric is false of a type that no inference could change. It says yes of those whose parts are evaluated on demand.
func mayBeGeneric(t *Type, depth int) bool {
	if t == nil || depth > maxInference {
		return false
	}
	inPart := func(part *Type) bool { return mayBeGeneric(part, depth+1) }
	return t.isTypeParameter() || t.isDeferred() ||
		inPart(t.Of) || slices.ContainsFunc(t.Args, inPart) || slices.ContainsFunc(t.Items, inPart)
}

// instantiate gives a generic function its first type arguments, as in Map[int](…).
func instantiate(function *Type, args []*Type) *Type {
	parameters := function.DeclaredParameters()
	given := parameters[:min(len(parameters), len(args))]
	instantiated := *function
	instantiated.Env = append(BindAll(given, args), function.Env...)
	return &instantiated
}

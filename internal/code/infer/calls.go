package infer

import "slices"

// Every call, in every language, takes the same steps:
//
//  1. Candidates: Signatures lists what the callee offers.
//  2. Applicability: bind pairs the arguments with each candidate's parameters (arguments.go).
//  3. Choice: the Overloads policy picks one from each set of overloads (overloads.go).
//  4. Type arguments: solve infers them from the arguments (inference.go).
//  5. Result: they are put into what the signature returns.

// Signature is one way to call a value.
type Signature struct {
	// Function is nil for a class that has no constructor.
	Function *Type
	// Made is the instance that a constructor makes.
	Made *Type
	// infersMade is set if Made's type arguments are its class's type parameters, which the call is to give values.
	infersMade bool
}

// Call returns the type of a call's result.
func (e *Engine) Call(callee *Type, call *Call) (result *Type) {
	if !e.Descend() {
		return nil
	}
	defer e.Ascend()
	// Most classes are not generic, and then their constructors need not even be read.
	if callee.Is(Class) && e.policies.Calls.Instantiates(call.IsNew) && !e.awaitsTypeArguments(callee.Of) {
		return callee.Of
	}
	for _, s := range e.chosenSignatures(callee, call) {
		result = Join(result, e.resultOfCall(s, call))
	}
	for _, alternative := range callee.Alternatives() {
		if alternative.Kind == External {
			result = Join(result, e.policies.Calls.External(e, alternative, call))
		}
	}
	return result
}

// CallMember calls a member of each alternative that is an object, as an operator does.
func (e *Engine) CallMember(t *Type, name string, call *Call) *Type {
	return e.Reduced(t).Each(func(object *Type) *Type {
		switch object.Kind {
		case Instance, Variable, Intersection, Merged:
			return e.Call(e.TypeOfAll(e.Member(object, name)), call)
		}
		return nil
	})
}

// ResultOfAnyCall returns what a callee gives when its arguments are not known.
func (e *Engine) ResultOfAnyCall(callee *Type) *Type { return e.Call(callee, &Call{HasSpread: true}) }

// Signatures returns the candidates for a call of a value. isNew is set for a call that is marked as making an object.
func (e *Engine) Signatures(callee *Type, isNew bool) (found []Signature) {
	for _, t := range e.Apparent(callee).Alternatives() {
		if t.Kind == Function && !isNew {
			found = append(found, Signature{Function: t})
		} else if e.Descend() { // an object may be called through a member that is such an object again
			found = append(found, e.signaturesOfObject(t, isNew)...)
			e.Ascend()
		}
	}
	return found
}

func (e *Engine) signaturesOfObject(t *Type, isNew bool) []Signature {
	switch t.Kind {
	case Class:
		if !e.policies.Calls.Instantiates(isNew) {
			return nil
		}
		return e.constructorSignatures(t.Of)
	case Intersection:
		for _, part := range t.Args {
			if found := e.Signatures(part, isNew); len(found) > 0 {
				return found
			}
		}
		return nil
	}
	return e.policies.Calls.Signatures(e, t, isNew)
}

func (e *Engine) constructorSignatures(object *Type) (found []Signature) {
	plain := Signature{Made: object}
	if e.awaitsTypeArguments(object) {
		generic := &Type{Ref: object.Ref, Args: e.TypeParameters(object.Ref), Env: object.Env}
		plain = Signature{Made: generic, infersMade: true}
	}
	constructors := e.TypeOfAll(e.Member(plain.Made, e.policies.Vocabulary.Constructor))
	for _, constructor := range constructors.Alternatives() {
		if constructor.Kind == Function {
			s := plain
			s.Function = constructor
			found = append(found, s)
		}
	}
	if len(found) == 0 {
		return []Signature{plain}
	}
	return found
}

// awaitsTypeArguments reports an instance of a generic class that has been given none.
func (e *Engine) awaitsTypeArguments(object *Type) bool {
	return lacksTypeArguments(object) && len(e.TypeParameters(object.Ref)) > 0
}

// unknownsOf returns the type parameters that a call of a signature gives values.
func (e *Engine) unknownsOf(s Signature) []*Type {
	switch {
	case s.infersMade:
		return s.Made.Args
	case s.Made != nil:
		return nil
	}
	// The receiver's class, or an instantiation, has settled some already.
	isSettled := func(parameter *Type) bool {
		_, isBound := s.Function.Env.Lookup(parameter.Ref)
		return isBound
	}
	parameters := e.TypeParameters(s.Function.Ref)
	if !slices.ContainsFunc(parameters, isSettled) {
		return parameters
	}
	return slices.DeleteFunc(slices.Clone(parameters), isSettled)
}

func (e *Engine) resultOfCall(s Signature, call *Call) *Type {
	if s.Made != nil && !s.infersMade {
		return s.Made
	}
	if s.infersMade {
		solved := e.solve(s, call, s.Made, len(call.Arguments))
		return &Type{Ref: s.Made.Ref, Args: solved.Values(), Env: s.Made.Env}
	}
	result := e.Result(s.Function.Ref)
	solved := e.solve(s, call, result, len(call.Arguments))
	if len(solved) == 0 {
		return e.Substitute(result, s.Function.Env)
	}
	// Both go in at once, or a variable in one's values could be taken for the other's.
	return e.Substitute(result, slices.Concat(solved, s.Function.Env))
}

// Result returns what calling a function gives, in terms of the type parameters in its scope.
func (e *Engine) Result(function Ref) *Type {
	return e.types.get(e, function.slot(askResult), func() *Type {
		d := function.Decl()
		returned := e.Written(function.File, d.Type)
		if d.Type == 0 {
			returned = e.Value(function.File, d.Value)
		}
		return e.policies.Calls.Result(e, function, returned)
	})
}

// resultOf is Result with the type arguments of what encloses the function in place.
func (e *Engine) resultOf(function *Type) *Type {
	return e.Substitute(e.Result(function.Ref), function.Env)
}

// outcomeOf returns what a signature gives, in terms of its unknowns.
func (e *Engine) outcomeOf(s Signature) *Type {
	if s.Made != nil {
		return s.Made
	}
	return e.resultOf(s.Function)
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Call is what a call passes. Its arguments are evaluated only if the answer turns out to depend on them.
type Call struct {
	// File holds the call's expressions. It is nil for a call that has none.
	File      *lang.File
	Arguments []Argument
	// HasSpread is set if some arguments come from unpacking, so that their number is unknown.
	HasSpread bool
	// IsNew is set if the call is marked as making an object.
	IsNew bool
	// TypeArguments are the written ones, and Expected is what is wanted of the result.
	TypeArguments []facts.ExprID
	Expected      facts.ExprID
}

// Argument is an expression or, in a call that the language makes by itself, a known type.
type Argument struct {
	Keyword string
	Expr    facts.ExprID
	Known   *Type
}

// CallOf reads an OpCall.
func CallOf(f *lang.File, x *facts.Expr) *Call {
	call := callWith(f, facts.List(x.B))
	call.IsNew = x.Flags&facts.Constructs != 0
	return call
}

func callWith(f *lang.File, list facts.List) *Call {
	items := f.ExprList(list)
	call := &Call{File: f, Arguments: make([]Argument, 0, len(items))}
	for _, id := range items {
		switch x := &f.Exprs[id]; {
		case x.Op == facts.OpSpread:
			call.HasSpread = true
		case x.Op == facts.OpTypeArguments:
			call.TypeArguments = f.ExprList(facts.List(x.B))
		case x.Op == facts.OpExpected:
			call.Expected = facts.ExprID(x.A)
		case x.Op == facts.OpKeyword:
			call.Arguments = append(call.Arguments, Argument{Keyword: f.Text(x.Name), Expr: facts.ExprID(x.A)})
		case !call.HasSpread: // after a spread, its position is unknown
			call.Arguments = append(call.Arguments, Argument{Expr: id})
		}
	}
	return call
}

// CallOfTypes returns a call that passes values of some types by position.
func CallOfTypes(types ...*Type) *Call {
	call := &Call{}
	for _, t := range types {
		call.Arguments = append(call.Arguments, Argument{Known: t})
	}
	return call
}

// isContextual reports an argument that takes its type from the call, as a callback's parameters do.
func (c *Call) isContextual(argument int) bool {
	id := c.Arguments[argument].Expr
	return id != 0 && c.File.Exprs[id].Flags&facts.Contextual != 0
}

// ArgumentType evaluates one of a call's arguments.
func (e *Engine) ArgumentType(call *Call, argument int) *Type {
	a := call.Arguments[argument]
	if a.Expr == 0 {
		return a.Known
	}
	return e.Value(call.File, a.Expr)
}

// ParametersOf returns the parameters that a call's arguments fill, and the one for the receiver, if it is filled without one.
func (e *Engine) ParametersOf(function *Type) (parameters []facts.DeclID, receiver facts.DeclID) {
	all := function.Params()
	if len(all) > 0 && e.policies.Parameters.HasReceiver(function, &function.File.Decls[all[0]]) {
		return all[1:], all[0]
	}
	return all, 0
}

// binding is the parameter that takes one argument. It is 0 if none does.
type binding struct {
	parameter facts.DeclID
	// restIndex is the argument's place among those that a variadic parameter takes.
	restIndex int
}

// bind returns a binding for each of a call's arguments, and whether their number and names fit the function.
func (e *Engine) bind(function *Type, call *Call) (bindings []binding, fits bool) {
	f := function.File
	parameters, _ := e.ParametersOf(function)
	bindings = make([]binding, len(call.Arguments))
	position := 0
	for i, argument := range call.Arguments {
		if argument.Keyword != "" {
			bindings[i].parameter = parameterForKeyword(f, parameters, argument.Keyword)
		} else {
			bindings[i] = bindPosition(f, parameters, position)
			position++
		}
	}
	isGiven := func(parameter facts.DeclID) bool {
		return slices.ContainsFunc(bindings, func(b binding) bool { return b.parameter == parameter })
	}
	isMissing := func(parameter facts.DeclID) bool {
		return !f.Decls[parameter].Is(facts.Optional|facts.Variadic|facts.KeywordRest) && !isGiven(parameter)
	}
	hasSurplus := isGiven(0)
	return bindings, !hasSurplus && (call.HasSpread || !slices.ContainsFunc(parameters, isMissing))
}

func parameterForKeyword(f *lang.File, parameters []facts.DeclID, keyword string) facts.DeclID {
	for _, id := range parameters {
		hasThatName := f.Name(id) == keyword && !f.Decls[id].Is(facts.PositionalOnly|facts.Variadic)
		if hasThatName || f.Decls[id].Is(facts.KeywordRest) {
			return id
		}
	}
	return 0
}

func bindPosition(f *lang.File, parameters []facts.DeclID, position int) binding {
	for i, id := range parameters {
		switch d := &f.Decls[id]; {
		case d.Is(facts.KeywordOnly | facts.KeywordRest):
			return binding{}
		case d.Is(facts.Variadic):
			return binding{parameter: id, restIndex: position - i}
		case i == position:
			return binding{parameter: id}
		}
	}
	return binding{}
}

// declaredType returns a parameter's written type, with the type arguments of what encloses its function in place.
func (e *Engine) declaredType(function *Type, parameter facts.DeclID) *Type {
	written := e.Written(function.File, function.File.Decls[parameter].Type)
	return e.Substitute(written, function.Env)
}

// wantedType returns the type that a function wants of the argument with some binding.
func (e *Engine) wantedType(function *Type, b binding) *Type {
	declared := e.declaredType(function, b.parameter)
	if e.isListRest(function, b.parameter) {
		return e.lookup(declared, e.numberKey(b.restIndex))
	}
	return declared
}

// isListRest reports a variadic parameter whose written type is that of all its arguments together.
func (e *Engine) isListRest(function *Type, parameter facts.DeclID) bool {
	return function.File.Decls[parameter].Is(facts.Variadic) && e.policies.Parameters.RestIsList()
}

// ParameterAt returns the type that a function wants at a position. The receiver's is -1.
func (e *Engine) ParameterAt(function *Type, position int) *Type {
	if function == nil {
		return nil
	}
	parameters, receiver := e.ParametersOf(function)
	if position < 0 {
		return e.declaredType(function, receiver)
	}
	return e.wantedType(function, bindPosition(function.File, parameters, position))
}

// ParameterFor returns the type that a function wants of one of a call's arguments.
func (e *Engine) ParameterFor(function *Type, call *Call, argument int) *Type {
	if function == nil {
		return nil
	}
	bindings, _ := e.bind(function, call)
	return e.wantedType(function, bindings[argument])
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// signature is one way to call a value, in a structural language.
type signature struct {
	// function is nil for a class that has no constructor.
	function *Type
	// made is what a constructor makes, in terms of its class's type parameters.
	made *Type
}

func (e *Engine) signatures(f *lang.File, callee *Type, constructs bool) (found []signature) {
	rules := f.Language.Rules()
	add := func(members []meaning, made *Type) {
		for _, t := range e.typeOfAll(members).alternatives() {
			if t.kind == function {
				found = append(found, signature{t, made})
			}
		}
	}
	for _, t := range e.apparent(callee).alternatives() {
		switch {
		case t.kind == function && constructs:
			if t.decl().Name != 0 && t.detail().Members != 0 {
				found = append(found, signature{t, &Type{ref: t.ref}})
			}
		case t.kind == function:
			found = append(found, signature{function: t})
		case t.kind == class && constructs:
			made, before := t.of, len(found)
			if made.kind == instance && len(made.args) == 0 {
				made = &Type{ref: made.ref, args: declaredParameters(made.ref), env: made.env}
			}
			if add(e.member(f, made, rules.Constructor), made); len(found) == before {
				found = append(found, signature{made: made})
			}
		case t.kind == intersection && t.name != merged:
			for i, before := 0, len(found); i < len(t.args) && len(found) == before && e.descend(); i++ {
				found = append(found, e.signatures(f, t.args[i], constructs)...)
				e.ascend()
			}
		case t.kind == instance && constructs:
			add(e.member(f, t, rules.New), nil)
		case t.kind == instance:
			add(e.member(f, t, rules.Call), nil)
		}
	}
	return found
}

func (s signature) typeParameters() []*Type {
	if s.made != nil {
		return declaredParameters(s.made.ref)
	}
	return declaredParameters(s.function.ref)
}

func (e *Engine) resultOf(function *Type) *Type {
	return e.substitute(e.result(function.ref), function.env, false)
}

func (e *Engine) outcomeOf(s signature) *Type {
	if s.made != nil {
		return s.made
	}
	return e.resultOf(s.function)
}

// positional returns a function's parameters after its receiver, and the receiver.
func positional(function *Type) (params []facts.DeclID, receiver facts.DeclID) {
	params = function.file.DeclList(function.detail().Params)
	if len(params) > 0 && function.file.Decls[params[0]].Is(facts.Receiver) {
		return params[1:], params[0]
	}
	return params, 0
}

func (e *Engine) declaredType(function *Type, param facts.DeclID) *Type {
	return e.substitute(e.written(function.file, function.file.Decls[param].Type), function.env, false)
}

// parameterAt returns the written type of the argument at a position; -1 is the receiver.
func (e *Engine) parameterAt(function *Type, position int) *Type {
	if function == nil {
		return nil
	}
	params, receiver := positional(function)
	switch last := len(params) - 1; {
	case position < 0:
		return e.declaredType(function, receiver)
	case last >= 0 && position >= last && function.file.Decls[params[last]].Is(facts.Variadic):
		return e.lookup(function.file, e.declaredType(function, params[last]), e.position(function.file, position-last))
	case position <= last:
		return e.declaredType(function, params[position])
	}
	return nil
}

// selected returns the signatures that a call may run: of each set of overloads, the one
// that the arguments select.
func (e *Engine) selected(callee *Type, args arguments) (chosen []signature) {
	all := e.signatures(args.file, callee, args.constructs)
	isOverloaded := func(s signature) bool { return s.function != nil && isOverload(s.function) }
	if !slices.ContainsFunc(all, isOverloaded) {
		return all
	}
	for i, s := range all {
		var group []signature
		first := -1
		for j, other := range all {
			if s.function != nil && isOverloaded(other) && other.function.file == s.function.file && other.function.decl().First == s.function.decl().First {
				if group = append(group, other); first < 0 {
					first = j
				}
			}
		}
		if first < 0 {
			chosen = append(chosen, s)
		} else if first == i {
			chosen = append(chosen, e.selectOverload(group, args)...)
		}
	}
	return chosen
}

// selectOverload takes the first that fits. One that only may fit is taken if the others
// that may give the same class of result.
func (e *Engine) selectOverload(group []signature, args arguments) (chosen []signature) {
	group = slices.DeleteFunc(group, func(s signature) bool { return !takesSoMany(s, args) })
	if len(group) == 1 {
		return group
	}
	for _, s := range group {
		fit := yes
		for i := 0; i < len(args.list) && fit != no; i++ {
			a := args.list[i]
			if x := &args.file.Exprs[a.expr]; x.Op == facts.OpCall && x.Flags&facts.Contextual != 0 {
				continue // its type may rest on this very choice
			}
			depth := 1
			if args.isContextual(i) {
				depth = maxComparison
			}
			fit = min(fit, e.assignable(args.file, e.argumentType(args, a), e.parameterAt(s.function, i), depth))
		}
		switch {
		case fit == no:
			continue
		case chosen == nil:
			chosen = []signature{s}
		case !sameOutline(e.outcomeOf(chosen[0]), e.outcomeOf(s)):
			return nil
		}
		if fit == yes && !args.spread {
			break
		}
	}
	return chosen
}

func sameOutline(a, b *Type) bool {
	return a.equals(b) || a != nil && b != nil && a.kind == instance && b.kind == instance && a.ref == b.ref
}

func takesSoMany(s signature, args arguments) bool {
	params, _ := positional(s.function)
	least, most := 0, len(params)
	for i, id := range params {
		if d := &s.function.file.Decls[id]; d.Is(facts.Variadic) {
			most = len(args.list)
		} else if !d.Is(facts.Optional) {
			least = i + 1
		}
	}
	return len(args.list) <= most && (args.spread || len(args.list) >= least) && len(args.types) <= len(s.typeParameters())
}

// invoke is call in a structural language.
func (e *Engine) invoke(callee *Type, args arguments) (result *Type) {
	for _, s := range e.selected(callee, args) {
		outcome := e.outcomeOf(s)
		result = join(result, e.substitute(outcome, e.solveFor(outcome, s, args, len(args.list)), false))
	}
	return result
}

// solveFor gives values to a signature's type parameters, as far as goal needs them. The
// contextual arguments from a position on are left out, as they may be waiting for it.
func (e *Engine) solveFor(goal *Type, s signature, args arguments, before int) env {
	params := s.typeParameters()
	if len(params) == 0 {
		return nil
	}
	if len(args.types) > 0 {
		return e.withDefaults(params, mapIDs(args.file, args.types, e.written))
	}
	n := e.newInference(args.file, params)
	n.goal = goal
	if s.function != nil && n.isWanted() {
		n.fromArguments(s.function, args, before)
	}
	if args.expected != 0 && n.isWanted() {
		n.fromExpected = true
		n.infer(e.outcomeOf(s), e.value(args.file, args.expected), 0)
	}
	var enclosing env
	if s.function != nil {
		enclosing = s.function.env
	}
	return n.finish(enclosing, args.spread)
}

// withDefaults binds type parameters to arguments, and those left over to their defaults.
func (e *Engine) withDefaults(params, args []*Type) env {
	v := bindAll(params, args)
	for i := len(args); i < len(params); i++ {
		v[i].value = e.substitute(e.written(params[i].file, params[i].decl().Value), v, false)
	}
	return v
}

// constructed returns the instances of a class, or of anything else that constructs.
func (e *Engine) constructed(f *lang.File, t *Type, typeArguments []*Type) *Type {
	return e.apparent(t).each(func(t *Type) *Type {
		switch {
		case t.kind == external:
			return t
		case t.kind == class && t.of.kind == instance && len(t.of.args) == 0:
			return &Type{ref: t.of.ref, env: t.of.env, args: e.withDefaults(declaredParameters(t.of.ref), typeArguments).values()}
		case t.kind == class:
			return t.of
		case t.kind == function:
			return &Type{ref: t.ref}
		}
		if found := e.signatures(f, t, true); len(found) > 0 {
			return e.substitute(e.outcomeOf(found[0]), e.withDefaults(found[0].typeParameters(), typeArguments), false)
		}
		return nil
	})
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// arguments are evaluated only if the callee's result turns out to depend on them.
type arguments struct {
	file *lang.File
	list []argument
	// spread is set if some arguments come from unpacking, so that their number is unknown.
	spread bool
	// constructs is set if the call makes an object, in a language that says so.
	constructs bool
	// types are the written type arguments, and expected is what is wanted of the result.
	types    []facts.ExprID
	expected facts.ExprID
}

func (args arguments) isContextual(i int) bool {
	return args.file.Exprs[args.list[i].expr].Flags&facts.Contextual != 0
}

type argument struct {
	keyword string
	expr    facts.ExprID
	known   *Type
}

func argumentsOf(f *lang.File, list ...argument) arguments { return arguments{file: f, list: list} }

func (e *Engine) arguments(f *lang.File, list facts.List) arguments {
	args := arguments{file: f}
	for _, id := range f.ExprList(list) {
		switch x := &f.Exprs[id]; {
		case x.Op == facts.OpSpread:
			args.spread = true
		case x.Op == facts.OpTypeArguments:
			args.types = f.ExprList(facts.List(x.B))
		case x.Op == facts.OpExpected:
			args.expected = facts.ExprID(x.A)
		case x.Op == facts.OpKeyword:
			args.list = append(args.list, argument{keyword: f.Text(x.Name), expr: facts.ExprID(x.A)})
		case !args.spread:
			args.list = append(args.list, argument{expr: id})
		}
	}
	return args
}

func (e *Engine) callArguments(f *lang.File, call *facts.Expr) arguments {
	args := e.arguments(f, facts.List(call.B))
	args.constructs = call.Flags&facts.Constructs != 0
	return args
}

func (e *Engine) argumentType(args arguments, a argument) *Type {
	if a.known != nil {
		return a.known
	}
	return e.value(args.file, a.expr)
}

// maxCallChain stops an object whose __call__ is such an object again.
const maxCallChain = 8

func (e *Engine) call(callee *Type, args arguments) *Type {
	if e.steps++; e.calling >= maxCallChain*(e.depth+1) || e.steps > e.stepLimit {
		e.lowest = 0
		return nil
	}
	e.calling++
	defer func() { e.calling-- }()
	if args.file.Language.Rules().Structural {
		return e.invoke(callee, args)
	}
	return e.chooseOverloads(callee, args).each(func(t *Type) *Type {
		switch t.kind {
		case function:
			return e.substitute(e.result(t.ref), e.solve(t, args), true)
		case class:
			return e.construct(t.of, args)
		case instance, variable:
			if defined := e.asFunction(t); defined != nil {
				return e.call(defined, args)
			}
			return e.callMember(t, args.file.Language.Rules().Call, args)
		case external:
			return e.callForm(t, args)
		}
		return nil
	})
}

func (e *Engine) callForm(t *Type, args arguments) *Type {
	switch form := e.formOf(args.file, t); {
	case form == lang.FormCast && len(args.list) == 2:
		return e.written(args.file, args.list[0].expr)
	case form == lang.FormClass && len(args.list) == 1:
		return classOf(e.argumentType(args, args.list[0]))
	}
	return nil
}

// result returns what calling a function gives, in terms of its type parameters.
func (e *Engine) result(r ref) *Type {
	return e.types.get(e, r.slot(askResult), func() *Type {
		d, rules := r.decl(), r.rules()
		t := e.written(r.file, d.Type)
		if d.Type == 0 {
			t = e.value(r.file, d.Value)
		}
		switch {
		case d.Is(facts.Generator) && d.Type != 0:
			return t
		case d.Is(facts.Generator) && d.Is(facts.Async):
			return e.builtin(r.file, rules.AsyncGenerator, t)
		case d.Is(facts.Generator):
			return e.builtin(r.file, rules.Generator, t)
		case d.Is(facts.Async) && !rules.Structural: // there, the written result is the promise itself
			return e.builtin(r.file, rules.Awaitable, t)
		}
		return t
	})
}

func (e *Engine) construct(object *Type, args arguments) *Type {
	if object.kind != instance || len(object.args) > 0 {
		return object
	}
	params := e.typeParameters(object.ref)
	if len(params) == 0 {
		return object
	}
	var solved env
	generic := &Type{ref: object.ref, args: params}
	constructors := e.typeOfAll(e.member(args.file, generic, object.rules().Constructor))
	if constructor := e.chooseOverloads(constructors, args); constructor != nil && constructor.kind == function {
		e.match(constructor, args, func(param ref, a argument) {
			wanted := e.substitute(e.written(param.file, param.decl().Type), constructor.env, false)
			solved = e.unify(wanted, e.argumentType(args, a), solved, 0)
		})
	}
	values := make([]*Type, len(params))
	for i, param := range params {
		values[i], _ = solved.lookup(param.ref)
	}
	return &Type{ref: object.ref, args: values}
}

// match pairs arguments with parameters, and reports whether their numbers and names fit.
func (e *Engine) match(callee *Type, args arguments, pair func(param ref, a argument)) (fits bool) {
	f := callee.file
	params, list := f.DeclList(callee.detail().Params), args.list
	if callee.of != nil && len(params) > 0 && (f.Decls[params[0]].Is(facts.Receiver) || callee.rules().Descriptor != "") {
		list = append([]argument{{known: callee.of}}, list...)
	}
	given := make([]bool, len(params))
	fits = true
	position := 0
	for _, a := range list {
		i := -1
		if a.keyword != "" {
			i = slices.IndexFunc(params, func(p facts.DeclID) bool {
				return f.Name(p) == a.keyword || f.Decls[p].Is(facts.KeywordRest)
			})
		} else if position < len(params) && !f.Decls[params[position]].Is(facts.KeywordOnly|facts.KeywordRest) {
			if i = position; !f.Decls[params[i]].Is(facts.Variadic) {
				position++
			}
		}
		if i < 0 {
			fits = false
			continue
		}
		given[i] = true
		pair(ref{f, params[i]}, a)
	}
	for i, p := range params {
		fits = fits && (given[i] || args.spread || f.Decls[p].Is(facts.Optional|facts.Variadic|facts.KeywordRest))
	}
	return fits
}

// solve gives a function's type parameters the values that the arguments imply.
func (e *Engine) solve(callee *Type, args arguments) env {
	solved := slices.Clip(callee.env)
	if !mayMentionVariables(e.result(callee.ref), 0) {
		return solved
	}
	e.match(callee, args, func(param ref, a argument) {
		if wanted := e.written(param.file, param.decl().Type); mayMentionVariables(wanted, 0) {
			solved = e.unify(wanted, e.argumentType(args, a), solved, 0)
		}
	})
	// A bound such as S ~[]E gives E once S is known.
	for _, param := range declaredParameters(callee.ref) {
		if value, _ := solved.lookup(param.ref); value != nil {
			solved = e.unify(e.bound(param), value, solved, 0)
		}
	}
	return solved
}

// mayMentionVariables is true of the types whose parts are evaluated on demand, too.
func mayMentionVariables(t *Type, depth int) bool {
	if t == nil || depth > 6 {
		return false
	}
	mentions := func(part *Type) bool { return mayMentionVariables(part, depth+1) }
	return t.kind == variable && !t.decl().Kind.HasInstances() || t.kind == function || t.kind == instance && t.isNested() ||
		mentions(t.of) || slices.ContainsFunc(t.args, mentions) || slices.ContainsFunc(t.items, mentions)
}

// parameterTypes returns what a function takes, besides its receiver.
func (e *Engine) parameterTypes(t *Type) (types []*Type) {
	if t == nil {
		return nil
	}
	for _, id := range t.file.DeclList(t.detail().Params) {
		if d := &t.file.Decls[id]; !d.Is(facts.Receiver) {
			types = append(types, e.substitute(e.written(t.file, d.Type), t.env, false))
		}
	}
	return types
}

// unify extends solved so that the wanted type describes the actual one.
func (e *Engine) unify(wanted, actual *Type, solved env, depth int) env {
	if wanted == nil || actual.isVacant() || depth > 8 {
		return solved
	}
	switch wanted.kind {
	case variable:
		if _, done := solved.lookup(wanted.ref); !done {
			solved = append(solved, assignment{wanted.ref, actual})
		}
	case class:
		solved = e.unify(wanted.of, instanceOf(actual), solved, depth+1)
	case function:
		if given := e.asFunction(actual); given != nil {
			supplied := e.parameterTypes(given)
			for i, param := range e.parameterTypes(wanted) {
				if i < len(supplied) {
					solved = e.unify(param, supplied[i], solved, depth+2)
				}
			}
			result := e.substitute(e.result(wanted.ref), wanted.env, false)
			solved = e.unify(result, e.substitute(e.result(given.ref), given.env, false), solved, depth+2)
		}
	case union:
		// In T | list[T], a list must not be taken for the T.
		for _, bare := range []bool{false, true} {
			for _, option := range wanted.args {
				if bare == (option.kind == variable) {
					solved = e.unify(option, actual, solved, depth+1)
				}
			}
		}
	case instance:
		if len(wanted.items) > 0 && len(wanted.items) == len(actual.items) && !e.isCallable(wanted) {
			for i, item := range wanted.items {
				solved = e.unify(item, actual.items[i], solved, depth+1)
			}
		}
		for i, arg := range wanted.args {
			supplied := actual.each(func(t *Type) *Type { return e.viewAs(t, wanted).arg(i) })
			solved = e.unify(arg, supplied, solved, depth+1)
		}
	}
	return solved
}

func (e *Engine) isCallable(t *Type) bool {
	return t.file.Builtin && t.file.Name(t.id) == t.rules().Callable
}

// viewAs returns t as an instance of the wanted class, which for a built-in callable
// or iterable it need not extend.
func (e *Engine) viewAs(t, wanted *Type) *Type {
	if ancestor := e.ancestorAs(t, wanted.ref); ancestor != nil || !wanted.file.Builtin {
		return ancestor
	}
	iterate := wanted.rules().Iterate
	switch {
	case e.isCallable(wanted):
		return &Type{ref: wanted.ref, args: []*Type{e.call(t, arguments{file: wanted.file, spread: true})}}
	case len(iterate) > 0 && wanted.file.Lookup(wanted.id, iterate[0]) != 0:
		return &Type{ref: wanted.ref, args: []*Type{e.element(wanted.file, t, false)}}
	}
	return nil
}

package infer

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// waysToCall returns every list of parameters that a callee may have, or nil if any is in doubt.
func (e *Engine) waysToCall(f *lang.File, found []meaning, call *facts.Expr) (ways []way) {
	if slices.ContainsFunc(found, func(m meaning) bool { return m.id == 0 || m.file.Builtin }) {
		return nil
	}
	if f.Language.Rules().Structural {
		return e.declaredWays(f, found, call.Flags&facts.Constructs != 0)
	}
	// What runs decides, and not the overloads or the stub that describe it.
	runs := func(m meaning) bool { return !m.decl().Is(facts.Overload) }
	if slices.ContainsFunc(found, runs) {
		found = slices.DeleteFunc(slices.Clone(found), func(m meaning) bool { return !runs(m) })
	}
	for _, m := range found {
		m.ref = e.implementation(m.ref)
		var more []way
		switch d := m.decl(); {
		case m.id == facts.Module || d.Is(facts.Getter):
		case d.Kind == facts.KindClass && m.rules().Constructor != "":
			more = e.waysToConstruct(m.ref)
		case m.receiver != nil && m.receiver.kind == class && !d.Is(facts.Static|facts.ClassBound) && !e.namesClass(f, call):
		case d.Kind.IsCallable():
			more = e.wayToRun(m)
		case d.Type != 0 && !d.Kind.HasInstances() && d.Kind != facts.KindAlias && m.rules().Edits.Compiled(m.file.Path):
			if t := e.asFunction(e.typeOf(m)); t != nil && !t.file.Builtin {
				more = []way{wayOf(t.ref, false)}
			}
		}
		if more == nil {
			return nil
		}
		ways = append(ways, more...)
	}
	return ways
}

// namesClass reports a call of Class.method. A variable that holds a class may hold an instance later.
func (e *Engine) namesClass(f *lang.File, call *facts.Expr) bool {
	callee := &f.Exprs[call.A]
	return callee.Op == facts.OpMember && e.namesCode(f, facts.ExprID(callee.A))
}

func wayOf(function ref, isBound bool) (w way) {
	for i, id := range function.file.DeclList(function.detail().Params) {
		if d := &function.file.Decls[id]; i > 0 || !isBound || !d.Is(facts.Receiver) {
			w.params = append(w.params, parameter{function.file.Name(id), d.Flags})
		}
	}
	return w
}

func (e *Engine) wayToRun(m meaning) []way {
	if !e.keepsParameters(m.ref) {
		return nil
	}
	d, receiver := m.decl(), m.receiver
	if receiver == nil {
		if d.Kind == facts.KindMethod && d.Is(facts.ClassBound|facts.Static) { // named in its own class's body
			return nil
		}
		return []way{wayOf(m.ref, false)}
	}
	onClass := receiver.kind == class
	isCreator := m.file.Name(m.id) == m.rules().Edits.Creator // it is passed its class like any argument
	if onClass && m.rules().MethodsBesideType || d.Kind != facts.KindMethod {
		return nil
	}
	isBound := !isCreator && !d.Is(facts.Static) && (!onClass || d.Is(facts.ClassBound))
	if params := m.file.DeclList(m.detail().Params); isBound && m.rules().Descriptor != "" && len(params) == 0 {
		return nil
	}
	return []way{wayOf(m.ref, isBound)}
}

// keepsParameters reports a function none of whose decorators can change how it is called.
func (e *Engine) keepsParameters(function ref) bool {
	return !slices.ContainsFunc(function.file.ExprList(function.detail().Decorators), func(id facts.ExprID) bool {
		if known, isExternal := e.isTransparent(function.file, id); isExternal {
			return !known
		}
		decorator := e.value(function.file, id)
		return decorator == nil || slices.ContainsFunc(decorator.alternatives(), func(t *Type) bool { return !e.passesOn(t) })
	})
}

// isTransparent judges a decorator from outside the project by its name.
func (e *Engine) isTransparent(f *lang.File, id facts.ExprID) (transparent, isExternal bool) {
	if x := &f.Exprs[id]; x.Op == facts.OpCall {
		id = facts.ExprID(x.A)
	}
	found, known := e.meaningsOf(f, id), f.Language.Rules().Edits.Transparent
	switch {
	case len(found) != 1 || known == nil:
		return false, true
	case found[0].id == 0:
		return known(found[0].other.name), true
	case found[0].file.Builtin:
		return known(found[0].file.Path + "." + found[0].file.Name(found[0].id)), true
	}
	return false, false
}

// passesOn reports a decorator that returns its function, or a wrapper that hands all its arguments to it.
func (e *Engine) passesOn(decorator *Type) bool {
	if decorator.kind != function {
		return false
	}
	f := decorator.file
	params, _ := positional(decorator)
	if len(params) == 0 {
		return false
	}
	isSubject := func(id facts.ExprID) (is bool) {
		return f.Reaching(id, func(d facts.DeclID) { is = is || d == params[0] }) && is
	}
	if written, result := e.written(f, f.Decls[params[0]].Type), e.written(f, decorator.decl().Type); decorator.decl().Type != 0 {
		return written != nil && written.kind == variable && written.equals(result)
	}
	passes := true
	complete := f.Reaching(decorator.decl().Value, func(id facts.DeclID) {
		wrapper := wayOf(ref{f, id}, false).params
		passes = passes && (id == params[0] || len(wrapper) == 2 && wrapper[0].is(facts.Variadic) && wrapper[1].is(facts.KeywordRest) &&
			e.onlyForwards(ref{f, id}, isSubject))
	})
	return complete && passes
}

// onlyForwards reports a wrapper that calls its subject with just its own *args and **kwargs,
// and does nothing else with those.
func (e *Engine) onlyForwards(wrapper ref, isSubject func(facts.ExprID) bool) bool {
	f, d := wrapper.file, wrapper.decl()
	params := f.DeclList(wrapper.detail().Params)
	calls, reads := 0, 0
	for i := range f.Exprs {
		switch x := &f.Exprs[i]; {
		case x.Op == facts.OpName && x.Role != facts.NoRole && d.Start <= x.Start && x.Start < d.End:
			if x.Name == f.Decls[params[0]].Name || x.Name == f.Decls[params[1]].Name {
				reads++
			}
		case x.Op == facts.OpCall && d.Start <= f.Exprs[x.A].Start && f.Exprs[x.A].Start < d.End && isSubject(facts.ExprID(x.A)):
			items := f.ExprList(facts.List(x.B))
			if calls++; len(items) != 2 || f.Exprs[items[0]].Op != facts.OpSpread || f.Exprs[items[1]].Op != facts.OpSpread {
				return false
			}
		}
	}
	return calls > 0 && reads == 2*calls
}

func (e *Engine) waysToConstruct(class ref) []way {
	rules, line := class.rules(), e.ancestors(class)
	if e.hasCreator(class) {
		return nil
	}
	for i, ancestor := range line {
		if ancestor.kind != instance || ancestor.file.Builtin {
			return nil
		}
		// Another library's decorator may write a constructor.
		if slices.ContainsFunc(ancestor.file.ExprList(ancestor.detail().Decorators), func(id facts.ExprID) bool {
			transparent, isExternal := e.isTransparent(ancestor.file, id)
			return isExternal && !transparent
		}) {
			return nil
		}
		if value := ancestor.file.Lookup(ancestor.id, rules.Constructor); value != 0 {
			found := slices.Clone(e.meaningsOf(ancestor.file, value))
			for i := range found {
				found[i].receiver = ancestor
			}
			return e.waysToCall(ancestor.file, found, &facts.Expr{})
		}
		if ancestor.decl().Is(facts.Record) {
			return e.generatedWays(line, i)
		}
	}
	return []way{{}}
}

// declaredWays is for a language whose compiler goes by the callee's type.
func (e *Engine) declaredWays(f *lang.File, found []meaning, constructs bool) (ways []way) {
	callee := e.typeOfAll(found)
	for _, t := range e.apparent(callee).alternatives() {
		// Signatures from what we cannot see into may fit.
		if t.kind != function && !e.isClosed(t) && (t.kind != class || t.of.kind != instance || len(e.constructor(t.of.ref)) == 0) {
			return nil
		}
	}
	all := e.signatures(f, callee, constructs)
	for _, s := range all {
		isImplementation := s.function != nil && !isOverload(s.function) && slices.ContainsFunc(all, func(other signature) bool {
			return other.function != nil && isOverload(other.function) && other.function.file == s.function.file && other.function.decl().First == s.function.decl().First
		})
		declared := s.made
		if s.function != nil {
			declared = s.function
		}
		switch {
		case declared.file == nil || declared.file.Builtin || !declared.rules().Edits.Compiled(declared.file.Path):
			return nil
		case s.function == nil:
			ways = append(ways, way{})
		case !isImplementation:
			ways = append(ways, e.declaredWay(s.function))
		}
	}
	return ways
}

func (e *Engine) declaredWay(function *Type) way {
	w := wayOf(function.ref, true)
	params, _ := positional(function)
	mentionsVoid := strings.Contains(function.file.Text(function.detail().Arguments), "void") || function.detail().Arguments == 0
	for i, id := range slices.Backward(params) {
		// An argument whose type may turn out to be void can be left off the end.
		t := e.written(function.file, function.file.Decls[id].Type)
		mayBeVoid := t == nil && mentionsVoid || slices.ContainsFunc(t.alternatives(), func(t *Type) bool {
			isOwn := t.kind == variable && t.decl().Parent == function.id
			return t.kind == variable && !isOwn || t.kind == nothing || t.kind == computed
		})
		if !mayBeVoid && !w.params[i].is(facts.Optional|facts.Variadic) && !mayNameVoid(function, id) {
			break
		}
		w.params[i].flags |= facts.Optional
	}
	return w
}

// mayNameVoid reads the signature, since a union keeps no trace of void.
func mayNameVoid(function *Type, param facts.DeclID) bool {
	_, written, _ := strings.Cut(function.file.Text(function.detail().Arguments), function.file.Name(param)+":")
	return strings.Contains(written, "| void") || strings.Contains(written, "void |")
}

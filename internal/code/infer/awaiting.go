package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// usage is what a file does with the result of a call.
type usage struct {
	// isWaitedFor is set if it is awaited, or one of the members of an awaitable is read from it.
	isWaitedFor bool
	// isConsumed is set if it is used as the value that awaiting it would give.
	isConsumed bool
}

// checkAwaiting finds the calls of asynchronous functions whose result is used without being awaited.
func (c *checker) checkAwaiting() {
	f := c.file
	for i := range f.Exprs {
		call, id := &f.Exprs[i], facts.ExprID(i)
		if call.Op != facts.OpCall || call.Flags&(facts.Implied|facts.Tolerated|facts.Constructs) != 0 {
			continue
		}
		c.startQuestion(f)
		callee, isAsync := c.asyncCallee(call)
		if !isAsync {
			continue
		}
		d := Diagnostic{Kind: NotAwaited, Subject: declarationOf(callee), Verdict: alwaysCertain}
		switch name, use := nameOf(callee), c.usages()[id]; {
		case use.isWaitedFor:
			continue
		case use.isConsumed:
			d = usedWithoutAwait(callee)
		case call.Flags&facts.Discarded != 0 && f.Language.Rules().Edits.RunsWhenAwaited:
			d.Message = name + " is async, and never runs without await"
		default: // it may be passed on to something that waits for it
			d.Message, d.Verdict = name+" is now async, and this call is not awaited", probableIfUntouched
		}
		c.report(id, d)
	}
}

func usedWithoutAwait(callee ref) Diagnostic {
	message := nameOf(callee) + " is async, and its result is used without await"
	return Diagnostic{Kind: NotAwaited, Subject: declarationOf(callee), Message: message, Verdict: alwaysCertain}
}

// checkPromiseFits checks a call that stands where a type is written, which no promise may have.
func (c *checker) checkPromiseFits(call facts.ExprID, wanted *Type) {
	options := c.apparent(wanted).alternatives()
	mayTakePromise := func(t *Type) bool {
		return !isPrimitive(t) && (len(c.requiredMembers(t)) == 0 || c.mayHave(t, c.file.Language.Rules().Edits.Then))
	}
	if len(options) == 0 || slices.ContainsFunc(options, mayTakePromise) {
		return
	}
	if callee, isAsync := c.asyncCallee(&c.file.Exprs[call]); isAsync && !c.usages()[call].isWaitedFor {
		c.report(call, usedWithoutAwait(callee))
	}
}

func (c *checker) asyncCallee(call *facts.Expr) (callee ref, isAsync bool) {
	candidates := c.value(c.file, facts.ExprID(call.A)).alternatives()
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(t *Type) bool { return t.kind != function || !c.isAsync(t.ref) }) {
		return callee, false
	}
	return candidates[0].ref, true
}

// isAsync reports a function of the project that always returns something to await.
func (e *Engine) isAsync(function ref) bool {
	d := function.decl()
	if function.file.Builtin || d.Is(facts.Generator|facts.Optional) {
		return false
	}
	written := &function.file.Exprs[d.Type]
	promise := function.rules().Edits.Promise
	return d.Is(facts.Async) || written.Op == facts.OpIndex && isBuiltin(e.written(function.file, facts.ExprID(written.A)), promise)
}

// findUsages follows each call's result through the variable that holds it, if that holds nothing else.
func (c *checker) findUsages() map[facts.ExprID]usage {
	f, usages := c.file, map[facts.ExprID]usage{}
	reassigned := map[facts.DeclID]bool{}
	for _, x := range f.Exprs {
		if x.Op == facts.OpAssigned {
			f.Reaching(facts.ExprID(x.A), func(variable facts.DeclID) { reassigned[variable] = true })
		}
	}
	note := func(value int32, isWaitedFor bool) {
		calls, isSole := c.callsBehind(facts.ExprID(value), reassigned)
		for _, call := range calls {
			use := usages[call]
			use.isWaitedFor = use.isWaitedFor || isWaitedFor
			use.isConsumed = use.isConsumed || !isWaitedFor && isSole
			usages[call] = use
		}
	}
	for i, x := range f.Exprs {
		if x.Flags&facts.Consumed != 0 {
			note(int32(i), false)
		}
		switch x.Op {
		case facts.OpAwait:
			note(x.A, true)
		case facts.OpMember:
			if x.Role != facts.NoRole && x.Role != facts.Written {
				edits, name := &f.Language.Rules().Edits, f.Text(x.Name)
				note(x.A, edits.OnAwaitable(name) || edits.Predefined(name, true))
			}
		case facts.OpElement, facts.OpEnter: // an abstract method is often declared so where its overrides are generators
			note(x.A, x.Flags&facts.Awaited != 0)
		case facts.OpOperator:
			note(x.A, false)
			note(x.B, false)
		case facts.OpIndex, facts.OpLookup, facts.OpSlice, facts.OpUnpack, facts.OpSpread, facts.OpCall:
			note(x.A, false)
		}
	}
	return usages
}

// callsBehind returns the calls that a value may come from, and whether it can only come from one.
func (c *checker) callsBehind(value facts.ExprID, reassigned map[facts.DeclID]bool) (calls []facts.ExprID, isSole bool) {
	f, sources := c.file, 0
	var collect func(id facts.ExprID, throughVariable bool)
	collect = func(id facts.ExprID, throughVariable bool) {
		f.Alternatives(id, func(leaf facts.ExprID, x *facts.Expr) {
			isVariable := x.Op == facts.OpBinding && f.Decls[x.A].Kind == facts.KindVariable && f.Decls[x.A].Type == 0
			if isVariable && throughVariable && !reassigned[facts.DeclID(x.A)] {
				collect(f.Decls[x.A].Value, false)
				return
			}
			sources++
			if x.Op == facts.OpCall {
				calls = append(calls, leaf)
			}
		})
	}
	collect(value, true)
	return calls, sources == 1
}

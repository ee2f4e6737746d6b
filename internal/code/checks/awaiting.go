package checks

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Async says how a language's asynchronous functions behave.
type Async interface {
	// IsAsync reports a function that always returns something to await.
	IsAsync(e *infer.Engine, function infer.Ref) bool
	// StartsWhenCalled reports whether such a function runs even if nothing awaits it.
	StartsWhenCalled() bool
	// IsAwaitableMember reports a member of what it returns, as opposed to one of the awaited value.
	IsAwaitableMember(name string) bool
	// IsNeverAwaitable reports an instance of a built-in class, such as a list, for which nothing can wait.
	IsNeverAwaitable(e *infer.Engine, builtin *infer.Type) bool
}

// Awaiting finds the calls of asynchronous functions whose result is used without being awaited.
func Awaiting(async Async) Check {
	return func(c *Checker) {
		for id, call := range c.Calls() {
			if call.Flags&facts.Constructs == 0 {
				c.Next()
				c.checkAwaited(async, id)
			}
		}
	}
}

func (c *Checker) checkAwaited(async Async, call facts.ExprID) {
	callee, isUnawaited := c.UnawaitedCallee(async, call)
	if !isUnawaited {
		return
	}
	d := Diagnostic{Kind: NotAwaited, Subject: callee}
	isDiscarded := c.File.Exprs[call].Flags&facts.Discarded != 0
	switch {
	case c.resultUses[call].isConsumed:
		d = UsedWithoutAwait(callee)
	case isDiscarded && !async.StartsWhenCalled():
		d.Message = callee.QualifiedName() + " is async, and never runs without await"
		d.Verdict = AlwaysCertain
	default: // it may be passed on to something that waits for it
		d.Message = callee.QualifiedName() + " is now async, and this call is not awaited"
		d.Verdict = ProbableIfUntouched
	}
	c.Report(call, d)
}

// UsedWithoutAwait is the diagnostic of a call whose result is taken for the value that awaiting it would give.
func UsedWithoutAwait(callee infer.Ref) Diagnostic {
	message := callee.QualifiedName() + " is async, and its result is used without await"
	return Diagnostic{Kind: NotAwaited, Subject: callee, Message: message, Verdict: AlwaysCertain}
}

// UnawaitedCallee reports a call that can only run asynchronous functions of the project, and for which its file does not wait.
func (c *Checker) UnawaitedCallee(async Async, call facts.ExprID) (callee infer.Ref, isUnawaited bool) {
	candidates := c.Value(c.File, facts.ExprID(c.File.Exprs[call].A))
	isOther := func(t *infer.Type) bool { return t.Kind != infer.Function || !isAsyncInProject(c, async, t.Ref) }
	if candidates == nil || candidates.Any(isOther) {
		return infer.Ref{}, false
	}
	if c.resultUses == nil {
		c.resultUses = findResultUses(c.File, async)
	}
	return candidates.Alternatives()[0].Ref, !c.resultUses[call].isWaitedFor
}

// isAsyncInProject leaves out generators, which are iterated, and methods that need not exist.
func isAsyncInProject(c *Checker, async Async, function infer.Ref) bool {
	return !function.File.Builtin && !function.Decl().Is(facts.Generator|facts.Optional) && async.IsAsync(c.Engine, function)
}

// resultUse is what a file does with the result of a call.
type resultUse struct {
	// isWaitedFor is set if it is awaited, or one of the members of an awaitable is read from it.
	isWaitedFor bool
	// isConsumed is set if it is used as the value that awaiting it would give.
	isConsumed bool
}

// resultFlow follows each call's result through the variable that holds it, if that holds nothing else.
type resultFlow struct {
	file       *lang.File
	reassigned map[facts.DeclID]bool
	uses       map[facts.ExprID]resultUse
}

func findResultUses(f *lang.File, async Async) map[facts.ExprID]resultUse {
	flow := resultFlow{f, map[facts.DeclID]bool{}, map[facts.ExprID]resultUse{}}
	for _, x := range f.Exprs {
		if x.Op == facts.OpAssigned {
			f.Reaching(facts.ExprID(x.A), func(variable facts.DeclID) { flow.reassigned[variable] = true })
		}
	}
	for i, x := range f.Exprs {
		if x.Flags&facts.Consumed != 0 {
			flow.note(facts.ExprID(i), false)
		}
		operand := facts.ExprID(x.A)
		switch x.Op {
		case facts.OpAwait:
			flow.note(operand, true)
		case facts.OpMember:
			if x.Role != facts.NoRole && x.Role != facts.Written {
				name := f.Text(x.Name)
				flow.note(operand, async.IsAwaitableMember(name) || f.Language.IsUniversalMember(name))
			}
		case facts.OpElement, facts.OpEnter: // an abstract method is often declared so where its overrides are generators
			flow.note(operand, x.Flags&facts.Awaited != 0)
		case facts.OpOperator:
			flow.note(operand, false)
			flow.note(facts.ExprID(x.B), false)
		case facts.OpIndex, facts.OpLookup, facts.OpSlice, facts.OpUnpack, facts.OpSpread, facts.OpCall:
			flow.note(operand, false)
		}
	}
	return flow.uses
}

// note records a use of a value. It counts as consuming a call only if the value can come from nothing else.
func (r resultFlow) note(value facts.ExprID, waits bool) {
	sources := r.sourcesOf(value, true)
	for _, source := range sources {
		if r.file.Exprs[source].Op != facts.OpCall {
			continue
		}
		use := r.uses[source]
		if waits {
			use.isWaitedFor = true
		} else if len(sources) == 1 {
			use.isConsumed = true
		}
		r.uses[source] = use
	}
}

// sourcesOf returns the expressions that a value may come from, looking through at most one variable.
func (r resultFlow) sourcesOf(value facts.ExprID, throughVariable bool) (sources []facts.ExprID) {
	f := r.file
	f.Alternatives(value, func(source facts.ExprID, x *facts.Expr) {
		if throughVariable && x.Op == facts.OpBinding && r.isPlainVariable(facts.DeclID(x.A)) {
			sources = append(sources, r.sourcesOf(f.Decls[x.A].Value, false)...)
		} else {
			sources = append(sources, source)
		}
	})
	return sources
}

func (r resultFlow) isPlainVariable(id facts.DeclID) bool {
	d := &r.file.Decls[id]
	return d.Kind == facts.KindVariable && d.Type == 0 && !r.reassigned[id]
}

package typescript

import (
	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// Checks implements checks.Language.
func (*Language) Checks() *checks.Policy { return checkPolicy }

var checkPolicy = &checks.Policy{
	Callees: calleePolicy{},
	Checks: []checks.Check{
		checks.Awaiting(promises{}),
		checks.AbstractMembers,
		checkImplementsClauses,
		checks.Overrides(overrideRule{}),
		checks.Values(objectRule{}),
	},
}

type promises struct{}

// IsAsync implements checks.Async. A function that is written to return a Promise<T> counts too.
func (promises) IsAsync(e *infer.Engine, function infer.Ref) bool {
	if function.Decl().Is(facts.Async) {
		return true
	}
	written := &function.File.Exprs[function.Decl().Type]
	return written.Op == facts.OpIndex && e.Written(function.File, facts.ExprID(written.A)).IsBuiltin("Promise")
}

// StartsWhenCalled implements checks.Async.
func (promises) StartsWhenCalled() bool { return true }

// IsAwaitableMember implements checks.Async.
func (promises) IsAwaitableMember(name string) bool {
	return name == "then" || name == "catch" || name == "finally"
}

// IsNeverAwaitable implements checks.Async.
func (promises) IsNeverAwaitable(e *infer.Engine, builtin *infer.Type) bool {
	isList := e.AncestorAs(builtin, e.Builtin("ReadonlyArray").Ref) != nil
	return isList || e.IsPrimitive(builtin)
}

type overrideRule struct{ promises }

// KeepsParameters implements checks.OverrideRule. The compiler goes by what is written, but a decorator may add more at run time.
func (overrideRule) KeepsParameters(_ *infer.Engine, method infer.Ref) bool {
	return len(method.Decorators()) == 0
}

// CompareParameters implements checks.OverrideRule. An override may ignore arguments, but cannot ask for more than there are.
func (overrideRule) CompareParameters(method, base infer.Ref) (refusal string, verdict checks.Verdict) {
	if !isTypeScriptFile(method.File.Path) || !isTypeScriptFile(base.File.Path) {
		return "", verdict
	}
	own := checks.BoundParameters(method)
	required, _ := own.Extremes()
	_, offered := checks.BoundParameters(base).Extremes()
	if required.Positional <= offered.Positional {
		return "", verdict
	}
	return own.Refusal(offered), checks.AlwaysCertain
}

// checkImplementsClauses finds the classes that lack a member of a type which they say they implement.
func checkImplementsClauses(c *checks.Checker) {
	if !isTypeScriptFile(c.File.Path) {
		return
	}
	for class := range c.Declarations(facts.KindClass) {
		for _, promised := range c.File.ExprList(class.Detail().Implements) {
			c.Next()
			missing := missingMembers(c, &infer.Type{Ref: class}, c.Reduced(c.Written(c.File, promised)))
			if len(missing) > 0 {
				c.ReportAtDeclaration(class.ID, checks.LacksMembers(class, "member", missing))
			}
		}
	}
}

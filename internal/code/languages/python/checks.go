package python

import (
	"fmt"
	"slices"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Checks implements checks.Language.
func (Language) Checks() *checks.Policy { return checkPolicy }

var checkPolicy = &checks.Policy{
	Callees: calleePolicy{},
	Checks: []checks.Check{
		checks.Awaiting(coroutines{}),
		checks.AbstractMembers,
		checks.Overrides(overrideRule{}),
		checkInstantiations,
		checks.Values(typedDictRule{}),
	},
}

type coroutines struct{}

// IsAsync implements checks.Async.
func (coroutines) IsAsync(_ *infer.Engine, function infer.Ref) bool {
	return function.Decl().Is(facts.Async)
}

// StartsWhenCalled implements checks.Async.
func (coroutines) StartsWhenCalled() bool { return false }

var isCoroutineMember = lang.Words("close send throw cr_await cr_code cr_frame cr_running")

// IsAwaitableMember implements checks.Async.
func (coroutines) IsAwaitableMember(name string) bool { return isCoroutineMember(name) }

// IsNeverAwaitable implements checks.Async. What can be awaited is described in the stubs of typing and asyncio.
func (coroutines) IsNeverAwaitable(_ *infer.Engine, builtin *infer.Type) bool {
	return builtin.File.Path == builtins
}

type overrideRule struct{ coroutines }

// KeepsParameters implements checks.OverrideRule.
func (overrideRule) KeepsParameters(e *infer.Engine, method infer.Ref) bool {
	return keepsParameters(e, method)
}

// CompareParameters implements checks.OverrideRule. Nothing forbids an override that takes other
// calls, so it is a certain fault only where an edit of the base has made it so.
func (overrideRule) CompareParameters(method, base infer.Ref) (refusal string, verdict checks.Verdict) {
	own := checks.BoundParameters(method)
	least, most := checks.BoundParameters(base).Extremes()
	if own.Accepts(least) {
		return own.Refusal(most), checks.ProbableUnlessNew
	}
	verdict = checks.CertainIfUntouched
	if base.Decl().Is(facts.Abstract) {
		verdict.New = lang.Probable
	}
	return own.Refusal(least), verdict
}

// checkInstantiations finds the calls of classes that are still abstract.
func checkInstantiations(c *checks.Checker) {
	f := c.File
	if f.MayName("__abstractmethods__") { // tests empty it to make such an object
		return
	}
	for id, call := range c.Calls() {
		callee := facts.ExprID(call.A)
		c.Next()
		if f.Exprs[callee].Role == facts.NoRole || !c.NamesCode(f, callee) {
			continue
		}
		class := c.MeaningsOf(f, callee)[0]
		if !class.IsKind(facts.KindClass) || !class.IsInProject() || definesNew(c.Engine, class.Ref) {
			continue
		}
		if missing := c.Unimplemented(class.Ref); len(missing) > 0 {
			c.Report(id, checks.LacksMembers(class.Ref, "abstract member", missing))
		}
	}
}

// typedDictRule checks a dictionary display that stands for a TypedDict.
type typedDictRule struct{}

// Examines implements checks.ValueRule. The walker gives a place only to the displays whose keys are all there to see.
func (typedDictRule) Examines(value *facts.Expr) bool {
	return value.Op == facts.OpBuiltin && value.Start != 0
}

// Check implements checks.ValueRule.
func (r typedDictRule) Check(c *checks.Checker, value facts.ExprID, wanted *infer.Type) {
	display := &c.File.Exprs[value]
	if !r.Examines(display) || !isTypedDict(c.Engine, wanted) {
		return
	}
	given, areAllStrings := keysOfDisplay(c.File, display)
	missing := slices.DeleteFunc(inheritedFields(c.Ancestors(wanted.Ref)), func(field infer.Ref) bool {
		return field.Decl().Is(facts.Optional) || given[field.Name()]
	})
	if !areAllStrings || len(missing) == 0 {
		return
	}
	message := fmt.Sprintf("this dictionary lacks the %s of %s", checks.Listed("key", missing), wanted.QualifiedName())
	// Only a type checker objects, and new code often fills the rest in afterwards.
	c.Report(value, checks.Diagnostic{Kind: checks.MissingField, Subject: missing[0], Message: message, Verdict: checks.CertainIfUntouched})
}

func keysOfDisplay(f *lang.File, display *facts.Expr) (given map[string]bool, areAllStrings bool) {
	given, areAllStrings = map[string]bool{}, true
	keys := f.ExprList(facts.List(display.B))[0]
	if keys == 0 {
		return given, true
	}
	f.Alternatives(keys, func(_ facts.ExprID, key *facts.Expr) {
		given[f.Text(key.Name)] = true
		areAllStrings = areAllStrings && key.Op == facts.OpString
	})
	return given, areAllStrings
}

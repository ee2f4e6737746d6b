package checks

import (
	"fmt"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// OverrideRule says what a method owes to the one that it replaces.
type OverrideRule interface {
	Async
	// KeepsParameters reports a method whose parameters are the ones that callers see, whatever decorates it.
	KeepsParameters(e *infer.Engine, method infer.Ref) bool
	// CompareParameters returns why an override does not take the calls of its base, or "".
	CompareParameters(method, base infer.Ref) (refusal string, verdict Verdict)
}

// Overrides finds the methods that do not fit the ones that they replace, or that replace none although they say so.
func Overrides(rule OverrideRule) Check {
	return func(c *Checker) {
		for method := range c.Declarations(facts.KindMethod) {
			isFirstInClass := method.Decl().First == method.ID && method.Parent().Decl().Kind == facts.KindClass
			if isFirstInClass && method.Name() != "" && !c.File.Language.IsUniversalMember(method.Name()) {
				c.Next()
				c.checkOverride(rule, method)
			}
		}
	}
}

func (c *Checker) checkOverride(rule OverrideRule, method infer.Ref) {
	bases := c.Overridden(method)
	if len(bases) == 0 && method.Decl().Is(facts.Overriding) && c.IsClosed(&infer.Type{Ref: method.Parent()}) {
		message := method.QualifiedName() + " is marked as an override, but no base has that member"
		c.ReportAtDeclaration(method.ID, Diagnostic{Kind: OverrideMismatch, Subject: method, Message: message, Verdict: AlwaysCertain})
	}
	for _, base := range bases {
		if !base.IsInProject() || !c.isComparable(rule, base.Ref) || !c.isComparable(rule, method) {
			continue
		}
		reason, verdict := c.compareOverride(rule, method, base.Ref)
		if reason != "" {
			message := fmt.Sprintf("%s does not fit %s: it %s", method.QualifiedName(), base.QualifiedName(), reason)
			c.ReportAtDeclaration(method.ID, Diagnostic{Kind: OverrideMismatch, Subject: base.Ref, Message: message, Verdict: verdict})
		}
	}
}

// isComparable reports a plain method with one signature.
func (c *Checker) isComparable(rule OverrideRule, method infer.Ref) bool {
	d := method.Decl()
	isOverloaded := method.File.Decls[d.First].Is(facts.Overload)
	return d.Kind == facts.KindMethod && !d.Is(facts.Getter) && !isOverloaded && rule.KeepsParameters(c.Engine, method)
}

func (c *Checker) compareOverride(rule OverrideRule, method, base infer.Ref) (reason string, verdict Verdict) {
	// A base that takes anything leaves it to each override to say what it needs.
	if _, most := BoundParameters(base).Extremes(); !most.MorePositional && !most.MoreKeywords {
		if refusal, verdict := rule.CompareParameters(method, base); refusal != "" {
			return refusal, verdict
		}
	}
	if isAsyncInProject(c, rule, base) && c.isSynchronous(rule, method) {
		return "is not async", CertainIfUntouched
	}
	if isAsyncInProject(c, rule, method) && c.isSynchronous(rule, base) {
		// Callers that want no result do not mind, as long as the method still runs.
		if isHarmless := rule.StartsWhenCalled() && c.Result(base).IsVacant(); !isHarmless {
			return "is async", ProbableUnlessNew
		}
	}
	return "", Verdict{}
}

// isSynchronous reports a function that certainly returns nothing to await.
func (c *Checker) isSynchronous(async Async, function infer.Ref) bool {
	d := function.Decl()
	if d.Is(facts.Async | facts.Generator) {
		return false
	}
	if saysNothing := d.Type == 0 && d.Value == 0; saysNothing {
		return !d.Is(facts.Placeholder|facts.Bodiless) || d.Is(facts.Abstract)
	}
	result := c.Result(function)
	if result.IsBuiltinInstance() {
		return async.IsNeverAwaitable(c.Engine, result)
	}
	return result.Is(infer.Null) || c.IsClosed(result)
}

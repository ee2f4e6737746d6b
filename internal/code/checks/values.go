package checks

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// ValueRule checks a value against the type that is written for its place.
type ValueRule interface {
	// Examines spares the work of finding the wanted type, for an argument that Check would not look at.
	Examines(value *facts.Expr) bool
	// Check is called within a question, with a wanted type that is known.
	Check(c *Checker, value facts.ExprID, wanted *infer.Type)
}

// Values applies a rule to each value in an assignment, a literal, a return or a call.
func Values(rule ValueRule) Check {
	return func(c *Checker) {
		f := c.File
		if !f.Language.ChecksCalls(f.Path) {
			return
		}
		check := func(value facts.ExprID, wanted *infer.Type) {
			if value != 0 && wanted != nil {
				rule.Check(c, value, wanted)
			}
		}
		for i := range f.Exprs {
			if place := &f.Exprs[i]; place.Op == facts.OpFits {
				c.Next()
				check(facts.ExprID(place.A), c.Value(f, facts.ExprID(place.B)))
			}
		}
		for _, x := range c.Calls() {
			call := infer.CallOf(f, x)
			for i, argument := range call.Arguments {
				if rule.Examines(&f.Exprs[argument.Expr]) {
					c.Next()
					check(argument.Expr, c.parameterFor(facts.ExprID(x.A), call, i))
				}
			}
		}
	}
}

// parameterFor returns the written type of the parameter that takes an argument, if the callee has just one signature.
func (c *Checker) parameterFor(callee facts.ExprID, call *infer.Call, argument int) *infer.Type {
	signatures := c.Signatures(c.Value(c.File, callee), call.IsNew)
	if len(signatures) != 1 {
		return nil
	}
	return c.ParameterFor(signatures[0].Function, call, argument)
}

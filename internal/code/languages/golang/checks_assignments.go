package golang

import (
	"fmt"

	"xfile/internal/base/text"
	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// assignmentRule checks what is given for an interface, for a function, or as a struct without keys.
type assignmentRule struct{}

// Examines implements checks.ValueRule.
func (assignmentRule) Examines(value *facts.Expr) bool { return value.Op != facts.OpUnknown }

// Check implements checks.ValueRule.
func (assignmentRule) Check(c *checks.Checker, value facts.ExprID, wanted *infer.Type) {
	// For a literal without keys, the walker gives the number of its values.
	if x := &c.File.Exprs[value]; x.Op == facts.OpNumber {
		checkUnkeyedLiteral(c, value, int(x.B), wanted)
	} else if wanted.Kind == infer.Instance && wanted.Decl().Kind == facts.KindInterface {
		checkImplements(c, value, wanted.Ref)
	} else if function := underlyingFunction(c.Engine, wanted); function != nil {
		checkFunctionValue(c, value, function)
	}
}

// checkConversions holds T(value) to the same rules as an assignment to a T.
func checkConversions(c *checks.Checker) {
	for _, x := range c.Calls() {
		arguments := infer.CallOf(c.File, x).Arguments
		if len(arguments) != 1 || arguments[0].Expr == 0 {
			continue
		}
		c.Next()
		if callee := c.Value(c.File, facts.ExprID(x.A)); callee.Is(infer.Class) {
			assignmentRule{}.Check(c, arguments[0].Expr, callee.Of)
		}
	}
}

// checkUnkeyedLiteral checks a struct literal without keys, which must give every field.
func checkUnkeyedLiteral(c *checks.Checker, at facts.ExprID, given int, wanted *infer.Type) {
	if !wanted.IsProjectInstance() || isDefinedType(wanted.Ref) {
		return
	}
	fieldCount := len(wanted.OwnMembers())
	if fieldCount == given || fieldCount == 0 {
		return
	}
	message := fmt.Sprintf("%s has %s, but this literal gives %d", wanted.QualifiedName(), text.Count(fieldCount, "field"), given)
	c.Report(at, checks.Diagnostic{Kind: checks.MissingField, Subject: wanted.Ref, Message: message, Verdict: checks.AlwaysCertain})
}

// arity is how many parameters and results a function has.
type arity struct{ parameters, results int }

func arityOf(c *checks.Checker, function *infer.Type) arity {
	parameters, _ := c.ParametersOf(function)
	return arity{len(parameters), resultCount(function.Ref)}
}

func (a arity) String() string {
	return text.Count(a.parameters, "parameter") + " and " + text.Count(a.results, "result")
}

func checkFunctionValue(c *checks.Checker, value facts.ExprID, wanted *infer.Type) {
	given := c.Value(c.File, value)
	if !given.Is(infer.Function) || given.File.Builtin || wanted.File.Builtin {
		return
	}
	// T.Method takes a receiver too, which a method of an interface does not list.
	if isMethodExpression := given.Decl().Kind == facts.KindMethod && given.Of == nil; isMethodExpression {
		return
	}
	has, wants := arityOf(c, given), arityOf(c, wanted)
	if has == wants {
		return
	}
	subject, name := given.Ref, given.QualifiedName()
	if given.Decl().Name == 0 {
		subject, name = wanted.Ref, "this function"
	}
	message := fmt.Sprintf("%s has %s, but its place wants %s", name, has, wants)
	c.Report(value, checks.Diagnostic{Kind: checks.TypeMismatch, Subject: subject, Message: message, Verdict: checks.AlwaysCertain})
}

func checkImplements(c *checks.Checker, value facts.ExprID, abstract infer.Ref) {
	object := c.Value(c.File, value)
	if !object.IsProjectInstance() || object.Ref == abstract {
		return
	}
	mismatch := firstMismatch(c.Engine, object, abstract)
	if mismatch == nil {
		return
	}
	name := mismatch.wanted.Name()
	d := checks.Diagnostic{Kind: checks.OverrideMismatch, Subject: mismatch.wanted, Verdict: checks.AlwaysCertain}
	if mismatch.wanted.File.Builtin { // such as error's, which no edit has changed
		d.Subject = object.Ref
	}
	reason := "its method " + name + " has another signature"
	if mismatch.isMissing {
		d.Kind = checks.MissingMethod
		d.Lacking = &infer.Absence{File: c.File, Name: name, Owners: c.OwnersOf(object)}
		reason = "it lacks the method " + name
	}
	d.Message = fmt.Sprintf("%s does not implement %s: %s", object.QualifiedName(), abstract.QualifiedName(), reason)
	c.Report(value, d)
}

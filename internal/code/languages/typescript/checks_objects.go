package typescript

import (
	"cmp"
	"slices"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// objectRule finds the literals, tags and objects that lack a member which their place requires.
type objectRule struct{}

// Examines implements checks.ValueRule.
func (objectRule) Examines(value *facts.Expr) bool {
	return value.Op != facts.OpUnknown && value.Op != facts.OpLiteral && value.Op != facts.OpNothing
}

// Check implements checks.ValueRule.
func (objectRule) Check(c *checks.Checker, value facts.ExprID, wanted *infer.Type) {
	objectCheck{Checker: c}.check(value, wanted)
}

// maxLiteralDepth bounds how far into nested literals the check goes.
const maxLiteralDepth = 8

// objectCheck is the check of one value, or of a part of it.
type objectCheck struct {
	*checks.Checker
	// use is set once the check has followed a name to its literal. That was not written for this
	// place, so faults are reported where the name is used.
	use   facts.ExprID
	depth int
}

func (c objectCheck) report(value facts.ExprID, d checks.Diagnostic) {
	c.Report(cmp.Or(c.use, value), d)
}

func (c objectCheck) check(value facts.ExprID, wanted *infer.Type) {
	if wanted == nil || c.depth > maxLiteralDepth {
		return
	}
	c.depth++
	f := c.File
	x := &f.Exprs[value]
	isNew := x.Op == facts.OpCall && x.Flags&facts.Constructs != 0
	switch {
	case x.Op == facts.OpUnion:
		f.Alternatives(value, func(option facts.ExprID, _ *facts.Expr) { c.check(option, wanted) })
	case x.Op == facts.OpName && constantLiteral(f, x) != 0:
		c.use = cmp.Or(c.use, value)
		c.check(constantLiteral(f, x), wanted)
	case x.Op == facts.OpMerge, isNew:
		c.checkMembers(value, wanted)
	case x.Op == facts.OpCall:
		c.checkPromise(value, wanted)
		c.checkInstance(value, wanted)
	case x.Op == facts.OpName, x.Op == facts.OpMember:
		c.checkInstance(value, wanted)
	case x.Op == facts.OpTuple, x.Op == facts.OpBuiltin:
		c.checkElements(x, wanted)
	case x.Op == facts.OpAttributes:
		c.checkAttributes(value, wanted)
	case x.Op == facts.OpBinding && f.Decls[x.A].Kind == facts.KindInterface:
		c.checkLiteral(value, wanted)
	}
}

// constantLiteral returns the literal that a name holds, if it is a variable that has no type of
// its own and was never tested or assigned.
func constantLiteral(f *lang.File, name *facts.Expr) facts.ExprID {
	binding := &f.Exprs[name.A]
	if binding.Op != facts.OpBinding {
		return 0
	}
	d := &f.Decls[binding.A]
	op := f.Exprs[d.Value].Op
	holdsLiteral := op == facts.OpBinding || op == facts.OpMerge || op == facts.OpTuple
	if d.Kind != facts.KindVariable || d.Type != 0 || !holdsLiteral {
		return 0
	}
	return d.Value
}

func (c objectCheck) checkElements(array *facts.Expr, wanted *infer.Type) {
	list := c.Apparent(wanted)
	if !list.IsBuiltinInstance() || len(list.Items) > 0 {
		return
	}
	for _, element := range c.File.ExprList(facts.List(array.B)) {
		c.check(element, c.Indexed(list))
	}
}

func (c objectCheck) checkLiteral(value facts.ExprID, wanted *infer.Type) {
	f := c.File
	literal := infer.Ref{File: f, ID: facts.DeclID(f.Exprs[value].A)}
	// The compiler gives a literal just one error, so a comment inside it may silence ours.
	if d := literal.Decl(); f.IsSuppressedWithin(d.Start, d.End) && !f.IsSuppressed(d.Start) {
		return
	}
	meant := c.checkMembers(value, wanted)
	if meant == nil {
		return
	}
	for _, entry := range literal.OwnMembers() {
		property := &f.Exprs[entry.Value]
		if property.Op != facts.OpBinding || f.Decls[property.A].Kind != facts.KindField {
			continue
		}
		given := f.Decls[property.A].Value
		if !(objectRule{}).Examines(&f.Exprs[given]) {
			continue
		}
		// One property of an unknown type must not hide the faults of the others.
		c.KeepingPrecision(func() { c.check(given, c.TypeOfAll(c.MemberOrIndexed(f, meant, f.Text(entry.Name)))) })
	}
}

// checkPromise checks a call that stands where a type is written which no promise has.
func (c objectCheck) checkPromise(call facts.ExprID, wanted *infer.Type) {
	mayTakePromise := func(t *infer.Type) bool {
		return !c.IsPrimitive(t) && (len(requiredMembers(c.Checker, t)) == 0 || mayHave(c.Checker, t, "then"))
	}
	options := c.Apparent(wanted)
	if options == nil || options.Any(mayTakePromise) {
		return
	}
	if callee, isUnawaited := c.UnawaitedCallee(promises{}, call); isUnawaited {
		c.Report(call, checks.UsedWithoutAwait(callee))
	}
}

// checkInstance checks an object of a class that stands for an interface without saying that it implements it.
// A test that we cannot follow may have narrowed it, so it counts only where it fitted before.
func (c objectCheck) checkInstance(value facts.ExprID, wanted *infer.Type) {
	contract := c.Apparent(wanted)
	if !contract.IsProjectInstance() || contract.Decl().Kind != facts.KindInterface {
		return
	}
	object := c.Apparent(c.Value(c.File, value))
	if !object.Is(infer.Instance) || object.Decl().Kind != facts.KindClass {
		return
	}
	if missing := missingMembers(c.Checker, object, contract); len(missing) > 0 {
		d := checks.LacksMembers(object.Ref, "member", missing)
		d.Verdict = checks.CertainIfUntouched
		c.report(value, d)
	}
}

// checkMembers returns the alternative of the wanted type that an object is meant as, if there is just one.
func (c objectCheck) checkMembers(value facts.ExprID, wanted *infer.Type) (meant *infer.Type) {
	object := c.Value(c.File, value)
	options := c.Apparent(wanted).Filter(func(option *infer.Type) bool {
		return !c.IsPrimitive(option) && !hasOtherTag(c.Checker, object, option)
	})
	missing := fewestMissing(c.Checker, options, func(name string) bool { return mayHave(c.Checker, object, name) })
	if len(missing) > 0 {
		message := "this object lacks the " + checks.Listed("field", missing)
		if first := missing[0]; !first.Decl().Is(facts.Local) {
			message += " of " + cmp.Or(first.Parent().QualifiedName(), first.File.Path)
		}
		c.report(value, missingFields(missing, message))
	}
	if options.Is(infer.Union) {
		return nil
	}
	return options
}

func (c objectCheck) checkAttributes(tag facts.ExprID, wanted *infer.Type) {
	f := c.File
	component := facts.ExprID(f.Exprs[tag].A)
	mayHaveDefaults := func(m infer.Meaning) bool { return m.IsDeclaration() && m.File.MayName("defaultProps") }
	if slices.ContainsFunc(c.MeaningsOf(f, component), mayHaveDefaults) {
		return
	}
	attributes := f.ExprList(facts.List(f.Exprs[tag].B))
	mayBeGiven := func(name string) bool {
		return slices.ContainsFunc(attributes, func(id facts.ExprID) bool {
			attribute := &f.Exprs[id]
			if attribute.Op == facts.OpMember {
				return f.Text(attribute.Name) == name
			}
			return mayHave(c.Checker, c.Value(f, facts.ExprID(attribute.A)), name) // {...props}
		})
	}
	if missing := fewestMissing(c.Checker, c.Apparent(wanted), mayBeGiven); len(missing) > 0 {
		message := f.Text(f.Exprs[component].Name) + " lacks the " + checks.Listed("prop", missing)
		c.Report(tag, missingFields(missing, message))
	}
}

func missingFields(missing []infer.Ref, message string) checks.Diagnostic {
	return checks.Diagnostic{Kind: checks.MissingField, Subject: missing[0], Message: message, Verdict: checks.AlwaysCertain}
}

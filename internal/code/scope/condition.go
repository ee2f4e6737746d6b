package scope

import (
	"slices"

	"xfile/internal/code/facts"
)

// Condition is the value of an expression whose truth decides something, with what follows from each outcome.
type Condition struct {
	Value           facts.ExprID
	IfTrue, IfFalse []Narrowing
}

// Narrowing says that a name or a member has had one of some outcomes.
type Narrowing struct {
	variable *Variable
	// subject is the read of the variable that was tested.
	subject  facts.ExprID
	outcomes []outcome
}

type outcome struct {
	test   facts.ExprID
	passed bool
}

// Test returns the condition that a subject passes a test, such as an OpIsInstance. Nothing
// follows from it unless the subject is a name or a chain of members.
func (f *Flow) Test(subject facts.ExprID, test facts.Expr) Condition {
	v := f.rules.variableOf(subject)
	if v == nil {
		return Condition{}
	}
	id := f.file.Add(test)
	return Condition{
		IfTrue:  []Narrowing{{v, subject, []outcome{{id, true}}}},
		IfFalse: []Narrowing{{v, subject, []outcome{{id, false}}}},
	}
}

// Not returns the opposite condition.
func (c Condition) Not() Condition { return Condition{IfTrue: c.IfFalse, IfFalse: c.IfTrue} }

// OnlyIfTrue is for a test whose failure proves nothing.
func (c Condition) OnlyIfTrue() Condition { return Condition{Value: c.Value, IfTrue: c.IfTrue} }

// WithValue returns the condition as that of an expression.
func (c Condition) WithValue(value facts.ExprID) Condition {
	c.Value = value
	return c
}

// Assume makes some narrowings hold from here on.
func (f *Flow) Assume(known []Narrowing) {
	for _, n := range known {
		f.rules.narrow(n)
	}
}

// If walks the two outcomes of a condition, and joins them.
func (f *Flow) If(c Condition, ifTrue, ifFalse func()) {
	start := f.Here()
	f.Assume(c.IfTrue)
	ifTrue()
	taken := f.Rewind(start)
	f.Assume(c.IfFalse)
	ifFalse()
	f.Join(start, taken, f.Rewind(start))
}

// And walks the right side of `a && b`, which runs only if the left is true.
func (f *Flow) And(left Condition, walkRight func() Condition) Condition {
	f.file.Consume(left.Value)
	right := f.Given(left.IfTrue, walkRight)
	return Condition{right.Value, slices.Concat(left.IfTrue, right.IfTrue), Either(left.IfFalse, right.IfFalse)}
}

// Or walks the right side of `a || b`, which runs only if the left is false.
func (f *Flow) Or(left Condition, walkRight func() Condition) Condition {
	f.file.Consume(left.Value)
	right := f.Given(left.IfFalse, walkRight)
	value := f.file.Union(left.Value, right.Value)
	return Condition{value, Either(left.IfTrue, right.IfTrue), slices.Concat(left.IfFalse, right.IfFalse)}
}

// Given walks an operand that may be skipped, and that runs only where some narrowings hold.
func (f *Flow) Given(known []Narrowing, walk func() Condition) Condition {
	start := f.Here()
	f.Assume(known)
	c := walk()
	f.Forget(start)
	return c
}

// Either returns what is known if one of two lists of narrowings holds.
func Either(a, b []Narrowing) (common []Narrowing) {
	for _, n := range a {
		i := slices.IndexFunc(b, func(other Narrowing) bool { return other.variable == n.variable })
		if i >= 0 {
			n.outcomes = slices.Concat(n.outcomes, b[i].outcomes)
			common = append(common, n)
		}
	}
	return common
}

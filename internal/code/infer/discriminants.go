package infer

import "xfile/internal/code/facts"

// This file tells whether a test of a member can have had some outcome, for one option of a union.

// mayHaveMember is for `"name" in x`.
func (e *Engine) mayHaveMember(option *Type, name string, passed bool) bool {
	found := e.Member(option, name)
	if len(found) == 0 {
		return !passed || e.mayHideMembers(option)
	}
	return passed || found[0].isOptional()
}

// mayBeSet is for `if (x.name)`.
func (e *Engine) mayBeSet(option *Type, name string, passed bool) bool {
	found := e.Member(option, name)
	if len(found) == 0 {
		return !passed || e.mayHideMembers(option)
	}
	return e.eachMayHold(found, func(held *Type, isOptional bool) bool {
		if held.IsLiteral && held.IsBuiltin(e.policies.Vocabulary.Boolean) {
			return passed == (held.Text == "true") || !passed && isOptional
		}
		return !passed || held.Kind != Null
	})
}

// mayEqual is for `x.name === value`.
func (e *Engine) mayEqual(option *Type, name string, value *Type, passed bool) bool {
	found := e.Member(option, name)
	if len(found) == 0 { // a missing member equals null
		return !passed || e.mayHideMembers(option) || value.Is(Null)
	}
	value = e.Reduced(value)
	return e.eachMayHold(found, func(held *Type, isOptional bool) bool {
		switch {
		case value.Is(Null): // a union does not record that it allows null
			return passed || held.Kind != Null
		case value == nil || !value.IsLiteral:
			return true
		case passed:
			return e.Assignable(value, held, 0) != No
		}
		isAlwaysEqual := !isOptional && held.IsLiteral && held.Text == value.Text
		return !isAlwaysEqual
	})
}

func (e *Engine) mayHideMembers(t *Type) bool {
	_, isOpen := e.memberNames(t)
	return isOpen && !e.IsPrimitive(t)
}

// eachMayHold asks about the type of each of some members. In an intersection each part has its
// say, and any can rule the outcome out.
func (e *Engine) eachMayHold(members []Meaning, mayHold func(held *Type, isOptional bool) bool) bool {
	for _, member := range members {
		held := e.Apparent(e.TypeOf(member))
		if held == nil || held.Kind == Null && mayHoldMoreThanNull(member) {
			continue
		}
		if !mayHold(held, member.isOptional()) {
			return false
		}
	}
	return true
}

// mayHoldMoreThanNull reports a member whose type is inferred. A value that is either unknown or null has the type null too.
func mayHoldMoreThanNull(member Meaning) bool {
	return member.IsDeclaration() && member.Decl().Type == 0 && member.File.Exprs[member.Decl().Value].Op != facts.OpNothing
}

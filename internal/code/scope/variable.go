// Package scope binds names to declarations while a file is walked. It follows
// control flow, so each read points at just the bindings that can reach it.
//
// A language picks one of two ways to bind names. A [Binder] suits one in which a name is
// bound by running its declaration or an assignment, and a [Lexical] one in which a block
// announces its names. Both embed a [Flow], through which a walker describes branches,
// loops and tests in the same words for every language.
package scope

import "xfile/internal/code/facts"

// Variable is a name in a scope. Without declarations, it stands for a name from
// outside, or for a member such as a.b, about which the flow knows something.
type Variable struct {
	Name  facts.Str
	Decls []facts.DeclID

	state
	members []*Variable
	// settled is its value where the flow knows nothing more, as in other functions.
	settled facts.ExprID

	// These serve a Binder.
	scope    *Scope
	bindings facts.ExprID // every value that it is ever given
	late     facts.ExprID // those given from inner functions
	firstSet facts.ExprID // the first expression added after its declaration

	// depth is that of its scope in a Lexical.
	depth int32
}

// state is what a variable holds at the point that the walk has reached.
type state struct {
	value facts.ExprID
	// since is the clock at the last assignment that every path has passed.
	since int32
}

// Value returns what the variable holds at this point, or 0.
func (v *Variable) Value() facts.ExprID { return v.value }

// FirstDecl returns the variable's first declaration, or 0 if it has none or is nil.
func (v *Variable) FirstDecl() facts.DeclID {
	if v == nil || len(v.Decls) == 0 {
		return 0
	}
	return v.Decls[0]
}

func (v *Variable) isDeclared() bool { return len(v.Decls) > 0 }

func (v *Variable) member(name facts.Str) *Variable {
	for _, member := range v.members {
		if member.Name == name {
			return member
		}
	}
	return nil
}

// maxTrackedMembers keeps the search of a variable's members short.
const maxTrackedMembers = 64

// track returns the variable that follows a member of v, or nil if v has too many.
func (v *Variable) track(name facts.Str) *Variable {
	member := v.member(name)
	if member == nil && len(v.members) < maxTrackedMembers {
		member = &Variable{Name: name, scope: v.scope}
		v.members = append(v.members, member)
	}
	return member
}

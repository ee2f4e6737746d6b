package graph

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// A comparison reports only the faults that the edits have caused. This file recognises those that
// the earlier version had too. It goes by facts and not by messages, since a rename changes a
// message, and two symbols can have one name.

// fault is a use of a name that exists, and that does not fit it. It is found in one version of the code.
type fault struct {
	Break
	// offset is where it starts, and scope the function or class around it.
	offset int32
	scope  *Symbol
	// certainties says how sure it is, for each editState of its scope.
	certainties [3]lang.Certainty
	// arguments sums up what a call passes, for WrongArguments.
	arguments argumentShape
	// absentMethod is set if a type lacks a method that another file of its package could declare.
	absentMethod *infer.Absence
}

// faultKey is equal for one fault in two versions of a file.
type faultKey struct {
	kind BreakKind
	// subject is the symbol that is not fitted or, if that is local, the one around it. localName is then its own.
	subject     Identity
	localName   string
	certainties [3]lang.Certainty
	arguments   argumentShape
}

func (f fault) key() faultKey {
	key := faultKey{kind: f.Kind, certainties: f.certainties, arguments: f.arguments}
	file, id := f.Symbol.file, f.Symbol.id
	for id > facts.Module && (file.Decls[id].Is(facts.Local) || file.Decls[id].Name == 0) {
		id = file.Decls[id].Parent
		key.localName = f.Symbol.Name
	}
	key.subject = newSymbol(file, id).Identity()
	return key
}

// newFaults returns the faults that the earlier version did not have, or that the edits have made worse.
func (c *fileCheck) newFaults(now, earlier []fault) []fault {
	history := c.history()
	var counted []keyed[faultKey]
	for _, f := range earlier {
		key := f.key()
		if successor, exists := history.successors[key.subject]; exists {
			key.subject = successor
		}
		counted = append(counted, keyed[faultKey]{key, f.scope.QualifiedName})
	}
	var found, candidates []fault
	for _, f := range now {
		if history.demandsMore(f) && c.editStateOf(f.scope) == untouched {
			found = append(found, f)
		} else {
			candidates = append(candidates, f)
		}
	}
	keyOf := func(f fault) keyed[faultKey] { return keyed[faultKey]{f.key(), f.scope.QualifiedName} }
	return append(found, withoutPreexisting(candidates, keyOf, counted)...)
}

// keyed is what identifies a fault, with the name of the function or class around it.
type keyed[Key comparable] struct {
	key   Key
	scope string
}

// withoutPreexisting lets each earlier fault cancel one of now's that has its key. Those in the same
// scope are paired first; the rest may have moved, or their function may have been renamed.
func withoutPreexisting[Fault any, Key comparable](now []Fault, keyOf func(Fault) keyed[Key], earlier []keyed[Key]) []Fault {
	inScope, anywhere := map[keyed[Key]]int{}, map[Key]int{}
	for _, old := range earlier {
		inScope[old]++
		anywhere[old.key]++
	}
	var unpaired []Fault
	for _, fault := range now {
		k := keyOf(fault)
		if inScope[k] == 0 {
			unpaired = append(unpaired, fault)
			continue
		}
		inScope[k]--
		anywhere[k.key]--
	}
	var remaining []Fault
	for _, fault := range unpaired {
		key := keyOf(fault).key
		if anywhere[key] == 0 {
			remaining = append(remaining, fault)
			continue
		}
		anywhere[key]--
	}
	return remaining
}

// subjectHistory says what the edits have done to the symbols that faults are about.
type subjectHistory struct {
	// successors maps a symbol that has changed its identity to its new one.
	successors map[Identity]Identity
	// stricter has the functions that have gained a required parameter, and grown the types that have gained a required member.
	stricter map[Identity]bool
	grown    map[typeName]bool
}

// typeName is a type's file and qualified name.
type typeName struct{ path, name string }

func newSubjectHistory(alterations []Alteration) *subjectHistory {
	h := &subjectHistory{successors: map[Identity]Identity{}, stricter: map[Identity]bool{}, grown: map[typeName]bool{}}
	added := map[string]Identity{}
	for _, a := range alterations {
		if a.Kind != Added {
			continue
		}
		added[a.After.QualifiedName] = a.After.Identity()
		if isRequiredMember(a.After) {
			h.grown[typeName{a.After.Path, a.After.ownerName()}] = true
		}
	}
	for _, a := range alterations {
		switch {
		case a.Kind == Added, a.isOfOverload():
		case a.Kind == Removed: // it may have been edited while it was moved
			if namesake, exists := added[a.Before.QualifiedName]; exists {
				h.successors[a.Before.Identity()] = namesake
			}
		default:
			h.successors[a.Before.Identity()] = a.After.Identity()
			h.stricter[a.After.Identity()] = requiredParameters(a.After) > requiredParameters(a.Before)
		}
	}
	return h
}

// isRequiredMember reports a member that each literal, implementation or construction of its type must supply.
func isRequiredMember(s *Symbol) bool {
	d := s.decl()
	isMatched := s.file.Language.IsMatchedByMembers(s.file.Decls[d.Parent].Kind)
	return s.ownerName() != "" && !d.Is(facts.Optional) && (isMatched || d.Is(facts.Abstract|facts.Argument))
}

// demandsMore reports a fault whose subject now asks more of its uses. One that did not fit before has another reason not to.
func (h *subjectHistory) demandsMore(f fault) bool {
	subject := f.Symbol
	switch {
	case f.Kind == MissingField || f.Kind == MissingMethod: // the subject is the first of the members that are missing
		return h.grown[typeName{subject.Path, subject.ownerName()}]
	case f.Constructor != nil:
		return h.stricter[f.Constructor.Identity()]
	case f.Kind == WrongArguments && subject.decl().Is(facts.Record): // its constructor is made from its fields
		return h.grown[typeName{subject.Path, subject.QualifiedName}]
	}
	return h.stricter[subject.Identity()]
}

package graph

import (
	"fmt"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file compares two versions of a declaration's signature.

// signaturesDiffer reports a change that callers can notice, or else one that a reader of the signature can.
// The facts must be asked, since the text is cut short; the text adds what they lack, such as a default value.
func signaturesDiffer(before, after *Symbol) bool {
	return mayRefuseOldCalls(before, after) || changesTypes(before, after) ||
		len(parametersOf(before)) != len(parametersOf(after)) || before.Signature != after.Signature
}

// parameter is one of a function's.
type parameter struct {
	*facts.Decl
	name string
}

func (p parameter) isRequired() bool {
	return !p.Is(facts.Optional | facts.Variadic | facts.KeywordRest)
}

// parametersOf returns a function's parameters. The receiver is no caller's business.
func parametersOf(function *Symbol) (parameters []parameter) {
	f := function.file
	for _, id := range f.DeclList(f.Detail(function.id).Params) {
		if !f.Decls[id].Is(facts.Receiver) {
			parameters = append(parameters, parameter{&f.Decls[id], f.Name(id)})
		}
	}
	return parameters
}

func requiredParameters(function *Symbol) (count int) {
	for _, p := range parametersOf(function) {
		if p.isRequired() {
			count++
		}
	}
	return count
}

// mayRefuseOldCalls is false of a function that has only gained optional parameters, or changed its types.
func mayRefuseOldCalls(before, after *Symbol) bool {
	old, now := before.decl(), after.decl()
	if before.isStatic() != after.isStatic() {
		return true
	}
	if !old.Kind.IsCallable() || !now.Kind.IsCallable() {
		return old.Kind != now.Kind
	}
	const howItIsCalled = facts.Async | facts.Getter | facts.Static | facts.ClassBound | facts.HasResult
	if old.Flags&howItIsCalled != now.Flags&howItIsCalled {
		return true
	}
	oldParameters, newParameters := parametersOf(before), parametersOf(after)
	if len(newParameters) < len(oldParameters) {
		return true
	}
	for i, oldParameter := range oldParameters {
		if mayRefuseOldArgument(before.file.Language, oldParameter, newParameters[i]) {
			return true
		}
	}
	gained := newParameters[len(oldParameters):]
	return slices.ContainsFunc(gained, parameter.isRequired)
}

func mayRefuseOldArgument(language lang.Language, old, now parameter) bool {
	const howItIsPassed = facts.Variadic | facts.KeywordRest | facts.KeywordOnly
	isPassedOtherwise := old.Flags&howItIsPassed != now.Flags&howItIsPassed
	lostDefault := old.Is(facts.Optional) && now.isRequired()
	hasOtherKeyword := language.HasKeywordArguments() && old.name != now.name
	return isPassedOtherwise || lostDefault || hasOtherKeyword
}

// changesTypes reports a written type that is now another, or parameters that have changed places.
func changesTypes(before, after *Symbol) bool {
	differ := func(old, now *facts.Decl) bool { return typesDiffer(before.file, old, after.file, now) }
	if differ(before.decl(), after.decl()) || losesUnlistedSignature(before, after) {
		return true
	}
	newParameters := parametersOf(after)
	for position, old := range parametersOf(before) {
		newPosition := slices.IndexFunc(newParameters, func(now parameter) bool { return now.name == old.name })
		if newPosition < 0 || old.name == "" { // it was renamed, or it is gone
			newPosition = position
		}
		if newPosition >= len(newParameters) {
			continue
		}
		isPositional := !old.Is(facts.KeywordOnly | facts.KeywordRest)
		if differ(old.Decl, newParameters[newPosition].Decl) || isPositional && newPosition != position {
			return true
		}
	}
	return false
}

// unlistedSignatures returns those that are part of a declaration, but no symbols of their own: the
// other accessors of a property, and the call and construct signatures of an interface.
func (s *Symbol) unlistedSignatures() (signatures []*Symbol) {
	f := s.file
	add := func(id facts.DeclID) { signatures = append(signatures, newSymbol(f, id)) }
	switch {
	case s.decl().Is(facts.Getter):
		for id := s.id + 1; int(id) < len(f.Decls) && f.Decls[id].Start < f.Decls[s.decl().Parent].End; id++ {
			if f.Decls[id].First == s.id {
				add(id)
			}
		}
	case s.decl().Kind == facts.KindInterface:
		f.Reaching(f.Lookup(s.id, facts.CallKey), add)
		f.Reaching(f.Lookup(s.id, facts.NewKey), add)
	}
	return signatures
}

// losesUnlistedSignature reports one that is gone, or has other types.
func losesUnlistedSignature(before, after *Symbol) bool {
	types := func(s *Symbol) string { return fmt.Sprint(s.file.ParameterKey(s.id), s.decl().Spelling) }
	return len(pairUp(before.unlistedSignatures(), after.unlistedSignatures(), types, anyPair).onlyBefore) > 0
}

// typesDiffer compares the written types of two declarations. Of object types that are spelled out in
// place, it compares only the fields that both have, since a field that comes or goes is checked at each use.
func typesDiffer(oldFile *lang.File, old *facts.Decl, newFile *lang.File, now *facts.Decl) bool {
	oldFields, newFields := fieldTypes(oldFile, old.Type), fieldTypes(newFile, now.Type)
	if len(oldFields) == 0 || len(newFields) == 0 {
		areBothWritten := old.Spelling != 0 && now.Spelling != 0
		return areBothWritten && old.Spelling != now.Spelling
	}
	for name, oldType := range oldFields {
		if newType, remains := newFields[name]; remains && newType != oldType {
			return true
		}
	}
	return false
}

// fieldTypes returns the written type of each field of a type such as { name: string }, or nil for any other.
func fieldTypes(f *lang.File, written facts.ExprID) map[string]facts.Spelling {
	x := &f.Exprs[written]
	if x.Op != facts.OpBinding {
		return nil
	}
	types := map[string]facts.Spelling{}
	for _, entry := range f.Entries(f.Detail(facts.DeclID(x.A)).Members) {
		f.Reaching(entry.Value, func(field facts.DeclID) { types[f.Text(entry.Name)] = f.Decls[field].Spelling })
	}
	return types
}

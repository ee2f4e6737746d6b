package graph

import (
	"slices"

	"xfile/internal/code/facts"
)

// This file looks up, in one version of the code, what goes with a symbol of another. A name alone
// is not enough: a class can have a static and an instance member of one name, and a module a type and a value.

func (s *Symbol) isStatic() bool { return s.Namespace() == StaticNamespace }

// isTypeOnly reports a name that only a type can use, or a member of one.
func (s *Symbol) isTypeOnly() bool { return s.Namespace() == TypeNamespace }

// onlyPassesOn reports a field that stands for another declaration, such as the parse of `module.exports = { parse }`.
func onlyPassesOn(d *facts.Decl) bool { return d.Is(facts.Forwarding | facts.Exporting) }

// stillDeclares reports whether a symbol's file declares it in the query's version too.
func (q *Query) stillDeclares(was *Symbol) bool {
	now := q.Counterpart(was)
	return now != nil && !onlyPassesOn(now.decl())
}

// stillProvides reports whether a symbol's name still leads to something of its sort, if only through a re-export or a base.
func (q *Query) stillProvides(was *Symbol) bool {
	if was.IsAmbiguous() {
		return q.Lookup(was.Path, was.UniqueName()) != nil
	}
	isSameSort := func(now *Symbol) bool { return now.isStatic() == was.isStatic() }
	return slices.ContainsFunc(q.LookupAll(was.Path, was.QualifiedName), isSameSort)
}

// ownerOf returns what the name of a member's owner means in the query's version, or nil.
func (q *Query) ownerOf(member *Symbol) *Symbol {
	ownerHadNamesake := member.file.IsAmbiguous(member.decl().Parent)
	for _, owner := range q.LookupAll(member.Path, member.ownerName()) {
		isOnlyMeaning := !ownerHadNamesake && !owner.IsAmbiguous()
		if isOnlyMeaning || owner.isTypeOnly() == member.isTypeOnly() {
			return owner
		}
	}
	return nil
}

// memberLike returns the member, its own or inherited, that a class has in the place of another class's. It may return nil.
func (q *Query) memberLike(class, like *Symbol) *Symbol {
	for _, member := range q.LookupAll(class.Path, class.QualifiedName+"."+like.Name) {
		if member.isStatic() == like.isStatic() {
			return member
		}
	}
	return nil
}

// ownerSet is a set of symbols that can be asked for the owner of a member, without looking that up.
type ownerSet map[ownerKey]bool

type ownerKey struct {
	path, qualifiedName string
	isTypeOnly          bool
}

func (set ownerSet) add(s *Symbol) { set[ownerKey{s.Path, s.QualifiedName, s.isTypeOnly()}] = true }

func (set ownerSet) hasOwnerOf(member *Symbol) bool {
	return set[ownerKey{member.Path, member.ownerName(), member.isTypeOnly()}]
}

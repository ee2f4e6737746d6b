package graph

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
)

// Alteration is a declaration that differs between two versions of a checkout.
type Alteration struct {
	Kind AlterationKind
	// Before is nil for what was Added, and After for what was Removed.
	//
	// An overload that changes, comes or goes is a change of its function's signature. Before and
	// After are then that overload, or the function as a whole in the version that lacks it.
	Before, After *Symbol
}

// AlterationKind says what became of a declaration.
type AlterationKind string

// The kinds of alteration. Renamed and Moved need a body that is unchanged.
const (
	Added            AlterationKind = "added"
	Removed          AlterationKind = "removed"
	Renamed          AlterationKind = "renamed"
	Moved            AlterationKind = "moved"
	SignatureChanged AlterationKind = "signature changed"
	BodyChanged      AlterationKind = "body changed"
)

// latest returns the last version of the declaration that there is.
func (a Alteration) latest() *Symbol { return cmp.Or(a.After, a.Before) }

// Overlaps reports whether two alterations, made on different lines of work, are to one declaration.
func (a Alteration) Overlaps(other Alteration) bool {
	ours, theirs := cmp.Or(a.Before, a.After), cmp.Or(other.Before, other.After)
	switch {
	case ours.Path != theirs.Path || ours.QualifiedName != theirs.QualifiedName:
		return false
	case ours.isOverload && theirs.isOverload:
		return ours.Identity() == theirs.Identity()
	case ours.Namespace() == theirs.Namespace():
		return true
	}
	// A class is a type and a value, so it collides with a type of its name. A constant does not.
	return ours.ownerName() == "" && ours.decl().Space.Admits(theirs.decl().Space)
}

// WithoutImplied leaves out the members of what came or went as a whole. The alterations must be
// in the order that Alterations gives, in which an owner comes before its members.
func WithoutImplied(all []Alteration) (kept []Alteration) {
	cameOrWent := ownerSet{}
	for _, a := range all {
		isInPlace := a.Kind == SignatureChanged || a.Kind == BodyChanged
		if isInPlace {
			kept = append(kept, a)
			continue
		}
		cameOrWent.add(a.latest())
		if !cameOrWent.hasOwnerOf(a.latest()) {
			kept = append(kept, a)
		}
	}
	return kept
}

// Alterations compares the declarations of some files in two snapshots. It resolves nothing.
func Alterations(before, after *Query, paths []string) (all []Alteration) {
	var removed, added []*Symbol
	for _, path := range paths {
		versions := pairByName(before.Symbols(path), after.Symbols(path))
		for _, pair := range versions.pairs {
			all = append(all, alterationsBetween(pair.before, pair.after)...)
		}
		removed = append(removed, versions.onlyBefore...)
		added = append(added, versions.onlyAfter...)
	}
	all = append(all, findMovesAndRenames(removed, added)...)
	slices.SortStableFunc(all, func(a, b Alteration) int { return cmp.Compare(a.latest().Path, b.latest().Path) })
	return all
}

// pairing matches the declarations of two versions. Each of its lists is in source order.
type pairing struct {
	pairs                 []symbolPair
	onlyBefore, onlyAfter []*Symbol
}

type symbolPair struct{ before, after *Symbol }

// pairUp matches declarations that have the same key. It tries each of the tests in turn, on those that are still unmatched.
func pairUp(before, after []*Symbol, keyOf func(*Symbol) string, tests ...func(old, now *Symbol) bool) pairing {
	candidates := map[string][]*Symbol{}
	for _, old := range before {
		candidates[keyOf(old)] = append(candidates[keyOf(old)], old)
	}
	earlierVersion, isPaired := map[*Symbol]*Symbol{}, map[*Symbol]bool{}
	for _, test := range tests {
		for _, now := range after {
			if earlierVersion[now] != nil {
				continue
			}
			key := keyOf(now)
			i := slices.IndexFunc(candidates[key], func(old *Symbol) bool { return test(old, now) })
			if i < 0 {
				continue
			}
			old := candidates[key][i]
			earlierVersion[now] = old
			isPaired[old] = true
			candidates[key] = slices.Delete(candidates[key], i, i+1)
		}
	}
	var result pairing
	for _, now := range after {
		if old := earlierVersion[now]; old != nil {
			result.pairs = append(result.pairs, symbolPair{old, now})
		} else {
			result.onlyAfter = append(result.onlyAfter, now)
		}
	}
	result.onlyBefore = slices.DeleteFunc(slices.Clone(before), func(old *Symbol) bool { return isPaired[old] })
	return result
}

func anyPair(_, _ *Symbol) bool { return true }

// pairByName matches the declarations of two versions of a file. It crosses namespaces last, which
// follows a method that was made static, and yet keeps a static method apart from an instance's.
func pairByName(before, after []*Symbol) pairing {
	name := func(s *Symbol) string { return s.QualifiedName }
	inSameNamespace := func(old, now *Symbol) bool { return old.Namespace() == now.Namespace() }
	isUnchanged := func(old, now *Symbol) bool { return old.hasSameText(now) && inSameNamespace(old, now) }
	return pairUp(before, after, name, isUnchanged, inSameNamespace, anyPair)
}

// alterationsBetween compares two versions of a declaration.
func alterationsBetween(before, after *Symbol) []Alteration {
	overloads := alteredOverloads(before, after)
	switch {
	case before.decl().Is(facts.Overload) && after.decl().Is(facts.Overload): // there is no implementation
		return overloads
	case signaturesDiffer(before, after):
		if len(overloads) > 0 && !callersNoticeImplementation(before, after) {
			return overloads
		}
		return append(overloads, Alteration{SignatureChanged, before, after})
	case !before.hasSameText(after) && !after.hasMembers(): // what has members has changed only as they have
		return append(overloads, Alteration{BodyChanged, before, after})
	case !slices.EqualFunc(before.unlistedSignatures(), after.unlistedSignatures(), (*Symbol).hasSameText):
		return append(overloads, Alteration{BodyChanged, before, after})
	}
	return overloads
}

func (s *Symbol) fingerprint() facts.Fingerprint { return s.file.Detail(s.id).Fingerprint }

// hasSameText also compares lengths, since a fingerprint leaves out indentation.
func (s *Symbol) hasSameText(other *Symbol) bool {
	own, others := s.decl(), other.decl()
	return s.fingerprint() == other.fingerprint() && own.End-own.Start == others.End-others.Start
}

func (s *Symbol) hasMembers() bool {
	return s.file.Detail(s.id).Members != 0 && !s.decl().Kind.IsCallable()
}

// findMovesAndRenames matches what went with what came, where the bodies leave no doubt. The rest were removed or added.
func findMovesAndRenames(removed, added []*Symbol) (all []Alteration) {
	removedWithBody, addedWithBody := groupByFingerprint(removed), groupByFingerprint(added)
	isTaken := map[*Symbol]bool{}
	for _, old := range removed {
		sameBody := addedWithBody[old.fingerprint()]
		kind := Moved
		successors := keep(sameBody, func(now *Symbol) bool { return now.QualifiedName == old.QualifiedName && !isTaken[now] })
		if len(successors) == 0 && len(removedWithBody[old.fingerprint()]) == 1 {
			kind = Renamed
			successors = keep(sameBody, old.mayBeRenamedTo)
		}
		if len(successors) != 1 {
			all = append(all, Alteration{Removed, old, nil})
			continue
		}
		isTaken[successors[0]] = true
		all = append(all, Alteration{kind, old, successors[0]})
	}
	for _, now := range added {
		if !isTaken[now] {
			all = append(all, Alteration{Added, nil, now})
		}
	}
	return all
}

func groupByFingerprint(symbols []*Symbol) map[facts.Fingerprint][]*Symbol {
	groups := map[facts.Fingerprint][]*Symbol{}
	for _, s := range symbols {
		groups[s.fingerprint()] = append(groups[s.fingerprint()], s)
	}
	return groups
}

func keep(symbols []*Symbol, isWanted func(*Symbol) bool) []*Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s *Symbol) bool { return !isWanted(s) })
}

// minRenamedSize is the least size of a body that is unlikely to be equal to another by chance.
const minRenamedSize = 16

// mayBeRenamedTo takes a declaration with the same body. A short one must also stand where this one did.
func (s *Symbol) mayBeRenamedTo(now *Symbol) bool {
	isInSamePlace := now.Path == s.Path && now.NameRange.Start.Line == s.NameRange.Start.Line
	return s.fingerprint().Size >= minRenamedSize || isInSamePlace
}

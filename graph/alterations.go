package graph

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
)

// Alteration is a declaration that differs between two versions of a checkout.
type Alteration struct {
	Kind AlterationKind
	// Before is nil for what was Added, and After for what was Removed.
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

// minRenamed is the least size of a body that is taken to be the same code under another name.
const minRenamed = 16

// Alterations compares the declarations of some files in two snapshots. It resolves nothing.
func Alterations(before, after *Query, paths []string) (all []Alteration) {
	var added, removed []*Symbol
	for _, path := range paths {
		olds, news := before.Symbols(path), after.Symbols(path)
		byName := map[string][]*Symbol{}
		for _, old := range olds {
			byName[old.QualifiedName] = append(byName[old.QualifiedName], old)
		}
		paired := map[*Symbol]bool{}
		for _, now := range news {
			namesakes := byName[now.QualifiedName]
			if len(namesakes) == 0 {
				added = append(added, now)
				continue
			}
			i := max(0, slices.IndexFunc(namesakes, now.hasSameText))
			old := namesakes[i]
			byName[now.QualifiedName], paired[old] = slices.Delete(namesakes, i, i+1), true
			// What holds members has changed only as they have.
			if old.Signature != now.Signature {
				all = append(all, Alteration{SignatureChanged, old, now})
			} else if !now.hasSameText(old) && !now.holdsMembers() {
				all = append(all, Alteration{BodyChanged, old, now})
			}
		}
		removed = append(removed, slices.DeleteFunc(olds, func(old *Symbol) bool { return paired[old] })...)
	}
	all = append(all, pair(removed, added)...)
	slices.SortStableFunc(all, func(a, b Alteration) int { return strings.Compare(a.symbol().Path, b.symbol().Path) })
	return all
}

func (a Alteration) symbol() *Symbol {
	if a.After != nil {
		return a.After
	}
	return a.Before
}

func (s *Symbol) fingerprint() facts.Fingerprint { return s.file.Detail(s.id).Fingerprint }

// hasSameText also compares lengths, since a fingerprint leaves out indentation.
func (s *Symbol) hasSameText(other *Symbol) bool {
	own, others := &s.file.Decls[s.id], &other.file.Decls[other.id]
	return s.fingerprint() == other.fingerprint() && own.End-own.Start == others.End-others.Start
}

func (s *Symbol) holdsMembers() bool {
	return s.file.Detail(s.id).Members != 0 && !s.file.Decls[s.id].Kind.IsCallable()
}

// pair matches what went with what came, where the bodies leave no doubt.
func pair(removed, added []*Symbol) (all []Alteration) {
	gone, come := map[facts.Fingerprint][]*Symbol{}, map[facts.Fingerprint][]*Symbol{}
	for _, s := range removed {
		gone[s.fingerprint()] = append(gone[s.fingerprint()], s)
	}
	for _, s := range added {
		come[s.fingerprint()] = append(come[s.fingerprint()], s)
	}
	taken := map[*Symbol]bool{}
	for _, old := range removed {
		candidates := slices.DeleteFunc(slices.Clone(come[old.fingerprint()]), func(now *Symbol) bool { return now.QualifiedName != old.QualifiedName || taken[now] })
		kind := Moved
		if print := old.fingerprint(); len(candidates) == 0 && len(gone[print]) == 1 {
			kind, candidates = Renamed, slices.DeleteFunc(slices.Clone(come[print]), func(now *Symbol) bool {
				return print.Size < minRenamed && (now.Path != old.Path || now.NameRange.Start.Line != old.NameRange.Start.Line)
			})
		}
		if len(candidates) != 1 {
			all = append(all, Alteration{Removed, old, nil})
			continue
		}
		taken[candidates[0]], all = true, append(all, Alteration{kind, old, candidates[0]})
	}
	for _, now := range added {
		if !taken[now] {
			all = append(all, Alteration{Added, nil, now})
		}
	}
	return all
}

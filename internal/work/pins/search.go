package pins

import (
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/tasks"
)

// search looks for the declaration of one anchor. This file has the part for one that is no longer under its name.
type search struct {
	*finder
	anchor tasks.Anchor
	evidence
	// versions are what was known of it at each time that it had this name.
	versions []evidence
}

func (f *finder) search(anchor tasks.Anchor, all []tasks.Anchor) search {
	s := search{finder: f, anchor: anchor, evidence: evidenceOf(anchor)}
	for _, other := range all {
		if isAtSamePlace(other, anchor) {
			s.versions = append(s.versions, evidenceOf(other))
		}
	}
	return s
}

// successor returns what the declaration has become, or nil. It tries the strongest evidence first. If several
// declarations have that, and nothing tells them apart, it gives up: weaker evidence cannot overrule such a doubt.
func (s search) successor() *graph.Symbol {
	if renamed := s.renamedInFile(); renamed != nil && s.isInSlot(renamed) {
		return renamed // without waiting for the index
	}
	all := slices.Concat(s.symbols(s.anchor.Path), s.inOtherFiles())
	candidates := filter(all, s.isEligible)
	trustsText := s.trustsText(all, candidates)
	for _, isSuccessor := range []func(*graph.Symbol, bool) bool{s.isMovedUnchanged, s.isMovedAndEdited, s.isRenamed} {
		found := filter(candidates, func(c *graph.Symbol) bool { return isSuccessor(c, trustsText) })
		if len(found) > 0 {
			return s.single(found)
		}
	}
	return nil
}

// trustsText is false if all that have the declaration's text may be duplicates of it that have moved.
func (s search) trustsText(all, candidates []*graph.Symbol) bool {
	movedDuplicates := s.Duplicates.missingFrom(lists.Map(all, keyOf))
	if movedDuplicates == 0 {
		return true
	}
	alike := filter(candidates, func(c *graph.Symbol) bool { return s.hasSameBody(c) || s.likeness(c) >= alikeWithName })
	return movedDuplicates < len(alike)
}

// isMovedUnchanged wants the same body, and one more sign: the name, the place or a caller.
func (s search) isMovedUnchanged(c *graph.Symbol, trustsText bool) bool {
	if !s.hasSameBody(c) {
		return false
	}
	return trustsText && s.hasSameName(c) || s.isInSlot(c) || s.Size >= substantialSize && s.hasOldCaller(c)
}

// isMovedAndEdited wants the same name and kind, and one more sign. The members of a class that is renamed move too.
func (s search) isMovedAndEdited(c *graph.Symbol, trustsText bool) bool {
	if !s.hasSameName(c) || c.Kind != s.anchor.Kind {
		return false
	}
	return trustsText && s.likeness(c) >= alikeWithName || s.hasOldCaller(c) || s.isReexported(c) || s.isInSlot(c)
}

// isRenamed takes a distinctive body anywhere, or a new body in the old place.
func (s search) isRenamed(c *graph.Symbol, trustsText bool) bool {
	hasDistinctiveBody := trustsText && s.hasSameBody(c) && len(s.Sketch) >= distinctiveSketch
	return hasDistinctiveBody || s.isRewritten(c)
}

// single returns the one that is found, or else the one that all the signs which tell them apart point to.
func (s search) single(found []*graph.Symbol) (chosen *graph.Symbol) {
	if len(found) == 1 {
		return found[0]
	}
	isVeryAlike := func(c *graph.Symbol) bool { return s.likeness(c) >= alikeWithoutName }
	for _, sign := range []func(*graph.Symbol) bool{s.hasSameName, s.hasOldCaller, s.isInSlot, isVeryAlike} {
		indicated := only(found, sign)
		if indicated == nil {
			continue
		}
		if chosen != nil && chosen != indicated {
			return nil
		}
		chosen = indicated
	}
	return chosen
}

// isEligible is false for what was already there beside the declaration.
func (s search) isEligible(c *graph.Symbol) bool {
	return !s.Lookalikes.has(keyOf(c)) && !s.isOtherDeclaration(c)
}

// renamedInFile returns the one declaration in the old file that has the old body, or nil.
func (s search) renamedInFile() *graph.Symbol {
	return only(s.symbols(s.anchor.Path), func(c *graph.Symbol) bool { return s.isEligible(c) && s.hasSameBody(c) })
}

// inOtherFiles returns those with the old name or fingerprint.
func (s search) inOtherFiles() []*graph.Symbol {
	index := s.index()
	if index == nil {
		return nil
	}
	return filter(index.Alike(s.anchor.Name, s.anchor.Fingerprint), func(c *graph.Symbol) bool {
		if c.Path == s.anchor.Path {
			return false
		}
		// If nobody has looked for lookalikes, any of these may always have been there.
		return !s.Unchecked || s.hasSameName(c) && s.hasSameFingerprint(c) || s.isReexported(c)
	})
}

func (s search) likeness(c *graph.Symbol) float64 { return likeness(s.Sketch, s.sketch(c)) }

func (s search) hasSameName(c *graph.Symbol) bool {
	_, name := split(s.anchor.Name)
	return c.Name == name
}

func (s search) hasSameFingerprint(c *graph.Symbol) bool {
	return fingerprintOf(c) == s.anchor.Fingerprint
}

// hasSameBody wants a second sign for a short body, which many declarations may have.
func (s search) hasSameBody(c *graph.Symbol) bool {
	return s.hasSameFingerprint(c) && (s.Size >= substantialSize || c.QualifiedName == s.anchor.Name || s.isInSlot(c))
}

// isReexported reports that the old file now takes the name from the candidate.
func (s search) isReexported(c *graph.Symbol) bool {
	return slices.ContainsFunc(s.view.LookupAll(s.anchor.Path, s.anchor.Name), c.IsSameAs)
}

// isRewritten is for a declaration whose name and body have both changed.
func (s search) isRewritten(c *graph.Symbol) bool {
	if c.Kind != s.anchor.Kind || c.Path != s.anchor.Path {
		return false
	}
	if s.isInSlot(c) && s.likeness(c) >= alikeWithoutName {
		return true
	}
	// The new one may have been written beside the old, and so have been its neighbour for a while.
	isInEarlierSlot := slices.ContainsFunc(s.versions, func(e evidence) bool { return s.isBetween(c, e.Before, e.After) })
	return isInEarlierSlot && s.hasMostCallers(c) && !s.isSplit(c)
}

// nowCalls reports that an old caller has come to use the candidate.
func (s search) nowCalls(caller string, c *graph.Symbol) bool {
	return !s.AlsoUsed.has(keyOf(c)) && slices.ContainsFunc(s.usedBy(caller), c.IsSameAs)
}

func (s search) hasOldCaller(c *graph.Symbol) bool {
	return slices.ContainsFunc(s.Callers, func(caller string) bool { return s.nowCalls(caller, c) })
}

// hasMostCallers counts only the old callers that still exist.
func (s search) hasMostCallers(c *graph.Symbol) bool {
	remaining := filter(s.Callers, s.callerExists)
	calling := filter(remaining, func(caller string) bool { return s.nowCalls(caller, c) })
	return 2*len(calling) > len(remaining)
}

func (f *finder) callerExists(caller string) bool {
	path, name, _ := strings.Cut(caller, "::")
	if name == "" {
		return f.exists(path)
	}
	return slices.ContainsFunc(f.symbols(path), func(symbol *graph.Symbol) bool { return symbol.QualifiedName == name })
}

// isSplit reports that the old callers now also use something else that has a part of the old text.
func (s search) isSplit(c *graph.Symbol) bool {
	isOtherPart := func(used *graph.Symbol) bool {
		isNewlyUsed := !c.IsSameAs(used) && !s.AlsoUsed.has(keyOf(used))
		return used.Kind == c.Kind && isNewlyUsed && s.likeness(used) >= alikeInPart
	}
	return slices.ContainsFunc(s.Callers, func(caller string) bool { return slices.ContainsFunc(s.usedBy(caller), isOtherPart) })
}

// isInSlot reports a declaration that stands where the old one did: between its neighbours.
func (s search) isInSlot(c *graph.Symbol) bool { return s.isBetween(c, s.Before, s.After) }

// maxNewcomers is how many helpers may have been added beside a declaration at the start or end of its container.
const maxNewcomers = 2

// isBetween reports a declaration between two old neighbours: in the old container, or in one that may be the old one renamed.
func (s search) isBetween(c *graph.Symbol, before, after string) bool {
	if c.Path != s.anchor.Path || s.view.File(c.Path).SyntaxErrorLine != 0 { // the error may hide the declaration
		return false
	}
	oldContainer, _ := split(s.anchor.Name)
	container, _ := split(c.QualifiedName)
	hadNeighbours := before != "" || after != ""
	if container != oldContainer {
		isRecognised := container != "" && s.hasSameName(c) && (hadNeighbours || s.hasSameFingerprint(c))
		if !isRecognised || s.containerExists(oldContainer) {
			return false
		}
	}
	siblings := s.siblings(c.Path, container, s.anchor.Kind == fieldKind)
	at := slices.Index(siblings, c)
	return at >= 0 && hasNeighbour(siblings[:at], before) && hasNeighbour(siblings[at+1:], after)
}

// containerExists takes a name as split gives it.
func (s search) containerExists(container string) bool {
	return slices.ContainsFunc(s.symbols(s.anchor.Path), func(symbol *graph.Symbol) bool {
		return strings.HasPrefix(symbol.QualifiedName+".", container)
	})
}

// hasNeighbour reports whether the declarations on one side have an old neighbour. If there was none,
// only a few may have come: what lies beyond may be old code that was reordered.
func hasNeighbour(side []*graph.Symbol, name string) bool {
	if name == "" {
		return len(side) <= maxNewcomers
	}
	return slices.ContainsFunc(side, func(symbol *graph.Symbol) bool { return symbol.Name == name })
}

package pins

import (
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/tasks"
)

const (
	maxCallers  = 12
	maxAlsoUsed = 100
)

// anchorAt returns an anchor for a place. It keeps the lookalikes and callers of the link's earlier
// anchors: people move code by first copying it, and rename it by first changing its callers.
func (f *finder) anchorAt(pin Pin, earlier []tasks.Anchor) tasks.Anchor {
	anchor, e := f.describe(pin)
	e.Unchecked = true
	wasEdited := false
	if seen := filter(earlier, func(old tasks.Anchor) bool { return old.Fingerprint != "" }); len(seen) > 0 {
		last := newest(seen)
		e.inherit(evidenceOf(last))
		wasEdited = last.Fingerprint != anchor.Fingerprint
	}
	index := f.index()
	if index != nil && pin.Symbol != nil {
		f.addCallers(&e, index.UsersOf(pin.Symbol))
	}
	switch {
	case pin.Symbol != nil && (e.Unchecked || wasEdited):
		f.addLookalikes(&e, pin.Symbol)
	case e.Unchecked:
		e.Lookalikes = sorted(append(e.Lookalikes, lists.Map(f.lookalikeFiles(anchor, e), hashOf)...))
	}
	if index != nil {
		e.Unchecked = false
	}
	anchor.Evidence = e.String()
	return anchor
}

// inherit takes over what an earlier anchor knew of other files.
func (e *evidence) inherit(earlier evidence) {
	e.Callers = earlier.Callers
	e.AlsoUsed = earlier.AlsoUsed
	e.Lookalikes = earlier.Lookalikes
	e.Duplicates = earlier.Duplicates
	e.Unchecked = earlier.Unchecked
}

// describe gathers what a place's own file can tell. The anchor has no evidence yet.
func (f *finder) describe(pin Pin) (tasks.Anchor, evidence) {
	if pin.Symbol == nil {
		return f.describeFile(pin)
	}
	return f.describeSymbol(pin.Symbol)
}

func (f *finder) describeFile(pin Pin) (tasks.Anchor, evidence) {
	lines := f.lines(pin.Path)
	fingerprint, size := f.fileFingerprint(pin.Path)
	e := evidence{Size: size, Sketch: sketchOf(lines, "")}
	if pin.First != 0 {
		e.Line = pin.First
		e.More = pin.Last - pin.First
		e.LineHash = lineHash(lines, pin.First)
		e.Context = contextHash(lines, pin.First)
		e.Repeats = len(linesWith(lines, e.LineHash)) > 1
	}
	return tasks.Anchor{Path: pin.Path, Kind: "file", Fingerprint: fingerprint}, e
}

func (f *finder) describeSymbol(symbol *graph.Symbol) (tasks.Anchor, evidence) {
	fingerprint, size := symbol.Fingerprint()
	e := evidence{Size: size, Sketch: f.sketch(symbol), Namespace: symbol.Namespace()}
	for _, namesake := range symbol.Namesakes() {
		if namesake != symbol {
			e.Namesakes = append(e.Namesakes, namesake.Namespace())
		}
	}
	for _, other := range f.symbols(symbol.Path) {
		if other.QualifiedName == symbol.QualifiedName && other.NameRange != symbol.NameRange {
			e.Redeclarations = append(e.Redeclarations, hashOf(fingerprintOf(other)))
		}
	}
	e.Redeclarations = sorted(e.Redeclarations)
	e.Before, e.After = f.neighbours(symbol)
	return tasks.Anchor{Path: symbol.Path, Name: symbol.QualifiedName, Kind: symbol.Kind, Fingerprint: fingerprint}, e
}

// neighbours returns the names of the siblings next to a declaration, and "" at an end.
func (f *finder) neighbours(symbol *graph.Symbol) (before, after string) {
	container, _ := split(symbol.QualifiedName)
	siblings := f.siblings(symbol.Path, container, isField(symbol))
	at := slices.IndexFunc(siblings, func(s *graph.Symbol) bool { return s.NameRange == symbol.NameRange })
	if at > 0 {
		before = siblings[at-1].Name
	}
	if at >= 0 && at+1 < len(siblings) {
		after = siblings[at+1].Name
	}
	return before, after
}

// addLookalikes adds to those that are known, and finds the duplicates anew.
func (f *finder) addLookalikes(e *evidence, symbol *graph.Symbol) {
	fingerprint := fingerprintOf(symbol)
	isAlike := func(s *graph.Symbol) bool {
		return fingerprintOf(s) == fingerprint || likeness(e.Sketch, f.sketch(s)) >= alikeWithName
	}
	isLookalike := func(s *graph.Symbol) bool { return s.Name == symbol.Name || s.Kind == symbol.Kind && isAlike(s) }
	found := filter(f.symbols(symbol.Path), isLookalike)
	if index := f.index(); index != nil {
		for _, s := range index.Alike(symbol.QualifiedName, fingerprint) {
			if e.Size >= substantialSize || s.QualifiedName == symbol.QualifiedName {
				found = append(found, s)
			}
		}
	}
	var duplicates hashes
	for i, s := range found {
		if keyOf(s) == keyOf(symbol) { // Redeclarations and Namesakes see to these
			continue
		}
		e.Lookalikes = append(e.Lookalikes, hashOf(keyOf(s)))
		if fingerprintOf(s) == fingerprint || i < maxCompared && isAlike(s) {
			duplicates = append(duplicates, hashOf(keyOf(s)))
		}
	}
	e.Lookalikes = sorted(e.Lookalikes)
	e.Duplicates = sorted(duplicates)
}

// addCallers keeps, if there is no room for all, first the present callers and then the earlier ones.
func (f *finder) addCallers(e *evidence, users graph.Users) {
	var present []string
	// An import counts too: it is often all that is left to say where a name has gone.
	for _, use := range users.Direct {
		if !users.Symbol.Spans(use.Path, use.Range.Start.Line) {
			present = append(present, use.Path+"::"+use.From)
		}
	}
	present = lists.First(lists.Distinct(present), maxCallers)
	e.AlsoUsed = f.alsoUsed(users.Symbol, present, e.AlsoUsed)
	e.Callers = lists.First(lists.Distinct(slices.Concat(present, e.Callers)), maxCallers)
	slices.Sort(e.Callers)
}

// usedBy returns what a caller, as path::Qualified.name, uses.
func (f *finder) usedBy(caller string) (used []*graph.Symbol) {
	file, from, _ := strings.Cut(caller, "::")
	for _, use := range f.uses(file) {
		if use.From == from {
			used = append(used, use.Target)
		}
	}
	return used
}

// alsoUsed keeps, if there is no room for all, first those in the symbol's file and then the earlier ones.
func (f *finder) alsoUsed(symbol *graph.Symbol, callers []string, earlier hashes) hashes {
	var near, far hashes
	for _, caller := range callers {
		for _, used := range f.usedBy(caller) {
			switch {
			case used.Kind != symbol.Kind || keyOf(used) == keyOf(symbol):
			case used.Path == symbol.Path:
				near = append(near, hashOf(keyOf(used)))
			default:
				far = append(far, hashOf(keyOf(used)))
			}
		}
	}
	near = sorted(near)
	all := lists.Distinct(slices.Concat(near, earlier, far))
	return sorted(lists.First(all, max(maxAlsoUsed, len(near))))
}

package pins

import (
	"cmp"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/tasks"
)

const fieldKind = "field"

func isField(symbol *graph.Symbol) bool { return symbol.Kind == fieldKind }

func fingerprintOf(symbol *graph.Symbol) string {
	fingerprint, _ := symbol.Fingerprint()
	return fingerprint
}

// split returns "Client." and "send" for Client.send.
func split(qualifiedName string) (container, name string) {
	cut := strings.LastIndexByte(qualifiedName, '.') + 1
	return qualifiedName[:cut], qualifiedName[cut:]
}

func isAtSamePlace(a, b tasks.Anchor) bool { return a.Path == b.Path && a.Name == b.Name }

// latest returns the newest anchor for each place, the newest first.
func latest(anchors []tasks.Anchor) (places []tasks.Anchor) {
	for _, anchor := range slices.Backward(anchors) {
		if !slices.ContainsFunc(places, func(newer tasks.Anchor) bool { return isAtSamePlace(newer, anchor) }) {
			places = append(places, anchor)
		}
	}
	return places
}

// findSymbol goes by the names that the link has had. Each may be in use for other code by
// now, or in this worktree, so a name alone is enough only if it is the newest.
func (f *finder) findSymbol(anchors []tasks.Anchor) *graph.Symbol {
	places := latest(anchors)
	// Most links have never moved, and are found without reading any text.
	if len(places) == 1 {
		s := f.search(places[0], nil)
		if named := s.underOldName(); named != nil && s.isSameSort(named) {
			return s.unlessDisplaced(named)
		}
	}
	searches := lists.Map(places, func(anchor tasks.Anchor) search { return f.search(anchor, anchors) })
	for _, s := range searches {
		if named := s.underOldName(); named != nil && s.isStillAlike(named) {
			return named
		}
	}
	for i, s := range searches {
		if symbol := s.find(i == 0); symbol != nil {
			return symbol
		}
	}
	return nil
}

// find is for an anchor whose name is on nothing that still looks like its code.
func (s search) find(isNewest bool) *graph.Symbol {
	named := s.underOldName()
	if named != nil && s.isSameSort(named) {
		if isNewest || s.hasOldSurroundings(named) {
			return s.unlessDisplaced(named)
		}
		return nil
	}
	// What has the name but is of another sort may be an alias that a rename left behind.
	if successor := s.successor(); successor != nil {
		return successor
	}
	if isNewest {
		return named
	}
	return nil
}

func (s search) isSameSort(symbol *graph.Symbol) bool {
	return symbol.Kind == s.anchor.Kind && s.isInNamespace(symbol)
}

func (s search) isStillAlike(symbol *graph.Symbol) bool {
	return s.hasSameFingerprint(symbol) || s.isInNamespace(symbol) && s.likeness(symbol) >= alikeInPlace
}

func (s search) hasOldSurroundings(symbol *graph.Symbol) bool {
	return s.isInSlot(symbol) && (len(s.Callers) == 0 || s.hasOldCaller(symbol))
}

// unlessDisplaced returns what has the anchor's name, unless the old text has another name now
// and its callers have gone along.
func (s search) unlessDisplaced(named *graph.Symbol) *graph.Symbol {
	if s.hasSameFingerprint(named) {
		return named
	}
	renamed := s.renamedInFile()
	if renamed != nil && s.hasMostCallers(renamed) && !s.hasOldCaller(named) {
		return renamed
	}
	return named
}

// underOldName returns the declaration that has the anchor's name. Of several it takes the most alike, if one is.
func (s search) underOldName() *graph.Symbol {
	named := filter(s.symbols(s.anchor.Path), func(symbol *graph.Symbol) bool {
		return symbol.QualifiedName == s.anchor.Name && !s.isOtherDeclaration(symbol)
	})
	switch len(named) {
	case 0:
		return nil
	case 1:
		return named[0]
	}
	best := slices.MinFunc(named, s.compareResemblance)
	if s.hasSameFingerprint(best) {
		return best
	}
	return only(named, func(symbol *graph.Symbol) bool { return s.compareResemblance(symbol, best) == 0 })
}

// isOtherDeclaration reports one that stood beside the anchor's under the same name.
func (s search) isOtherDeclaration(symbol *graph.Symbol) bool {
	isRedeclaration := s.Redeclarations.has(fingerprintOf(symbol)) && !s.hasSameFingerprint(symbol)
	return isRedeclaration || s.mayBeNamesake(symbol)
}

// compareResemblance puts first the symbol that is more like the anchor's. Less than a percent of likeness decides nothing.
func (s search) compareResemblance(a, b *graph.Symbol) int {
	percent := func(symbol *graph.Symbol) int { return int(100 * s.likeness(symbol)) }
	return cmp.Or(
		lists.TrueFirst(a.Kind == s.anchor.Kind, b.Kind == s.anchor.Kind),
		lists.TrueFirst(s.hasSameFingerprint(a), s.hasSameFingerprint(b)),
		percent(b)-percent(a),
	)
}

func (f *finder) sketch(symbol *graph.Symbol) hashes {
	lines := lists.First(f.lines(symbol.Path), symbol.Range.End.Line)
	first := min(symbol.Range.Start.Line-1, len(lines)) // the file may have changed since it was parsed
	return sketchOf(lines[first:], symbol.Name)
}

// siblings returns the declarations of a file that are in one container: either its fields or its
// other members. Fields stand apart, since a method may declare them.
func (f *finder) siblings(path, container string, fields bool) []*graph.Symbol {
	return filter(f.symbols(path), func(symbol *graph.Symbol) bool {
		own, _ := split(symbol.QualifiedName)
		return own == container && (container == "" || isField(symbol) == fields)
	})
}

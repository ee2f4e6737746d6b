package pins

import (
	"slices"
	"strings"

	"xfile/graph"
	"xfile/tasks"
)

const (
	// substantial is the least size at which equal text is no coincidence.
	substantial = 40
	// distinctive is the least length of a sketch at which it is no stub or boilerplate either.
	distinctive = 30
)

// How alike a text must be to an anchor's.
const (
	// alikeInPart is what remains in each piece of something that was split.
	alikeInPart = 0.25
	// alikeInPlace is for code under a path and name that the link has had.
	alikeInPlace = 0.4
	// alikeWithName is for code that has kept only its name, and alikeWithoutName for code that has not.
	alikeWithName    = 0.6
	alikeWithoutName = 0.7
)

func fingerprintOf(symbol *graph.Symbol) string {
	fingerprint, _ := symbol.Fingerprint()
	return fingerprint
}

// split returns "Client." and "send" for Client.send.
func split(qualifiedName string) (container, name string) {
	cut := strings.LastIndexByte(qualifiedName, '.') + 1
	return qualifiedName[:cut], qualifiedName[cut:]
}

// latest returns the newest anchor for each place, the newest first.
func latest(anchors []tasks.Anchor) (places []tasks.Anchor) {
	for _, anchor := range slices.Backward(anchors) {
		if !slices.ContainsFunc(places, func(a tasks.Anchor) bool { return a.Path == anchor.Path && a.Name == anchor.Name }) {
			places = append(places, anchor)
		}
	}
	return places
}

// findSymbol goes by the names that the link has had. Each may be in use for other code by
// now, or in this worktree, so a name alone is enough only if it is the newest.
func (f *finder) findSymbol(anchors []tasks.Anchor) *graph.Symbol {
	places := latest(anchors)
	if len(places) == 1 { // spares the usual case from reading the file
		if symbol := f.at(places[0]); symbol != nil && symbol.Kind == places[0].Kind {
			return f.unlessDisplaced(symbol, places[0])
		}
	}
	for _, anchor := range places {
		if symbol := f.at(anchor); symbol != nil && (fingerprintOf(symbol) == anchor.Fingerprint || likeness(evidenceOf(anchor).Sketch, f.sketch(symbol)) >= alikeInPlace) {
			return symbol
		}
	}
	for i, anchor := range places {
		s, named := f.search(anchor, anchors), f.at(anchor)
		if named != nil && named.Kind == anchor.Kind {
			if i == 0 || s.isInSlot(named) && (len(s.Callers) == 0 || s.hasOldCaller(named)) {
				return f.unlessDisplaced(named, anchor)
			}
			continue
		}
		// What has the name but is of another kind may be an alias that a rename left behind.
		if symbol := s.run(); symbol != nil {
			return symbol
		} else if named != nil && i == 0 {
			return named
		}
	}
	return nil
}

// unlessDisplaced returns what has an anchor's name, unless its old text has another name now
// and its callers have gone along.
func (f *finder) unlessDisplaced(named *graph.Symbol, anchor tasks.Anchor) *graph.Symbol {
	if fingerprintOf(named) == anchor.Fingerprint {
		return named
	}
	s := f.search(anchor, nil)
	if renamed := only(s.eligible(f.symbols(anchor.Path)), s.hasSameBody); renamed != nil && s.hasMostCallers(renamed) && !s.hasOldCaller(named) {
		return renamed
	}
	return named
}

// at returns the declaration that has an anchor's name. Of several it takes the most alike, if one is.
func (f *finder) at(anchor tasks.Anchor) *graph.Symbol {
	named := filter(f.symbols(anchor.Path), func(s *graph.Symbol) bool {
		return s.QualifiedName == anchor.Name && (fingerprintOf(s) == anchor.Fingerprint || !evidenceOf(anchor).Doubles.has(fingerprintOf(s)))
	})
	if len(named) < 2 {
		return only(named, func(*graph.Symbol) bool { return true })
	}
	sketch := evidenceOf(anchor).Sketch
	score := func(s *graph.Symbol) (points int) {
		if s.Kind == anchor.Kind {
			points += 1000
		}
		if fingerprintOf(s) == anchor.Fingerprint {
			points += 500
		}
		return points + int(100*likeness(sketch, f.sketch(s)))
	}
	best := slices.MaxFunc(named, func(a, b *graph.Symbol) int { return score(a) - score(b) })
	if fingerprintOf(best) == anchor.Fingerprint {
		return best
	}
	return only(named, func(s *graph.Symbol) bool { return score(s) == score(best) })
}

func (f *finder) sketch(s *graph.Symbol) hashes {
	lines := f.lines(s.Path)
	return sketchOf(lines[min(s.Range.Start.Line-1, len(lines)):min(s.Range.End.Line, len(lines))], s.Name)
}

// siblings returns the declarations of a file that are in one container. Fields stand apart,
// since a method may declare them.
func (f *finder) siblings(path, container string, fields bool) []*graph.Symbol {
	return filter(f.symbols(path), func(s *graph.Symbol) bool {
		own, _ := split(s.QualifiedName)
		return own == container && (container == "" || (s.Kind == "field") == fields)
	})
}

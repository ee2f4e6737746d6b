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
	// How alike two texts must be, for a declaration that kept its name and for one that did not.
	alikeWithName    = 0.4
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

// findSymbol trusts the newest name. An older one may be in use for other code by now, so
// unless its code is still alike, it comes after the search for the newer.
func (f *finder) findSymbol(anchors []tasks.Anchor) *graph.Symbol {
	places := latest(anchors)
	var byName *graph.Symbol
	for i, anchor := range places {
		symbol := f.at(anchor)
		if symbol == nil {
			continue
		}
		if i == 0 || fingerprintOf(symbol) == anchor.Fingerprint || likeness(evidenceOf(anchor).Sketch, f.sketch(symbol)) >= alikeWithName {
			return symbol
		} else if byName == nil {
			byName = symbol
		}
	}
	for _, anchor := range places {
		if f.at(anchor) != nil {
			break
		}
		if symbol := (search{f, anchor, evidenceOf(anchor)}).run(); symbol != nil {
			return symbol
		}
	}
	return byName
}

// at returns the declaration that has an anchor's name. Of several it takes the most alike.
func (f *finder) at(anchor tasks.Anchor) *graph.Symbol {
	named := filter(f.symbols(anchor.Path), func(s *graph.Symbol) bool { return s.QualifiedName == anchor.Name })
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
	return slices.MaxFunc(named, func(a, b *graph.Symbol) int { return score(a) - score(b) })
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

// search looks for what has become of a declaration that is no longer under its name.
type search struct {
	*finder
	anchor tasks.Anchor
	evidence
}

// run tries the strongest evidence first. If several declarations have it, and nothing tells
// them apart, it gives up: weaker evidence cannot overrule that doubt.
func (s search) run() *graph.Symbol {
	here := s.eligible(s.symbols(s.anchor.Path))
	stages := []func() []*graph.Symbol{
		func() []*graph.Symbol { return filter(here, s.hasSameBody) },
		func() []*graph.Symbol { return filter(s.elsewhere(), s.hasSameBody) },
		func() []*graph.Symbol { return filter(slices.Concat(here, s.elsewhere()), s.isEditedNamesake) },
		func() []*graph.Symbol {
			return filter(here, func(c *graph.Symbol) bool {
				return c.Kind == s.anchor.Kind && s.isInSlot(c) && (s.hasOldCaller(c) || s.likeness(c) >= alikeWithoutName)
			})
		},
	}
	for _, stage := range stages {
		if found := stage(); len(found) == 1 {
			return found[0]
		} else if len(found) > 1 {
			for _, tells := range []func(*graph.Symbol) bool{s.hasSameName, s.hasOldCaller, s.isInSlot,
				func(c *graph.Symbol) bool { return s.likeness(c) >= alikeWithoutName }} {
				if one := only(found, tells); one != nil {
					return one
				}
			}
			return nil
		}
	}
	return nil
}

func (s search) eligible(candidates []*graph.Symbol) []*graph.Symbol {
	return filter(candidates, func(c *graph.Symbol) bool { return !s.isRival(c.String()) })
}

func (s search) elsewhere() []*graph.Symbol {
	if s.index() == nil {
		return nil
	}
	return filter(s.eligible(s.index().Alike(s.anchor.Name, s.anchor.Fingerprint)), func(c *graph.Symbol) bool {
		return c.Path != s.anchor.Path && (!s.Unchecked || s.hasSameName(c) && fingerprintOf(c) == s.anchor.Fingerprint || s.isReexported(c))
	})
}

func (s search) likeness(c *graph.Symbol) float64 { return likeness(s.Sketch, s.sketch(c)) }

func (s search) hasSameName(c *graph.Symbol) bool {
	_, name := split(s.anchor.Name)
	return c.Name == name
}

func (s search) hasSameBody(c *graph.Symbol) bool {
	return fingerprintOf(c) == s.anchor.Fingerprint && (s.Size >= substantial || c.QualifiedName == s.anchor.Name || s.isInSlot(c))
}

// isEditedNamesake is for a declaration that was moved, or whose class was renamed, and that was changed too.
func (s search) isEditedNamesake(c *graph.Symbol) bool {
	return s.hasSameName(c) && c.Kind == s.anchor.Kind && (s.likeness(c) >= alikeWithName || s.hasOldCaller(c) || s.isReexported(c) || s.isInSlot(c))
}

func (s search) isReexported(c *graph.Symbol) bool {
	exported := s.view.Lookup(s.anchor.Path, s.anchor.Name)
	return exported != nil && exported.String() == c.String()
}

func (s search) hasOldCaller(c *graph.Symbol) bool {
	return slices.ContainsFunc(s.Callers, func(caller string) bool {
		path, from, _ := strings.Cut(caller, "::")
		return slices.ContainsFunc(s.uses(path), func(use graph.Relationship) bool {
			return use.From == from && use.Target.Path == c.Path && use.Target.QualifiedName == c.QualifiedName
		})
	})
}

// isInSlot reports a declaration between the old neighbours: in the old container or, if it
// kept its name, in one that may be the old one renamed.
func (s search) isInSlot(c *graph.Symbol) bool {
	if c.Path != s.anchor.Path || s.view.File(c.Path).SyntaxErrorLine != 0 { // the error may hide the declaration
		return false
	}
	was, _ := split(s.anchor.Name)
	container, _ := split(c.QualifiedName)
	if container != was {
		isGone := !slices.ContainsFunc(s.symbols(c.Path), func(other *graph.Symbol) bool { return strings.HasPrefix(other.QualifiedName+".", was) })
		if !isGone || container == "" || !s.hasSameName(c) || s.Before == "" && s.After == "" && fingerprintOf(c) != s.anchor.Fingerprint {
			return false
		}
	}
	siblings := s.siblings(c.Path, container, s.anchor.Kind == "field")
	at := slices.Index(siblings, c)
	among := func(part []*graph.Symbol, name string) bool {
		return name == "" || slices.ContainsFunc(part, func(other *graph.Symbol) bool { return other.Name == name })
	}
	// Next to an end, the slot reaches only as far as it must: what lies beyond may be old code that was reordered.
	isTight := (s.Before != "" || at <= maxNewcomers) && (s.After != "" || at >= len(siblings)-1-maxNewcomers)
	return at >= 0 && isTight && among(siblings[:at], s.Before) && among(siblings[at+1:], s.After)
}

// maxNewcomers is how many helpers may have been added beside a declaration at the start or end of its container.
const maxNewcomers = 2

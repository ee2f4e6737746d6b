package pins

import (
	"slices"
	"strings"

	"xfile/graph"
	"xfile/tasks"
)

// search looks for what has become of a declaration that is no longer under its name.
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
		if other.Path == anchor.Path && other.Name == anchor.Name {
			s.versions = append(s.versions, evidenceOf(other))
		}
	}
	return s
}

// run tries the strongest evidence first. If several declarations have it, and nothing tells
// them apart, it gives up: weaker evidence cannot overrule that doubt.
func (s search) run() *graph.Symbol {
	if renamed := only(s.eligible(s.symbols(s.anchor.Path)), s.hasSameBody); renamed != nil && s.isInSlot(renamed) {
		return renamed // without waiting for the index
	}
	all := slices.Concat(s.symbols(s.anchor.Path), s.elsewhere())
	candidates := s.eligible(all)
	// Text alone proves nothing if all that have it may be twins that have moved.
	var names []string
	for _, c := range all {
		names = append(names, c.String())
	}
	missing := s.Twins.missingFrom(names)
	textCounts := missing == 0 || missing < len(filter(candidates, func(c *graph.Symbol) bool { return s.hasSameBody(c) || s.likeness(c) >= alikeWithName }))

	for _, stage := range []func(*graph.Symbol) bool{
		func(c *graph.Symbol) bool {
			return s.hasSameBody(c) && (textCounts && s.hasSameName(c) || s.isInSlot(c) || s.Size >= substantial && s.hasOldCaller(c))
		},
		func(c *graph.Symbol) bool { // moved, or in a class that was renamed, and changed too
			return s.hasSameName(c) && c.Kind == s.anchor.Kind &&
				(textCounts && s.likeness(c) >= alikeWithName || s.hasOldCaller(c) || s.isReexported(c) || s.isInSlot(c))
		},
		func(c *graph.Symbol) bool {
			return textCounts && s.hasSameBody(c) && len(s.Sketch) >= distinctive || s.isRewritten(c)
		},
	} {
		if found := filter(candidates, stage); len(found) > 0 {
			return s.single(found)
		}
	}
	return nil
}

// single returns the one that is found, or else the one that all the signs which tell them apart point to.
func (s search) single(found []*graph.Symbol) (chosen *graph.Symbol) {
	if len(found) == 1 {
		return found[0]
	}
	for _, sign := range []func(*graph.Symbol) bool{s.hasSameName, s.hasOldCaller, s.isInSlot,
		func(c *graph.Symbol) bool { return s.likeness(c) >= alikeWithoutName }} {
		if one := only(found, sign); one != nil && chosen != nil && one != chosen {
			return nil
		} else if one != nil {
			chosen = one
		}
	}
	return chosen
}

func (s search) eligible(candidates []*graph.Symbol) []*graph.Symbol {
	return filter(candidates, func(c *graph.Symbol) bool {
		return !s.Rivals.has(c.String()) && (!s.Doubles.has(fingerprintOf(c)) || fingerprintOf(c) == s.anchor.Fingerprint)
	})
}

func (s search) elsewhere() []*graph.Symbol {
	if s.index() == nil {
		return nil
	}
	return filter(s.index().Alike(s.anchor.Name, s.anchor.Fingerprint), func(c *graph.Symbol) bool {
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

func (s search) isReexported(c *graph.Symbol) bool {
	exported := s.view.Lookup(s.anchor.Path, s.anchor.Name)
	return exported != nil && exported.String() == c.String()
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
	return slices.ContainsFunc(s.versions, func(e evidence) bool { return s.isBetween(c, e.Before, e.After) }) && s.hasMostCallers(c) && !s.isSplit(c)
}

func (s search) calls(caller string, c *graph.Symbol) bool {
	return !s.Peers.has(c.String()) && slices.ContainsFunc(s.usedBy(caller), func(used *graph.Symbol) bool { return used.String() == c.String() })
}

func (s search) hasOldCaller(c *graph.Symbol) bool {
	return slices.ContainsFunc(s.Callers, func(caller string) bool { return s.calls(caller, c) })
}

// hasMostCallers counts only the old callers that still exist.
func (s search) hasMostCallers(c *graph.Symbol) bool {
	remaining := filter(s.Callers, func(caller string) bool {
		path, from, _ := strings.Cut(caller, "::")
		return from == "" && s.exists(path) || slices.ContainsFunc(s.symbols(path), func(other *graph.Symbol) bool { return other.QualifiedName == from })
	})
	return 2*len(filter(remaining, func(caller string) bool { return s.calls(caller, c) })) > len(remaining)
}

// isSplit reports that the old callers now also use something else that has a part of the old text.
func (s search) isSplit(c *graph.Symbol) bool {
	return slices.ContainsFunc(s.Callers, func(caller string) bool {
		return slices.ContainsFunc(s.usedBy(caller), func(used *graph.Symbol) bool {
			return used.Kind == c.Kind && used.String() != c.String() && !s.Peers.has(used.String()) && s.likeness(used) >= alikeInPart
		})
	})
}

func (s search) isInSlot(c *graph.Symbol) bool { return s.isBetween(c, s.Before, s.After) }

// isBetween reports a declaration between two old neighbours: in the old container or, if it
// kept its name, in one that may be the old one renamed.
func (s search) isBetween(c *graph.Symbol, before, after string) bool {
	if c.Path != s.anchor.Path || s.view.File(c.Path).SyntaxErrorLine != 0 { // the error may hide the declaration
		return false
	}
	was, _ := split(s.anchor.Name)
	container, _ := split(c.QualifiedName)
	if container != was {
		isGone := !slices.ContainsFunc(s.symbols(c.Path), func(other *graph.Symbol) bool { return strings.HasPrefix(other.QualifiedName+".", was) })
		if !isGone || container == "" || !s.hasSameName(c) || before == "" && after == "" && fingerprintOf(c) != s.anchor.Fingerprint {
			return false
		}
	}
	siblings := s.siblings(c.Path, container, s.anchor.Kind == "field")
	at := slices.Index(siblings, c)
	among := func(part []*graph.Symbol, name string) bool {
		return name == "" || slices.ContainsFunc(part, func(other *graph.Symbol) bool { return other.Name == name })
	}
	// Next to an end, the slot reaches only as far as it must: what lies beyond may be old code that was reordered.
	isTight := (before != "" || at <= maxNewcomers) && (after != "" || at >= len(siblings)-1-maxNewcomers)
	return at >= 0 && isTight && among(siblings[:at], before) && among(siblings[at+1:], after)
}

// maxNewcomers is how many helpers may have been added beside a declaration at the start or end of its container.
const maxNewcomers = 2

package finishing

import (
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// scope is the code that a task answers for: where its links stand, and where they stood,
// since a broken use names what its target was called before.
type scope []pins.Pin

func scopeOf(links []tasks.Link, places []pins.Pin) (linked scope) {
	for i, link := range links {
		isLost := places[i].State == pins.Lost
		if !isLost {
			linked = append(linked, places[i])
		}
		isToLines := tasks.ParseReference(link.Reference).FirstLine > 0
		for _, anchor := range link.Anchors {
			// An anchor without a name stands for all of its file, which is too much for lines that are still found.
			if anchor.Name == "" && isToLines && !isLost {
				continue
			}
			linked = append(linked, pins.Pin{Path: anchor.Path, Name: pins.NameOf(anchor)})
		}
	}
	return linked
}

func (s scope) files() []string {
	return lists.Map(s, func(pin pins.Pin) string { return pin.Path })
}

// covers reports a broken use that is in the linked code, or is of it.
func (s scope) covers(b graph.Break) bool {
	return slices.ContainsFunc(s, func(pin pins.Pin) bool { return containsUse(pin, b) || containsTarget(pin, b) })
}

func isWholeFile(pin pins.Pin) bool { return pin.First == 0 && pin.Name == "" }

func containsUse(pin pins.Pin, b graph.Break) bool {
	line := b.Range.Start.Line
	isOnItsLines := pin.First > 0 && pin.Overlaps(line, line)
	return pin.Path == b.Path && (isOnItsLines || isWholeFile(pin))
}

func containsTarget(pin pins.Pin, b graph.Break) bool {
	isGoneWithFile := b.IsGone && b.Symbol.Path == pin.Path && b.Symbol.QualifiedName == ""
	hasConstructor := b.Constructor != nil && declares(pin, b.Constructor)
	return isGoneWithFile || hasConstructor || declares(pin, b.Symbol)
}

// declares reports whether a link is to a symbol, or to code around its declaration.
func declares(pin pins.Pin, symbol *graph.Symbol) bool {
	switch {
	case pin.Path != symbol.Path:
		return false
	case symbol.QualifiedName == "": // a name that a module lacks is no use of any one part of it
		return isWholeFile(pin)
	case pin.Name == "":
		return pin.Overlaps(symbol.Range.Start.Line, symbol.Range.End.Line)
	}
	return pin.Holds(symbol)
}

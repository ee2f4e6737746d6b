package relationships

import (
	"cmp"
	"slices"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
)

// walk follows relationships breadth first: between files if it starts at one, and
// otherwise between declarations.
type walk struct {
	view     *workspace.View
	starts   []*graph.Symbol
	maxDepth int
}

// A step returns the links of one symbol, and the symbols at their other ends.
type step func(symbol *graph.Symbol, depth int) (links []Link, ends []*graph.Symbol)

func (w walk) follow(next step) []Link {
	links := []Link{}
	seen := map[graph.Identity]bool{}
	for _, start := range w.starts {
		seen[start.Identity()] = true
	}
	level := w.starts
	for depth := 1; depth <= w.maxDepth; depth++ {
		var following []*graph.Symbol
		for _, symbol := range level {
			found, ends := next(symbol, depth)
			links = append(links, found...)
			for _, end := range ends {
				if end != nil && !seen[end.Identity()] {
					seen[end.Identity()] = true
					following = append(following, end)
				}
			}
		}
		level = following
	}
	return links
}

func (w walk) isBetweenFiles() bool { return w.starts[0].IsModule() }

// via names the near end of a link, unless it goes without saying.
func (w walk) via(near *graph.Symbol) string {
	if len(w.starts) == 1 && near == w.starts[0] {
		return ""
	}
	return near.String()
}

// uses is the step to what a symbol's code uses outside itself.
func (w walk) uses(symbol *graph.Symbol, depth int) (links []Link, ends []*graph.Symbol) {
	uses := slices.DeleteFunc(w.view.Uses(symbol.Path), func(use graph.Relationship) bool {
		leadsOut := symbol.Spans(use.Path, use.Range.Start.Line) && !symbol.Spans(use.Target.Path, use.Target.NameRange.Start.Line)
		// Between files, the use of a class says all that the call of its constructor would.
		return !leadsOut || use.Implicit && w.isBetweenFiles()
	})
	for _, use := range uses {
		if w.isBetweenFiles() {
			ends = append(ends, w.view.Module(use.Target.Path))
		} else if use.Target.QualifiedName != "" {
			ends = append(ends, use.Target)
		}
	}
	via := w.via(symbol)
	links = w.group(uses, depth, func(use graph.Relationship) Link {
		return Link{Path: use.Target.Path, Symbol: use.Target.UniqueName(), Line: use.Target.NameRange.Start.Line, Via: via}
	})
	return links, ends
}

// users is the step to the code that uses a symbol.
func (w walk) users(symbol *graph.Symbol, depth int) (links []Link, ends []*graph.Symbol) {
	users := w.view.Index.UsersOf(symbol)
	via := w.via(symbol)
	direct := w.group(users.Direct, depth, func(use graph.Relationship) Link { return w.userLink(use, via != "") })
	indirect := w.group(users.Indirect, depth, func(use graph.Relationship) Link {
		return Link{Path: use.Path, Symbol: use.UniqueFrom, Through: use.Target.String(), Via: via}
	})
	if depth < w.maxDepth { // the ends are costly to look up
		ends = lists.Map(users.All(), w.userOf)
	}
	return append(direct, indirect...), ends
}

// userOf returns nil for a use at the top of a file, in a walk between declarations.
func (w walk) userOf(use graph.Relationship) *graph.Symbol {
	if w.isBetweenFiles() {
		return w.view.Module(use.Path)
	}
	return w.view.Lookup(use.Path, use.UniqueFrom)
}

func (w walk) userLink(use graph.Relationship, namesNearEnd bool) Link {
	link := Link{Path: use.Path, Symbol: use.UniqueFrom}
	switch {
	case namesNearEnd:
		link.Via = use.Target.String()
	case w.isBetweenFiles(): // the file goes without saying, but not the part of it that is used
		link.Via = use.Target.UniqueName()
	}
	return link
}

// mentions are the same for all the meanings of a name.
func (w walk) mentions() []Link {
	return w.group(w.view.Index.Mentions(w.starts[0]), 1, func(use graph.Relationship) Link { return w.userLink(use, false) })
}

// maxLines keeps one link within a result.
const maxLines = 500

// linkKey is equal for the uses that make one link.
type linkKey struct {
	kind                       graph.RelationshipType
	path, symbol, via, through string
	overload                   Overload
}

// group merges the uses that give the same link. Code comes before tests.
func (w walk) group(uses []graph.Relationship, depth int, linkOf func(graph.Relationship) Link) (links []Link) {
	positions := map[linkKey]int{}
	for _, use := range uses {
		link := linkOf(use)
		link.Type = use.Type
		if use.Overload != nil {
			link.Overload = Overload{Signature: use.Overload.Signature, Line: use.Overload.NameRange.Start.Line}
		}
		line := use.Range.Start.Line
		key := linkKey{link.Type, link.Path, link.Symbol, link.Via, link.Through, link.Overload}
		i, isKnown := positions[key]
		if !isKnown || len(links[i].Lines) == maxLines {
			link.Line = cmp.Or(link.Line, line)
			link.Test = w.view.IsTest(link.Path)
			if depth > 1 {
				link.Depth = depth
			}
			i = len(links)
			positions[key] = i
			links = append(links, link)
		}
		links[i].Lines = slices.Compact(append(links[i].Lines, line))
	}
	slices.SortStableFunc(links, func(a, b Link) int {
		return cmp.Or(lists.TrueLast(a.Test, b.Test), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return links
}

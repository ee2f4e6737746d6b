package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
	"xfile/internal/query/unseen"
)

type relationshipsInput struct {
	Filepath  string `arg:"filepath,file_path" help:"A file, or path::Qualified.name."`
	Symbol    string `arg:"symbol" help:"path::Qualified.name, a name in filepath, or a unique name."`
	Direction string `arg:"direction" enum:"both=all,uses=out=outgoing=dependencies=callees,used_by=in=incoming=dependents=callers=users" help:"Default both."`
	Depth     int    `arg:"depth" min:"1" max:"10" help:"Steps to follow. Default 1."`
	Offset    int    `arg:"offset" min:"0" help:"Entries to skip, to continue a long result."`
}

// Relationships is the result of query_relationships. A direction that was not asked for is left out.
type Relationships struct {
	Target Declaration `json:"target"`
	Uses   []Link      `json:"uses,omitzero"`
	UsedBy []Link      `json:"used_by,omitzero"`
	// Mentions are strings that spell the target's dotted path.
	Mentions []Link `json:"mentions,omitempty"`
	// Unseen is what could hide a user. Without it, UsedBy is complete.
	Unseen []unseen.Entry `json:"unseen,omitempty"`
	// Cycles lists files that each import the next, and the last the first.
	Cycles [][]string `json:"cycles,omitempty"`
	Notes  []string   `json:"notes,omitempty"`
}

// Link groups the uses of one symbol, of one type, from one place.
type Link struct {
	Type graph.RelationshipType `json:"type"`
	// Path, Symbol and Line are the other end: what is used, or the code that uses.
	Path   string `json:"path"`
	Symbol string `json:"symbol,omitempty"`
	Line   int    `json:"line"`
	// Lines are those of the uses, in the file that has them.
	Lines []int `json:"lines,omitempty"`
	// Via is the near end, if that is not the target itself.
	Via string `json:"via,omitempty"`
	// Through is the method of an interface or a base class that the code names, if it does not name the target.
	Through string `json:"through,omitempty"`
	Depth   int    `json:"depth,omitempty"`
	Test    bool   `json:"test,omitempty"`
}

var queryRelationships = define(Operation{
	Name: "query_relationships", Set: "code",
	Description: "List what a file or declaration uses and what uses it: imports, calls, inheritance, overrides and " +
		"references, with lines, tests marked, strings that mention it, and import cycles. It follows imports and types, " +
		"so unlike grep it finds aliased uses and no namesakes. `unseen` lists what could hide a user. Call it before changing a signature.",
}, relationships)

func relationships(ctx context.Context, call *Call, in relationshipsInput) (Relationships, error) {
	target, err := call.locateEither(ctx, in.Filepath, in.Symbol)
	if err != nil {
		return Relationships{}, err
	}
	defer target.Release()
	view, err := target.AskIndex(ctx, nil, call.Progress)
	if err != nil {
		return Relationships{}, err
	}
	symbol, err := target.lookup(view)
	if err != nil {
		return Relationships{}, err
	}
	all := Relationships{Target: declarationOf(view, symbol)}
	walk := walk{view: view, start: symbol, maxDepth: max(in.Depth, 1)}
	if in.Direction != "used_by" {
		all.Uses = walk.from(walk.uses)
	}
	if in.Direction != "uses" {
		all.UsedBy = walk.from(walk.users)
		all.Mentions = walk.group(view.Index.Mentions(symbol), symbol, 1, walk.userLink)
		all.Unseen = unseen.Summarize(view.Index.Unseen(symbol), view.IsTest)
	}
	if walk.betweenFiles() {
		if cycle := view.Index.CycleThrough(symbol.Path); cycle != nil {
			all.Cycles = [][]string{cycle.Files}
		}
	}
	all.Notes = unseen.AnalysisNotes(view.File(symbol.Path))
	remaining := max(0, len(all.Uses)+len(all.UsedBy)+len(all.Mentions)-in.Offset)
	return all.page(in.Offset, call.largestThatFits(remaining, func(count int) any { return all.page(in.Offset, count) })), nil
}

func (c *Call) locateEither(ctx context.Context, file, symbol string) (target, error) {
	switch {
	case file == "" && symbol == "":
		return target{}, fault.New(fault.InvalidArgument, "filepath or symbol is required").With("field", "filepath").
			Suggest("Pass a file, path::Qualified.name, or a unique name.")
	case symbol == "":
		return c.locate(ctx, file)
	case strings.Contains(symbol, "::"):
		return c.locate(ctx, symbol)
	case file == "" && mayBeName(symbol):
		return c.locateName(ctx, symbol)
	case file == "":
		return c.locate(ctx, symbol)
	}
	return c.locate(ctx, file+"::"+symbol)
}

// page returns count of the entries, taken across the three lists, after skipping some.
func (r Relationships) page(skip, count int) Relationships {
	total, end := len(r.Uses)+len(r.UsedBy)+len(r.Mentions), skip+count
	if end < total {
		r.Notes = append(slices.Clip(r.Notes), fmt.Sprintf(
			"showing entries %d to %d of %d (%d uses, %d used_by, %d mentions); continue with offset=%d, or ask about one symbol or direction.",
			skip+1, end, total, len(r.Uses), len(r.UsedBy), len(r.Mentions), end))
	}
	for _, list := range []*[]Link{&r.Uses, &r.UsedBy, &r.Mentions} {
		length := len(*list)
		*list = (*list)[min(skip, length):min(end, length)]
		skip, end = max(0, skip-length), max(0, end-length)
	}
	return r
}

// walk follows relationships breadth first: between files if it starts at one, and
// otherwise between declarations.
type walk struct {
	view     *workspace.View
	start    *graph.Symbol
	maxDepth int
}

// A step returns the links of one symbol, and the symbols at their other ends.
type step func(symbol *graph.Symbol, depth int) ([]Link, []*graph.Symbol)

func (w walk) from(next step) []Link {
	links := []Link{}
	seen := map[string]bool{w.start.String(): true}
	level := []*graph.Symbol{w.start}
	for depth := 1; depth <= w.maxDepth; depth++ {
		var following []*graph.Symbol
		for _, symbol := range level {
			found, ends := next(symbol, depth)
			links = append(links, found...)
			for _, end := range ends {
				if end != nil && !seen[end.String()] {
					seen[end.String()], following = true, append(following, end)
				}
			}
		}
		level = following
	}
	return links
}

func (w walk) betweenFiles() bool { return w.start.QualifiedName == "" }

func (w walk) uses(symbol *graph.Symbol, depth int) (links []Link, ends []*graph.Symbol) {
	lines := related.LinesOf(symbol)
	inside := func(path string, line int) bool {
		return path == symbol.Path && lines.First <= line && line <= lines.Last
	}
	uses := slices.DeleteFunc(w.view.Uses(symbol.Path), func(use graph.Relationship) bool {
		return !inside(use.Path, use.Range.Start.Line) || inside(use.Target.Path, use.Target.NameRange.Start.Line) ||
			use.Implicit && w.betweenFiles()
	})
	for _, use := range uses {
		if w.betweenFiles() {
			ends = append(ends, w.view.Module(use.Target.Path))
		} else if use.Target.QualifiedName != "" {
			ends = append(ends, use.Target)
		}
	}
	return w.group(uses, symbol, depth, func(use graph.Relationship, near *graph.Symbol) Link {
		link := Link{Path: use.Target.Path, Symbol: use.Target.QualifiedName, Line: use.Target.NameRange.Start.Line}
		if near != w.start {
			link.Via = near.String()
		}
		return link
	}), ends
}

func (w walk) users(symbol *graph.Symbol, depth int) (links []Link, ends []*graph.Symbol) {
	uses := slices.DeleteFunc(w.view.Index.Users(symbol), func(use graph.Relationship) bool {
		return use.Path == use.Target.Path && use.Range == use.Target.NameRange // a field's first assignment
	})
	indirect := w.view.Index.IndirectUsers(symbol)
	for _, use := range slices.Concat(uses, indirect) {
		switch {
		case depth == w.maxDepth:
		case w.betweenFiles():
			ends = append(ends, w.view.Module(use.Path))
		case use.From != "":
			ends = append(ends, w.view.Lookup(use.Path, use.From))
		}
	}
	return append(w.group(uses, symbol, depth, w.userLink), w.group(indirect, symbol, depth, w.indirectLink)...), ends
}

func (w walk) indirectLink(use graph.Relationship, near *graph.Symbol) Link {
	link := Link{Path: use.Path, Symbol: use.From, Through: use.Target.String()}
	if near != w.start {
		link.Via = near.String()
	}
	return link
}

func (w walk) userLink(use graph.Relationship, near *graph.Symbol) Link {
	link := Link{Path: use.Path, Symbol: use.From}
	switch {
	case near != w.start:
		link.Via = use.Target.String()
	case w.betweenFiles():
		link.Via = use.Target.QualifiedName
	}
	return link
}

// maxLines keeps one link within a result.
const maxLines = 500

// group merges the uses that give the same link. Code comes before tests.
func (w walk) group(uses []graph.Relationship, near *graph.Symbol, depth int, linkOf func(graph.Relationship, *graph.Symbol) Link) (links []Link) {
	type key struct {
		kind                       graph.RelationshipType
		path, symbol, via, through string
	}
	index := map[key]int{}
	for _, use := range uses {
		link, line := linkOf(use, near), use.Range.Start.Line
		k := key{use.Type, link.Path, link.Symbol, link.Via, link.Through}
		i, known := index[k]
		if !known || len(links[i].Lines) == maxLines {
			link.Type, link.Line, link.Test = use.Type, cmp.Or(link.Line, line), w.view.IsTest(link.Path)
			if depth > 1 {
				link.Depth = depth
			}
			i, index[k], links = len(links), len(links), append(links, link)
		}
		links[i].Lines = slices.Compact(append(links[i].Lines, line))
	}
	slices.SortStableFunc(links, func(a, b Link) int {
		return cmp.Or(rank(a.Test)-rank(b.Test), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return links
}

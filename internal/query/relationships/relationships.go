// Package relationships answers what a file or a declaration uses, and what uses it, to any depth.
package relationships

import (
	"fmt"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/search"
	"xfile/internal/query/unseen"
)

// Answer leaves out a direction that was not asked for.
type Answer struct {
	Target search.Declaration `json:"target"`
	// Meanings lists the symbols that the target's name means, if there are several. The answer covers them all.
	Meanings []search.Declaration `json:"meanings,omitempty"`
	Uses     []Link               `json:"uses,omitzero"`
	UsedBy   []Link               `json:"used_by,omitzero"`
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
	// Via is the near end, if that is not the target itself, or is one of its meanings.
	Via string `json:"via,omitempty"`
	// Through is the method of an interface or a base class that the code names, if it does not name the target.
	Through string `json:"through,omitempty"`
	// Overload is the signature that these calls chose.
	Overload Overload `json:"overload,omitzero"`
	Depth    int      `json:"depth,omitempty"`
	Test     bool     `json:"test,omitempty"`
}

// Overload is one signature of a function, in the file of that function.
type Overload struct {
	Signature string `json:"signature"`
	Line      int    `json:"line"`
}

// Request says how far to follow relationships, and which way.
type Request struct {
	Uses, UsedBy bool
	Depth        int
}

// Of answers for the symbols that one name means. The view must have an index.
func Of(view *workspace.View, symbols []*graph.Symbol, request Request) Answer {
	first := symbols[0]
	answer := Answer{Target: search.DeclarationOf(view, first), Notes: unseen.AnalysisNotes(view.File(first.Path))}
	if len(symbols) > 1 {
		answer.noteMeanings(view, symbols)
	}
	w := walk{view: view, starts: symbols, maxDepth: max(request.Depth, 1)}
	if request.Uses {
		answer.Uses = w.follow(w.uses)
	}
	if request.UsedBy {
		answer.UsedBy = w.follow(w.users)
		answer.Mentions = w.mentions()
		var notSeen []graph.Unseen
		for _, symbol := range symbols {
			notSeen = append(notSeen, view.Index.Unseen(symbol)...)
		}
		answer.Unseen = unseen.Summarize(notSeen, view.IsTest)
	}
	if first.IsModule() {
		if cycle := view.Index.CycleThrough(first.Path); cycle != nil {
			answer.Cycles = [][]string{cycle.Files}
		}
	}
	return answer
}

func (a *Answer) noteMeanings(view *workspace.View, symbols []*graph.Symbol) {
	first := symbols[0]
	a.Target.Symbol = first.Path + "::" + first.QualifiedName
	a.Meanings = lists.Map(symbols, func(symbol *graph.Symbol) search.Declaration { return search.DeclarationOf(view, symbol) })
	spellings := strings.Join(lists.Map(symbols, (*graph.Symbol).String), " or ")
	const note = "%s names %d symbols, and this covers them all. For just one, pass %s."
	a.Notes = append(a.Notes, fmt.Sprintf(note, first.QualifiedName, len(symbols), spellings))
}

// Entries counts the links.
func (a Answer) Entries() int { return len(a.Uses) + len(a.UsedBy) + len(a.Mentions) }

// Page keeps count of the links, taken across the three lists, after skipping some.
func (a Answer) Page(skip, count int) Answer {
	end := skip + count
	if end < a.Entries() {
		note := fmt.Sprintf("showing entries %d to %d of %d (%d uses, %d used_by, %d mentions); "+
			"continue with offset=%d, or ask about one symbol or direction.",
			skip+1, end, a.Entries(), len(a.Uses), len(a.UsedBy), len(a.Mentions), end)
		a.Notes = append(slices.Clip(a.Notes), note)
	}
	for _, list := range []*[]Link{&a.Uses, &a.UsedBy, &a.Mentions} {
		length := len(*list)
		*list = (*list)[min(skip, length):min(end, length)]
		skip = max(0, skip-length)
		end = max(0, end-length)
	}
	return a
}

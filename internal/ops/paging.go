package ops

import (
	"cmp"

	"xfile/internal/base/lists"
	"xfile/tasks"
)

// listing is the input that all lists of tasks and entities share.
type listing struct {
	paged
	withMode
	inProject
}

type withMode struct {
	Mode string `arg:"mode" enum:"summary,details" code:"INVALID_MODE"`
}

func (in withMode) wantsDetails() bool { return in.Mode == "details" }

type paged struct {
	Limit  int `arg:"limit" min:"1" max:"1000" code:"PAGINATION_INVALID"`
	Offset int `arg:"offset" min:"0" code:"PAGINATION_INVALID"`
}

const defaultLimit = 100

func (in paged) window() tasks.Window {
	return tasks.Window{Limit: cmp.Or(in.Limit, defaultLimit), Offset: in.Offset}
}

// Page is the envelope of every list of tasks, entities or attempts.
type Page[T any] struct {
	Total    int `json:"total_count"`
	Returned int `json:"returned_count"`
	Limit    int `json:"limit"`
	Offset   int `json:"offset"`
	Items    []T `json:"items"`
	// Note tells of tasks that are on this machine and not in the team's project.
	Note string `json:"note,omitempty"`
}

func (p *Page[T]) setNote(note string) { p.Note = note }

func (p Page[T]) itemCount() int { return p.Returned }

func pageOf[From, To any](page tasks.Page[From], window tasks.Window, convert func(From) To) Page[To] {
	items := lists.Map(page.Items, convert)
	return Page[To]{Total: page.Total, Returned: len(items), Limit: window.Limit, Offset: window.Offset, Items: items}
}

// onePage is for a list that is always given whole.
func onePage[From, To any](all []From, convert func(From) To) Page[To] {
	return Page[To]{Total: len(all), Returned: len(all), Items: lists.Map(all, convert)}
}

// namedList is a list under a name of its own, with its length as "count".
type namedList map[string]any

func namedListOf[From, To any](name string, page tasks.Page[From], convert func(From) To) namedList {
	return namedList{name: lists.Map(page.Items, convert), "count": len(page.Items), "total_count": page.Total}
}

func (l namedList) itemCount() int { return l["count"].(int) }

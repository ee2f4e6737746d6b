package ops

import (
	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// Unseen is something that xfile could not see, and that could change an answer.
type Unseen struct {
	// Kind is namesake, mention, unread, outside or unchecked.
	Kind string `json:"kind"`
	// Name is what the places may use, if that is one name.
	Name string `json:"name,omitempty"`
	// At is the first of the Places, each path:line or a path. Count includes those that are not listed.
	At      string   `json:"at"`
	Places  []string `json:"places,omitempty"`
	Count   int      `json:"count"`
	Message string   `json:"message"`
}

// maxUnseenPlaces is how many places one entry lists.
const maxUnseenPlaces = 20

// unseenOf sums some places up in a few entries.
func unseenOf(places []graph.Unseen, isTest func(path string) bool) []Unseen {
	return mapAll(related.GroupUnseen(places, isTest), func(group related.UnseenGroup) Unseen {
		return Unseen{Kind: string(group.Kind), Name: group.Name, At: group.Places[0], Count: len(group.Places), Message: group.Message,
			Places: group.Places[:min(len(group.Places), maxUnseenPlaces)]}
	})
}

// String starts with the place, as a compiler's line does.
func (u Unseen) String() string { return related.UnseenLine(u.Message, u.Places, u.Count) }

func countUnseen(entries []Unseen) (places int) {
	for _, entry := range entries {
		places += entry.Count
	}
	return places
}

// unseenNotes words what could hide a user of a file.
func unseenNotes(view *workspace.View, file string) []string {
	module := view.Module(file)
	if module == nil {
		return nil
	}
	return mapAll(unseenOf(view.Index.Unseen(module), view.IsTest), func(u Unseen) string { return "Unseen: " + u.String() })
}

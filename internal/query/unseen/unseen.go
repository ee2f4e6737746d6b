// Package unseen is the part of an answer that says what xfile could not see. Every answer that someone may act on
// because it is empty has one, in the same form.
package unseen

import (
	"fmt"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// Entry is something that xfile could not see, and that could change an answer.
type Entry struct {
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

// String starts with the place, as a compiler's line does.
func (e Entry) String() string { return related.UnseenLine(e.Message, e.Places, e.Count) }

// maxPlaces is how many places one entry lists.
const maxPlaces = 20

// Summarize sums some places up in a few entries.
func Summarize(places []graph.Unseen, isTest func(path string) bool) []Entry {
	return lists.Map(related.GroupUnseen(places, isTest), func(group related.UnseenGroup) Entry {
		return Entry{
			Kind:    string(group.Kind),
			Name:    group.Name,
			At:      group.Places[0],
			Places:  lists.First(group.Places, maxPlaces),
			Count:   len(group.Places),
			Message: group.Message,
		}
	})
}

// Count returns the number of places in all the entries.
func Count(entries []Entry) (places int) {
	for _, entry := range entries {
		places += entry.Count
	}
	return places
}

// Notes words what could hide a user of a file. The view must have an index.
func Notes(view *workspace.View, file string) []string {
	module := view.Module(file)
	if module == nil {
		return nil
	}
	entries := Summarize(view.Index.Unseen(module), view.IsTest)
	return lists.Map(entries, func(entry Entry) string { return "Unseen: " + entry.String() })
}

// AnalysisNotes says so if a file was not analysed, or only in part.
func AnalysisNotes(info graph.FileInfo) []string {
	switch {
	case info.Skipped != "":
		return []string{"this file was not analysed, because " + info.Skipped + "."}
	case info.SyntaxErrorLine != 0:
		return []string{fmt.Sprintf("this file has a syntax error near line %d, so its context may be incomplete.", info.SyntaxErrorLine)}
	}
	return nil
}

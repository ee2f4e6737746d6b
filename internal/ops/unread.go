package ops

import (
	"fmt"
	"slices"

	"xfile/internal/changes"
)

// unreadInGit reports what git could not supply to a comparison, with one entry for each reason.
func unreadInGit(result *changes.Result) []Unseen {
	var entries []Unseen
	for _, unread := range result.Unread {
		i := slices.IndexFunc(entries, func(entry Unseen) bool { return entry.Message == unread.Reason })
		if i < 0 {
			i = len(entries)
			entries = append(entries, Unseen{Kind: "unread", At: unread.Path, Message: unread.Reason})
		}
		entry := &entries[i]
		entry.Count++
		if len(entry.Places) < maxPlaces {
			entry.Places = append(entry.Places, unread.Path)
		}
	}
	for i, entry := range entries {
		if entry.Count > 1 {
			entries[i].Message += fmt.Sprintf(" (and %d more like it)", entry.Count-1)
		}
	}
	return entries
}

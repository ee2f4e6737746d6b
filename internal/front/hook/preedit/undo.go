// Package preedit works out what a file held before an agent's edit, from the file as it is
// and from what the agent's client says of the edit. When unsure, it says so.
package preedit

import (
	"slices"
	"strings"

	"xfile/internal/base/text"
)

// Edit is a change that has been made to one file.
type Edit struct {
	Path string
	// MovedTo is where the file is now, if that is elsewhere.
	MovedTo string
	// IsWhole is set if all of the file was written, and IsNew if the client says that it was not there before.
	IsWhole, IsNew bool
	// Original is the text before the edit, if the client gives it. Otherwise Replacements lead there.
	Original     *string
	Replacements []Replacement
}

// Replacement put New in the place of Old.
type Replacement struct {
	Old, New string
	// WholeLines is set if both start at the start of a line and have an end to their last.
	WholeLines bool
	// Below, if set, is a line that stands above the place.
	Below string
}

// Before returns the text before the edit, given the clean text after it.
func (e Edit) Before(after string) (before string, known bool) {
	if e.Original != nil {
		return text.Clean(*e.Original), true
	}
	for _, r := range slices.Backward(e.Replacements) {
		after, known = r.undo(after)
		if !known {
			return "", false
		}
	}
	return after, known
}

// undo needs the new text to stand in just one place. Of several, any may have been there before.
func (r Replacement) undo(after string) (before string, known bool) {
	old, replacement := text.Clean(r.Old), text.Clean(r.New)
	if replacement == "" {
		return "", false
	}
	after = "\n" + after // so that the first line starts as the others do
	if r.WholeLines {
		after = strings.TrimSuffix(after, "\n") + "\n"
		old, replacement = "\n"+old, "\n"+replacement
	}
	from := max(0, strings.Index(after, r.Below))
	at := strings.Index(after[from:], replacement)
	// An editor may not have saved yet, and then a new text that is a part of the old one is there too.
	pending := strings.Contains(old, replacement) && strings.Contains(after[from:], old) && old != replacement
	if at < 0 || at != strings.LastIndex(after[from:], replacement) || pending {
		return "", false
	}
	at += from
	return strings.TrimPrefix(after[:at]+old+after[at+len(replacement):], "\n"), true
}

// Patch returns the edits in the format of the tool apply_patch. It leaves out deleted files,
// whose text it does not have.
func Patch(patch string) (edits []Edit) {
	updating := false
	for line := range strings.Lines(text.Clean(patch)) {
		trimmed := strings.TrimSpace(line)
		if path, ok := strings.CutPrefix(trimmed, "*** Update File: "); ok {
			edits = append(edits, Edit{Path: path})
			updating = true
		} else if path, ok := strings.CutPrefix(trimmed, "*** Add File: "); ok {
			edits = append(edits, Edit{Path: path, IsWhole: true}) // it may replace a file
			updating = false
		} else if path, ok := strings.CutPrefix(trimmed, "*** Move to: "); ok && updating {
			edits[len(edits)-1].MovedTo = path
		} else if strings.HasPrefix(line, "*** ") {
			updating = updating && trimmed == "*** End of File"
		} else if updating {
			edits[len(edits)-1].addPatchLine(line)
		}
	}
	return edits
}

func (e *Edit) addPatchLine(line string) {
	heading, isHeading := strings.CutPrefix(line, "@@")
	last := len(e.Replacements) - 1
	// Headings that follow one another narrow down the place of one hunk.
	startsHunk := last < 0 || isHeading && e.Replacements[last].Old+e.Replacements[last].New != ""
	if startsHunk {
		e.Replacements = append(e.Replacements, Replacement{WholeLines: true})
	}
	r := &e.Replacements[len(e.Replacements)-1]
	switch {
	case isHeading:
		r.Below = strings.TrimSpace(heading)
	case line[0] == '-':
		r.Old += line[1:]
	case line[0] == '+':
		r.New += line[1:]
	default:
		line = strings.TrimPrefix(line, " ")
		r.Old, r.New = r.Old+line, r.New+line
	}
}

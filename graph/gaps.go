package graph

import (
	"cmp"
	"path"
	"slices"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// This file finds the files that could not be read in full.

// unreadSource reports a source file that was not analysed in full, and that may have one of the names.
func (s *search) unreadSource(d *describer) []Unseen {
	gap, isUnread := d.gap()
	if !isUnread {
		return nil
	}
	for _, symbols := range s.symbols {
		if !slices.ContainsFunc(symbols, func(symbol *Symbol) bool { return canReach(d.file, symbol) }) {
			continue
		}
		summary := s.snapshot.summaryOf(d.file.Path)
		isOpaque := summary.unreadable != nil || !slices.ContainsFunc(summary.words, func(bits uint64) bool { return bits != 0 })
		if isOpaque || len(s.inText(d.file.Path, func([]byte, int, string) bool { return true })) > 0 {
			return []Unseen{gap}
		}
		break
	}
	return nil
}

// gap says why a file was not analysed in full, if it was not.
func (d *describer) gap() (gap Unseen, exists bool) {
	f := d.file
	gap = Unseen{Kind: Unread, Path: f.Path, Reason: f.Text(f.Skipped) + d.failure}
	switch {
	case gap.Reason != "":
	case f.Flags&facts.Damaged != 0:
		gap.Line, gap.Reason = f.Line(f.FirstError), "it has a syntax error"
	case d.exhausted:
		gap.Reason = "its types are too involved to follow in full"
	}
	return gap, gap.Reason != ""
}

// projectFileCheck returns the syntax check for a file that imports depend on, and its language.
func projectFileCheck(file string) (lang.Language, func([]byte) error) {
	for _, language := range languages.All {
		for pattern, check := range language.ProjectFiles() {
			if matches, _ := path.Match(pattern, path.Base(file)); matches {
				return language, check
			}
		}
	}
	return nil, nil
}

// unreadProjectFiles lists the project files of some languages that cannot be parsed, and the folders that cannot be listed.
func (x *Index) unreadProjectFiles(families []string) (found []Unseen) {
	for _, file := range x.others {
		language, check := projectFileCheck(file)
		if check == nil || !slices.Contains(families, language.Family()) || language.IsSample(file) {
			continue
		}
		summary := x.snapshot.summaryOf(file)
		if err := cmp.Or(summary.unreadable, summary.malformed); err != nil {
			reason := "imports depend on it, and it cannot be parsed: " + text.Shorten(text.OneLine(err.Error()), maxErrorLength)
			found = append(found, Unseen{Kind: Unread, Path: file, Reason: reason})
		}
	}
	for _, folder := range x.unlisted {
		found = append(found, Unseen{Kind: Unread, Path: folder, Reason: "the folder cannot be listed"})
	}
	return found
}

const maxErrorLength = 120

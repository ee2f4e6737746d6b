package graph

import (
	"cmp"
	"path"
	"slices"

	"xfile/internal/base/text"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// This file finds the files that could not be read in full.

// gap says why a file was not analysed in full, if it was not.
func (d *describer) gap() (gap Unseen, exists bool) {
	f := d.file
	gap = Unseen{Kind: Unread, Path: f.Path}
	switch {
	case f.Skipped != 0 || d.failure != "":
		gap.Reason = f.Text(f.Skipped) + d.failure
	case isDamaged(f):
		gap.Line = f.Line(f.FirstError)
		gap.Reason = "it has a syntax error"
	case d.exhausted:
		gap.Reason = "its types are too involved to follow in full"
	default:
		return Unseen{}, false
	}
	return gap, true
}

// inUnreadSource reports a source file that was not analysed in full, and that may use one of the symbols.
func (s *nameSearch) inUnreadSource(d *describer) []Unseen {
	gap, exists := d.gap()
	if !exists || !s.canAnyBeUsedIn(d.file) {
		return nil
	}
	summary := s.index.snapshot.summaryOf(d.file.Path)
	hasWords := slices.ContainsFunc(summary.words, func(bits uint64) bool { return bits != 0 })
	isSearchable := summary.unreadable == nil && hasWords
	if isSearchable && len(s.inText(d.file.Path, func(wordInText) bool { return true })) == 0 {
		return nil
	}
	return []Unseen{gap}
}

func (s *nameSearch) canAnyBeUsedIn(f *lang.File) bool {
	for _, symbols := range s.symbols {
		if slices.ContainsFunc(symbols, func(symbol *Symbol) bool { return canUse(f, symbol) }) {
			return true
		}
	}
	return false
}

// unreadChanges returns the changed files that could not be read in full, and the project files of their languages that could not.
func (c *Comparison) unreadChanges() (found []Unseen) {
	after := c.index.Query()
	families := map[string]bool{}
	for _, file := range c.changed {
		language, _ := languages.For(file)
		if language == nil {
			language, _ = projectFileCheck(file)
		}
		if language == nil || language.IsSample(file) {
			continue
		}
		families[language.Family()] = true
		d := after.resolved(file)
		if d == nil {
			continue
		}
		if gap, exists := d.gap(); exists {
			found = append(found, gap)
		}
	}
	if len(families) == 0 {
		return nil
	}
	return append(found, c.index.unreadProjectFiles(families)...)
}

// projectFileCheck returns the syntax check for a file that imports depend on, and its language. For any other, both are nil.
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

// IsProjectFile reports a file that says how imports resolve, such as tsconfig.json or go.mod, by its name.
func IsProjectFile(file string) bool {
	_, check := projectFileCheck(file)
	return check != nil
}

const maxErrorLength = 120

// unreadProjectFiles lists the project files of some language families that cannot be parsed, and the folders that cannot be listed.
func (x *Index) unreadProjectFiles(families map[string]bool) (found []Unseen) {
	for _, file := range x.others {
		language, _ := projectFileCheck(file)
		if language == nil || !families[language.Family()] || language.IsSample(file) {
			continue
		}
		summary := x.snapshot.summaryOf(file)
		err := cmp.Or(summary.unreadable, summary.malformed)
		if err == nil {
			continue
		}
		reason := "imports depend on it, and it cannot be parsed: " + text.Shorten(text.OneLine(err.Error()), maxErrorLength)
		found = append(found, Unseen{Kind: Unread, Path: file, Reason: reason})
	}
	for _, folder := range x.unlisted {
		found = append(found, Unseen{Kind: Unread, Path: folder, Reason: "the folder cannot be listed"})
	}
	return found
}

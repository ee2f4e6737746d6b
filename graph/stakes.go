package graph

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// Unseen returns what could hide a break: for each declaration whose uses the edits put at
// stake, the places that may use it; and the changed files that could not be read.
func (c *Comparison) Unseen() []Unseen {
	s, after := newSearch(c.after), c.after.Query()
	found := c.unreadChanges()
	gone := map[string]bool{}
	calls := &callChecks{Comparison: c, counted: map[string]map[facts.ExprID]bool{}}
	for _, a := range c.Alterations {
		switch {
		case a.Before == nil || a.Kind == BodyChanged:
		case a.Kind == SignatureChanged:
			mayRefuse, hasOtherTypes := mayRefuseOldCalls(a.Before, a.After), changesTypes(a.Before, a.After)
			if mayRefuse {
				s.add(a.After, false)
			}
			if mayRefuse || hasOtherTypes {
				found = append(found, calls.unchecked(a.After, hasOtherTypes)...)
			}
		case gone[a.Before.Path+"::"+a.Before.ownerName()]: // the name of its class says enough
			gone[a.Before.String()] = true
		default:
			gone[a.Before.String()] = true
			// What is still found under its old name, as through a re-export or a base, is not gone.
			if after.Lookup(a.Before.Path, a.Before.QualifiedName) == nil && !isMovedInPlace(a) {
				s.add(a.Before, a.Kind != Moved && !after.IsTest(a.Before.Path))
			}
			if a.Kind != Moved && !after.IsTest(a.Before.Path) && !c.wasUsed(a.Before) {
				found = append(found, c.after.calledFromOutside(a.Before)...)
			}
		}
	}
	for _, file := range c.changed {
		if was := c.before.Query().Module(file); was != nil && after.Module(file) == nil && !hasPackage(was.file) {
			s.add(was, !after.IsTest(file))
		}
	}
	for _, b := range c.unverified {
		found = append(found, Unseen{Kind: Outside, Path: b.Path, Line: b.Range.Start.Line, Reason: b.Reason})
	}
	return sortUnseen(c.withoutReported(append(found, s.run()...)))
}

// wasUsed reports a declaration that is gone, and that some code of the project used.
func (c *Comparison) wasUsed(was *Symbol) bool {
	isIt := func(b Break) bool { return b.Symbol.String() == was.String() }
	if slices.ContainsFunc(c.Breaks, isIt) || slices.ContainsFunc(c.Doubts, isIt) {
		return true
	}
	before := c.before.Query() // the other uses went with it
	return slices.ContainsFunc(c.changed, func(file string) bool {
		module := before.Module(file)
		return module != nil && module.file.MayName(was.Name) && slices.ContainsFunc(before.Uses(file), func(use Relationship) bool {
			return use.Type != Override && use.Target.String() == was.String()
		})
	})
}

// isMovedInPlace reports a move that no use can notice: that of a member with its class, or one within a package.
func isMovedInPlace(a Alteration) bool {
	isSamePackage := a.After != nil && lang.SharePackage(a.After.file, a.Before.file)
	return a.Kind == Moved && (isSamePackage || a.Before.ownerName() != "")
}

func (c *Comparison) withoutReported(found []Unseen) []Unseen {
	reported := map[Unseen]bool{}
	for _, b := range slices.Concat(c.Breaks, c.Doubts) {
		reported[Unseen{Path: b.Path, Line: b.Range.Start.Line}] = true
	}
	return slices.DeleteFunc(found, func(u Unseen) bool { return u.Kind != Unread && reported[Unseen{Path: u.Path, Line: u.Line}] })
}

func (c *Comparison) unreadChanges() (found []Unseen) {
	var families []string
	after := c.after.Query()
	for _, file := range c.changed {
		language, _ := projectFileCheck(file)
		if ofSource, _ := languages.For(file); ofSource != nil {
			language = ofSource
		}
		if language == nil || language.IsSample(file) {
			continue
		}
		families = append(families, language.Family())
		if d := after.resolved(file); d != nil {
			if gap, exists := d.gap(); exists {
				found = append(found, gap)
			}
		}
	}
	if len(families) == 0 {
		return nil
	}
	return append(found, c.after.unreadProjectFiles(families)...)
}

// WroteLine reports a line that the edits have added or changed: the file has more like it than
// it had before. For the line 0, it reports whether they touched the file.
func (c *Comparison) WroteLine(file string, line int) bool {
	if !c.isChanged(file) || line == 0 {
		return c.isChanged(file)
	}
	linesOf := func(s *Snapshot) (lines []string) {
		content, _ := s.textOf(file) // a file that is not there has no lines
		for text := range strings.Lines(string(content)) {
			lines = append(lines, strings.TrimSpace(text))
		}
		return lines
	}
	now := linesOf(c.after.snapshot)
	if line > len(now) {
		return false
	}
	count := func(lines []string) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(other string) bool { return other != now[line-1] }))
	}
	return count(now) > count(linesOf(c.before))
}

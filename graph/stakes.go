package graph

import (
	"path"
	"slices"
	"strings"

	"xfile/graph/internal/infer"
	"xfile/internal/facts"
	"xfile/internal/lang"
	"xfile/internal/lang/all"
)

// Unseen returns what could hide a break: for each declaration whose uses the edits put at
// stake, the places that may use it; and the changed files that could not be read.
func (c *Comparison) Unseen() []Unseen {
	s, after := newSearch(c.after), c.after.Query()
	found := c.unreadChanges()
	gone := map[string]bool{}
	for _, a := range c.Alterations {
		switch {
		case a.Before == nil || a.Kind == BodyChanged:
		case a.Kind == SignatureChanged:
			if mayRefuseOldCalls(a.Before, a.After) {
				s.add(a.After, false)
			}
			if changesTypes(a.Before, a.After) {
				found = append(found, c.uncheckedUses(a.After)...)
			}
		case gone[a.Before.Path+"::"+a.Before.ownerName()]: // the name of its class says enough
			gone[a.Before.String()] = true
		default:
			gone[a.Before.String()] = true
			// What is still found under its old name, as through a re-export or a base, is not gone.
			if after.Lookup(a.Before.Path, a.Before.QualifiedName) == nil && !isMovedInPlace(a) {
				s.add(a.Before, a.Kind != Moved && !after.IsTest(a.Before.Path))
			}
			if a.Kind != Moved && !after.IsTest(a.Before.Path) {
				found = append(found, c.after.calledFromOutside(a.Before)...)
			}
		}
	}
	for _, file := range c.changed {
		if was := c.before.Query().Module(file); was != nil && after.Module(file) == nil && !was.file.Language.Rules().MethodsBesideType {
			s.add(was, !after.IsTest(file))
		}
	}
	for _, b := range c.unverified {
		found = append(found, Unseen{Kind: Outside, Path: b.Path, Line: b.Range.Start.Line, Reason: b.Reason})
	}
	return sortUnseen(c.withoutReported(append(found, s.run()...)))
}

// isMovedInPlace reports a move that no use can notice: that of a member with its class, or one within a package.
func isMovedInPlace(a Alteration) bool {
	isSamePackage := a.After != nil && a.After.file.Language.Rules().MethodsBesideType && path.Dir(a.After.Path) == path.Dir(a.Before.Path)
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
	var languages []*lang.Rules
	after := c.after.Query()
	for _, file := range c.changed {
		rules, _ := projectFileCheck(file)
		if language, _ := all.For(file); language != nil {
			rules = language.Rules()
		}
		if rules == nil || rules.Edits.IsSample(file) {
			continue
		}
		languages = append(languages, rules)
		if d := after.resolved(file); d != nil {
			if gap, exists := d.gap(); exists {
				found = append(found, gap)
			}
		}
	}
	if len(languages) == 0 {
		return nil
	}
	return append(found, c.after.unreadProjectFiles(languages)...)
}

// parametersOf returns a function's parameters. The receiver is no caller's business.
func parametersOf(function *Symbol) (params []facts.Decl, names []string) {
	f := function.file
	for _, id := range f.DeclList(f.Detail(function.id).Params) {
		if !f.Decls[id].Is(facts.Receiver) {
			params, names = append(params, f.Decls[id]), append(names, f.Name(id))
		}
	}
	return params, names
}

// mayRefuseOldCalls is false of a function that has only gained optional parameters, or changed its types.
func mayRefuseOldCalls(before, after *Symbol) bool {
	const manner = facts.Async | facts.Getter | facts.Static | facts.ClassBound | facts.HasResult
	if !before.decl().Kind.IsCallable() || !after.decl().Kind.IsCallable() {
		return before.decl().Kind != after.decl().Kind
	}
	if before.decl().Flags&manner != after.decl().Flags&manner {
		return true
	}
	const passing = facts.Variadic | facts.KeywordRest | facts.KeywordOnly
	olds, oldNames := parametersOf(before)
	news, newNames := parametersOf(after)
	takesKeywords := before.file.Language.Rules().Keywords != ""
	for i, now := range news {
		isRequired := !now.Is(facts.Optional | facts.Variadic | facts.KeywordRest)
		switch {
		case i >= len(olds):
			if isRequired {
				return true
			}
		case now.Flags&passing != olds[i].Flags&passing, isRequired && olds[i].Is(facts.Optional), takesKeywords && oldNames[i] != newNames[i]:
			return true
		}
	}
	return len(news) < len(olds)
}

// changesTypes reports a written type that is now another, or parameters that have changed places.
func changesTypes(before, after *Symbol) bool {
	differ := func(old, now *facts.Decl) bool {
		return old.Spelling != 0 && now.Spelling != 0 && old.Spelling != now.Spelling
	}
	if differ(before.decl(), after.decl()) {
		return true
	}
	olds, oldNames := parametersOf(before)
	news, newNames := parametersOf(after)
	for i := range olds {
		j := slices.Index(newNames, oldNames[i])
		switch {
		case j < 0 || oldNames[i] == "":
			if i < len(news) && differ(&olds[i], &news[i]) {
				return true
			}
		case differ(&olds[i], &news[j]), i != j && !olds[i].Is(facts.KeywordOnly|facts.KeywordRest):
			return true
		}
	}
	return false
}

// uncheckedUses returns the uses of a declaration in code that the edits have not touched, and so not adapted.
func (c *Comparison) uncheckedUses(symbol *Symbol) (found []Unseen) {
	before, after := c.before.Query(), c.after.Query()
	c.after.eachUse(symbol, func(d *describer, i int) {
		e := d.edges[i]
		if use := d.relationship(e); e.link != infer.Overrides && use.Type != Import && c.ageIn(use.Path, use.From, before, after) == untouched {
			found = append(found, Unseen{Kind: Unchecked, Name: symbol.QualifiedName, Path: use.Path, Line: use.Range.Start.Line})
		}
	})
	return found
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

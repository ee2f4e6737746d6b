package graph

import (
	"slices"
	"strings"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file finds what a comparison could not see.

// Unseen returns what could hide a break: for each declaration that is gone or has a stricter
// signature, the places that may use it; and the changed files that could not be read.
func (c *Comparison) Unseen() []Unseen {
	u := &unseenBreaks{
		Comparison:   c,
		before:       c.earlier.Query(),
		after:        c.index.Query(),
		search:       newNameSearch(c.index),
		gone:         ownerSet{},
		checkedCalls: map[string]map[facts.ExprID]bool{},
	}
	for _, a := range c.Alterations {
		switch a.Kind {
		case SignatureChanged:
			u.addNewSignature(a)
		case Removed, Renamed, Moved:
			u.addGoneDeclaration(a)
		}
	}
	u.addReorderedOverloads()
	u.addDeletedModules()
	for _, b := range c.unverified {
		u.found = append(u.found, Unseen{Kind: Outside, Path: b.Path, Line: b.Range.Start.Line, Reason: b.Reason})
	}
	all := slices.Concat(c.unreadChanges(), c.limits, u.found, u.search.run())
	return sortUnseen(c.withoutReportedLines(all))
}

// unseenBreaks gathers the answer of Comparison.Unseen.
type unseenBreaks struct {
	*Comparison
	before, after *Query
	// found has the places so far, and search the names that are still to be looked for.
	found  []Unseen
	search *nameSearch
	// gone has the declarations so far that are no longer under their name. A class comes before its members.
	gone ownerSet
	// checkedCalls caches checkedCallsIn, by path.
	checkedCalls map[string]map[facts.ExprID]bool
}

func (u *unseenBreaks) addNewSignature(a Alteration) {
	mayRefuse, hasOtherTypes := mayRefuseOldCalls(a.Before, a.After), changesTypes(a.Before, a.After)
	switch {
	case a.After.isOverload && !a.Before.isOverload: // one more overload takes nothing from the calls that there are
		return
	case a.Before.isOverload && !a.After.isOverload: // its calls now need another overload, which may take other types
		mayRefuse, hasOtherTypes = true, true
	case a.Before.isOverload && mayRefuse: // a call that it refuses may fit another overload in number, but not in type
		hasOtherTypes = true
	case !a.isOfOverload() && a.Before.isOverloaded() && a.After.isOverloaded(): // callers see the overloads' types
		hasOtherTypes = false
	}
	if a.After.decl().Kind == facts.KindInterface && losesUnlistedSignature(a.Before, a.After) { // no edge leads to one of those
		reason := "a call signature of " + a.After.QualifiedName + " has changed, and its calls are not traced"
		u.found = append(u.found, Unseen{Kind: Unread, Path: a.After.Path, Line: a.After.NameRange.Start.Line, Reason: reason})
	}
	if mayRefuse {
		u.search.add(a.After, inCodeOnly)
	}
	if mayRefuse || hasOtherTypes {
		u.addUncheckedUses(a, hasOtherTypes)
	}
}

// addUncheckedUses adds the uses of a declaration with a new signature that nothing has checked, and
// that stand in code which the edits have not touched, and so not adapted.
func (u *unseenBreaks) addUncheckedUses(a Alteration, hasOtherTypes bool) {
	u.eachConcernedUse(a, func(d *describer, e edge) {
		kind := relationshipType(d.file, e)
		start, _ := d.span(e)
		if kind == Override || kind == Import || u.editStateOf(d.scopeSymbol(start)) != untouched {
			return
		}
		// A call is checked for the number and the names of its arguments, but never for their types.
		if hasOtherTypes || !u.checkedCallsIn(d.file)[facts.ExprID(e.from)] {
			u.found = append(u.found, Unseen{Kind: Unchecked, Name: a.After.QualifiedName, Path: d.file.Path, Line: d.file.Line(start)})
		}
	})
}

// checkedCallsIn returns the callees of a file's calls whose arguments could be checked.
func (u *unseenBreaks) checkedCallsIn(f *lang.File) map[facts.ExprID]bool {
	if known, ok := u.checkedCalls[f.Path]; ok {
		return known
	}
	checked := map[facts.ExprID]bool{}
	u.after.withEngine(func(e *infer.Engine) {
		for _, callee := range checks.Arguments(e, f, func(checks.ArgumentMismatch) {}) {
			checked[callee] = true
		}
	})
	for _, x := range f.Exprs {
		if x.Op == facts.OpAttributes { // a tag's props are checked by name
			checked[facts.ExprID(x.A)] = true
		}
	}
	u.checkedCalls[f.Path] = checked
	return checked
}

func (u *unseenBreaks) addGoneDeclaration(a Alteration) {
	was := a.Before
	u.gone.add(was)
	if u.gone.hasOwnerOf(was) { // the name of its class says enough
		return
	}
	// Docs and libraries go by a name, which a move keeps, and have nothing to do with tests.
	losesPublicName := a.Kind != Moved && !u.after.IsTest(was.Path)
	if !u.after.stillProvides(was) && !isUnnoticeableMove(a) {
		u.addToSearch(was, losesPublicName)
	}
	if losesPublicName && !u.wasUsed(was) {
		u.found = append(u.found, u.index.calledFromOutside(was)...)
	}
}

func (u *unseenBreaks) addDeletedModules() {
	for _, file := range u.changed {
		was := u.before.Module(file)
		isDeleted := was != nil && u.after.Module(file) == nil
		if isDeleted && !was.file.HasPackage() { // no import names a single file of a package
			u.addToSearch(was, !u.after.IsTest(file))
		}
	}
}

func (u *unseenBreaks) addToSearch(was *Symbol, mayBeDocumented bool) {
	if mayBeDocumented {
		u.search.add(was, inCodeAndDocs)
	} else {
		u.search.add(was, inCodeOnly)
	}
}

// isUnnoticeableMove reports the move of a member with its class, or one within a package.
func isUnnoticeableMove(a Alteration) bool {
	return a.Kind == Moved && (a.Before.ownerName() != "" || lang.SharePackage(a.After.file, a.Before.file))
}

// wasUsed reports a declaration that is gone, and that some code of the project used.
func (u *unseenBreaks) wasUsed(was *Symbol) bool {
	isOfIt := func(b Break) bool { return was.IsSameAs(b.Symbol) }
	if slices.ContainsFunc(u.Breaks, isOfIt) || slices.ContainsFunc(u.Doubts, isOfIt) {
		return true
	}
	// A use that has not broken was edited too.
	usesIt := func(use Relationship) bool { return use.Type != Override && was.IsSameAs(use.Target) }
	for _, file := range u.changed {
		module := u.before.Module(file)
		if module != nil && module.file.MayName(was.Name) && slices.ContainsFunc(u.before.Uses(file), usesIt) {
			return true
		}
	}
	return false
}

// withoutReportedLines drops the places on a line that is already broken or in doubt. A gap is about more than its line.
func (c *Comparison) withoutReportedLines(found []Unseen) []Unseen {
	isReported := map[fileLine]bool{}
	for _, b := range slices.Concat(c.Breaks, c.Doubts) {
		isReported[fileLine{b.Path, b.Range.Start.Line}] = true
	}
	return slices.DeleteFunc(found, func(u Unseen) bool { return u.Kind != Unread && isReported[fileLine{u.Path, u.Line}] })
}

// WroteLine reports a line that the edits have added or changed: the file has more like it than
// it had before. For the line 0, it reports whether they touched the file.
func (c *Comparison) WroteLine(file string, line int) bool {
	if !c.isChanged(file) {
		return false
	}
	if line == 0 {
		return true
	}
	now := trimmedLines(c.index.snapshot, file)
	if line > len(now) {
		return false
	}
	written := now[line-1]
	return countOf(now, written) > countOf(trimmedLines(c.earlier, file), written)
}

func trimmedLines(s *Snapshot, file string) (lines []string) {
	content, _ := s.textOf(file) // a file that is not there has no lines
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func countOf(lines []string, wanted string) (count int) {
	for _, line := range lines {
		if line == wanted {
			count++
		}
	}
	return count
}

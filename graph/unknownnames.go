package graph

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file judges the names that do not exist and never did, as when an agent invents one. There is no
// earlier edge to show that such a name was the project's, so each verdict also weighs what else could supply it.

// absenceKey is equal for the uses of one missing name, in any version of a file.
type absenceKey struct {
	spelledName
	isOpen bool
}

func (u unresolvedUse) key() absenceKey {
	return absenceKey{spelledName{failingExpr(u.Absence).Op, u.Name}, u.Open}
}

func (u unresolvedUse) keyInScope() keyed[absenceKey] { return keyed[absenceKey]{u.key(), u.scope} }

func (c *fileCheck) checkUnknownNames(uses []unresolvedUse) {
	if c.isNewlyDamaged(c.file.Path) || c.file.IsSample() {
		return
	}
	var suspects []unresolvedUse
	assessments := map[facts.ExprID]lang.Assessment{}
	for _, use := range uses {
		assessment := c.assessUnknown(use)
		if assessment.Certainty != lang.Unfounded {
			suspects = append(suspects, use)
			assessments[use.reference] = assessment
		}
	}
	if len(suspects) == 0 {
		return
	}

	var earlier []keyed[absenceKey]
	wasAbsent := map[absenceKey]bool{}
	for _, use := range c.earlierAbsences() {
		earlier = append(earlier, use.keyInScope())
		wasAbsent[use.key()] = true
	}
	isReported := map[string]bool{}
	for _, use := range withoutPreexisting(suspects, unresolvedUse.keyInScope, earlier) {
		assessment := assessments[use.reference]
		if wasAbsent[use.key()] { // if the earlier code worked, something supplies it
			assessment.Certainty = min(assessment.Certainty, lang.Probable)
		}
		if assessment.Certainty == lang.Unseen && isReported[use.Name] { // its first use, which is its import, says enough
			continue
		}
		isReported[use.Name] = true
		c.reportUnknown(use, assessment)
	}
}

func (c *fileCheck) reportUnknown(use unresolvedUse, assessment lang.Assessment) {
	start, end := c.file.Span(use.reference)
	b := c.resolved.breakAt(UnknownName, start, end)
	b.Symbol = use.owner()
	b.Reason = c.explainUnknown(use, assessment)
	c.report(b, assessment.Certainty)
}

// owner returns the class or module that lacks a name, or else the file that uses it.
func (u unresolvedUse) owner() *Symbol {
	if len(u.Owners) > 0 {
		return newSymbol(u.Owners[0].File, u.Owners[0].ID)
	}
	return newSymbol(u.File, facts.Module)
}

// hasUnknownOwner reports a member of something about which we know nothing.
func (u unresolvedUse) hasUnknownOwner() bool {
	if len(u.Owners) > 0 {
		return false
	}
	op := failingExpr(u.Absence).Op
	needsOwner := op != facts.OpImport && op != facts.OpName
	return u.Open || needsOwner && u.Module == nil
}

// isCompiled reports that a compiler checks both a use and what it looks into.
func (u unresolvedUse) isCompiled() bool {
	isUnchecked := func(owner infer.Ref) bool { return !owner.File.IsCompiled() }
	return u.File.IsCompiled() && !slices.ContainsFunc(u.Owners, isUnchecked)
}

// assessUnknown starts from the language's assessment, and lowers it by what the rest of the checkout shows.
func (c *fileCheck) assessUnknown(use unresolvedUse) lang.Assessment {
	if c.isExpectedToFail(use) || use.hasUnknownOwner() {
		return lang.NoFault
	}
	assessment := c.assess(use.Absence)
	if assessment.Certainty == lang.Unfounded {
		return assessment
	}
	var certainty lang.Certainty
	switch {
	case isAbsentModule(use.Absence):
		certainty = c.judgeModule(use, assessment.Certainty)
	case isAbsentMember(use.Absence):
		certainty = c.judgeMember(use, assessment.Candidates)
	case use.Module == nil:
		assessment.Candidates = unqualifiedNames(use.File)
		certainty = c.judgeUnqualified(use, assessment)
	default:
		for _, owner := range use.Owners {
			assessment.Candidates = append(assessment.Candidates, c.after.reader.Exports(owner.File)...)
		}
		certainty = c.judgeExport(use, assessment.Candidates)
	}
	assessment.Certainty = min(assessment.Certainty, certainty)
	return assessment
}

// judgeModule drops a doubt about an import that untouched files have too, and that therefore works.
func (c *fileCheck) judgeModule(use unresolvedUse, assessed lang.Certainty) lang.Certainty {
	meansSameEverywhere := !use.File.Language.IsRelative(use.Name)
	if assessed != lang.Certain && meansSameEverywhere && c.survey(use.Name).isInUntouchedFile {
		return lang.Unfounded
	}
	return assessed
}

// unqualifiedNames returns all that a file declares, in any scope, except members.
func unqualifiedNames(f *lang.File) (names []string) {
	for i, d := range f.Decls {
		if d.Kind != facts.KindField && d.Kind != facts.KindMethod {
			names = append(names, f.Name(facts.DeclID(i)))
		}
	}
	return names
}

// judgeUnqualified weighs a name that its file neither declares nor imports.
func (c *fileCheck) judgeUnqualified(use unresolvedUse, assessment lang.Assessment) lang.Certainty {
	survey := c.survey(use.Name)
	mayBeSetFromOutside := !use.File.IsCompiled() && survey.isAssigned
	switch {
	case use.Dynamic, isDamaged(use.File), mayBeSetFromOutside:
		return lang.Unfounded
	case slices.Contains(assessment.Candidates, use.Name): // it is declared, but not where we think this use can see it
		return lang.Unfounded
	case assessment.Certainty == lang.Certain:
		return lang.Certain
	case survey.filesUsingUnbound > 1 || survey.isInUntouchedFile: // other files take it for a global too
		return lang.Unfounded
	}
	// A library may declare it as a global, so it takes a sign that the project's own was meant.
	lacksImport := len(survey.exporters) > 0
	isCalled := failingExpr(use.Absence).Role == facts.Called
	if lacksImport || isMisspelling(use.Name, assessment.Candidates) || isCalled && use.File.Language.IsUnlikelyGlobal(use.Name) {
		return lang.Probable
	}
	return lang.Unfounded
}

// judgeExport weighs a name that a module of the project does not have.
func (c *fileCheck) judgeExport(use unresolvedUse, candidates []string) lang.Certainty {
	if slices.ContainsFunc(use.Owners, func(owner infer.Ref) bool { return isDamaged(owner.File) }) {
		return lang.Unseen
	}
	survey := c.survey(use.Name)
	mayBeSetFromOutside := !use.isCompiled() && survey.isAssigned
	isImported := failingExpr(use.Absence).Op == facts.OpExport // which fails before any test could run
	switch {
	case survey.isAddedToModule, mayBeSetFromOutside, !isImported && testsForMember(c.file, use.Name):
		return lang.Unfounded
	case use.Dynamic, use.Approximate:
		return c.probableIfMisspelled(use, candidates)
	}
	return lang.Certain
}

// assessMember is assess for a member of an object. Its candidates are the members that the object has.
func (c *fileCheck) assessMember(a infer.Absence) lang.Assessment {
	var members []string
	for _, owner := range a.Owners {
		f, class := owner.File, &owner.File.Decls[owner.ID]
		if isDamaged(f) && f.FirstError < class.End {
			return lang.FromDamagedFile(f.Path)
		}
		for _, entry := range f.Entries(f.Detail(owner.ID).Members) {
			members = append(members, strings.TrimPrefix(f.Text(entry.Name), facts.StaticPrefix))
		}
		// Where files share a package, any of them may declare methods of a top-level type.
		itsPackage, isShared := f.Language.Package(f)
		if !isShared || class.Kind != facts.KindClass || class.Is(facts.Local) {
			continue
		}
		className := f.Name(owner.ID)
		inPackage := f.Language.MissingName(c.after.reader, a.File, &itsPackage, facts.ExtensionKey(className, a.Name))
		if inPackage.Certainty != lang.Certain {
			return inPackage
		}
		for _, key := range inPackage.Candidates {
			if method, isOwn := strings.CutPrefix(key, facts.ExtensionKey(className, "")); isOwn {
				members = append(members, method)
			}
		}
	}
	return lang.Assessment{Certainty: lang.Certain, Candidates: members}
}

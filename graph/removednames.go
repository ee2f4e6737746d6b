package graph

import (
	"cmp"
	"path"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// removedNames judges the references of one file that named something before the edits, and now do not.
// formermeanings.go finds out what they named.
type removedNames struct {
	*fileCheck
	// lostTargets holds what the edge of each reference led to, if it had one.
	lostTargets map[facts.ExprID]*Symbol
	// meanings caches earlierMeanings, by path.
	meanings map[string]map[spelledName]*Symbol
}

func newRemovedNames(c *fileCheck) *removedNames {
	return &removedNames{fileCheck: c, lostTargets: c.findLostTargets(), meanings: map[string]map[spelledName]*Symbol{}}
}

// check reports a use if the edits have broken it. It returns false if they did not take its name away.
func (r *removedNames) check(use unresolvedUse) (namedSomething bool) {
	lost := r.lostTargets[use.reference]
	var former *Symbol
	if use.isAbsent {
		former = r.formerMeaning(use.Absence, lost)
	}
	was := cmp.Or(lost, former)
	if was == nil {
		return false
	}
	if r.after.stillDeclares(was) {
		if former != nil && r.isOutOfReach(use, was) {
			r.reportRemoved(use, was, lang.Certain)
		}
		return former != nil
	}
	switch {
	case former != nil && !r.mayBeSupplied(use, former), r.findsOnlyNamesake(use, was):
		r.reportRemoved(use, was, lang.Certain)
	case r.isWorthADoubt(use, was):
		r.reportRemoved(use, was, lang.Probable)
	}
	return true
}

func (r *removedNames) reportRemoved(use unresolvedUse, was *Symbol, certainty lang.Certainty) {
	start, end := r.file.Span(use.reference)
	b := r.resolved.breakAt(RemovedName, start, end)
	b.Symbol = was
	b.IsGone = true
	b.Reason = r.explainRemoval(was)
	r.report(b, certainty)
}

// isOutOfReach judges a use of a declaration that still exists, but no longer where the use looks for
// it: its export is gone, say, or its class is no longer a base, or it has become static.
func (r *removedNames) isOutOfReach(use unresolvedUse, was *Symbol) bool {
	failedBefore := slices.ContainsFunc(r.earlierAbsences(), func(earlier unresolvedUse) bool { return earlier.key() == use.key() })
	mayBeOtherObject := use.Approximate || use.Dynamic
	mayExtendPlatform := declaresGlobal(was.file, was.Name)
	return !failedBefore && !mayBeOtherObject && !mayExtendPlatform && !r.mayBeSupplied(use, was)
}

// findsOnlyNamesake reports a use of a type whose name is now only a value's, or the other way round.
// The name is not absent, since an import of it still works, but it hides whatever else could supply the use.
func (r *removedNames) findsOnlyNamesake(use unresolvedUse, was *Symbol) bool {
	reference := &r.file.Exprs[use.reference]
	if !was.IsAmbiguous() || was.ownerName() != "" || reference.Space() == facts.AnySpace {
		return false
	}
	namesake := r.after.Lookup(was.Path, was.QualifiedName)
	if namesake == nil || reference.Space().Admits(namesake.decl().Space) {
		return false
	}
	mayBeGlobal := r.file.Language.IsPredeclared(was.Name) || declaresGlobal(was.file, was.Name)
	isExcused := r.file.IsSuppressed(reference.Start) || r.isNewlyDamaged(was.Path)
	return r.file.IsCompiled() && !mayBeGlobal && !isExcused
}

// isWorthADoubt leaves out the uses about which another report says enough.
func (r *removedNames) isWorthADoubt(use unresolvedUse, was *Symbol) bool {
	reference := &r.file.Exprs[use.reference]
	switch {
	case was.decl().Kind == facts.KindParameter: // a keyword argument is judged with its call
		return false
	case reference.Role == facts.ImportedModule:
		return false
	case was.isDeclaredAwayFromType(): // its type may be in any file, so it goes with its own
		return r.after.Module(was.Path) != nil
	}
	isQualified := reference.Op == facts.OpMember || reference.Op == facts.OpKeyword
	if was.ownerName() == "" || !isQualified {
		return true
	}
	// If its class is gone as a whole, the uses of the class are reported.
	owner := r.after.ownerOf(was)
	return owner != nil && owner.Path == was.Path && owner.QualifiedName == was.ownerName() && !onlyPassesOn(owner.decl())
}

// mayBeSupplied looks for what the engine cannot: signs that the code expects the name to
// be missing, or that it comes from somewhere else at run time.
func (r *removedNames) mayBeSupplied(use unresolvedUse, was *Symbol) bool {
	switch {
	case mayMergeWithLibrary(use, was), r.mayHideBehindSyntaxError(use, was), r.isExpectedToFail(use):
		return true
	case r.assess(use.Absence).Certainty == lang.Unseen:
		return true
	case r.file.IsCompiled() || !isAbsentMember(use.Absence) || use.Exact:
		return false
	}
	// Without a compiler, an object may get a member from outside, or be of a subclass that has it.
	isSetElsewhere := was.decl().Kind == facts.KindField && r.survey(use.Name).isAssigned
	if isSetElsewhere || testsForMember(r.file, use.Name) {
		return true
	}
	class := newSymbol(use.Owners[0].File, use.Owners[0].ID)
	return r.maySubclass(class, func(subclass *Symbol) bool { return r.after.memberLike(subclass, was) != nil })
}

// mayMergeWithLibrary reports a type of which a library or the platform may declare the rest.
func mayMergeWithLibrary(use unresolvedUse, was *Symbol) bool {
	wasOnlyAPart := was.decl().Is(facts.Dynamic) && was.decl().Kind != facts.KindClass
	ownerIsOnlyAPart := isAbsentMember(use.Absence) && use.Dynamic && use.File.Language.MergesDeclarations()
	return wasOnlyAPart || ownerIsOnlyAPart
}

// mayHideBehindSyntaxError reports that a file which could declare the name is being typed in.
func (r *removedNames) mayHideBehindSyntaxError(use unresolvedUse, was *Symbol) bool {
	return slices.ContainsFunc(r.changed, func(file string) bool {
		isInItsPackage := was.file.HasPackage() && path.Dir(file) == path.Dir(was.Path)
		couldDeclareIt := file == was.Path || file == use.File.Path || isInItsPackage || hasOwnerIn(use.Absence, file)
		return couldDeclareIt && r.isNewlyDamaged(file)
	})
}

// explainRemoval says what became of a declaration or a module.
func (r *removedNames) explainRemoval(was *Symbol) string {
	name := nameInMessage(was)
	for _, a := range r.Alterations {
		hasSuccessor := a.Kind == Renamed || a.Kind == Moved
		if !hasSuccessor || !a.Before.IsSameAs(was) {
			continue
		}
		if a.Kind == Renamed && a.After.Path == was.Path {
			return name + " was renamed to " + a.After.QualifiedName
		}
		return name + " was moved to " + a.After.String()
	}
	switch {
	case r.after.stillDeclares(was):
		return name + " can no longer be reached this way"
	case was.QualifiedName == "":
		return name + " was removed"
	}
	return name + " was removed from " + was.Path
}

var namespaceWording = map[Namespace]string{
	ValueNamespace:    "the value ",
	TypeNamespace:     "the type ",
	InstanceNamespace: "the instance member ",
	StaticNamespace:   "the static member ",
}

// nameInMessage says which of the symbols of a name is meant, if there are several.
func nameInMessage(s *Symbol) string {
	if s.IsAmbiguous() {
		return namespaceWording[s.Namespace()] + s.QualifiedName
	}
	return cmp.Or(s.QualifiedName, s.Path)
}

package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file words what is wrong with an unknown name, and finds what may have been meant.

func (c *fileCheck) explainUnknown(use unresolvedUse, assessment lang.Assessment) string {
	reason := describeAbsence(use)
	if assessment.Certainty == lang.Unseen {
		return withSupplier(reason, assessment)
	}
	if exporter := c.exporterToImport(use); exporter != "" {
		return reason + "; " + exporter + " has one"
	}
	if nearest := nearestName(use, assessment.Candidates); nearest != "" {
		return reason + "; the nearest is " + nearest
	}
	return reason
}

func describeAbsence(use unresolvedUse) string {
	owner, isMember := use.owner(), isAbsentMember(use.Absence)
	switch {
	case isAbsentModule(use.Absence):
		return "there is no module " + use.Name
	case isMember && isWholeExport(use.Owners[0]):
		return owner.Path + " has no " + use.Name
	case isMember && owner.Name == "":
		return "this object has no member " + use.Name
	case isMember:
		return owner.QualifiedName + " has no member " + use.Name
	case failingExpr(use.Absence).Op == facts.OpName:
		return use.Name + " is not declared"
	case len(use.Owners) > 0:
		return owner.Path + " has no " + use.Name
	}
	return use.Module.Folders[0] + " has no " + use.Name
}

// withSupplier adds to a reason what may supply the missing name after all, if anything may.
func withSupplier(reason string, assessment lang.Assessment) string {
	if assessment.Certainty != lang.Unseen {
		return reason
	}
	return reason + ", unless " + cmp.Or(assessment.Supplier, "a part that could not be read") + " supplies it"
}

// exporterToImport returns another file that exports the very name, or "".
func (c *fileCheck) exporterToImport(use unresolvedUse) string {
	if isAbsentMember(use.Absence) || isAbsentModule(use.Absence) {
		return ""
	}
	for _, f := range c.survey(use.Name).exporters {
		wasSearched := f.Path == use.File.Path || hasOwnerIn(use.Absence, f.Path)
		if !wasSearched && f.Language.Family() == use.File.Language.Family() {
			return f.Path
		}
	}
	return ""
}

// nearestName returns the candidate that is most like an unknown name, or "".
func nearestName(use unresolvedUse, candidates []string) string {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(name string) bool {
		// Members and exports without a name are kept under keys such as facts.CallKey, which no use can spell.
		isKey := !isAbsentModule(use.Absence) && strings.ContainsAny(name, " .([=")
		return name == "" || name == use.Name || isKey || use.File.Language.IsInternal(name)
	})
	nearest, edits := text.Nearest(use.Name, candidates)
	// So many names are in scope for an unqualified one that some are a little like it by chance.
	if failingExpr(use.Absence).Op == facts.OpName && edits > len(use.Name)/2 {
		return ""
	}
	return nearest
}

// maxFilesWithTypo is how many files may read a name before it is more likely a library's than a mistake.
const maxFilesWithTypo = 3

// probableIfMisspelled is for a name that unseen code could have. It is probably wrong if nothing else
// in the project spells it, and it is all but the name of something that is there.
func (c *fileCheck) probableIfMisspelled(use unresolvedUse, candidates []string) lang.Certainty {
	if !isMisspelling(use.Name, candidates) {
		return lang.Unfounded
	}
	survey := c.survey(use.Name)
	mayBeFromLibrary := !use.Indexed && survey.filesReading > maxFilesWithTypo
	if !survey.isOnlyInEdits() || mayBeFromLibrary {
		return lang.Unfounded
	}
	return lang.Probable
}

// isMisspelling reports a name that is none of the candidates, but nearly one.
func isMisspelling(name string, candidates []string) bool {
	isNear := func(candidate string) bool { return isTypoOf(name, candidate) }
	return !slices.Contains(candidates, name) && slices.ContainsFunc(candidates, isNear)
}

// isTypoOf reports a name that is another with a slightly different end, or with a slip inside.
func isTypoOf(name, meant string) bool {
	const (
		maxEdits       = 2
		lettersPerEdit = 5
		minLength      = 3
	)
	shorter, longer := min(len(name), len(meant)), max(len(name), len(meant))
	switch {
	case longer-shorter > maxEdits, shorter < minLength:
		return false
	case name[0] != meant[0]: // those are often twins on purpose, as are _size and size, or Lock and lock
		return false
	case name[:shorter] == meant[:shorter]:
		return true
	}
	return levenshtein.ComputeDistance(name, meant) <= min(maxEdits, longer/lettersPerEdit)
}

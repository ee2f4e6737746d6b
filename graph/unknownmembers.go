package graph

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file weighs a member that an object does not seem to have.

func (x *examination) judgeMember(u unknownName, candidates []string) lang.Certainty {
	// A literal is often only a first value, or one of several.
	isLiteral := slices.ContainsFunc(u.Objects, isObjectLiteral)
	if u.Open || u.Dynamic || isLiteral && (len(candidates) == 0 || !x.isCompiled(u)) {
		return x.ifMisspelled(u, candidates)
	}
	f, spelled := u.File, x.spellingsOf(u.Name)
	isMerged := slices.ContainsFunc(u.Owners, func(owner infer.Ref) bool { return spelled.owners[owner.File.Name(owner.ID)] })
	isUncertain := u.Approximate || spelled.isMember && (isLiteral || isNarrowed(f, facts.ExprID(f.Exprs[u.Expr].A)))
	if x.isCompiled(u) {
		isUncertain = isUncertain || isMerged && f.Language.MergesDeclarations()
	} else {
		if spelled.isSet || !u.Exact && x.maySubclassHave(u) {
			return x.ifMisspelled(u, candidates)
		}
		// In JavaScript, only calling what is not there fails.
		isHarmless := !f.Language.ChecksReads(f.Path) && f.Exprs[u.Expr].Role == facts.Read
		isUncertain = isUncertain || isHarmless || x.isLoose(u)
	}
	switch {
	case isProbed(f, u.Name), f.Language.IsFrameworkMember(u.Name):
		return lang.Unfounded
	case !isUncertain:
		return lang.Certain
	case spelled.isStranger() && spelled.readIn <= 1:
		return lang.Probable
	}
	return x.ifMisspelled(u, candidates)
}

// isObjectLiteral reports a type without a name that is inferred from a value or, in JavaScript, only described in a comment.
func isObjectLiteral(owner infer.Ref) bool {
	f, d := owner.File, &owner.File.Decls[owner.ID]
	if d.Name != 0 || d.Kind != facts.KindInterface || isWholeExport(owner) || f.Detail(owner.ID).Bases != 0 {
		return false
	}
	isWritten := false
	for _, entry := range f.Entries(f.Detail(owner.ID).Members) {
		f.Reaching(entry.Value, func(id facts.DeclID) {
			member := &f.Decls[id]
			isWritten = isWritten || member.Is(facts.Bodiless) || member.Spelling != 0 && member.Kind == facts.KindField
		})
	}
	return !isWritten
}

// isWholeExport reports the literal in `module.exports = { … }`.
func isWholeExport(owner infer.Ref) bool {
	f, d := owner.File, &owner.File.Decls[owner.ID]
	return d.Name == 0 && d.Parent == facts.Module && f.Lookup(facts.Module, facts.WholeKey) != 0
}

// isLoose reports an object that code which nothing checks may have given more members.
func (x *examination) isLoose(u unknownName) bool {
	return u.File.Flags&facts.SetsMembers != 0 || slices.ContainsFunc(u.Owners, func(owner infer.Ref) bool {
		if isWholeExport(owner) {
			return owner.File.Flags&facts.OpenExports != 0
		}
		return owner.File.Flags&facts.SetsMembers != 0 || owner.File.Decls[owner.ID].Kind != facts.KindClass
	})
}

// maySubclassHave reports that the object may be of a subclass that has the member. A mixin
// is meant for subclasses that we may not know, and a class inside a function has none that we can list.
func (x *examination) maySubclassHave(u unknownName) (may bool) {
	index := x.comparer.after
	x.after.withEngine(func(e *infer.Engine) {
		for _, owner := range u.Objects {
			class := newSymbol(owner.File, owner.ID)
			hasIt := func(subclass *Symbol) bool { return e.MayHave(subclass.declaration(), u.Name) }
			isForOthers := strings.Contains(class.Name, "Mixin") || class.Local && x.spellingsOf(u.Name).isMember
			may = may || isForOthers || slices.ContainsFunc(index.subclasses(class), hasIt)
		}
	})
	return may
}

// isNarrowed reports a variable or member whose type some test or assignment in its file narrows. We may have lost track of that.
func isNarrowed(f *lang.File, object facts.ExprID) bool {
	name := f.Exprs[object].Name
	return name != 0 && slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		if x.Op != facts.OpGuard && x.Op != facts.OpAssigned {
			return false
		}
		subject := &f.Exprs[x.A]
		return subject.Name == name || (subject.Op == facts.OpBinding || subject.Op == facts.OpDeclared) && f.Decls[subject.A].Name == name
	})
}

// ifMisspelled is for a name that unseen code could have. It is probably wrong if nothing else
// in the project spells it, and it is all but the name of something that is there.
func (x *examination) ifMisspelled(u unknownName, candidates []string) lang.Certainty {
	if !isMisspelling(u.Name, candidates) {
		return lang.Unfounded
	}
	spelled := x.spellingsOf(u.Name)
	mayBeLibrarys := !u.Indexed && spelled.readIn > maxMisspellers
	if !spelled.isStranger() || mayBeLibrarys {
		return lang.Unfounded
	}
	return lang.Probable
}

// maxMisspellers is how many files may read a name before it is more likely a library's than a mistake.
const maxMisspellers = 3

// isMisspelling reports a name that is a candidate with a slightly different end, or with a slip inside.
func isMisspelling(name string, candidates []string) bool {
	const maxEdits, lettersPerEdit, minStem = 2, 5, 3
	return !slices.Contains(candidates, name) && slices.ContainsFunc(candidates, func(candidate string) bool {
		shorter, longer := min(len(name), len(candidate)), max(len(name), len(candidate))
		switch {
		case longer-shorter > maxEdits, shorter < minStem:
			return false
		case candidate[0] != name[0]: // those are often twins on purpose, as are _size and size, or Lock and lock
			return false
		case name[:shorter] == candidate[:shorter]:
			return true
		}
		return levenshtein.ComputeDistance(name, candidate) <= min(maxEdits, longer/lettersPerEdit)
	})
}

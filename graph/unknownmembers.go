package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file weighs a member that an object does not seem to have.

// judgeMember takes the members that the object does have.
func (c *fileCheck) judgeMember(use unresolvedUse, members []string) lang.Certainty {
	if c.mayHaveAnyMember(use, members) {
		return c.probableIfMisspelled(use, members)
	}
	if testsForMember(use.File, use.Name) || use.File.Language.IsFrameworkMember(use.Name) {
		return lang.Unfounded
	}
	if c.knowsAllMembers(use) {
		return lang.Certain
	}
	survey := c.survey(use.Name)
	if survey.isOnlyInEdits() && survey.filesReading <= 1 {
		return lang.Probable
	}
	return c.probableIfMisspelled(use, members)
}

// mayHaveAnyMember reports an object for which a member that we do not find is nothing unusual.
func (c *fileCheck) mayHaveAnyMember(use unresolvedUse, members []string) bool {
	if use.Open || use.Dynamic {
		return true
	}
	// A literal is often only a first value, or one of several.
	isLiteral := slices.ContainsFunc(use.Objects, isObjectLiteral)
	if use.isCompiled() {
		return isLiteral && len(members) == 0
	}
	return isLiteral || c.survey(use.Name).isAssigned || !use.Exact && c.maySubclassHave(use)
}

// knowsAllMembers reports that the object is of the type that we think, and that this has no more members than we see.
func (c *fileCheck) knowsAllMembers(use unresolvedUse) bool {
	f, survey := use.File, c.survey(use.Name)
	reference := failingExpr(use.Absence)
	if use.Approximate {
		return false
	}
	// If some type has the member, the object may be of that one.
	if survey.isMember && (slices.ContainsFunc(use.Objects, isObjectLiteral) || isNarrowed(f, facts.ExprID(reference.A))) {
		return false
	}
	if use.isCompiled() {
		// Another declaration of the type's name has the member, and may merge with this one.
		hasItElsewhere := func(owner infer.Ref) bool { return survey.owners[owner.File.Name(owner.ID)] }
		return !f.Language.MergesDeclarations() || !slices.ContainsFunc(use.Owners, hasItElsewhere)
	}
	// In JavaScript, only calling what is not there fails.
	isHarmless := reference.Role == facts.Read && !f.Language.ChecksReads(f.Path)
	return !isHarmless && !mayGainMembers(use)
}

// isObjectLiteral reports a type without a name that is inferred from a value or, in JavaScript, only described in a comment.
func isObjectLiteral(owner infer.Ref) bool {
	f, d, detail := owner.File, &owner.File.Decls[owner.ID], owner.File.Detail(owner.ID)
	if d.Name != 0 || d.Kind != facts.KindInterface || detail.Bases != 0 || isWholeExport(owner) {
		return false
	}
	isWrittenType := false
	for _, entry := range f.Entries(detail.Members) {
		f.Reaching(entry.Value, func(id facts.DeclID) {
			member := &f.Decls[id]
			isTypedField := member.Kind == facts.KindField && member.Spelling != 0
			if isTypedField || member.Is(facts.Bodiless) {
				isWrittenType = true
			}
		})
	}
	return !isWrittenType
}

// isWholeExport reports the literal in `module.exports = { … }`.
func isWholeExport(owner infer.Ref) bool {
	f, d := owner.File, &owner.File.Decls[owner.ID]
	return d.Name == 0 && d.Parent == facts.Module && f.Lookup(facts.Module, facts.WholeKey) != 0
}

// mayGainMembers reports an object that code which no compiler checks may have given more members.
func mayGainMembers(use unresolvedUse) bool {
	computesMembers := func(f *lang.File) bool { return f.Flags&facts.SetsMembers != 0 }
	return computesMembers(use.File) || slices.ContainsFunc(use.Owners, func(owner infer.Ref) bool {
		if isWholeExport(owner) {
			return owner.File.Flags&facts.OpenExports != 0
		}
		return computesMembers(owner.File) || owner.File.Decls[owner.ID].Kind != facts.KindClass
	})
}

// maySubclassHave reports that the object may be of a subclass that has the member.
func (c *fileCheck) maySubclassHave(use unresolvedUse) (may bool) {
	c.after.withEngine(func(e *infer.Engine) {
		hasIt := func(subclass *Symbol) bool { return e.MayHave(subclass.declaration(), use.Name) }
		may = slices.ContainsFunc(use.Objects, func(object infer.Ref) bool {
			class := newSymbol(object.File, object.ID)
			// A mixin is meant for subclasses that we may not know, and a class inside a function has none that we can list.
			hasUnknownSubclasses := class.file.Language.IsMixin(class.Name) || class.Local && c.survey(use.Name).isMember
			return hasUnknownSubclasses || c.maySubclass(class, hasIt)
		})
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
		isDeclaration := subject.Op == facts.OpBinding || subject.Op == facts.OpDeclared
		return subject.Name == name || isDeclaration && f.Decls[subject.A].Name == name
	})
}

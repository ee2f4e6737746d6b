package graph

import (
	"iter"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file finds the references that name nothing. One that named something before the edits is judged
// in removednames.go or unmappedimports.go, and one that never did in unknownnames.go.

// unresolvedUse is a reference that has no edge.
type unresolvedUse struct {
	// reference is in the checked file, and scope names the function or class around it.
	reference facts.ExprID
	scope     string
	// Absence says where the name was looked for. Its File may be another, to which an import leads.
	infer.Absence
	// isAbsent is set if the name is certainly in none of those places.
	isAbsent bool
}

// mayBeAbsent also holds of a member that its object lacks as far as we can see into it.
func (u unresolvedUse) mayBeAbsent() bool { return u.isAbsent || u.Open }

func (c *fileCheck) checkNames() {
	removed := newRemovedNames(c)
	var unknown []unresolvedUse
	for _, use := range c.after.unresolvedUses(c.resolved) {
		if module := c.unmappedModule(use); module != nil {
			c.reportUnmappedImport(use, module)
			continue
		}
		namedSomething := removed.check(use)
		if !namedSomething && use.mayBeAbsent() {
			unknown = append(unknown, use)
		}
	}
	c.checkUnknownNames(unknown)
}

func (q *Query) unresolvedUses(d *describer) (uses []unresolvedUse) {
	q.withEngine(func(e *infer.Engine) {
		for id := range d.unresolvedReferences() {
			use := unresolvedUse{reference: id, scope: d.enclosing(d.file.Exprs[id].Start)}
			use.Absence, use.isAbsent = e.Absent(d.file, id)
			uses = append(uses, use)
		}
	})
	return uses
}

// absentNames returns a file's uses of names that may not exist.
func (q *Query) absentNames(path string) []unresolvedUse {
	d := q.resolved(path)
	if d == nil {
		return nil
	}
	return slices.DeleteFunc(q.unresolvedUses(d), func(use unresolvedUse) bool { return !use.mayBeAbsent() })
}

// unresolvedReferences yields the references of a file that name no declaration, and would fail if their name did not exist.
func (d *describer) unresolvedReferences() iter.Seq[facts.ExprID] {
	f, isResolved := d.file, d.resolvedReferences()
	isCompiled := f.IsCompiled()
	return func(yield func(facts.ExprID) bool) {
		for i := range f.Exprs {
			id := facts.ExprID(i)
			if !needsDeclaration(f.Exprs[id].Role, isCompiled) || isResolved[id] || infer.ReadsLocal(f.File, id) {
				continue
			}
			if !yield(id) {
				return
			}
		}
	}
}

func needsDeclaration(role facts.Role, isCompiled bool) bool {
	switch role {
	case facts.NoRole, facts.Mentioned, facts.Echoed, facts.ImportPrefix:
		return false
	case facts.Written: // without a compiler, assigning to a member makes it
		return isCompiled
	}
	return true
}

// resolvedReferences returns the references that name a declaration. A field that only passes
// a name on does not count: it is what is left of an export when that name is gone.
func (d *describer) resolvedReferences() map[facts.ExprID]bool {
	resolved := map[facts.ExprID]bool{}
	for _, e := range d.edges {
		if e.link == infer.Names && !onlyPassesOn(&d.targetFile(e).Decls[e.decl]) {
			resolved[facts.ExprID(e.from)] = true
		}
	}
	return resolved
}

// failingExpr returns the expression that names nothing: an import, a name or a member.
func failingExpr(a infer.Absence) *facts.Expr { return &a.File.Exprs[a.Expr] }

func isAbsentModule(a infer.Absence) bool { return failingExpr(a).Op == facts.OpImport }

// isAbsentMember reports an absence from an object, as opposed to a module.
func isAbsentMember(a infer.Absence) bool { return len(a.Owners) > 0 && a.Owners[0].ID != facts.Module }

// hasOwnerIn reports whether a file has one of the classes, or is one of the modules, that lack a name.
func hasOwnerIn(a infer.Absence, path string) bool {
	return slices.ContainsFunc(a.Owners, func(owner infer.Ref) bool { return owner.File.Path == path })
}

// assess asks the language what could supply a name from outside the analysed files.
func (c *fileCheck) assess(a infer.Absence) lang.Assessment {
	language := a.File.Language
	switch {
	case isAbsentModule(a):
		return language.MissingModule(c.after.reader, a.File, a.Name)
	case isAbsentMember(a):
		return c.assessMember(a)
	}
	return language.MissingName(c.after.reader, a.File, a.Module, a.Name)
}

// isExpectedToFail reports a use, or the import behind it, that is guarded or that a comment tells checkers to overlook.
func (c *fileCheck) isExpectedToFail(use unresolvedUse) bool {
	isExcused := func(f *lang.File, id facts.ExprID) bool {
		x := &f.Exprs[id]
		return x.Flags&facts.Tolerated != 0 || x.Start > 0 && f.IsSuppressed(x.Start)
	}
	return isExcused(c.file, use.reference) || isExcused(use.File, use.Expr)
}

// testsForMember reports a file that asks for a member by name, as hasattr(x, "name") and `"name" in x` do.
func testsForMember(f *lang.File, member string) bool {
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		if x.Op == facts.OpHas {
			return f.Text(x.Name) == member
		}
		if x.Op != facts.OpCall || f.Exprs[x.A].Op != facts.OpName {
			return false
		}
		// Projects wrap hasattr in helpers, so any function counts that takes the name after an object.
		arguments := f.ExprList(facts.List(x.B))
		if len(arguments) < 2 {
			return false
		}
		second := &f.Exprs[arguments[1]]
		return second.Op == facts.OpString && f.Text(second.Name) == member
	})
}

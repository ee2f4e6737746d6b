package graph

import (
	"path"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file finds out what a reference that names nothing meant before the edits. If the reference was there
// already, its edge says so. For one that is new, the name is looked up in the earlier version.

// spelledName is a reference as it is written: a name, a member, an import and so on.
type spelledName struct {
	op   facts.Op
	name string
}

func spelledNameOf(f *lang.File, id facts.ExprID) spelledName {
	return spelledName{f.Exprs[id].Op, f.Text(f.Exprs[id].Name)}
}

// findLostTargets returns what each reference of the file had an edge to, and no longer has.
func (c *fileCheck) findLostTargets() map[facts.ExprID]*Symbol {
	was := c.before.resolved(c.file.Path)
	switch {
	case was == nil:
		return nil
	case c.isChanged(c.file.Path):
		return c.lostTargetsInEditedFile(was)
	}
	// The text is the same, so each reference has the same number in both versions.
	lost := map[facts.ExprID]*Symbol{}
	isResolved := c.resolved.resolvedReferences()
	for _, e := range was.edges {
		id := facts.ExprID(e.from)
		if e.link != infer.Names || isResolved[id] || lost[id] != nil {
			continue
		}
		if !c.resolved.names(id, was.target(e)) {
			lost[id] = was.target(e)
		}
	}
	return lost
}

// names reports a reference that has an edge to a symbol, even to one that only passes a name on, as in `return { words }`.
func (d *describer) names(reference facts.ExprID, symbol *Symbol) bool {
	return slices.ContainsFunc(d.edges, func(e edge) bool {
		return e.link == infer.Names && e.from == int32(reference) && d.target(e).IsSameAs(symbol)
	})
}

// referenceKey knows a reference again after an edit: by what it and its object spell, and by the declaration around it.
type referenceKey struct {
	spelledName
	space         facts.Space
	object, scope string
}

func (d *describer) referenceKey(id facts.ExprID) referenceKey {
	f, x := d.file, &d.file.Exprs[id]
	key := referenceKey{spelledName: spelledNameOf(f, id), scope: d.enclosing(x.Start)}
	if x.Op == facts.OpName {
		key.space = x.Space()
	} else {
		key.object = f.Text(f.Exprs[x.A].Name)
	}
	return key
}

func (c *fileCheck) lostTargetsInEditedFile(was *describer) map[facts.ExprID]*Symbol {
	targets := c.removedTargets(was)
	if len(targets) == 0 {
		return nil
	}
	lost := map[facts.ExprID]*Symbol{}
	c.after.withEngine(func(e *infer.Engine) {
		for id := range c.resolved.unresolvedReferences() {
			target := targets[c.resolved.referenceKey(id)]
			// The edit may have put a library's object in the place of ours.
			if target != nil && !e.HasLibraryObject(c.file, id) {
				lost[id] = target
			}
		}
	})
	return lost
}

// removedTargets returns the references of a file's earlier version whose declarations are gone.
func (c *fileCheck) removedTargets(was *describer) map[referenceKey]*Symbol {
	isRemoved := map[string]bool{}
	for _, a := range c.Alterations {
		if a.Kind == Removed || a.Kind == Renamed {
			isRemoved[a.Before.Name] = true
		}
	}
	targets := map[referenceKey]*Symbol{}
	for _, e := range was.edges {
		if e.link != infer.Names || !isRemoved[was.targetFile(e).Name(e.decl)] {
			continue
		}
		id, target := facts.ExprID(e.from), was.target(e)
		// A plain name that is gone is found to be absent, unless a namesake remains.
		showsAsAbsent := was.file.Exprs[id].Op == facts.OpName && !target.IsAmbiguous()
		if !showsAsAbsent && !target.Local && !c.after.stillDeclares(target) {
			targets[was.referenceKey(id)] = target
		}
	}
	return targets
}

// formerMeaning returns what an absent name meant before, or nil if it has always been absent. lost may be nil.
func (r *removedNames) formerMeaning(a infer.Absence, lost *Symbol) *Symbol {
	spelled := spelledNameOf(a.File, a.Expr)
	if isAbsentModule(a) {
		return r.formerModule(a.File, spelled.name)
	}
	if was := r.formerMember(a.Owners, spelled.name, lost); was != nil {
		return was
	}
	isOfClass := slices.ContainsFunc(a.Owners, isNamedType)
	if lost != nil && (!isOfClass || !r.after.stillDeclares(lost)) {
		return lost
	}
	if isOfClass {
		return nil
	}
	// A name has the same meaning all through a file, but a member does not.
	was := r.earlierMeanings(a.File.Path)[spelled]
	if was != nil && (spelled.op != facts.OpMember || !r.after.stillDeclares(was)) {
		return was
	}
	// The file is new to the name. It may be one that its own package has lost.
	for _, alteration := range r.Alterations {
		was := alteration.Before
		if was != nil && was.QualifiedName == spelled.name && !r.after.stillDeclares(was) && r.wasVisible(a, was) {
			return was
		}
	}
	return nil
}

// formerModule returns a file of the module that an import led to.
func (r *removedNames) formerModule(from *lang.File, specifier string) *Symbol {
	module := from.Language.Import(r.before.reader, from, specifier)
	files := slices.Clone(module.Files)
	// A module that is a folder is gone because its files are, and those are among the changed ones.
	for _, file := range r.changed {
		if slices.Contains(module.Folders, path.Dir(file)) {
			files = append(files, file)
		}
	}
	for _, file := range files {
		if was := r.before.Module(file); was != nil {
			return was
		}
	}
	return nil
}

// isNamedType is false of a module, and of an object literal, which may be a module's exports.
func isNamedType(owner infer.Ref) bool {
	return owner.ID != facts.Module && owner.File.Name(owner.ID) != ""
}

// formerMember returns what the first of some classes or modules had under a name. Of several
// namesakes it takes the one that the reference has lost, or else one that is gone.
func (r *removedNames) formerMember(owners []infer.Ref, name string, lost *Symbol) *Symbol {
	for _, owner := range owners {
		qualifiedName := name
		if isNamedType(owner) {
			qualifiedName = owner.File.QualifiedName(owner.ID) + "." + name
		}
		namesakes := r.before.LookupAll(owner.File.Path, qualifiedName)
		if len(namesakes) == 0 || namesakes[0].Local {
			continue
		}
		if lost != nil && slices.ContainsFunc(namesakes, lost.IsSameAs) {
			return lost
		}
		for _, was := range namesakes[1:] {
			if !r.after.stillDeclares(was) {
				return was
			}
		}
		return namesakes[0]
	}
	return nil
}

// earlierMeanings returns what each name first meant in the earlier version of a file, leaving out locals and modules.
func (r *removedNames) earlierMeanings(path string) map[spelledName]*Symbol {
	if known, ok := r.meanings[path]; ok {
		return known
	}
	meanings := map[spelledName]*Symbol{}
	r.meanings[path] = meanings
	d := r.before.resolved(path)
	if d == nil {
		return meanings
	}
	for _, e := range d.edges {
		if e.link != infer.Names || e.decl == facts.Module || d.targetFile(e).Decls[e.decl].Is(facts.Local) {
			continue
		}
		spelled := spelledNameOf(d.file, facts.ExprID(e.from))
		if meanings[spelled] == nil {
			meanings[spelled] = d.target(e)
		}
	}
	return meanings
}

// wasVisible reports whether an unqualified name, or a member of a package, would have found a declaration.
func (r *removedNames) wasVisible(a infer.Absence, was *Symbol) bool {
	f, x := a.File, failingExpr(a)
	if !f.HasPackage() || was.file.Language != f.Language {
		return x.Op == facts.OpName && was.Path == f.Path
	}
	if x.Op == facts.OpName {
		return path.Dir(was.Path) == path.Dir(f.Path)
	}
	var folders []string
	r.after.withEngine(func(e *infer.Engine) { folders = e.FoldersOf(f, facts.ExprID(x.A)) })
	return slices.Contains(folders, path.Dir(was.Path))
}

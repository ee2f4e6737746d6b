package graph

import (
	"cmp"
	"iter"
	"path"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// nameCheck finds the references of one file that name nothing.
type nameCheck struct {
	*examination
	// meant holds, by path, what the references of a file named before, by what they spell.
	meant map[string]map[spelling][]*Symbol
}

type spelling struct {
	op   facts.Op
	name string
}

func spellingOf(f *lang.File, id facts.ExprID) spelling {
	return spelling{f.Exprs[id].Op, f.Text(f.Exprs[id].Name)}
}

func (x *examination) checkNames() {
	o, d := &nameCheck{x, map[string]map[spelling][]*Symbol{}}, x.now
	f, named := d.file, d.namedInFull()
	lost := o.lostEdges(d, named)
	var unknown []unknownName
	x.after.withEngine(func(e *infer.Engine) {
		for id := range unnamedReferences(f, named) {
			absence, isAbsent := e.Absent(f, id)
			var was *Symbol
			if isAbsent {
				if module := x.cutOffModule(absence); module != nil {
					x.addCutOff(id, absence, module)
					continue
				}
				was = o.formerly(absence, lost[id])
			}
			u, gone := unknownName{absence, id, d.enclosing(f.Exprs[id].Start)}, cmp.Or(lost[id], was)
			switch {
			case was != nil && !o.exists(gone) && !o.mayBeSupplied(id, absence, was):
				o.addRemoved(id, gone, lang.Certain)
			case gone != nil && !o.exists(gone):
				o.addRemoved(id, gone, lang.Probable)
			case was != nil:
				o.checkUnreachable(u, gone)
			case isAbsent || absence.Open:
				unknown = append(unknown, u)
			}
		}
	})
	x.checkUnknown(unknown)
}

// checkUnreachable judges a use of a declaration that still exists, but no longer where the use looks for it.
func (o *nameCheck) checkUnreachable(u unknownName, was *Symbol) {
	_, what := u.describe()
	isNoWorse := slices.ContainsFunc(o.earlierUnknown(), func(earlier unknownName) bool {
		_, other := earlier.describe()
		return other == what
	})
	// A global may only add to one of the platform's, and the object may also be of a type that we could not follow.
	isUncertain := u.Approximate || u.Dynamic || isGlobal(was.file, was.Name)
	if !isNoWorse && !isUncertain && !o.mayBeSupplied(u.use, u.Absence, was) {
		o.addRemoved(u.use, was, lang.Certain)
	}
}

// namedInFull is named without the references to a field that only passes a name on, which
// is what is left of an export when that name is gone.
func (d *describer) namedInFull() map[facts.ExprID]bool {
	named := map[facts.ExprID]bool{}
	for _, e := range d.edges {
		if e.link == infer.Names && !d.targetFile(e).Decls[e.decl].Is(facts.Forwarding|facts.Exporting) {
			named[facts.ExprID(e.from)] = true
		}
	}
	return named
}

// unnamedReferences yields the references of a file that have no edge, and would fail if their name did not exist.
func unnamedReferences(f *lang.File, named map[facts.ExprID]bool) iter.Seq[facts.ExprID] {
	isCompiled := f.Language.IsCompiled(f.Path)
	return func(yield func(facts.ExprID) bool) {
		for i := range f.Exprs {
			id := facts.ExprID(i)
			switch f.Exprs[i].Role {
			case facts.NoRole, facts.Mentioned, facts.Echoed, facts.ImportPrefix:
				continue
			case facts.Written:
				if !isCompiled {
					continue
				}
			}
			if !named[id] && !infer.ReadsLocal(f.File, id) && !yield(id) {
				return
			}
		}
	}
}

func (o *nameCheck) addRemoved(id facts.ExprID, was *Symbol, certainty lang.Certainty) {
	f := o.now.file
	// A keyword argument is judged with its call, unless it names a field.
	isParameter := was.Kind == "parameter"
	if certainty != lang.Certain && (isParameter || f.Exprs[id].Role == facts.ImportedModule || !o.isNamedLike(f, id, was)) {
		return
	}
	start, end := f.Span(id)
	b := o.breakAt(RemovedName, start, end)
	b.Symbol, b.IsGone, b.Reason = was, true, o.fate(was)
	o.add(b, certainty)
}

// lostEdges returns what each reference named before, and no longer does.
func (o *nameCheck) lostEdges(now *describer, named map[facts.ExprID]bool) map[facts.ExprID]*Symbol {
	lost := map[facts.ExprID]*Symbol{}
	was := o.before.resolved(now.file.Path)
	switch {
	case was == nil:
	case o.isChanged(now.file.Path):
		return o.lostInEditedFile(was, now, named)
	default:
		for _, e := range was.edges {
			id := facts.ExprID(e.from)
			if e.link == infer.Names && !named[id] && lost[id] == nil && !o.stillPassesOn(now, id, was.target(e)) {
				lost[id] = was.target(e)
			}
		}
	}
	return lost
}

// lostInEditedFile knows a reference again by what it and its object spell, and by the declaration around it.
func (o *nameCheck) lostInEditedFile(was, now *describer, named map[facts.ExprID]bool) map[facts.ExprID]*Symbol {
	type place struct {
		spelling
		object, from string
	}
	placeOf := func(d *describer, id facts.ExprID) place {
		x := &d.file.Exprs[id]
		return place{spellingOf(d.file, id), d.file.Text(d.file.Exprs[x.A].Name), d.enclosing(x.Start)}
	}
	removed := map[string]bool{}
	for _, a := range o.Alterations {
		if a.Kind == Removed || a.Kind == Renamed {
			removed[a.Before.Name] = true
		}
	}
	meant := map[place]*Symbol{}
	for _, e := range was.edges {
		isOfRemoved := e.link == infer.Names && removed[was.targetFile(e).Name(e.decl)]
		if isOfRemoved && was.file.Exprs[e.from].Op != facts.OpName && !was.target(e).Local && !o.exists(was.target(e)) {
			meant[placeOf(was, facts.ExprID(e.from))] = was.target(e)
		}
	}
	lost := map[facts.ExprID]*Symbol{}
	if len(meant) == 0 {
		return lost
	}
	o.after.withEngine(func(e *infer.Engine) {
		for id := range unnamedReferences(now.file, named) {
			// The edit may have put a library's object in the place of ours.
			if symbol := meant[placeOf(now, id)]; symbol != nil && !e.HasLibraryObject(now.file, id) {
				lost[id] = symbol
			}
		}
	})
	return lost
}

// stillPassesOn reports a reference that names the same forwarding field as before, such as the words of `return { words }`.
func (o *nameCheck) stillPassesOn(now *describer, id facts.ExprID, was *Symbol) bool {
	return slices.ContainsFunc(now.edges, func(e edge) bool {
		return e.link == infer.Names && e.from == int32(id) && now.target(e).String() == was.String()
	})
}

// isNamedLike leaves out the members of a class that is gone as a whole: the uses of the class say enough.
func (o *nameCheck) isNamedLike(f *lang.File, id facts.ExprID, was *Symbol) bool {
	if was.file.Detail(was.id).Extends != 0 { // its type may be in any file, so it goes with its own
		return o.after.Module(was.Path) != nil
	}
	op := f.Exprs[id].Op
	isQualified := op == facts.OpMember || op == facts.OpKeyword
	return was.ownerName() == "" || !isQualified || o.exists(&Symbol{Path: was.Path, QualifiedName: was.ownerName()})
}

func (o *nameCheck) exists(s *Symbol) bool {
	if s.QualifiedName == "" {
		return o.after.Module(s.Path) != nil
	}
	now := o.after.Lookup(s.Path, s.QualifiedName)
	return now != nil && now.Path == s.Path && now.QualifiedName == s.QualifiedName && !now.file.Decls[now.id].Is(facts.Forwarding|facts.Exporting)
}

// formerly returns what an absent name meant before, or nil if it has always been absent.
func (o *nameCheck) formerly(a infer.Absence, lost *Symbol) *Symbol {
	x := spellingOf(a.File, a.Expr)
	if x.op == facts.OpImport {
		module := a.File.Language.Import(o.before.reader, a.File, x.name)
		if !module.InProject() {
			return nil
		}
		for _, file := range slices.Concat(module.Files, o.changed) {
			if was := o.before.Module(file); was != nil && (slices.Contains(module.Files, file) || slices.Contains(module.Folders, path.Dir(file))) {
				return was
			}
		}
		return nil
	}
	inClass := false
	for _, owner := range a.Owners {
		name := x.name
		if owner.ID != facts.Module && owner.File.Name(owner.ID) != "" { // an object literal may be a module's exports
			inClass, name = true, owner.File.QualifiedName(owner.ID)+"."+name
		}
		if was := o.before.Lookup(owner.File.Path, name); was != nil && !was.Local {
			return was
		}
	}
	if lost != nil && (!inClass || !o.exists(lost)) {
		return lost
	}
	// A name has the same meaning all through a file, but a member does not.
	if was := o.meanings(a.File.Path)[x]; !inClass && len(was) > 0 && (x.op != facts.OpMember || !o.exists(was[0])) {
		return was[0]
	}
	// The file is new to the name. It may be one that its own package has lost.
	for _, alteration := range o.Alterations {
		if was := alteration.Before; was != nil && !inClass && was.QualifiedName == x.name && !o.exists(was) && o.wasVisible(a, was) {
			return was
		}
	}
	return nil
}

// wasVisible reports whether an unqualified name, or a member of a package, would have found a declaration.
func (o *nameCheck) wasVisible(a infer.Absence, was *Symbol) bool {
	f, x := a.File, &a.File.Exprs[a.Expr]
	if !hasPackage(f) || was.file.Language != f.Language {
		return x.Op == facts.OpName && was.Path == f.Path
	}
	var folders []string
	if x.Op == facts.OpName {
		folders = []string{path.Dir(f.Path)}
	} else {
		o.after.withEngine(func(e *infer.Engine) { folders = e.FoldersOf(f, facts.ExprID(x.A)) })
	}
	return slices.Contains(folders, path.Dir(was.Path))
}

func (o *nameCheck) meanings(path string) map[spelling][]*Symbol {
	if o.meant[path] == nil {
		o.meant[path] = map[spelling][]*Symbol{}
		if d := o.before.resolved(path); d != nil {
			for _, e := range d.edges {
				if e.link == infer.Names && !d.targetFile(e).Decls[e.decl].Is(facts.Local) && e.decl != facts.Module {
					key := spellingOf(d.file, facts.ExprID(e.from))
					o.meant[path][key] = append(o.meant[path][key], d.target(e))
				}
			}
		}
	}
	return o.meant[path]
}

// mayBeSupplied looks for what the engine cannot: signs that the code expects the name to
// be missing, or that it comes from somewhere else at run time.
func (o *nameCheck) mayBeSupplied(use facts.ExprID, a infer.Absence, was *Symbol) bool {
	f := o.now.file
	isDamaged := func(file string) bool {
		isNear := file == was.Path || file == a.File.Path || hasPackage(was.file) && path.Dir(file) == path.Dir(was.Path) ||
			slices.ContainsFunc(a.Owners, func(owner infer.Ref) bool { return owner.File.Path == file })
		return isNear && o.isNewlyDamaged(file)
	}
	// A library or the platform may declare the rest of a type that merges.
	mayBeLibrarys := was.decl().Is(facts.Dynamic) && was.Kind != "class" || isMember(a) && a.Dynamic && a.File.Language.MergesDeclarations()
	if mayBeLibrarys || slices.ContainsFunc(o.changed, isDamaged) || isExpectedToFail(f, use, a) || o.lackOf(a).Certainty == lang.Unseen {
		return true
	}
	if f.Language.IsCompiled(f.Path) || !isMember(a) || a.Exact {
		return false
	}
	isSet := was.Kind == "field" && o.spellingsOf(a.Name).isSet
	return isSet || isProbed(f, a.Name) || o.isInSubclass(a.Owners[0], a.Name)
}

// isMember reports an absence from an object, as opposed to a module.
func isMember(a infer.Absence) bool { return len(a.Owners) > 0 && a.Owners[0].ID != facts.Module }

// isExpectedToFail reports a use, or the import behind it, that is guarded or that a comment tells checkers to overlook.
func isExpectedToFail(f *lang.File, use facts.ExprID, a infer.Absence) bool {
	isExcused := func(f *lang.File, id facts.ExprID) bool {
		x := &f.Exprs[id]
		return x.Flags&facts.Tolerated != 0 || x.Start > 0 && f.IsSuppressed(x.Start)
	}
	return isExcused(f, use) || isExcused(a.File, a.Expr)
}

// isProbed reports a file that asks for a member by name, as hasattr(x, "name") and `"name" in x` do.
func isProbed(f *lang.File, member string) bool {
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		if x.Op != facts.OpCall {
			return x.Op == facts.OpHas && f.Text(x.Name) == member
		}
		arguments := f.ExprList(facts.List(x.B))
		return len(arguments) > 1 && f.Exprs[x.A].Op == facts.OpName && f.Exprs[arguments[1]].Op == facts.OpString && f.Text(f.Exprs[arguments[1]].Name) == member
	})
}

func (o *nameCheck) isInSubclass(owner infer.Ref, member string) bool {
	return slices.ContainsFunc(o.comparer.after.subclasses(newSymbol(owner.File, owner.ID)), func(subclass *Symbol) bool {
		return o.after.Lookup(subclass.Path, subclass.QualifiedName+"."+member) != nil
	})
}

// fate says what became of a declaration or a module.
func (o *nameCheck) fate(was *Symbol) string {
	name := cmp.Or(was.QualifiedName, was.Path)
	for _, a := range o.Alterations {
		if a.Before != nil && a.Before.String() == was.String() && a.Kind == Renamed && a.After.Path == was.Path {
			return name + " was renamed to " + a.After.QualifiedName
		} else if a.Before != nil && a.Before.String() == was.String() && (a.Kind == Renamed || a.Kind == Moved) {
			return name + " was moved to " + a.After.String()
		}
	}
	switch {
	case o.exists(was):
		return name + " can no longer be reached this way"
	case was.QualifiedName == "":
		return name + " was removed"
	}
	return name + " was removed from " + was.Path
}

// hasPackage reports a file that shares its top-level names with others.
func hasPackage(f *lang.File) bool {
	_, isShared := f.Language.Package(f)
	return isShared
}

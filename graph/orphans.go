package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"xfile/graph/internal/infer"
	"xfile/internal/facts"
	"xfile/internal/lang"
)

// orphanage finds the references of one file that have lost what they named.
type orphanage struct {
	*comparer
	before, after *Query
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

func (c *comparer) orphans(path string, before, after *Query) (breaks, doubts []Break) {
	o := &orphanage{c, before, after, map[string]map[spelling][]*Symbol{}}
	d := after.resolved(path)
	if d == nil || c.isNewlyDamaged(path, before, after) && d.file.Skipped != 0 {
		return nil, nil
	}
	f, named := d.file, map[facts.ExprID]bool{}
	for _, e := range d.edges {
		// A field that passes a name on is what is left of an export when that name is gone.
		if e.link == infer.Names && !d.targetFile(e).Decls[e.decl].Is(facts.Forwarding|facts.Exporting) {
			named[facts.ExprID(e.from)] = true
		}
	}
	lost := o.lostEdges(d, named)
	after.withEngine(func(e *infer.Engine) {
		for i := range f.Exprs {
			id, role := facts.ExprID(i), f.Exprs[i].Role
			if named[id] || role == facts.NoRole || role == facts.Mentioned || role == facts.Echoed || role == facts.ImportPrefix || infer.ReadsLocal(f.File, id) ||
				role == facts.Written && !f.Language.Rules().Edits.Compiled(path) {
				continue
			}
			start, end := f.Span(id)
			b, isCertain := Break{Path: path, IsGone: true, Symbol: lost[id]}, false
			if absence, ok := e.Absent(f, id); ok {
				if was := o.formerly(absence, lost[id]); was != nil {
					b.Symbol, isCertain = cmp.Or(lost[id], was), !o.mayBeSupplied(f, absence, was)
				}
			}
			if b.Symbol == nil || !isCertain && o.exists(b.Symbol) {
				continue
			}
			if b.Range, b.From, b.Reason = rangeIn(f, start, end), d.enclosing(start), o.fate(b.Symbol); isCertain {
				breaks = append(breaks, b)
			} else if role != facts.ImportedModule && o.isNamedLike(f, id, b.Symbol) {
				doubts = append(doubts, b)
			}
		}
	})
	return breaks, doubts
}

// lostEdges returns what each reference of an unchanged file named before, and no longer does.
func (o *orphanage) lostEdges(now *describer, named map[facts.ExprID]bool) map[facts.ExprID]*Symbol {
	lost := map[facts.ExprID]*Symbol{}
	if was := o.before.resolved(now.file.Path); was != nil && !slices.Contains(o.changed, now.file.Path) {
		for _, e := range was.edges {
			if id := facts.ExprID(e.from); e.link == infer.Names && !named[id] && lost[id] == nil {
				lost[id] = was.target(e)
			}
		}
	}
	return lost
}

// isNamedLike leaves out the members of a class that is gone as a whole: the uses of the class say enough.
func (o *orphanage) isNamedLike(f *lang.File, id facts.ExprID, was *Symbol) bool {
	container, isMember := strings.CutSuffix(was.QualifiedName, "."+was.Name)
	return !isMember || f.Exprs[id].Op != facts.OpMember || o.exists(&Symbol{Path: was.Path, QualifiedName: container})
}

func (o *orphanage) exists(s *Symbol) bool {
	if s.QualifiedName == "" {
		return o.after.Module(s.Path) != nil
	}
	now := o.after.Lookup(s.Path, s.QualifiedName)
	return now != nil && now.Path == s.Path && now.QualifiedName == s.QualifiedName && !now.file.Decls[now.id].Is(facts.Forwarding|facts.Exporting)
}

// formerly returns what an absent name meant before, or nil if it has always been absent.
func (o *orphanage) formerly(a infer.Absence, lost *Symbol) *Symbol {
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
	isMember := false
	for _, owner := range a.Owners {
		name := x.name
		if owner.Decl != facts.Module && owner.File.Name(owner.Decl) != "" { // an object literal may be a module's exports
			isMember, name = true, owner.File.QualifiedName(owner.Decl)+"."+name
		}
		if was := o.before.Lookup(owner.File.Path, name); was != nil && !was.Local {
			return was
		}
	}
	if lost != nil && (!isMember || !o.exists(lost)) {
		return lost
	}
	// A name has the same meaning all through a file, but a member does not.
	if was := o.meanings(a.File.Path)[x]; !isMember && len(was) > 0 && (x.op != facts.OpMember || !o.exists(was[0])) {
		return was[0]
	}
	// The file is new to the name. It may be one that its own package has lost.
	for _, alteration := range o.Alterations {
		if was := alteration.Before; was != nil && !isMember && was.QualifiedName == x.name && !o.exists(was) && o.wasVisible(a, was) {
			return was
		}
	}
	return nil
}

// wasVisible reports whether an unqualified name, or a member of a package, would have found a declaration.
func (o *orphanage) wasVisible(a infer.Absence, was *Symbol) bool {
	f, x := a.File, &a.File.Exprs[a.Expr]
	if !f.Language.Rules().MethodsBesideType || was.file.Language != f.Language {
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

func (o *orphanage) meanings(path string) map[spelling][]*Symbol {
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
func (o *orphanage) mayBeSupplied(f *lang.File, a infer.Absence, was *Symbol) bool {
	isDamaged := func(file string) bool {
		isNear := file == was.Path || file == a.File.Path || was.file.Language.Rules().MethodsBesideType && path.Dir(file) == path.Dir(was.Path) ||
			slices.ContainsFunc(a.Owners, func(owner infer.Owner) bool { return owner.File.Path == file })
		return isNear && o.isNewlyDamaged(file, o.before, o.after)
	}
	if slices.ContainsFunc(o.changed, isDamaged) {
		return true
	}
	if f.Language.Rules().Edits.Compiled(f.Path) {
		return false
	}
	x := &a.File.Exprs[a.Expr]
	name := a.File.Text(x.Name)
	if x.Flags&facts.Tolerated != 0 {
		return true
	}
	if len(a.Owners) == 0 || a.Owners[0].Decl == facts.Module || x.Op != facts.OpMember || a.Exact {
		return false
	}
	return isProbed(f, name) || o.isSetSomewhere(name, was) || o.isInSubclass(newSymbol(a.Owners[0].File, a.Owners[0].Decl), name, 0)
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

// isSetSomewhere reports an assignment to a member of some object that cannot be told from the one in question.
func (o *orphanage) isSetSomewhere(name string, was *Symbol) (found bool) {
	if was.Kind != "field" {
		return false
	}
	o.comparer.after.each(func(d *describer) {
		for i := 0; i < len(d.file.Exprs) && !found; i++ {
			if x := &d.file.Exprs[i]; x.Role == facts.Written && d.file.Text(x.Name) == name {
				found = !slices.ContainsFunc(d.edges, func(e edge) bool { return e.link == infer.Names && e.from == int32(i) })
			}
		}
	})
	return found
}

const maxSubclassDepth = 12

func (o *orphanage) isInSubclass(class *Symbol, member string, depth int) bool {
	return depth < maxSubclassDepth && slices.ContainsFunc(o.comparer.after.Users(class), func(use Relationship) bool {
		if use.Type != Inheritance {
			return false
		}
		subclass := o.after.Lookup(use.Path, use.From)
		return subclass != nil && (o.after.Lookup(use.Path, use.From+"."+member) != nil || o.isInSubclass(subclass, member, depth+1))
	})
}

// fate says what became of a declaration or a module.
func (o *orphanage) fate(was *Symbol) string {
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

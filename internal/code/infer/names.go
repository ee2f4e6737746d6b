package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// meaning is one thing that a name may denote: a declaration, or else a module or
// something external.
type meaning struct {
	ref
	// declared asks for the declaration's written type, whatever it was assigned.
	declared bool
	other    *Type
	// For a member: the ancestor that has it, and the object that it was read from.
	owner, receiver *Type
	// mappedTo, given isMapped, replaces the type of the declaration.
	mappedTo *Type
	isMapped bool
}

// meaningsOf follows an expression through imports and re-exports to what it denotes.
func (e *Engine) meaningsOf(f *lang.File, id facts.ExprID) []meaning {
	if id == 0 {
		return nil
	}
	// All the reads of one binding share its entry.
	x := &f.Exprs[id]
	if x.Op == facts.OpName && x.A != 0 {
		return within(x.Space(), e.meaningsOf(f, facts.ExprID(x.A)))
	}
	return e.meanings.get(e, slot{file: f, id: int32(id)}, func() (found []meaning) {
		f.Alternatives(id, func(_ facts.ExprID, leaf *facts.Expr) {
			if more := e.leafMeanings(f, leaf); found == nil {
				found = slices.Clip(more)
			} else if len(found) < maxAlternatives {
				for _, m := range more {
					if !slices.Contains(found, m) {
						found = append(found, m)
					}
				}
			}
		})
		return found
	})
}

func within(space facts.Space, all []meaning) []meaning {
	excluded := func(m meaning) bool { return m.id != 0 && !space.Admits(m.decl().Space) }
	if space == facts.AnySpace || !slices.ContainsFunc(all, excluded) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), excluded)
}

func (e *Engine) leafMeanings(f *lang.File, x *facts.Expr) []meaning {
	a, name := facts.ExprID(x.A), f.Text(x.Name)
	switch x.Op {
	case facts.OpBinding, facts.OpDeclared:
		if d := &f.Decls[x.A]; d.Kind == facts.KindImport {
			return e.meaningsOf(f, d.Value)
		}
		return []meaning{{ref: ref{f, facts.DeclID(x.A)}, declared: x.Op == facts.OpDeclared}}
	case facts.OpName:
		return within(x.Space(), e.unbound(f, name))
	case facts.OpImport:
		return e.imported(f, name)
	case facts.OpExport:
		if found := e.member(f, e.value(f, a), name); len(found) > 0 || f.Language.Rules().Described == nil {
			return found
		}
		return e.describedExport(f, a, name)
	case facts.OpMember:
		return within(x.Space(), e.memberOrIndexed(f, e.value(f, a), name))
	case facts.OpWhole:
		return e.wholeOf(e.meaningsOf(f, a))
	case facts.OpSupplied:
		return e.suppliers(f, x)
	case facts.OpKey:
		return e.literalKey(f, x)
	case facts.OpKeyword:
		return e.keyword(f, x)
	case facts.OpStar:
		if found := e.throughStar(f, a, name); e.decides(found) {
			return found
		}
		return e.meaningsOf(f, facts.ExprID(x.B))
	}
	return nil
}

// literalKey tells a field's name from a constant that indexes a map or an array.
func (e *Engine) literalKey(f *lang.File, x *facts.Expr) []meaning {
	literal := e.value(f, facts.ExprID(x.A))
	if len(e.member(f, literal, f.Language.Rules().Index)) > 0 && literal.kind != external {
		return e.meaningsOf(f, facts.ExprID(x.B))
	}
	return e.member(f, literal, f.Text(x.Name))
}

// imported prefers the project's own description of a module that is not in it.
func (e *Engine) imported(f *lang.File, specifier string) []meaning {
	m := f.Language.Import(e.reader, f, specifier)
	if described := f.Language.Rules().Described; described != nil {
		if name := described(e.reader, f, specifier, m); name != "" {
			return e.unbound(f, name)
		}
	}
	return moduleMeaning(m)
}

func moduleMeaning(m lang.Module) []meaning {
	switch {
	case m.InProject():
		return []meaning{{other: &Type{kind: module, module: &m}}}
	case m.External != "":
		return []meaning{{other: &Type{kind: external, name: m.External, module: &m}}}
	}
	return nil
}

// unbound looks up a name that its file does not bind.
func (e *Engine) unbound(f *lang.File, name string) []meaning {
	return e.exports.get(e, named{f, name, facts.ValueSpace}, func() []meaning {
		if !f.Language.Rules().StarsOnlyExport {
			if found := e.throughStars(f, name); e.decides(found) {
				return found
			}
		}
		for _, ambient := range f.Language.Ambient(e.reader, f) {
			if found := e.moduleMember(f, &ambient, name); e.decides(found) {
				return found
			}
		}
		return nil
	})
}

func (e *Engine) moduleMember(from *lang.File, m *lang.Module, name string) []meaning {
	if !m.InProject() {
		return e.externalMember(from, m.External, name)
	}
	if found := e.exportOfModule(from, m, name); e.decides(found) {
		return found
	}
	return moduleMeaning(from.Language.Submodule(e.reader, from, *m, name))
}

// exportOfModule takes the first provider's word, or all of theirs if declarations merge.
func (e *Engine) exportOfModule(from *lang.File, m *lang.Module, name string) (found []meaning) {
	if from.Builtin {
		return nil
	}
	for _, path := range from.Language.Providers(e.reader, e.origin, *m, name) {
		if file := e.reader.Source(path); file != nil {
			if more := e.export(file, name); len(found) == 0 {
				found = more
			} else {
				found = slices.Concat(found, more)
			}
		}
		if e.decides(found) && !from.Language.Rules().Structural {
			break
		}
	}
	return found
}

func (e *Engine) export(f *lang.File, name string) []meaning {
	return e.exports.get(e, named{file: f, name: name}, linked(e, func() []meaning {
		if value := e.reader.Export(f, name); value != 0 {
			return e.meaningsOf(f, value)
		}
		if f.Language.Rules().MethodsBesideType {
			return nil // there, what a file imports is for itself
		}
		if f.Language.Rules().WholeExport != "" {
			if found := e.throughWhole(f, name); e.decides(found) {
				return found
			}
		}
		return e.throughStars(f, name)
	}))
}

func (e *Engine) externalMember(from *lang.File, module, name string) []meaning {
	key := named{name: module + "." + name}
	found, ok := e.externals[key]
	if ok {
		return found
	}
	stub, usual := stubFile(from.Language, module)
	if stub != nil {
		if value := stub.Lookup(facts.Module, name); value != 0 {
			return e.meaningsOf(stub, value)
		}
	}
	found = []meaning{{other: &Type{kind: external, name: usual + "." + name}}}
	e.externals[key] = found
	return found
}

// builtin returns an instance of one of the language's own classes.
func (e *Engine) builtin(f *lang.File, name string, args ...*Type) *Type {
	if name == "" {
		return nil
	}
	if known, ok := e.builtins[name]; ok {
		return &Type{ref: known, args: args}
	}
	stub, _ := stubFile(f.Language, f.Language.Rules().Builtins)
	if stub == nil {
		return nil
	}
	for _, m := range within(facts.TypeSpace, e.meaningsOf(stub, stub.Lookup(facts.Module, name))) {
		if m.id != 0 {
			e.builtins[name] = m.ref
			return &Type{ref: m.ref, args: args}
		}
	}
	return nil
}

// throughStars looks for a name in a file's star imports, the last one first.
func (e *Engine) throughStars(f *lang.File, name string) []meaning {
	for _, star := range slices.Backward(f.ExprList(f.Stars)) {
		if found := e.throughStar(f, star, name); e.decides(found) {
			return found
		}
	}
	return nil
}

func (e *Engine) throughStar(f *lang.File, star facts.ExprID, name string) []meaning {
	source, rules := e.value(f, star), f.Language.Rules()
	switch {
	case source == nil:
		return nil
	case source.kind == external:
		// Only what we know an external module to have can come from it.
		found := e.externalMember(f, source.name, name)
		if len(found) > 0 && found[0].id == 0 && rules.Forms[found[0].other.name] == 0 {
			return nil
		}
		return found
	case source.kind != module:
		if rules.Described != nil {
			return e.member(f, source, name)
		}
		return nil
	}
	public := e.publicOfModule(source.module)
	switch {
	case public != nil && public.names[name]:
		return e.moduleMember(f, source.module, name)
	case (public == nil || public.open) && rules.StarTakes(name):
		return e.exportOfModule(f, source.module, name)
	}
	return nil
}

// publicList holds the names that a star import takes. An open one may have more.
type publicList struct {
	names map[string]bool
	open  bool
}

func (e *Engine) publicOfModule(m *lang.Module) *publicList {
	for _, path := range m.Files {
		if file := e.reader.Source(path); file != nil && file.Flags&facts.HasPublic != 0 {
			return e.public(file)
		}
	}
	return nil
}

func (e *Engine) public(f *lang.File) *publicList {
	return e.publics.get(e, slot{file: f}, func() *publicList {
		list := &publicList{names: map[string]bool{}, open: f.Flags&facts.OpenPublic != 0}
		for _, item := range f.ExprList(f.Public) {
			if x := &f.Exprs[item]; x.Op == facts.OpString {
				list.names[f.Text(x.Name)] = true
				continue
			}
			var borrowed *publicList // as in `__all__ += other.__all__`
			if found := e.meaningsOf(f, item); len(found) > 0 && found[0].id != 0 && found[0].file.Flags&facts.HasPublic != 0 {
				borrowed = e.public(found[0].file)
			}
			if list.open = list.open || borrowed == nil || borrowed.open; borrowed != nil {
				for name := range borrowed.names {
					list.names[name] = true
				}
			}
		}
		return list
	})
}

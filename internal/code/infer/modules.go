package infer

import (
	"iter"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// topLevelName is a name that a file exports or, given isUnbound, one that it uses without binding it.
type topLevelName struct {
	file      *lang.File
	name      string
	isUnbound bool
}

// ModuleMeaning returns a module as a meaning, or nothing if it was not found.
func ModuleMeaning(m lang.Module) []Meaning {
	switch {
	case m.InProject():
		return []Meaning{{Other: &Type{Kind: Module, Module: &m}}}
	case m.External != "":
		return []Meaning{{Other: &Type{Kind: External, Text: m.External, Module: &m}}}
	}
	return nil
}

// Unbound looks up a name that its file does not bind: in its star imports, then in the modules around it.
func (e *Engine) Unbound(f *lang.File, name string) []Meaning {
	return e.topLevel.get(e, topLevelName{f, name, true}, func() []Meaning {
		if found := e.throughStars(f, e.policies.Exports.StarImports(f), name); e.endsSearch(found) {
			return found
		}
		for _, ambient := range f.Language.Ambient(e.reader, f) {
			if found := e.moduleMember(f, &ambient, name); e.endsSearch(found) {
				return found
			}
		}
		return nil
	})
}

// AtTopLevel returns what a name means outside a file's functions.
func (e *Engine) AtTopLevel(f *lang.File, name string) []Meaning {
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind == facts.KindImport && f.Text(d.Name) == name {
			return e.MeaningsOf(f, d.Value)
		}
	}
	if found := e.Export(f, name); len(found) > 0 {
		return found
	}
	return e.Unbound(f, name)
}

// moduleMember returns what a module exports under a name, or else its submodule of that name.
func (e *Engine) moduleMember(from *lang.File, m *lang.Module, name string) []Meaning {
	if !m.InProject() {
		return e.externalMember(m.External, name)
	}
	if found := e.exportOfModule(from, m, name); e.endsSearch(found) {
		return found
	}
	return ModuleMeaning(from.Language.Submodule(e.reader, from, *m, name))
}

// exportOfModule asks the module's files in turn. The first that has the name decides, unless declarations merge.
func (e *Engine) exportOfModule(from *lang.File, m *lang.Module, name string) (found []Meaning) {
	if from.Builtin { // a stub knows nothing of the project
		return nil
	}
	for _, path := range from.Language.Providers(e.reader, e.origin, *m, name) {
		if file := e.reader.Source(path); file != nil {
			found = addMeanings(found, e.Export(file, name))
		}
		if e.endsSearch(found) && !from.Language.MergesDeclarations() {
			break
		}
	}
	return found
}

// Export returns what a file exports under a name, whether it declares that or passes it on.
func (e *Engine) Export(f *lang.File, name string) []Meaning {
	if f.Builtin {
		return e.MeaningsOf(f, f.Lookup(facts.Module, name))
	}
	return e.topLevel.get(e, topLevelName{file: f, name: name}, func() []Meaning {
		return followLink(e, func() []Meaning { return e.findExport(f, name) })
	})
}

func (e *Engine) findExport(f *lang.File, name string) []Meaning {
	if value := e.reader.Export(f, name); value != 0 {
		return e.MeaningsOf(f, value)
	}
	if whole := e.policies.Exports.Whole(e, f); whole != 0 {
		if found := e.exportOfWhole(f, whole, name); e.endsSearch(found) {
			return found
		}
	} else if f.Flags&facts.OwnDefault != 0 && f.Language.IsDefaultExport(name) {
		return ModuleMeaning(lang.Module{Files: []string{f.Path}})
	}
	return e.throughStars(f, e.policies.Exports.StarExports(f), name)
}

// importedName evaluates an OpExport, the b of `from a import b`.
func (e *Engine) importedName(f *lang.File, module facts.ExprID, name string) []Meaning {
	if found := e.memberFrom(f, e.Value(f, module), name); len(found) > 0 {
		return found
	}
	// A module that the project only describes is a namespace, which may stand for a value too.
	for _, m := range e.MeaningsOf(f, module) {
		if whole := wholeOfNamespace(m); whole != 0 {
			return e.exportOfWhole(m.File, whole, name)
		}
	}
	return nil
}

// exportOfWhole finds an export among the members of the value that stands for a module.
// Unless that value declares a default export, it is the default export itself.
func (e *Engine) exportOfWhole(f *lang.File, whole facts.ExprID, name string) []Meaning {
	found := e.memberFrom(f, e.Value(f, whole), name)
	isDeclared := len(found) > 0 && found[0].IsDeclaration()
	if !isDeclared && f.Language.IsDefaultExport(name) {
		return e.MeaningsOf(f, whole)
	}
	return found
}

// WholeOf replaces a module by the value that it exports in place of itself, if it has one.
func (e *Engine) WholeOf(found []Meaning) []Meaning {
	if len(found) != 1 {
		return found
	}
	m := found[0]
	if whole := wholeOfNamespace(m); whole != 0 {
		return e.MeaningsOf(m.File, whole)
	}
	if !m.Other.Is(Module) {
		return found
	}
	for file := range e.sources(m.Other.Module.Files) {
		if whole := e.policies.Exports.Whole(e, file); whole != 0 {
			return e.MeaningsOf(file, whole)
		}
	}
	return found
}

func wholeOfNamespace(m Meaning) facts.ExprID {
	if !m.IsNamespace() {
		return 0
	}
	return m.File.Lookup(m.ID, facts.WholeKey)
}

// sources yields those of some paths that are source files, and reads each only when it gets there.
func (e *Engine) sources(paths []string) iter.Seq[*lang.File] {
	return func(yield func(*lang.File) bool) {
		for _, path := range paths {
			if file := e.reader.Source(path); file != nil && !yield(file) {
				return
			}
		}
	}
}

package infer

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Targets returns the project's declarations that some meanings lead to, one for each name that is bound several times.
func (e *Engine) Targets(found []Meaning) []Ref { return e.appendTargets(nil, found) }

func (e *Engine) appendTargets(targets []Ref, found []Meaning) []Ref {
	for _, m := range found {
		target := e.forwarded(m).Ref
		if m.Other.Is(Module) && len(m.Other.Module.Files) > 0 {
			// A stub comes before the file that it describes.
			files := m.Other.Module.Files
			target = Ref{e.reader.Source(files[len(files)-1]), facts.Module}
		}
		if target.File == nil || target.File.Builtin {
			continue
		}
		target = e.Implementation(target)
		if !slices.ContainsFunc(targets, target.sharesName) {
			targets = append(targets, target)
		}
	}
	return targets
}

// Implementation moves from a declaration in a file of mere declarations to the one that runs,
// which is the one that people edit. Without one, the declaration stays as it is.
func (e *Engine) Implementation(described Ref) Ref {
	if described.File.Flags&facts.Stub == 0 || described.ID == facts.Module {
		return described
	}
	path := e.policies.Exports.Implementation(described.File)
	if path == "" {
		return described
	}
	file := e.reader.Source(path)
	if file == nil {
		return described
	}
	names := strings.Split(described.QualifiedName(), ".")
	found := e.Export(file, names[0])
	for _, name := range names[1:] {
		if len(found) > 0 && found[0].IsDeclaration() {
			owner := found[0]
			found = e.MeaningsOf(owner.File, owner.File.Lookup(owner.ID, name))
		}
	}
	if len(found) == 0 || !found[0].IsInProject() {
		return described
	}
	return found[0].Ref
}

// Mentioned returns the declaration that a dotted path in a string spells, if any.
func (e *Engine) Mentioned(f *lang.File, dotted string) (*lang.File, facts.DeclID) {
	e.StartQuestion(f)
	names := strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' || r == ':' })
	module := f.Language.Import(e.reader, f, names[0])
	return e.follow(ModuleMeaning(module), names[1:])
}

// Qualified returns the declaration that a chain of names means at the top of a file.
func (e *Engine) Qualified(f *lang.File, names []string) (*lang.File, facts.DeclID) {
	e.StartQuestion(f)
	return e.follow(e.Export(f, names[0]), names[1:])
}

func (e *Engine) follow(found []Meaning, members []string) (*lang.File, facts.DeclID) {
	for _, name := range members {
		if len(found) == 0 {
			return nil, 0
		}
		found = e.Member(e.ownerInPath(found[0]), name)
	}
	targets := e.Targets(found)
	if len(targets) == 0 {
		return nil, 0
	}
	return targets[0].File, targets[0].ID
}

// ownerInPath returns the type in which a dotted path goes on after some meaning. A class's name
// leads both to its own members and to those of its instances.
func (e *Engine) ownerInPath(m Meaning) *Type {
	if !m.IsDeclaration() {
		return m.Other
	}
	m = e.forwarded(m)
	value := e.TypeOf(m)
	if m.Decl().Kind.HasInstances() {
		return Join(value, &Type{Ref: m.Ref})
	}
	return value
}

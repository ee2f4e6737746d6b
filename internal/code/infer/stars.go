package infer

import (
	"maps"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file follows star imports and exports, which bind names that they do not spell.

// throughStars looks for a name in some stars of a file. A later one hides an earlier one.
func (e *Engine) throughStars(f *lang.File, stars []facts.ExprID, name string) []Meaning {
	for _, star := range slices.Backward(stars) {
		if found := e.throughStar(f, star, name); e.endsSearch(found) {
			return found
		}
	}
	return nil
}

func (e *Engine) throughStar(f *lang.File, star facts.ExprID, name string) []Meaning {
	source := e.Value(f, star)
	switch {
	case source == nil:
		return nil
	case source.Kind == External:
		return e.knownExternalMember(source.Text, name)
	case source.Kind != Module: // the namespace that describes a module
		return e.memberFrom(f, source, name)
	}
	public := e.publicNamesOf(source.Module)
	if public != nil && public.names[name] { // a listed name may be a submodule
		return e.moduleMember(f, source.Module, name)
	}
	if public.mayHaveMore() && e.policies.Exports.StarTakes(name) {
		return e.exportOfModule(f, source.Module, name)
	}
	return nil
}

// knownExternalMember keeps a library's star from claiming every name.
func (e *Engine) knownExternalMember(module, name string) []Meaning {
	found := e.externalMember(module, name)
	isUndescribed := len(found) > 0 && !found[0].IsDeclaration()
	if isUndescribed && !e.policies.Exports.IsKnownExternal(found[0].Other.Text) {
		return nil
	}
	return found
}

// publicList holds the names that a star takes from a module. It is nil for a module that does not list them.
type publicList struct {
	names map[string]bool
	// isOpen is set if the module adds names in a way that we cannot follow.
	isOpen bool
}

func (l *publicList) mayHaveMore() bool { return l == nil || l.isOpen }

func (e *Engine) publicNamesOf(m *lang.Module) *publicList {
	for file := range e.sources(m.Files) {
		if file.Flags&facts.HasPublic != 0 {
			return e.publicNames(file)
		}
	}
	return nil
}

func (e *Engine) publicNames(f *lang.File) *publicList {
	return e.publics.get(e, slot{file: f}, func() *publicList {
		list := &publicList{names: map[string]bool{}, isOpen: f.Flags&facts.OpenPublic != 0}
		for _, item := range f.ExprList(f.Public) {
			if x := &f.Exprs[item]; x.Op == facts.OpString {
				list.names[f.Text(x.Name)] = true
				continue
			}
			borrowed := e.borrowedNames(f, item)
			if borrowed.mayHaveMore() {
				list.isOpen = true
			}
			if borrowed != nil {
				maps.Copy(list.names, borrowed.names)
			}
		}
		return list
	})
}

// borrowedNames follows an item that is another module's list, as in `__all__ += other.__all__`.
func (e *Engine) borrowedNames(f *lang.File, item facts.ExprID) *publicList {
	found := e.MeaningsOf(f, item)
	if len(found) == 0 || !found[0].IsDeclaration() || found[0].File.Flags&facts.HasPublic == 0 {
		return nil
	}
	return e.publicNames(found[0].File)
}

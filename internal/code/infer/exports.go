package infer

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// wholeOf replaces each module by the value that it exports in place of itself, if any.
func (e *Engine) wholeOf(found []meaning) []meaning {
	if len(found) != 1 {
		return found
	}
	switch m := found[0]; {
	case m.id != 0 && m.decl().Kind == facts.KindNamespace:
		if whole := m.file.Lookup(m.id, m.rules().WholeExport); whole != 0 {
			return e.meaningsOf(m.file, whole)
		}
	case m.id == 0 && m.other.kind == module:
		for _, path := range m.other.module.Files {
			if file := e.reader.Source(path); file != nil {
				if whole := e.reader.Export(file, file.Language.Rules().WholeExport); whole != 0 {
					return e.meaningsOf(file, whole)
				}
			}
		}
	}
	return found
}

// throughWhole finds an export in the value that stands for a module.
func (e *Engine) throughWhole(f *lang.File, name string) []meaning {
	rules := f.Language.Rules()
	switch whole := e.reader.Export(f, rules.WholeExport); {
	case whole != 0:
		return e.exportOfValue(f, whole, name)
	case name == rules.DefaultExport && f.Flags&facts.OwnDefault != 0:
		return moduleMeaning(lang.Module{Files: []string{f.Path}})
	}
	return nil
}

func (e *Engine) exportOfValue(f *lang.File, whole facts.ExprID, name string) []meaning {
	found := e.member(f, e.value(f, whole), name)
	if name == f.Language.Rules().DefaultExport && (len(found) == 0 || found[0].id == 0) {
		return e.meaningsOf(f, whole)
	}
	return found
}

// describedExport is throughWhole for a module that the project only describes.
func (e *Engine) describedExport(f *lang.File, module facts.ExprID, name string) []meaning {
	for _, m := range e.meaningsOf(f, module) {
		if isNamespace(m) {
			if whole := m.file.Lookup(m.id, m.rules().WholeExport); whole != 0 {
				return e.exportOfValue(m.file, whole, name)
			}
		}
	}
	return nil
}

// addedMember finds a member that the project adds to an external type.
func (e *Engine) addedMember(from *lang.File, t *Type, name string) (found []meaning) {
	if additions := from.Language.Rules().Additions; additions != nil && t.module == nil && e.descend() {
		defer e.ascend()
		additions(e.reader, from, t.name, name, func(file *lang.File, export string) bool {
			for _, m := range e.export(file, export) {
				if len(found) == 0 && m.id != 0 && m.decl().Kind == facts.KindInterface {
					found = e.objectMember(nil, t, &Type{ref: m.ref}, name, 0)
				}
			}
			return len(found) > 0
		})
	}
	return found
}

// maxForwards stops exports that pass each other on.
const maxForwards = 8

// forwarded follows a field that only passes on a declaration, as in `{ send }`.
func (e *Engine) forwarded(m meaning) meaning {
	for i := 0; i < maxForwards && m.id != 0 && m.decl().Is(facts.Forwarding|facts.Exporting); i++ {
		found := e.meaningsOf(m.file, m.decl().Value)
		if len(found) == 0 || found[0].id == 0 || found[0].file.Builtin {
			break
		}
		if kind := found[0].decl().Kind; !m.decl().Is(facts.Exporting) && kind != facts.KindFunction && kind != facts.KindClass {
			break
		}
		m = found[0]
	}
	return m
}

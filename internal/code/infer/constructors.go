package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// constructor returns the constructor that calling a class runs, if someone wrote it.
func (e *Engine) constructor(class ref) []meaning {
	name := class.rules().Constructor
	for _, ancestor := range e.ancestors(class) {
		if ancestor.kind != instance || name == "" {
			break
		}
		if value := ancestor.file.Lookup(ancestor.id, name); value != 0 {
			return e.meaningsOf(ancestor.file, value)
		}
		if ancestor.decl().Is(facts.Record) {
			break
		}
	}
	return nil
}

// ConstructorArguments returns what callers of a class supply, as written. It reports
// false if that depends on code that we cannot see.
func (e *Engine) ConstructorArguments(f *lang.File, id facts.DeclID) ([]string, bool) {
	e.startQuestion(f)
	class := ref{f, id}
	if found := e.constructor(class); len(found) > 0 {
		m := found[0]
		if m.id == 0 || m.file.Builtin || !m.decl().Kind.IsCallable() {
			return nil, false
		}
		return []string{m.file.Text(m.detail().Arguments)}, true
	}
	line := e.ancestors(class)
	var names, arguments []string
	generated := false
	for _, ancestor := range slices.Backward(line) {
		if ancestor.kind != instance {
			continue
		}
		// The fields of a class that extends a record count if its base makes them, as pydantic's does.
		if !ancestor.decl().Is(facts.Record) && (!generated || !slices.ContainsFunc(line, isExternal)) {
			continue
		}
		generated = true
		for _, field := range fieldsOf(ancestor.ref) {
			name, text := field.file.Name(field.id), field.file.Text(field.detail().Arguments)
			if i := slices.Index(names, name); i >= 0 {
				arguments[i] = text
			} else {
				names, arguments = append(names, name), append(arguments, text)
			}
		}
	}
	return arguments, generated
}

func isExternal(t *Type) bool { return t.kind == external }

func fieldsOf(class ref) (fields []ref) {
	for _, member := range class.file.Entries(class.detail().Members) {
		class.file.Reaching(member.Value, func(id facts.DeclID) {
			if field := (ref{class.file, id}); field.decl().Kind == facts.KindField && field.decl().Is(facts.Argument) {
				fields = append(fields, field)
			}
		})
	}
	slices.SortFunc(fields, func(a, b ref) int { return int(a.id - b.id) })
	return fields
}

package infer

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// generatedWays gives the constructor that is made from a class's fields. record is the
// position in its line of the first ancestor that is marked so.
func (e *Engine) generatedWays(line []*Type, record int) []way {
	last := len(line) - 1
	switch form := e.formOf(line[0].file, line[last]); {
	case slices.ContainsFunc(line[:last], isExternal):
		return nil
	case form == lang.FormNamedTuple:
		return recordWay(line[record:last])
	case form == lang.FormKeyedRecord:
		return []way{{params: keywordsOf(line[:last]), takesMapping: true}}
	case form == lang.FormModel:
		return e.modelWays(line[:last])
	}
	return recordWay(line[record:])
}

// recordWay gives a constructor made from fields. Options such as kw_only may reorder them.
func recordWay(line []*Type) []way {
	w := way{anyOrder: true}
	for _, ancestor := range slices.Backward(line) {
		if ancestor.kind != instance || ancestor.decl().Is(facts.Structural) {
			return nil
		}
		if !ancestor.decl().Is(facts.Record) {
			continue
		}
		for _, field := range fieldsOf(ancestor.ref) {
			p := parameter{name: field.name(), flags: field.decl().Flags & facts.Optional}
			if strings.HasPrefix(p.name, "_") { // some libraries drop the underscore
				return nil
			}
			w.params = append(slices.DeleteFunc(w.params, func(other parameter) bool { return other.name == p.name }), p)
		}
	}
	if len(w.params) == 0 { // its fields are declared in some other way
		return nil
	}
	return []way{w}
}

// keywordsOf returns the fields of some classes as keyword parameters. A subclass's field replaces its base's.
func keywordsOf(line []*Type) (params []parameter) {
	for _, field := range inheritedFields(line) {
		params = append(params, parameter{field.name(), field.decl().Flags&facts.Optional | facts.KeywordOnly})
	}
	return params
}

func inheritedFields(line []*Type) (fields []ref) {
	for _, ancestor := range slices.Backward(line) {
		if ancestor.kind != instance {
			continue
		}
		for _, field := range fieldsOf(ancestor.ref) {
			fields = slices.DeleteFunc(fields, func(base ref) bool { return base.name() == field.name() })
			fields = append(fields, field)
		}
	}
	return fields
}

// modelWays is for a class that validates keyword arguments against its fields, as pydantic's do.
func (e *Engine) modelWays(line []*Type) []way {
	if slices.ContainsFunc(line, e.mayFillFields) {
		return nil
	}
	w := way{params: keywordsOf(line), takesAliases: true}
	for i, field := range inheritedFields(line) {
		// Whether a field that allows None needs a value depends on the library's version.
		if strings.HasPrefix(w.params[i].name, "_") || e.allowsNothing(field.file, field.decl().Type) {
			w.params[i].flags |= facts.Optional
		}
	}
	return []way{w}
}

func (e *Engine) mayFillFields(class *Type) (fills bool) {
	f := class.file
	for _, entry := range f.Entries(class.detail().Members) {
		f.Reaching(entry.Value, func(member facts.DeclID) {
			for _, decorator := range f.ExprList(f.Detail(member).Decorators) {
				fills = fills || class.rules().Edits.FillsFields(e.externalName(f, decorator))
			}
		})
	}
	return fills
}

// externalName returns the dotted name of what a decorator calls, if that is no part of the project.
func (e *Engine) externalName(f *lang.File, id facts.ExprID) string {
	if x := &f.Exprs[id]; x.Op == facts.OpCall {
		id = facts.ExprID(x.A)
	}
	if found := e.meaningsOf(f, id); len(found) == 1 && found[0].id == 0 {
		return found[0].other.name
	}
	return ""
}

// allowsNothing reports a written type that may take the language's null. Types keep no trace of that.
func (e *Engine) allowsNothing(f *lang.File, written facts.ExprID) bool {
	switch x := &f.Exprs[written]; x.Op {
	case facts.OpUnion:
		return e.allowsNothing(f, facts.ExprID(x.A)) || e.allowsNothing(f, facts.ExprID(x.B))
	case facts.OpIndex:
		form := e.formOf(f, e.written(f, facts.ExprID(x.A)))
		return form == lang.FormUnion || form == lang.FormWrapper && e.allowsNothing(f, f.ExprList(facts.List(x.B))[0])
	}
	t := e.written(f, written)
	return t.isVacant() || e.formOf(f, t) == lang.FormAnything
}

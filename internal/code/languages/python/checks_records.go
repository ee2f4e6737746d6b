package python

import (
	"slices"
	"strings"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file gives the constructors that dataclasses, named tuples, typed dictionaries and pydantic make from fields.

// generatedLists is given a class's line of ancestors, and the position of the first record in it.
func generatedLists(e *infer.Engine, line []*infer.Type, firstRecord int) []checks.ParameterList {
	last := len(line) - 1
	classes, root := line[:last], line[last]
	if slices.ContainsFunc(classes, infer.IsExternal) { // it may add fields, or a constructor
		return nil
	}
	switch formOf(root) {
	case namedTupleForm:
		return dataclassLists(classes[firstRecord:])
	case typedDictForm:
		return []checks.ParameterList{{Parameters: asKeywords(inheritedFields(classes)), TakesMapping: true}}
	case modelForm:
		return modelLists(e, classes)
	}
	return dataclassLists(line[firstRecord:])
}

// dataclassLists allows any order, since options such as kw_only may change it.
func dataclassLists(line []*infer.Type) []checks.ParameterList {
	isUnknown := func(t *infer.Type) bool { return t.Kind != infer.Instance || t.Decl().Is(facts.Structural) }
	if slices.ContainsFunc(line, isUnknown) {
		return nil
	}
	records := slices.DeleteFunc(slices.Clone(line), func(t *infer.Type) bool { return !infer.IsRecord(t) })
	list := checks.ParameterList{AnyOrder: true}
	for _, field := range inheritedFields(records) {
		if strings.HasPrefix(field.Name(), "_") { // attrs drops the underscore
			return nil
		}
		list.Parameters = append(list.Parameters, checks.Parameter{Name: field.Name(), Flags: field.Decl().Flags & facts.Optional})
	}
	if len(list.Parameters) == 0 { // its fields are declared in some other way
		return nil
	}
	return []checks.ParameterList{list}
}

// inheritedFields returns the fields of some classes, a base's first. A subclass's field replaces its base's.
func inheritedFields(line []*infer.Type) (fields []infer.Ref) {
	for _, ancestor := range slices.Backward(line) {
		if ancestor.Kind != infer.Instance {
			continue
		}
		for _, field := range ancestor.ArgumentFields() {
			fields = slices.DeleteFunc(fields, func(inherited infer.Ref) bool { return inherited.Name() == field.Name() })
			fields = append(fields, field)
		}
	}
	return fields
}

func asKeywords(fields []infer.Ref) (parameters []checks.Parameter) {
	for _, field := range fields {
		flags := field.Decl().Flags&facts.Optional | facts.KeywordOnly
		parameters = append(parameters, checks.Parameter{Name: field.Name(), Flags: flags})
	}
	return parameters
}

// modelLists is for pydantic, which validates keyword arguments against the fields and their aliases.
func modelLists(e *infer.Engine, line []*infer.Type) []checks.ParameterList {
	if slices.ContainsFunc(line, func(class *infer.Type) bool { return mayFillFields(e, class) }) {
		return nil
	}
	fields := inheritedFields(line)
	parameters := asKeywords(fields)
	for i, field := range fields {
		// Whether a field that allows None needs a value depends on the library's version.
		if strings.HasPrefix(field.Name(), "_") || allowsNone(e, field.File, field.Decl().Type) {
			parameters[i].Flags |= facts.Optional
		}
	}
	return []checks.ParameterList{{Parameters: parameters, TakesAliases: true}}
}

// mayFillFields reports a model with a validator that may supply the fields which a caller left out.
func mayFillFields(e *infer.Engine, class *infer.Type) bool {
	if class.Kind != infer.Instance {
		return true
	}
	var decorators []facts.ExprID
	for _, member := range class.OwnMembers() {
		class.File.Reaching(member.Value, func(id facts.DeclID) {
			decorators = append(decorators, infer.Ref{File: class.File, ID: id}.Decorators()...)
		})
	}
	return slices.ContainsFunc(decorators, func(decorator facts.ExprID) bool {
		name, _ := e.DecoratorName(class.File, decorator)
		return name == "pydantic.model_validator" || name == "pydantic.root_validator"
	})
}

// allowsNone reads the annotation itself, since types keep no trace of None.
func allowsNone(e *infer.Engine, f *lang.File, written facts.ExprID) bool {
	switch x := &f.Exprs[written]; x.Op {
	case facts.OpUnion:
		return allowsNone(e, f, facts.ExprID(x.A)) || allowsNone(e, f, facts.ExprID(x.B))
	case facts.OpIndex:
		form := formOf(e.Written(f, facts.ExprID(x.A)))
		arguments := f.ExprList(facts.List(x.B))
		return form == unionForm || form == wrapperForm && len(arguments) > 0 && allowsNone(e, f, arguments[0])
	}
	t := e.Written(f, written)
	return t.IsVacant() || formOf(t) == anyForm
}

package infer

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Constructor returns the constructor that calling a class runs, if someone wrote it.
func (e *Engine) Constructor(class Ref) []Meaning {
	key := e.policies.Vocabulary.Constructor
	if key == "" {
		return nil
	}
	for _, ancestor := range e.Ancestors(class) {
		if ancestor.Kind != Instance {
			break
		}
		if value := ancestor.File.Lookup(ancestor.ID, key); value != 0 {
			return e.MeaningsOf(ancestor.File, value)
		}
		if IsRecord(ancestor) {
			break
		}
	}
	return nil
}

// IsRecord reports a class whose constructor is generated from its fields.
func IsRecord(t *Type) bool { return t.Is(Instance) && t.Decl().Is(facts.Record) }

// ArgumentFields returns the fields of a class's own body that a generated constructor takes, in order.
func (r Ref) ArgumentFields() (fields []Ref) {
	for _, member := range r.OwnMembers() {
		r.File.Reaching(member.Value, func(id facts.DeclID) {
			if d := &r.File.Decls[id]; d.Kind == facts.KindField && d.Is(facts.Argument) {
				fields = append(fields, Ref{r.File, id})
			}
		})
	}
	slices.SortFunc(fields, func(a, b Ref) int { return cmp.Compare(a.ID, b.ID) })
	return fields
}

// ConstructorArguments returns what callers of a class supply, as it is written for a reader. It
// reports false if that depends on code that we cannot see.
func (e *Engine) ConstructorArguments(f *lang.File, class facts.DeclID) (written []string, ok bool) {
	e.StartQuestion(f)
	var parameters []Ref
	if constructors := e.Constructor(Ref{f, class}); len(constructors) > 0 {
		first := constructors[0]
		parameters, ok = []Ref{first.Ref}, first.IsInProject() && first.Decl().Kind.IsCallable()
	} else {
		parameters, ok = generatedParameters(e.Ancestors(Ref{f, class}))
	}
	if !ok {
		return nil, false
	}
	for _, parameter := range parameters {
		written = append(written, parameter.File.Text(parameter.Detail().Arguments))
	}
	return written, true
}

// generatedParameters lists the fields of a line of records, a base's first. One that a subclass declares again keeps its place.
func generatedParameters(line []*Type) (fields []Ref, isGenerated bool) {
	// A library's base may make a record of every subclass, as pydantic's does.
	isInherited := slices.ContainsFunc(line, IsExternal)
	for _, ancestor := range slices.Backward(line) {
		if !IsRecord(ancestor) && (ancestor.Kind != Instance || !isGenerated || !isInherited) {
			continue
		}
		isGenerated = true
		for _, field := range ancestor.ArgumentFields() {
			earlier := slices.IndexFunc(fields, func(other Ref) bool { return other.Name() == field.Name() })
			if earlier >= 0 {
				fields[earlier] = field
			} else {
				fields = append(fields, field)
			}
		}
	}
	return fields, isGenerated
}

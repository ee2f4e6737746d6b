package typescript

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// annotationPolicy gives a type argument that is left out its default.
type annotationPolicy struct{ infer.PlainAnnotations }

// Name implements infer.Annotations.
func (p annotationPolicy) Name(e *infer.Engine, f *lang.File, name facts.ExprID) *infer.Type {
	return p.Apply(e, f, name, nil)
}

// Apply implements infer.Annotations. A name that means no type stands for the instances of its
// value, as in JSDoc, or for that value itself, as an enum's member does.
func (annotationPolicy) Apply(e *infer.Engine, f *lang.File, name facts.ExprID, arguments []facts.ExprID) *infer.Type {
	args := e.WrittenAll(f, arguments)
	var asType, asValue *infer.Type
	for _, m := range e.WholeOf(e.MeaningsOf(f, name)) {
		if t, isType := declaredType(e, m, args); isType {
			asType = infer.Join(asType, t)
		} else if t := typeOfNamedValue(e, m, args); t != nil {
			asValue = t
		}
	}
	return cmp.Or(asType, asValue)
}

func declaredType(e *infer.Engine, m infer.Meaning, args []*infer.Type) (t *infer.Type, isType bool) {
	if !m.IsDeclaration() {
		return e.TypeNamedBy(m), true
	}
	switch d := m.Decl(); d.Kind {
	case facts.KindClass, facts.KindInterface:
		return &infer.Type{Ref: m.Ref, Args: e.BindWithDefaults(m.DeclaredParameters(), args).Values()}, true
	case facts.KindAlias:
		return e.Substitute(e.Written(m.File, d.Type), e.BindWithDefaults(m.DeclaredParameters(), args)), true
	case facts.KindEnum:
		return e.Value(m.File, d.Value), true
	case facts.KindTypeParameter, facts.KindNamespace:
		return e.TypeNamedBy(m), true
	}
	return nil, false
}

func typeOfNamedValue(e *infer.Engine, m infer.Meaning, args []*infer.Type) *infer.Type {
	switch value := e.TypeOf(m); {
	case value != nil && value.IsLiteral:
		return value
	case value.Is(infer.Class), value.Is(infer.Function):
		return e.InstancesOf(value, args)
	}
	return nil
}

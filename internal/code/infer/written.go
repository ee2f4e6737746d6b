package infer

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Written returns the type that an annotation stands for.
func (e *Engine) Written(f *lang.File, id facts.ExprID) *Type {
	switch f.Exprs[id].Op {
	case facts.OpUnknown:
		return nil
	case facts.OpNothing:
		return nullTypes[f.Exprs[id].B]
	}
	return e.types.get(e, slot{f, int32(id), askWritten}, func() *Type { return e.evaluateWritten(f, id) })
}

// WrittenAll is Written for each of some annotations.
func (e *Engine) WrittenAll(f *lang.File, ids []facts.ExprID) (types []*Type) {
	for _, id := range ids {
		types = append(types, e.Written(f, id))
	}
	return types
}

// evaluateWritten has a case for each facts.Op that is a type.
func (e *Engine) evaluateWritten(f *lang.File, id facts.ExprID) *Type {
	x := &f.Exprs[id]
	a, b := facts.ExprID(x.A), facts.ExprID(x.B)
	list := func() []facts.ExprID { return f.ExprList(facts.List(x.B)) }
	switch x.Op {
	case facts.OpName, facts.OpMember, facts.OpImport:
		if f.Flags&facts.CommentTypes != 0 { // nothing has checked them
			e.MarkApproximate()
		}
		return e.policies.Annotations.Name(e, f, id)
	case facts.OpIndex:
		return e.policies.Annotations.Apply(e, f, a, list())
	case facts.OpBinding:
		return typeDeclaredInPlace(Ref{f, facts.DeclID(x.A)})
	case facts.OpSelf:
		return receiverType(f, x)
	case facts.OpUnion:
		return e.unionOf(f, id, e.Written)
	case facts.OpOperator: // A | B, where a type is an ordinary expression
		return Join(e.Needed(e.Written(f, a)), e.Needed(e.Written(f, b)))
	case facts.OpIntersection:
		return intersect(e.Needed(e.Written(f, a)), e.Needed(e.Written(f, b)))
	case facts.OpTuple:
		return e.Tuple(e.WrittenAll(f, list()))
	case facts.OpBuiltin:
		return e.Builtin(f.Text(x.Name), e.WrittenAll(f, list())...)
	case facts.OpAnything:
		return top
	case facts.OpLiteral:
		return e.literalOf(f, x)
	case facts.OpSubset:
		return e.Written(f, a).Each(func(whole *Type) *Type {
			part := *whole
			part.subset = x
			return &part
		})
	case facts.OpTypeOf:
		return e.Value(f, a)
	case facts.OpExtends:
		return e.InstancesOf(e.Value(f, a), e.WrittenAll(f, list()))
	case facts.OpPredicate:
		return e.Predicate(x.B, e.Written(f, a))
	}
	return nil
}

// typeDeclaredInPlace returns a type that is spelled out where it is used, such as func(int) or { a: A }.
func typeDeclaredInPlace(r Ref) *Type {
	switch kind := r.Decl().Kind; {
	case kind == facts.KindAlias:
		return &Type{Kind: Computed, Ref: r}
	case kind == facts.KindTypeParameter:
		return &Type{Kind: Variable, Ref: r}
	case kind.IsCallable():
		return &Type{Kind: Function, Ref: r}
	}
	return &Type{Ref: r}
}

// TypeNamedBy returns the type that a meaning declares, without type arguments, or nil if it is no type.
func (e *Engine) TypeNamedBy(m Meaning) *Type {
	if m.Other.Is(External) {
		return m.Other
	}
	switch {
	case m.IsKind(facts.KindClass), m.IsKind(facts.KindInterface):
		return &Type{Ref: m.Ref}
	case m.IsKind(facts.KindTypeParameter):
		return &Type{Kind: Variable, Ref: m.Ref}
	case m.IsKind(facts.KindAlias):
		return e.Written(m.File, m.Decl().Type)
	}
	return nil
}

// aliasParameters returns the type parameters of a generic alias: those that it lists, or else those in the type that it means.
func (e *Engine) aliasParameters(f *lang.File, name facts.ExprID, meant *Type) []*Type {
	if found := e.MeaningsOf(f, name); len(found) > 0 && found[0].IsKind(facts.KindAlias) {
		if listed := found[0].DeclaredParameters(); len(listed) > 0 {
			return listed
		}
	}
	return CollectVariables(nil, meant)
}

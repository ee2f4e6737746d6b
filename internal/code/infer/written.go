package infer

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// written returns the type that an annotation stands for.
func (e *Engine) written(f *lang.File, id facts.ExprID) *Type {
	switch f.Exprs[id].Op {
	case facts.OpUnknown:
		return nil
	case facts.OpNothing:
		return null
	}
	return e.types.get(e, slot{f, int32(id), askWritten}, func() *Type {
		if f.Language.Rules().Structural {
			return e.spelled(f, id)
		}
		return e.writtenForm(f, id)
	})
}

func (e *Engine) writtenForm(f *lang.File, id facts.ExprID) (t *Type) {
	switch x := &f.Exprs[id]; x.Op {
	case facts.OpName, facts.OpMember:
		for _, m := range e.meaningsOf(f, id) {
			t = join(t, e.part(e.namedType(m)))
		}
	case facts.OpUnion, facts.OpOperator:
		t = join(e.part(e.written(f, facts.ExprID(x.A))), e.part(e.written(f, facts.ExprID(x.B))))
	case facts.OpIndex:
		t = e.applied(f, x)
	case facts.OpTuple:
		t = e.tuple(f, mapExprs(f, facts.List(x.B), e.written))
	case facts.OpBuiltin:
		t = e.builtin(f, f.Text(x.Name), mapExprs(f, facts.List(x.B), e.written)...)
	case facts.OpBinding: // a type that is spelled out in place
		if t = (&Type{ref: ref{f, facts.DeclID(x.A)}}); t.decl().Kind.IsCallable() {
			t.kind = function
		}
	case facts.OpSelf:
		t = self(f, x)
	}
	return t
}

func (e *Engine) namedType(m meaning) *Type {
	if m.id == 0 {
		return keepIf(m.other, m.other.kind == external)
	}
	switch d := m.decl(); d.Kind {
	case facts.KindClass, facts.KindInterface:
		return &Type{ref: m.ref}
	case facts.KindTypeParameter:
		return &Type{kind: variable, ref: m.ref}
	case facts.KindAlias:
		return e.written(m.file, d.Type)
	case facts.KindVariable, facts.KindField:
		if d.Type == 0 && !d.Is(facts.OnInstance) {
			return e.written(m.file, d.Value)
		}
	}
	return nil
}

func (e *Engine) formOf(f *lang.File, t *Type) lang.Form {
	if t == nil || t.kind != external {
		return 0
	}
	return f.Language.Rules().Forms[t.name]
}

// applied evaluates a generic type with its arguments.
func (e *Engine) applied(f *lang.File, x *facts.Expr) *Type {
	generic := e.written(f, facts.ExprID(x.A))
	exprs := f.ExprList(facts.List(x.B))
	if generic == nil || len(exprs) == 0 {
		return generic
	}
	args := mapExprs(f, facts.List(x.B), e.written)
	var t *Type
	switch e.formOf(f, generic) {
	case lang.FormUnion:
		for _, arg := range args {
			t = join(t, e.part(arg))
		}
		return t
	case lang.FormLiteral:
		for _, value := range exprs {
			t = join(t, e.value(f, value))
		}
		return t
	case lang.FormGuard:
		t = e.builtin(f, f.Language.Rules().Number, args[0])
		t.name = predicateName(0)
		return t
	case lang.FormWrapper:
		return args[0]
	case lang.FormClass:
		return classOf(args[0])
	case lang.FormCallable:
		if t = e.builtin(f, f.Language.Rules().Callable, args[len(args)-1]); len(args) == 2 && f.Exprs[exprs[0]].Op == facts.OpTuple {
			t.items = args[0].items
		}
		return t
	case lang.FormTypeParameters:
		return &Type{kind: external, name: generic.name, args: args}
	}
	if alias := e.aliasParameters(f, facts.ExprID(x.A), generic); len(alias) > 0 {
		return e.substitute(generic, bindAll(alias, args), false)
	}
	if generic.kind != instance {
		return generic
	}
	if tuple := e.builtin(f, f.Language.Rules().Tuple); tuple != nil && tuple.ref == generic.ref {
		if exprs[len(exprs)-1] != 0 { // otherwise it ends in an ellipsis
			return e.tuple(f, args)
		}
		args = args[:1]
	}
	return &Type{ref: generic.ref, args: args}
}

// aliasParameters returns the type parameters of a generic alias.
func (e *Engine) aliasParameters(f *lang.File, name facts.ExprID, meant *Type) []*Type {
	if found := e.meaningsOf(f, name); len(found) > 0 && found[0].id != 0 && found[0].decl().Kind == facts.KindAlias {
		if listed := declaredParameters(found[0].ref); len(listed) > 0 {
			return listed
		}
	}
	return collectVariables(meant, nil, 0)
}

func declaredParameters(r ref) []*Type {
	var params []*Type
	for _, id := range r.file.DeclList(r.detail().TypeParams) {
		params = append(params, &Type{kind: variable, ref: ref{r.file, id}})
	}
	return params
}

// typeParameters returns a class's type parameters: those that it lists, or else
// those that its bases mention.
func (e *Engine) typeParameters(class ref) []*Type {
	return e.ancestry.get(e, class.slot(askTypeParameters), func() []*Type {
		params := declaredParameters(class)
		if len(params) > 0 || class.rules().Structural {
			return params
		}
		for _, id := range class.file.ExprList(class.detail().Bases) {
			if class.file.Exprs[id].Op != facts.OpIndex {
				continue
			}
			base := e.written(class.file, id)
			if e.formOf(class.file, base) == lang.FormTypeParameters {
				return collectVariables(base, nil, 0)
			}
			params = collectVariables(base, params, 0)
		}
		return params
	})
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// value returns the type of an expression's value.
func (e *Engine) value(f *lang.File, id facts.ExprID) *Type {
	switch x := &f.Exprs[id]; {
	case x.Op == facts.OpUnknown:
		return nil
	case x.Op == facts.OpNothing:
		return null
	case x.Op == facts.OpBinding, x.Op == facts.OpDeclared:
		return e.typeOfDecl(ref{f, facts.DeclID(x.A)}, x.Op == facts.OpDeclared)
	case x.Op == facts.OpName && f.Exprs[x.A].Op == facts.OpBinding:
		return e.value(f, facts.ExprID(x.A))
	}
	return e.types.get(e, slot{f, int32(id), askValue}, func() *Type { return e.evaluate(f, id) })
}

func (e *Engine) evaluate(f *lang.File, id facts.ExprID) *Type {
	x, rules := &f.Exprs[id], f.Language.Rules()
	a, b := facts.ExprID(x.A), facts.ExprID(x.B)
	switch x.Op {
	case facts.OpName:
		if a != 0 {
			return e.value(f, a)
		}
		return e.typeOfAll(e.meaningsOf(f, id))
	case facts.OpMember:
		return e.memberValue(f, id)
	case facts.OpImport, facts.OpExport, facts.OpStar, facts.OpWhole:
		return e.typeOfAll(e.meaningsOf(f, id))
	case facts.OpUnion:
		return e.unionOf(f, id, e.value)
	case facts.OpCall:
		if callee := e.value(f, a); callee != nil {
			return e.call(callee, e.callArguments(f, x))
		}
		return nil
	case facts.OpArgument:
		return e.expectedArgument(f, &f.Exprs[a], int(x.B))
	case facts.OpParameter:
		return e.expectedParameter(f, e.value(f, a), int(x.B))
	case facts.OpResult:
		return e.expectedResult(f, e.value(f, a))
	case facts.OpFallback:
		if t := e.value(f, a); !t.isVacant() && t.kind != anything {
			return t
		}
		e.approximate = true
		return e.value(f, b)
	case facts.OpKey:
		return e.fieldType(f, id)
	case facts.OpMerge, facts.OpLookup, facts.OpAssigned, facts.OpGuard:
		return e.structuralValue(f, x)
	case facts.OpIndex:
		return e.index(f, id)
	case facts.OpSlice:
		return e.value(f, a).each(func(t *Type) *Type {
			if t.kind == instance && t.file.Builtin {
				return &Type{ref: t.ref, args: t.args}
			}
			return keepIf(t, rules.MethodsBesideType) // there, slicing cannot be redefined
		})
	case facts.OpOperator:
		return e.callMember(e.value(f, a), f.Text(x.Name), argumentsOf(f, argument{expr: b}))
	case facts.OpAwait:
		return e.await(f, e.value(f, a))
	case facts.OpElement:
		return e.element(f, e.value(f, a), x.Flags&facts.Awaited != 0)
	case facts.OpUnpack:
		return e.reduced(e.value(f, a)).each(func(t *Type) *Type {
			if items := e.itemsOf(t); int(x.B) < len(items) {
				return items[x.B]
			}
			return e.element(f, t, false)
		})
	case facts.OpEnter:
		if x.Flags&facts.Awaited != 0 {
			return e.await(f, e.callMember(e.value(f, a), rules.AsyncEnter, argumentsOf(f)))
		}
		return e.callMember(e.value(f, a), rules.Enter, argumentsOf(f))
	case facts.OpInstance:
		return instanceOf(e.value(f, a))
	case facts.OpTyped:
		return e.written(f, a)
	case facts.OpSelf:
		return self(f, x)
	case facts.OpSuper:
		t := &Type{kind: super, ref: ref{f, facts.DeclID(x.A)}, of: self(f, x)}
		if b != 0 {
			t.args = instanceOf(e.value(f, b)).alternatives()
		}
		return keepIf(t, b == 0 || len(t.args) == 1)
	case facts.OpSupplied:
		return e.supplied(f, id)
	}
	return e.literal(f, x)
}

// fieldType returns the type of the field that a literal's key names, or nil if the key is a value.
func (e *Engine) fieldType(f *lang.File, key facts.ExprID) *Type {
	found := e.meaningsOf(f, key)
	if len(found) != 1 || found[0].id == 0 || found[0].decl().Kind != facts.KindField {
		return nil
	}
	return e.typeOf(found[0])
}

func (e *Engine) literal(f *lang.File, x *facts.Expr) *Type {
	switch rules := f.Language.Rules(); x.Op {
	case facts.OpBuiltin:
		return e.builtin(f, f.Text(x.Name), mapExprs(f, facts.List(x.B), e.value)...)
	case facts.OpTuple:
		items := mapExprs(f, facts.List(x.B), e.value)
		e.approximate = e.approximate || slices.Contains(items, nil)
		return e.tuple(f, items)
	case facts.OpNumber:
		return e.builtin(f, rules.Number)
	case facts.OpString:
		return e.builtin(f, rules.String)
	case facts.OpLiteral:
		classes := [...]string{facts.StringLiteral: rules.String, facts.NumberLiteral: rules.Number, facts.BooleanLiteral: rules.Boolean}
		return e.literalOf(f, classes[x.B], f.Text(x.Name))
	}
	return nil
}

func mapExprs(f *lang.File, list facts.List, evaluate func(*lang.File, facts.ExprID) *Type) []*Type {
	return mapIDs(f, f.ExprList(list), evaluate)
}

func mapIDs(f *lang.File, ids []facts.ExprID, evaluate func(*lang.File, facts.ExprID) *Type) []*Type {
	var types []*Type
	for _, item := range ids {
		types = append(types, evaluate(f, item))
	}
	return types
}

func (e *Engine) tuple(f *lang.File, items []*Type) *Type {
	var anyItem *Type
	for _, item := range items {
		anyItem = join(anyItem, item)
	}
	t := e.builtin(f, f.Language.Rules().Tuple, anyItem)
	if t != nil {
		t.items = items
	}
	return t
}

func self(f *lang.File, x *facts.Expr) *Type {
	t := &Type{kind: variable, ref: ref{f, facts.DeclID(x.A)}}
	if x.Flags&facts.OfClass != 0 {
		return classOf(t)
	}
	return t
}

// unionOf walks nested unions in a loop: a long function can nest thousands.
func (e *Engine) unionOf(f *lang.File, id facts.ExprID, evaluate func(*lang.File, facts.ExprID) *Type) (t *Type) {
	var seen map[facts.ExprID]bool
	for stack, count := []facts.ExprID{id}, 0; len(stack) > 0; count++ {
		id, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if count == 16 {
			seen = map[facts.ExprID]bool{}
		}
		if count > 2*maxAlternatives && count%4 == 0 && !e.step() { // alternatives that are known already take no step of their own
			return t
		}
		if x := &f.Exprs[id]; x.Op != facts.OpUnion {
			t = join(t, e.part(evaluate(f, id)))
		} else if !seen[id] {
			if stack = append(stack, facts.ExprID(x.B), facts.ExprID(x.A)); seen != nil {
				seen[id] = true
			}
		}
	}
	return t
}

func (e *Engine) memberValue(f *lang.File, id facts.ExprID) *Type {
	x := &f.Exprs[id]
	if f.Text(x.Name) == f.Language.Rules().ClassOfInstance {
		return classOf(e.value(f, facts.ExprID(x.A)))
	}
	if x.B == 0 {
		return e.typeOfAll(e.meaningsOf(f, id))
	}
	known := e.value(f, facts.ExprID(x.B))
	if f.Exprs[x.B].Op == facts.OpGuard || f.Language.Rules().Structural {
		return known
	}
	return refine(e.typeOfAll(e.meaningsOf(f, id)), known)
}

// refine prefers what was assigned to what is declared, unless it says less, as [] does
// beside list[Item].
func refine(declared, assigned *Type) *Type {
	saysLess := func(t *Type) bool {
		return t.kind == external || t.kind == instance && (t.file.Builtin || slices.Contains(t.args, nil))
	}
	if assigned.isVacant() || declared != nil && slices.ContainsFunc(assigned.alternatives(), saysLess) {
		return declared
	}
	return assigned
}

func (e *Engine) typeOfDecl(r ref, declared bool) *Type {
	q := askBinding
	if declared {
		q = askDeclared
	}
	return e.types.get(e, r.slot(q), func() *Type {
		d := r.decl()
		switch {
		case d.Space == facts.TypeSpace && d.Kind != facts.KindImport:
			return nil
		case d.Kind == facts.KindNamespace, d.Kind == facts.KindEnum, d.Kind == facts.KindInterface && d.Name == 0:
			return &Type{ref: ref{r.file, d.First}}
		}
		switch d.Kind {
		case facts.KindImport:
			return e.typeOfAll(e.meaningsOf(r.file, d.Value))
		case facts.KindClass, facts.KindInterface:
			return classOf(&Type{ref: r})
		case facts.KindAlias:
			return classOf(e.written(r.file, d.Type))
		case facts.KindFunction, facts.KindMethod:
			return e.decorated(r)
		case facts.KindParameter:
			return e.parameter(r)
		case facts.KindVariable, facts.KindField:
			switch {
			case d.Type == 0:
				return e.value(r.file, d.Value)
			case declared:
				return e.written(r.file, d.Type)
			}
			return refine(e.written(r.file, d.Type), e.value(r.file, d.Value))
		}
		return nil
	})
}

func (e *Engine) parameter(r ref) *Type {
	d := r.decl()
	t := e.written(r.file, d.Type)
	switch {
	case d.Is(facts.Variadic) && !r.rules().Structural:
		return e.builtin(r.file, r.rules().Variadic, t)
	case d.Is(facts.KeywordRest):
		return e.builtin(r.file, r.rules().Keywords, nil, t)
	case d.Is(facts.Receiver) && d.Value != 0 && (t == nil || t.kind == variable || t.kind == class):
		return e.value(r.file, d.Value)
	case d.Type == 0:
		// A default says what a caller may pass, and not what it must.
		source := r.file.Exprs[d.Value].Op
		e.approximate = e.approximate || source != facts.OpParameter && source != facts.OpSupplied
		return e.value(r.file, d.Value)
	}
	return t
}

// decorated applies the decorators that say what they return. The others nearly
// always wrap a function in one that behaves the same.
func (e *Engine) decorated(r ref) *Type {
	t := &Type{kind: function, ref: r}
	for _, id := range slices.Backward(r.file.ExprList(r.detail().Decorators)) {
		if transparent, _ := e.isTransparent(r.file, id); !transparent {
			e.approximate = true
		}
		decorator := e.value(r.file, id)
		if decorator == nil || decorator.kind == function && decorator.decl().Type == 0 {
			continue
		}
		result := e.call(decorator, argumentsOf(r.file, argument{known: t}))
		if result != nil && result.kind == instance && !slices.Contains(result.args, nil) {
			t = result
		}
	}
	return t
}

func (e *Engine) typeOfAll(found []meaning) (t *Type) {
	for _, m := range found {
		t = join(t, e.part(e.typeOf(m)))
	}
	return t
}

func keepIf(t *Type, keep bool) *Type {
	if keep {
		return t
	}
	return nil
}

func (e *Engine) index(f *lang.File, id facts.ExprID) *Type {
	x := &f.Exprs[id]
	indexes := f.ExprList(facts.List(x.B))
	return e.value(f, facts.ExprID(x.A)).each(func(t *Type) *Type {
		if t.kind == class && e.isEnum(t.of) {
			return t.of
		}
		if t.kind == class || t.kind == external {
			return classOf(e.written(f, id))
		}
		if t.kind == function {
			return instantiate(t, mapExprs(f, facts.List(x.B), e.written))
		}
		if len(indexes) == 1 && t.kind == instance {
			if at, items := &f.Exprs[indexes[0]], e.itemsOf(t); at.Op == facts.OpNumber && at.B >= 0 && int(at.B) < len(items) {
				return items[at.B]
			} else if at.Op == facts.OpString && e.isKeyedRecord(t) {
				return e.typeOfAll(e.member(f, t, f.Text(at.Name)))
			}
		}
		return e.callMember(t, f.Language.Rules().Index, e.arguments(f, facts.List(x.B)))
	})
}

// itemsOf returns the items of a tuple, which may be one with named fields.
func (e *Engine) itemsOf(t *Type) (items []*Type) {
	if t.kind == variable && t.decl().Is(facts.Positional) {
		t = e.bound(t)
	}
	if t.kind != instance {
		return nil
	}
	if !t.decl().Is(facts.Positional) {
		return t.items
	}
	for _, field := range fieldsOf(t.ref) {
		items = append(items, e.typeOfAll(e.member(t.file, t, t.file.Name(field.id))))
	}
	return items
}

// isKeyedRecord reports a dictionary whose keys are declared as fields.
func (e *Engine) isKeyedRecord(t *Type) bool {
	return slices.ContainsFunc(e.ancestors(t.ref), func(ancestor *Type) bool {
		return ancestor.kind == instance && ancestor.decl().Is(facts.Record) && ancestor.decl().Is(facts.Structural)
	})
}

// instantiate gives a generic function its first type arguments.
func instantiate(t *Type, args []*Type) *Type {
	params, instantiated := declaredParameters(t.ref), *t
	instantiated.env = append(bindAll(params[:min(len(params), len(args))], args), t.env...)
	return &instantiated
}

func (e *Engine) await(f *lang.File, t *Type) *Type {
	if f.Language.Rules().Structural {
		return e.settle(f, t, 0)
	}
	return e.typeOfAll(e.member(f, t, f.Language.Rules().Await))
}

func (e *Engine) element(f *lang.File, t *Type, async bool) *Type {
	if t != nil && t.kind == class {
		return keepIf(t.of, e.isEnum(t.of))
	}
	if iterator := e.asFunction(t); iterator != nil && f.Language.Rules().IteratesFunctions {
		if callback := e.parameterTypes(iterator); len(callback) == 1 {
			return e.tuple(f, e.parameterTypes(e.asFunction(callback[0])))
		}
	}
	steps := f.Language.Rules().Iterate
	if async {
		steps = f.Language.Rules().AsyncIterate
	}
	for _, step := range steps {
		t = e.callMember(t, step, argumentsOf(f))
	}
	if async {
		return e.await(f, t)
	}
	return keepIf(t, len(steps) > 0)
}

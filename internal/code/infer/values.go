package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Value returns the type of an expression's value.
func (e *Engine) Value(f *lang.File, id facts.ExprID) *Type {
	// The commonest expressions need no entry of their own in the memo.
	switch x := &f.Exprs[id]; {
	case x.Op == facts.OpUnknown:
		return nil
	case x.Op == facts.OpNothing:
		return nullTypes[x.B]
	case x.Op == facts.OpBinding, x.Op == facts.OpDeclared:
		return e.typeOfDeclaration(Ref{f, facts.DeclID(x.A)}, x.Op == facts.OpDeclared)
	case x.Op == facts.OpName && f.Exprs[x.A].Op == facts.OpBinding:
		return e.Value(f, facts.ExprID(x.A))
	}
	return e.types.get(e, slot{f, int32(id), askValue}, func() *Type { return e.evaluate(f, id) })
}

func (e *Engine) valuesOf(f *lang.File, list facts.List) (types []*Type) {
	for _, id := range f.ExprList(list) {
		types = append(types, e.Value(f, id))
	}
	return types
}

// evaluate has a case for each facts.Op that is a value, whose comment says what its operands are.
func (e *Engine) evaluate(f *lang.File, id facts.ExprID) *Type {
	x := &f.Exprs[id]
	a, b := facts.ExprID(x.A), facts.ExprID(x.B)
	operators, isAsync := e.policies.Operators, x.Flags&facts.Awaited != 0
	switch x.Op {
	// Names and members
	case facts.OpName:
		if a != 0 {
			return e.Value(f, a)
		}
		return e.TypeOfAll(e.MeaningsOf(f, id))
	case facts.OpImport, facts.OpExport, facts.OpStar, facts.OpWhole:
		return e.TypeOfAll(e.MeaningsOf(f, id))
	case facts.OpMember:
		return e.memberValue(f, id)
	case facts.OpKey:
		return e.keyedFieldType(f, id)
	case facts.OpSelf:
		return receiverType(f, x)
	case facts.OpSuper:
		return e.superType(f, x)
	case facts.OpSupplied:
		return e.suppliedType(f, id)

	// Control flow
	case facts.OpUnion:
		return e.unionOf(f, id, e.Value)
	case facts.OpGuard:
		return e.narrowByTest(f, x)
	case facts.OpAssigned:
		return e.narrowByAssignment(f, x)
	case facts.OpFallback:
		return e.valueOrFallback(f, a, b)

	// Calls, and what they expect
	case facts.OpCall:
		if callee := e.Value(f, a); callee != nil {
			return e.Call(callee, CallOf(f, x))
		}
	case facts.OpArgument:
		return e.expectedArgument(f, &f.Exprs[a], int(x.B))
	case facts.OpParameter:
		return e.expectedParameter(e.Value(f, a), int(x.B))
	case facts.OpResult:
		return e.ResultOfAnyCall(e.Value(f, a))

	// Operators
	case facts.OpOperator:
		return e.CallMember(e.Value(f, a), f.Text(x.Name), &Call{File: f, Arguments: []Argument{{Expr: b}}})
	case facts.OpIndex:
		return e.Value(f, a).Each(func(t *Type) *Type { return operators.Subscript(e, t, f, id) })
	case facts.OpLookup:
		if object := e.Value(f, a); object != nil {
			return e.lookup(object, e.Value(f, b))
		}
	case facts.OpSlice:
		return e.Value(f, a).Each(operators.Slice)
	case facts.OpAwait:
		return operators.Await(e, e.Value(f, a))
	case facts.OpElement:
		return operators.Element(e, e.Value(f, a), isAsync)
	case facts.OpEnter:
		return operators.Enter(e, e.Value(f, a), isAsync)
	case facts.OpUnpack:
		return e.unpack(e.Value(f, a), int(x.B))

	// Values that spell their type
	case facts.OpInstance:
		return e.InstancesOf(e.Value(f, a), nil)
	case facts.OpTyped:
		return e.Written(f, a)
	case facts.OpMerge:
		return &Type{Kind: Merged, Args: []*Type{e.Value(f, a), e.Value(f, b)}}
	case facts.OpBuiltin:
		return e.Builtin(f.Text(x.Name), e.valuesOf(f, facts.List(x.B))...)
	case facts.OpTuple:
		items := e.valuesOf(f, facts.List(x.B))
		if slices.Contains(items, nil) {
			e.MarkApproximate()
		}
		return e.Tuple(items)
	case facts.OpNumber:
		return e.Builtin(e.policies.Vocabulary.Number)
	case facts.OpBoolean:
		return e.Builtin(e.policies.Vocabulary.Boolean)
	case facts.OpString:
		return e.Builtin(e.policies.Vocabulary.String)
	case facts.OpLiteral:
		return e.literalValue(f, x)
	}
	return nil
}

// Await returns what awaiting a value gives.
func (e *Engine) Await(t *Type) *Type { return e.policies.Operators.Await(e, t) }

// Element returns what iterating over a value yields.
func (e *Engine) Element(t *Type, isAsync bool) *Type {
	return e.policies.Operators.Element(e, t, isAsync)
}

func (e *Engine) memberValue(f *lang.File, id facts.ExprID) *Type {
	member := &f.Exprs[id]
	if f.Text(member.Name) == e.policies.Vocabulary.ClassOfInstance {
		return ClassOf(e.Value(f, facts.ExprID(member.A)))
	}
	// The walker may have seen the member tested or assigned on the way here.
	known := facts.ExprID(member.B)
	switch {
	case known == 0:
		return e.TypeOfAll(e.MeaningsOf(f, id))
	case isNarrowing(f, known):
		return e.Value(f, known)
	}
	assigned := e.Value(f, known)
	return preferAssigned(e.TypeOfAll(e.MeaningsOf(f, id)), assigned)
}

// keyedFieldType returns the type of the field that a literal's key names, or nil if the key is a value.
func (e *Engine) keyedFieldType(f *lang.File, key facts.ExprID) *Type {
	found := e.MeaningsOf(f, key)
	if len(found) != 1 || !found[0].IsKind(facts.KindField) {
		return nil
	}
	return e.TypeOf(found[0])
}

// receiverType is a variable, since a subclass that inherits the method has a receiver of its own type.
func receiverType(f *lang.File, x *facts.Expr) *Type {
	receiver := &Type{Kind: Variable, Ref: Ref{f, facts.DeclID(x.A)}}
	if x.Flags&facts.OfClass != 0 {
		return ClassOf(receiver)
	}
	return receiver
}

func (e *Engine) superType(f *lang.File, x *facts.Expr) *Type {
	t := &Type{Kind: Super, Ref: Ref{f, facts.DeclID(x.A)}, Of: receiverType(f, x)}
	if x.B == 0 {
		return t
	}
	// super(Other, self) goes on after Other.
	t.Args = e.InstancesOf(e.Value(f, facts.ExprID(x.B)), nil).Alternatives()
	if len(t.Args) != 1 {
		return nil
	}
	return t
}

func (e *Engine) suppliedType(f *lang.File, request facts.ExprID) (t *Type) {
	for _, supplier := range e.MeaningsOf(f, request) {
		t = Join(t, e.policies.Injection.Supplied(e, supplier.Ref))
	}
	return t
}

func (e *Engine) valueOrFallback(f *lang.File, value, fallback facts.ExprID) *Type {
	if t := e.Value(f, value); !t.IsVacant() && t.Kind != Top {
		return t
	}
	e.MarkApproximate()
	return e.Value(f, fallback)
}

// unpack returns the item at a position. Where the number of items is not fixed, any element may stand there.
func (e *Engine) unpack(sequence *Type, position int) *Type {
	return e.Reduced(sequence).Each(func(t *Type) *Type {
		if items := e.policies.Operators.Items(e, t); position < len(items) {
			return items[position]
		}
		return e.Element(t, false)
	})
}

// InstancesOf returns what a value makes if it is used as a class. A tuple stands for any of
// its classes, as in Python's `except (A, B)`.
func (e *Engine) InstancesOf(classes *Type, typeArguments []*Type) *Type {
	return e.Apparent(classes).Each(func(t *Type) *Type {
		switch {
		case t.Kind == External:
			return t
		case t.Kind == Class && lacksTypeArguments(t.Of):
			args := e.BindWithDefaults(t.Of.DeclaredParameters(), typeArguments).Values()
			return &Type{Ref: t.Of.Ref, Env: t.Of.Env, Args: args}
		case t.Kind == Class:
			return t.Of
		case t.IsBuiltin(e.policies.Vocabulary.Tuple):
			return e.instancesOfAny(t.Items)
		}
		constructors := e.policies.Calls.Signatures(e, t, true)
		if len(constructors) == 0 {
			return nil
		}
		first := constructors[0]
		return e.Substitute(e.outcomeOf(first), e.BindWithDefaults(e.unknownsOf(first), typeArguments))
	})
}

func (e *Engine) instancesOfAny(classes []*Type) (either *Type) {
	if !e.Descend() {
		return nil
	}
	defer e.Ascend()
	for _, class := range classes {
		either = Join(either, e.InstancesOf(class, nil))
	}
	return either
}

func lacksTypeArguments(object *Type) bool { return object.Kind == Instance && len(object.Args) == 0 }

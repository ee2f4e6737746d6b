package typescript

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

// typeDetectors catch the types that no declaration or expression has claimed.
func typeDetectors() []detector {
	return []detector{walk.OnStatement(func(w *walker, n node) { w.annotations(n) }, "type_annotation", "type_arguments")}
}

func (w *walker) annotations(list node) (types []exprID) {
	for n := list.First(); n.Exists(); n = n.Next() {
		types = append(types, w.annotation(n))
	}
	return types
}

// localAnnotation is annotation for a type whose members no other file can name.
func (w *walker) localAnnotation(n node) exprID {
	return w.locally(func() exprID { return w.annotation(n) })
}

// annotation returns the type that a node spells.
func (w *walker) annotation(n node) exprID {
	switch n.Kind() {
	case "":
		return 0
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation", "parenthesized_type",
		"readonly_type", "optional_type", "type_predicate_annotation", "asserts_annotation", "flow_maybe_type":
		return w.annotation(n.First())
	case "asserts":
		if !n.Has("type_predicate") { // `asserts a` names no type
			return w.Nothing()
		}
		return w.annotation(n.First())
	case "predefined_type":
		return w.keywordType(n.Text())
	case "type_identifier", "identifier":
		if n.Text() == "bigint" { // the grammar takes this keyword for a name
			return w.keywordType(n.Text())
		}
		return w.typeName(n.Span(), facts.InType)
	case "nested_type_identifier", "member_expression":
		return w.typeMember(w.qualifier(n.First()), cmp.Or(n.Field("name"), n.Field("property")).Span(), facts.InType)
	case "call_expression":
		return w.qualifier(n)
	case "generic_type":
		return w.Operation(facts.OpIndex, w.annotation(n.First()), w.annotations(n.Field("type_arguments"))...)
	case "this_type", "this":
		return w.selfType()
	case "literal_type":
		return w.literalType(n.First())
	case "template_literal_type":
		for part := range n.Children() {
			w.annotation(part.First())
		}
		return w.Unary(facts.OpSubset, w.Builtin("String"), 0)
	case "union_type":
		return w.unionType(n)
	case "intersection_type":
		if !n.First().Next().Exists() {
			return w.annotation(n.First())
		}
		return w.Binary(facts.OpIntersection, w.annotation(n.First()), w.annotation(n.First().Next()))
	case "array_type":
		return w.Builtin("Array", w.annotation(n.First()))
	case "tuple_type":
		return w.tupleType(n)
	case "type_query":
		return w.Unary(facts.OpTypeOf, w.queried(n.First()), 0)
	case "type_predicate":
		return w.predicate(n.Field("name").Text(), w.annotation(n.Field("type")))
	}
	return w.spelledOutType(n)
}

// spelledOutType handles the types that need a nameless declaration.
func (w *walker) spelledOutType(n node) exprID {
	switch whole := n.Span(); n.Kind() {
	case "object_type":
		if clause := n.First().Child("mapped_type_clause"); clause.Exists() {
			return w.mappedType(n.First(), clause)
		}
		return w.namelessType(facts.KindInterface, whole, func(id declID) { w.typeMembers(id, n) })
	case "function_type":
		return w.namelessType(facts.KindFunction, whole, func(id declID) { w.functionBody(id, n, callable{}) })
	case "constructor_type":
		return w.namelessType(facts.KindInterface, whole, func(id declID) { w.signature(id, newKey, n) })
	case "index_type_query":
		return w.computed(whole, func() exprID { return w.Unary(facts.OpKeyOf, w.annotation(n.First()), 0) })
	case "lookup_type":
		return w.computed(whole, func() exprID { return w.lookup(w.annotation(n.First()), w.annotation(n.First().Next())) })
	case "conditional_type":
		return w.conditionalType(n)
	case "infer_type":
		return w.inferType(n)
	}
	return 0
}

func (w *walker) namelessType(kind facts.Kind, whole span, fill func(declID)) exprID {
	id, owner := w.nameless(kind, whole), w.owner
	w.owner = id
	fill(id)
	w.owner = owner
	return w.Binding(id)
}

// computed wraps a type that can be worked out only once its type parameters have values.
func (w *walker) computed(whole span, definition func() exprID) exprID {
	return w.namelessType(facts.KindAlias, whole, func(id declID) { w.SetType(id, definition()) })
}

// literalType allows for the literals whose text we do not keep.
func (w *walker) literalType(value node) exprID {
	t := w.Visit(value)
	if w.Exprs[t].Op == facts.OpBuiltin {
		return w.Unary(facts.OpSubset, t, 0)
	}
	return t
}

func (w *walker) keywordType(keyword string) exprID {
	switch keyword {
	case "string", "number", "boolean":
		return w.Builtin(classByTypeOf[keyword])
	case "null":
		return w.Nothing()
	case "void", "undefined":
		return w.undefined()
	case "never":
		return w.Constant(facts.Expr{Op: facts.OpNothing, B: facts.Never})
	case "bigint":
		return w.Builtin("_BigInt")
	case "any", "unknown":
		return w.anything()
	case "object":
		return w.Builtin("_Object")
	}
	return w.Builtin("_Symbol")
}

func (w *walker) selfType() exprID {
	if w.self == 0 {
		return 0
	}
	return w.selfValue(receiver{class: w.self})
}

// typeName reads the name of a type or, without flags, of a namespace. JSDoc may name a
// value for the class that it is.
func (w *walker) typeName(name span, flags facts.ExprFlags) exprID {
	if name.IsEmpty() {
		return 0
	}
	x := facts.Expr{Role: facts.Read, Flags: flags, Name: w.Str(w.SourceOf(name)), Start: name.Start}
	v := w.Find(x.Name, facts.TypeSpace)
	if w.isJavaScript && (v != nil || w.Find(x.Name, facts.ValueSpace) != nil) {
		x.Flags = 0
	}
	if v == nil && x.Flags == 0 {
		v = w.Find(x.Name, facts.ValueSpace)
	}
	return w.read(v, x)
}

func (w *walker) typeMember(qualifier exprID, name span, flags facts.ExprFlags) exprID {
	if qualifier == 0 || name.IsEmpty() {
		return 0
	}
	return w.Member(qualifier, w.SourceOf(name), name.Start, flags)
}

// qualifier returns the namespace or module before the dot in a type's name.
func (w *walker) qualifier(n node) exprID {
	if specifier, ok := importType(n); ok {
		return w.importOf(specifier, facts.Deferred)
	}
	switch n.Kind() {
	case "identifier":
		return w.typeName(n.Span(), 0)
	case "nested_identifier", "member_expression":
		return w.typeMember(w.qualifier(n.First()), n.Field("property").Span(), 0)
	}
	return 0
}

// queried returns the value after `typeof`.
func (w *walker) queried(n node) exprID {
	if _, ok := importType(n); ok {
		return w.Unary(facts.OpWhole, w.qualifier(n), 0)
	}
	if n.Kind() == "member_expression" {
		return w.typeMember(w.queried(n.First()), n.Field("property").Span(), facts.InValue)
	}
	return w.Visit(n)
}

// unionType takes the long chain that the grammar makes of a union in a loop.
func (w *walker) unionType(n node) exprID {
	var rest []node
	for ; n.Kind() == "union_type"; n = n.First() {
		rest = append(rest, n.First().Next())
	}
	either := w.annotation(n)
	for i := len(rest) - 1; i >= 0; i-- {
		either = w.Union(either, w.annotation(rest[i]))
	}
	return either
}

func (w *walker) tupleType(n node) exprID {
	var items []exprID
	hasRest := false
	for item := range n.Children() {
		written := item
		switch item.Kind() {
		case "required_parameter", "optional_parameter": // it has a label
			written = item.Field("type")
		case "rest_type":
			written = item.First()
		}
		if item.Kind() == "rest_type" || item.First().Kind() == "rest_pattern" {
			hasRest = true
			items = append(items, w.elementType(written))
		} else {
			items = append(items, w.annotation(written))
		}
	}
	if hasRest {
		return w.Builtin("Array", w.AnyOf(items))
	}
	return w.Operation(facts.OpTuple, 0, items...)
}

// elementType returns `A[number]`.
func (w *walker) elementType(array node) exprID {
	return w.computed(array.Span(), func() exprID { return w.lookup(w.annotation(array), w.Builtin("Number")) })
}

// predicate returns the result of a type guard of the function's parameter, or of `this`.
func (w *walker) predicate(subject string, written exprID) exprID {
	position := receiverPosition
	if w.function != nil && subject != "this" {
		eachParameter(w.function.parameters, func(index int, p parameter) {
			if p.pattern.Text() == subject {
				position = index
			}
		})
	}
	return w.Add(facts.Expr{Op: facts.OpPredicate, A: int32(written), B: int32(position)})
}

func (w *walker) conditionalType(n node) exprID {
	return w.computed(n.Span(), func() exprID {
		subject := w.annotation(n.Field("left"))
		mark := w.Enter() // what the pattern infers is in scope only if it matches
		pattern := w.inferringPattern(n.Field("right"))
		matched := w.annotation(n.Field("consequence"))
		w.Leave(mark)
		unmatched := w.annotation(n.Field("alternative"))
		return w.Operation(facts.OpConditional, 0, subject, pattern, matched, unmatched)
	})
}

// inferringPattern reads the type after `extends`, and makes each `infer` in it a type parameter of the conditional type.
func (w *walker) inferringPattern(n node) exprID {
	var inferred []declID
	outer := w.inferred
	w.inferred = &inferred
	for inner := range n.Descendants() { // they are in scope beyond any function type around them
		w.announceInferred(inner)
	}
	w.announceInferred(n)
	pattern := w.annotation(n)
	w.inferred = outer
	w.SetTypeParams(w.owner, inferred)
	return pattern
}

func (w *walker) announceInferred(n node) {
	if n.Kind() != "infer_type" {
		return
	}
	name := n.First()
	v := w.Hoist(w.Str(name.Text()), facts.TypeSpace)
	if v.FirstDecl() == 0 { // a pattern may infer one name twice
		*w.inferred = append(*w.inferred, w.typeParameter(name.Span(), n.Span()))
	}
}

func (w *walker) inferType(n node) exprID {
	param := w.Find(w.Str(n.First().Text()), facts.TypeSpace).FirstDecl()
	bound := w.annotation(n.First().Next())
	if w.inferred == nil || param == 0 {
		return 0
	}
	w.SetType(param, bound)
	return w.Binding(param)
}

func (w *walker) mappedType(signature, clause node) exprID {
	return w.computed(signature.Span(), func() exprID {
		keys := w.annotation(clause.Field("type"))
		mark := w.Enter()
		key := w.typeParameter(clause.Field("name").Span(), clause.Span())
		w.SetTypeParams(w.owner, []declID{key})
		value := w.annotation(signature.Field("type"))
		renamed := w.annotation(clause.Field("alias"))
		w.Leave(mark)
		return w.Operation(facts.OpMapped, w.keyedType(keys), keys, value, renamed)
	})
}

// keyedType returns T for `keyof T`, and for a type parameter that extends it.
func (w *walker) keyedType(keys exprID) exprID {
	if w.Exprs[keys].Op == facts.OpName {
		if named := w.boundDecl(w.Operand(keys)); named.Kind == facts.KindTypeParameter {
			keys = named.Type
		}
	}
	// A computed type is the Type of a nameless alias.
	if definition := w.boundDecl(keys).Type; w.Exprs[definition].Op == facts.OpKeyOf {
		return w.Operand(definition)
	}
	return 0
}

// boundDecl returns the declaration of an OpBinding, and the zero Decl for anything else.
func (w *walker) boundDecl(e exprID) facts.Decl {
	if x := w.Exprs[e]; x.Op == facts.OpBinding {
		return w.Decls[x.A]
	}
	return facts.Decl{}
}

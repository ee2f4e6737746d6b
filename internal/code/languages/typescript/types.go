package typescript

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// typeDetectors catch the types that no declaration or expression has claimed.
func typeDetectors() []detector {
	return []detector{lang.OnStatement(func(w *walker, n node) { w.annotations(n) }, "type_annotation", "type_arguments")}
}

func (w *walker) annotations(list node) (types []exprID) {
	for n := list.First(); n.Exists(); n = n.Next() {
		types = append(types, w.annotation(n))
	}
	return types
}

// annotation returns the type that a node spells.
func (w *walker) annotation(n node) exprID {
	switch n.Kind() {
	case "":
		return 0
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation", "parenthesized_type",
		"readonly_type", "optional_type", "type_predicate_annotation", "asserts_annotation", "asserts", "flow_maybe_type":
		if n.Kind() == "asserts" && n.First().Kind() != "type_predicate" {
			return w.nothing()
		}
		return w.annotation(n.First())
	case "predefined_type":
		return w.keywordType(n.Text())
	case "type_identifier", "identifier":
		return w.typeName(spanOf(n), facts.InType)
	case "nested_type_identifier", "member_expression":
		return w.typeMember(w.qualifier(n.First()), spanOf(cmp.Or(n.Field("name"), n.Field("property"))), facts.InType)
	case "call_expression":
		return w.qualifier(n)
	case "generic_type":
		return w.operation(facts.OpIndex, w.annotation(n.First()), w.annotations(n.Field("type_arguments"))...)
	case "this_type", "this":
		return w.selfType()
	case "literal_type":
		return w.visitFirst(n)
	case "template_literal_type":
		for part := range n.Children() {
			w.annotation(part.First())
		}
		return w.builtin("String")
	case "union_type":
		return w.unionType(n)
	case "intersection_type":
		if !n.First().Next().Exists() {
			return w.annotation(n.First())
		}
		return w.binary(facts.OpIntersection, w.annotation(n.First()), w.annotation(n.First().Next()))
	case "array_type":
		return w.builtin("Array", w.annotation(n.First()))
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
	switch whole := spanOf(n); n.Kind() {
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
	return w.namelessType(facts.KindAlias, whole, func(id declID) { w.setType(id, definition()) })
}

func (w *walker) keywordType(keyword string) exprID {
	switch keyword {
	case "string", "number", "boolean":
		return w.builtin(classByTypeOf[keyword])
	case "void", "never", "null", "undefined":
		return w.nothing()
	case "any", "unknown":
		return w.anything()
	case "object":
		return w.builtin("_Object")
	}
	return w.builtin("_Symbol")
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
	if name.start == name.end {
		return 0
	}
	x := facts.Expr{Role: facts.Read, Flags: flags, Name: w.Str(w.source(name)), Start: name.start}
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
	if qualifier == 0 || name.start == name.end {
		return 0
	}
	return w.Member(qualifier, w.source(name), name.start, flags)
}

// qualifier returns the namespace or module before the dot in a type's name.
func (w *walker) qualifier(n node) exprID {
	if specifier, ok := w.importType(n); ok {
		return w.importOf(specifier, facts.Deferred)
	}
	switch n.Kind() {
	case "identifier":
		return w.typeName(spanOf(n), 0)
	case "nested_identifier", "member_expression":
		return w.typeMember(w.qualifier(n.First()), spanOf(n.Field("property")), 0)
	}
	return 0
}

// queried returns the value after `typeof`.
func (w *walker) queried(n node) exprID {
	if _, ok := w.importType(n); ok {
		return w.Unary(facts.OpWhole, w.qualifier(n), 0)
	}
	if n.Kind() == "member_expression" {
		return w.typeMember(w.queried(n.First()), spanOf(n.Field("property")), facts.InValue)
	}
	return w.visit(n)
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
	fixed := true
	for item := range n.Children() {
		isRest := item.Kind() == "rest_type" || item.First().Kind() == "rest_pattern"
		switch item.Kind() {
		case "required_parameter", "optional_parameter":
			item = item.Field("type")
		case "rest_type":
			item = item.First()
		}
		if fixed = fixed && !isRest; isRest {
			items = append(items, w.computed(spanOf(item), func() exprID { return w.lookup(w.annotation(item), w.builtin("Number")) }))
		} else {
			items = append(items, w.annotation(item))
		}
	}
	if fixed {
		return w.operation(facts.OpTuple, 0, items...)
	}
	return w.builtin("Array", w.anyOf(items))
}

// predicate returns the result of a type guard of the function's parameter, or of `this`.
func (w *walker) predicate(subject string, written exprID) exprID {
	position := -1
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
	return w.computed(spanOf(n), func() exprID {
		subject := w.annotation(n.Field("left"))
		var inferred []declID
		outer, mark := w.inferred, w.Enter()
		w.inferred = &inferred
		for inner := range n.Field("right").Descendants() { // they are in scope beyond any function type around them
			w.announceInferred(inner)
		}
		w.announceInferred(n.Field("right"))
		pattern := w.annotation(n.Field("right"))
		w.inferred = outer
		matched := w.annotation(n.Field("consequence"))
		w.Leave(mark)
		w.setTypeParameters(w.owner, inferred)
		return w.operation(facts.OpConditional, 0, subject, pattern, matched, w.annotation(n.Field("alternative")))
	})
}

func (w *walker) announceInferred(n node) {
	if name := n.First(); n.Kind() == "infer_type" && len(w.Hoist(w.Str(name.Text()), facts.TypeSpace).Decls) == 0 {
		*w.inferred = append(*w.inferred, w.typeParameter(spanOf(name), spanOf(n)))
	}
}

func (w *walker) inferType(n node) exprID {
	v, bound := w.Find(w.Str(n.First().Text()), facts.TypeSpace), w.annotation(n.First().Next())
	if w.inferred == nil || v == nil || len(v.Decls) == 0 {
		return 0
	}
	w.setType(v.Decls[0], bound)
	return w.Binding(v.Decls[0])
}

func (w *walker) mappedType(signature, clause node) exprID {
	return w.computed(spanOf(signature), func() exprID {
		keys := w.annotation(clause.Field("type"))
		defer w.Leave(w.Enter())
		key := w.typeParameter(spanOf(clause.Field("name")), spanOf(clause))
		w.setTypeParameters(w.owner, []declID{key})
		return w.operation(facts.OpMapped, w.keyedType(keys), keys, w.annotation(signature.Field("type")), w.annotation(clause.Field("alias")))
	})
}

// keyedType returns T for `keyof T`, and for a type parameter that extends it.
func (w *walker) keyedType(keys exprID) exprID {
	x := w.Exprs[keys]
	if bound := w.Exprs[x.A]; x.Op == facts.OpName && bound.Op == facts.OpBinding && w.Decls[bound.A].Kind == facts.KindTypeParameter {
		x = w.Exprs[w.Decls[bound.A].Type]
	}
	if x.Op == facts.OpBinding {
		if definition := w.Exprs[w.Decls[x.A].Type]; definition.Op == facts.OpKeyOf {
			return exprID(definition.A)
		}
	}
	return 0
}

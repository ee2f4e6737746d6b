package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

// assignment is what a target is given.
type assignment struct {
	statement node
	// source is the assigned expression, if the target gets it whole.
	source, annotation node
	value, declared    exprID
	doc                string
	// declaresOnly marks `x: int`, which binds nothing.
	declaresOnly bool
}

func assignmentDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).expressionStatement, "expression_statement"),
		lang.On(func(w *walker, n node) exprID { return w.assignment(n, "") }, "assignment"),
		lang.OnStatement((*walker).augmentedAssignment, "augmented_assignment"),
		lang.On((*walker).namedExpression, "named_expression"),
		lang.OnStatement((*walker).typeAlias, "type_alias_statement"),
		lang.OnStatement((*walker).globalOrNonlocal, "global_statement", "nonlocal_statement"),
	}
}

func (w *walker) expressionStatement(n node) {
	for child := range n.Children() {
		switch {
		case child.Kind() == "assignment" && w.function == nil:
			w.assignment(child, docText(n.Next()))
		case child.Kind() == "call":
			w.Discard(w.visit(child))
		case child.Kind() != "string" || child.Has("interpolation"):
			w.visit(child)
		}
	}
}

// dictionaryFits records the written type that a dictionary display must have, which may be a typed dictionary.
func (w *walker) dictionaryFits(value, written exprID) {
	if x := w.Exprs[value]; x.Op == facts.OpBuiltin && x.Name == w.Str(dictClass) {
		w.Fits(value, w.Unary(facts.OpTyped, written, 0))
	}
}

// home returns the scope that binds a name.
func (w *walker) home(name facts.Str) *scope.Scope {
	if w.function != nil && w.Current == w.function.scope {
		if elsewhere := w.function.elsewhere[name]; elsewhere != nil {
			return elsewhere
		}
	}
	return w.Current
}

func (w *walker) globalOrNonlocal(n node) {
	if w.function == nil {
		return
	}
	if w.function.elsewhere == nil {
		w.function.elsewhere = map[facts.Str]*scope.Scope{}
	}
	for identifier := range n.Children() {
		name := w.Str(identifier.Text())
		home := w.Root
		if n.Kind() == "nonlocal_statement" {
			home = enclosingFunction(w.function.scope, name)
		}
		w.function.elsewhere[name] = home
		w.visit(identifier)
	}
}

// enclosingFunction returns the function around s that binds a name, or else the nearest.
func enclosingFunction(s *scope.Scope, name facts.Str) *scope.Scope {
	nearest := s.Parent.Activation()
	for outer := nearest; outer.Kind == scope.Function; outer = outer.Parent.Activation() {
		if outer.Lookup(name) != nil {
			return outer
		}
	}
	return nearest
}

func (w *walker) assignment(n node, doc string) exprID {
	target, source := n.Field("left"), n.Field("right")
	a := assignment{statement: n, source: source, annotation: n.Field("type"), doc: doc, declaresOnly: !source.Exists()}
	a.declared = w.annotation(a.annotation)
	if target.Kind() == "identifier" && w.declareType(target, a) {
		return 0
	}
	if qualifier := a.annotation.First(); lastName(qualifier) == "Final" || lastName(qualifier) == "ClassVar" {
		if qualifier.Kind() == "identifier" || qualifier.Kind() == "attribute" {
			a.declared = 0 // with no argument, these leave the type to the value
		}
	}
	if source.Kind() == "lambda" {
		a.value = w.lambda(source, w.Unary(facts.OpTyped, a.declared, 0))
	} else {
		a.value = w.visit(source)
	}
	w.dictionaryFits(a.value, a.declared)
	for a.source.Kind() == "assignment" {
		a.source = a.source.Field("right")
	}
	if target.Text() == "__all__" && w.Current == w.Root && source.Exists() {
		w.addPublic(source, a.value)
	}
	w.assignTo(target, a)
	return a.value
}

// declareType handles the assignments that declare a type and not a variable.
func (w *walker) declareType(name node, a assignment) bool {
	var d facts.Decl
	switch {
	case lastName(a.annotation) == "TypeAlias":
		d = w.declaration(facts.KindAlias, name, a.statement)
		d.Type = w.annotation(a.source)
	case a.source.Kind() == "call" && lastName(a.source) == "NewType":
		d = w.declaration(facts.KindAlias, name, a.statement)
		w.visit(a.source.Field("function"))
		d.Type = w.annotation(a.source.Field("arguments").First().Next())
	case a.source.Kind() == "call" && lastName(a.source) == "TypeVar":
		d = w.declaration(facts.KindTypeParameter, name, a.statement)
		w.visit(a.source.Field("function"))
		for argument := a.source.Field("arguments").First().Next(); argument.Exists(); argument = argument.Next() {
			if argument.Kind() != "keyword_argument" {
				d.Type = w.Union(d.Type, w.annotation(argument))
			} else if value := w.annotation(argument.Field("value")); argument.Field("name").Text() == "bound" {
				d.Type = value
			}
		}
	default:
		return false
	}
	w.describeVariable(w.Bind(w.home(d.Name), d), a)
	return true
}

func (w *walker) typeAlias(n node) {
	target, source := n.First().First(), n.First().Next()
	name := target
	if target.Kind() == "generic_type" {
		name = target.First()
	}
	if name.Kind() != "identifier" {
		// The grammar reads `type(x).y = 1` as an alias of `(x).y`.
		w.misreadTypeCall(target)
		w.visit(source.First())
		return
	}
	id := w.Bind(w.Current, w.declaration(facts.KindAlias, name, n))
	generic := w.typeParameters(target.Child("type_parameter"), id)
	meaning := w.annotation(source)
	w.Decls[id].Type = meaning
	if generic {
		w.Close()
	}
	w.setDescription(id, facts.Detail{Signature: w.Prose(oneLine(n, 3*maxValue)), Doc: w.Prose(docText(n.Next()))})
}

// misreadTypeCall visits the argument of `type(x).y`, but not y as a member of x.
func (w *walker) misreadTypeCall(n node) {
	for n.Kind() == "attribute" || n.Kind() == "subscript" {
		n = n.First()
	}
	w.visit(n)
}

func (w *walker) augmentedAssignment(n node) {
	target, source := n.Field("left"), n.Field("right")
	value := w.visit(source)
	w.Consume(value)
	if target.Text() == "__all__" && w.Current == w.Root {
		w.addPublic(source, value)
	}
	// It declares nothing new, and nearly always leaves the type as it was.
	w.visit(target)
}

func (w *walker) namedExpression(n node) exprID {
	value := w.visit(n.Field("value"))
	d := w.declaration(facts.KindVariable, n.Field("name"), n)
	d.Value = value
	home := w.home(d.Name)
	for home.Kind == scope.Block { // it escapes a comprehension
		home = home.Parent
	}
	return w.Binding(w.Bind(home, d))
}

func (w *walker) assignTo(target node, a assignment) {
	switch target.Kind() {
	case "identifier":
		w.assignToName(target, a)
	case "attribute":
		w.assignToAttribute(target, a)
	case "as_pattern_target", "parenthesized_expression":
		if inner := target.First(); inner.Exists() {
			w.assignTo(inner, a)
		} else {
			w.assignToName(target, a)
		}
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list":
		w.unpack(target, a)
	case "subscript":
		w.noteNamespaceChange(target.First())
		w.visit(target)
	default:
		w.visit(target)
	}
}

func (w *walker) unpack(targets node, a assignment) {
	if targets.Kind() == "tuple_pattern" && !targets.Has(",") && targets.First().Exists() {
		w.assignTo(targets.First(), a)
		return
	}
	index, afterStar := int32(0), false
	for target := range targets.Children() {
		part := assignment{statement: a.statement}
		switch {
		case target.Kind() == "list_splat_pattern" || target.Kind() == "list_splat":
			target, afterStar = target.First(), true
			part.value = w.builtin("list", w.Unary(facts.OpElement, a.value, 0))
		case a.value != 0 && !afterStar:
			part.value = w.Add(facts.Expr{Op: facts.OpUnpack, A: int32(a.value), B: index})
		}
		w.assignTo(target, part)
		index++
	}
}

func (w *walker) assignToName(name node, a assignment) {
	d := w.declaration(facts.KindVariable, name, a.statement)
	home := w.home(d.Name)
	if home.Kind == scope.Class {
		d.Kind = facts.KindField
	}
	d.Value, d.Type = a.value, a.declared
	d.Spelling = facts.SpellingOf(a.annotation.Text())
	if name.Text() == "__path__" { // the package's modules may then be anywhere
		w.Flags |= facts.OpenExports
	}
	if earlier := home.Lookup(d.Name); earlier != nil && d.Type == 0 {
		// An annotation holds for every later assignment too.
		if last := w.Decls[earlier.Decls[len(earlier.Decls)-1]]; !last.Kind.IsCallable() && !last.Is(facts.Variadic|facts.KeywordRest) {
			d.Type = last.Type
		}
	}
	var id facts.DeclID
	if a.declaresOnly && (home.Kind == scope.Class || home.Lookup(d.Name) != nil) {
		id, _ = w.Introduce(home, d)
	} else {
		id = w.Bind(home, d)
	}
	w.describeVariable(id, a)
}

func (w *walker) assignToAttribute(target node, a assignment) {
	member := w.visit(target)
	w.noteNamespaceChange(target)
	if w.Exprs[member].Op != facts.OpMember {
		return
	}
	w.SetRole(member, facts.Written)
	value := a.value
	if object := exprID(w.Exprs[member].A); w.isReceiver(object) && target.Field("attribute").Text() != classMember {
		value = w.Binding(w.declareField(target.Field("attribute"), a))
	} else if a.statement.Kind() == "assignment" {
		w.warnOfPatch(target, target.Text(), member, a.value)
	}
	if place := w.Place(member); place != nil {
		w.Assign(place, value)
	}
}

// isReceiver reports whether e names the first parameter of the method being walked.
func (w *walker) isReceiver(e exprID) bool {
	if w.function == nil || w.function.receiver == 0 || w.Exprs[e].Op != facts.OpName || w.class == nil {
		return false
	}
	found := false
	w.Reaching(e, func(d facts.DeclID) { found = found || d == w.function.receiver })
	return found
}

func (w *walker) declareField(name node, a assignment) facts.DeclID {
	d := w.declaration(facts.KindField, name, a.statement)
	d.Parent, d.Value, d.Type = w.class.decl, a.value, a.declared
	d.Flags = facts.OnInstance | w.Decls[d.Parent].Flags&facts.Local
	d.First = w.class.firstField[d.Name]
	id := w.Declare(d)
	if d.First == 0 {
		if w.class.firstField == nil {
			w.class.firstField = map[facts.Str]facts.DeclID{}
		}
		w.class.firstField[d.Name] = id
	}
	w.class.onInstance = append(w.class.onInstance, id)
	if !a.annotation.Exists() {
		a.annotation = w.parameterAnnotation(a.value)
	}
	w.describeVariable(id, a)
	return id
}

// parameterAnnotation returns the written type of the parameter that a value names.
func (w *walker) parameterAnnotation(value exprID) node {
	if x := w.Exprs[value]; x.Op == facts.OpName && w.Exprs[x.A].Op == facts.OpBinding {
		start := w.Decls[w.Exprs[x.A].A].Start
		for param := range w.function.parameters.Children() {
			if param.Start() == start && param.First().Kind() == "identifier" {
				return param.Field("type")
			}
		}
	}
	return node{}
}

package python

import (
	"cmp"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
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
		walk.OnStatement((*walker).expressionStatement, "expression_statement"),
		walk.On(func(w *walker, n node) exprID { return w.assignment(n, "") }, "assignment"),
		walk.OnStatement((*walker).augmentedAssignment, "augmented_assignment"),
		walk.On((*walker).namedExpression, "named_expression"),
		walk.OnStatement((*walker).typeAlias, "type_alias_statement"),
		walk.OnStatement((*walker).globalOrNonlocal, "global_statement", "nonlocal_statement"),
	}
}

func (w *walker) expressionStatement(n node) {
	for child := range n.Children() {
		switch {
		case child.Kind() == "assignment" && w.function == nil: // a string below it is its documentation
			w.assignment(child, docText(n.Next()))
		case child.Kind() == "call":
			w.Discard(w.Visit(child))
		case !isFixedString(child):
			w.Visit(child)
		}
	}
}

// dictionaryFits records the written type that a dictionary display must have, which may be a typed dictionary.
func (w *walker) dictionaryFits(value, written exprID) {
	if x := w.Exprs[value]; x.Op == facts.OpBuiltin && x.Name == w.Str(dictClass) {
		w.Fits(value, w.Typed(written))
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
		w.Visit(identifier)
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
	if isBareQualifier(a.annotation.First()) {
		a.declared = 0
	}
	if source.Kind() == "lambda" {
		a.value = w.lambda(source, w.Typed(a.declared))
	} else {
		a.value = w.Visit(source)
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

// isBareQualifier reports Final or ClassVar without an argument, which leave the type to the value.
func isBareQualifier(written node) bool {
	return isNamePath(written) && (lastName(written) == "Final" || lastName(written) == "ClassVar")
}

// declareType handles the assignments that declare a type and not a variable.
func (w *walker) declareType(name node, a assignment) bool {
	kind := facts.KindAlias
	var meaning exprID
	function := a.source.Field("function")
	afterName := a.source.Field("arguments").First().Next()
	switch {
	case lastName(a.annotation) == "TypeAlias":
		meaning = w.annotation(a.source)
	case lastName(function) == "NewType":
		w.Visit(function)
		meaning = w.Unary(facts.OpSubset, w.annotation(afterName), 0)
	case lastName(function) == "TypeVar":
		w.Visit(function)
		kind = facts.KindTypeParameter
		meaning = w.typeVariableBound(afterName)
	default:
		return false
	}
	d := w.Declaration(kind, name, a.statement)
	d.Type = meaning
	w.describeVariable(w.Bind(w.home(d.Name), d), a)
	return true
}

// typeVariableBound visits the arguments after a TypeVar's name, and returns its bound or the union of its constraints.
func (w *walker) typeVariableBound(first node) (bound exprID) {
	for argument := first; argument.Exists(); argument = argument.Next() {
		if argument.Kind() != "keyword_argument" {
			bound = w.Union(bound, w.annotation(argument))
			continue
		}
		value := w.annotation(argument.Field("value"))
		if argument.Field("name").Text() == "bound" {
			bound = value
		}
	}
	return bound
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
		w.Visit(source.First())
		return
	}
	id := w.Bind(w.Current, w.Declaration(facts.KindAlias, name, n))
	w.Describe(id, w.OneLine(n.Span(), walk.MaxType), docText(n.Next()))
	w.withTypeParameters(id, target.Child("type_parameter"), func() { w.SetType(id, w.annotation(source)) })
}

// misreadTypeCall visits the argument of `type(x).y`, but not y as a member of x.
func (w *walker) misreadTypeCall(n node) {
	for n.Kind() == "attribute" || n.Kind() == "subscript" {
		n = n.First()
	}
	w.Visit(n)
}

func (w *walker) augmentedAssignment(n node) {
	target, source := n.Field("left"), n.Field("right")
	value := w.Visit(source)
	w.Consume(value)
	if target.Text() == "__all__" && w.Current == w.Root {
		w.addPublic(source, value)
	}
	// It declares nothing new, and nearly always leaves the type as it was.
	w.Visit(target)
}

func (w *walker) namedExpression(n node) exprID {
	value := w.Visit(n.Field("value"))
	d := w.Declaration(facts.KindVariable, n.Field("name"), n)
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
		w.Visit(target)
	default:
		w.Visit(target)
	}
}

func (w *walker) unpack(targets node, a assignment) {
	isOnlyParentheses := targets.Kind() == "tuple_pattern" && !targets.Has(",") && targets.First().Exists()
	if isOnlyParentheses {
		w.assignTo(targets.First(), a)
		return
	}
	position, followsStar := 0, false
	for target := range targets.Children() {
		part := assignment{statement: a.statement}
		switch {
		case target.Kind() == "list_splat_pattern" || target.Kind() == "list_splat":
			followsStar = true
			target = target.First()
			part.value = w.Builtin("list", w.Element(a.value))
		case !followsStar: // after a star, positions count from the end
			part.value = w.Part(facts.OpUnpack, a.value, position)
		}
		w.assignTo(target, part)
		position++
	}
}

func (w *walker) assignToName(name node, a assignment) {
	d := w.Declaration(facts.KindVariable, name, a.statement)
	home := w.home(d.Name)
	earlier := home.Lookup(d.Name)
	d.Value = a.value
	d.Type = cmp.Or(a.declared, w.earlierAnnotation(earlier))
	d.Spelling = w.Spelling(a.annotation.Span())
	if home.Kind == scope.Class {
		d.Kind = facts.KindField
		d.Flags = w.argumentFlags(a)
	}
	if name.Text() == "__path__" { // the package's modules may then be anywhere
		w.Flags |= facts.OpenExports
	}
	var id declID
	if a.declaresOnly && (home.Kind == scope.Class || earlier != nil) {
		id, _ = w.Introduce(home, d)
	} else {
		id = w.Bind(home, d)
	}
	w.describeVariable(id, a)
}

// earlierAnnotation returns a variable's written type, which holds for every later assignment too.
func (w *walker) earlierAnnotation(v *scope.Variable) exprID {
	if v == nil {
		return 0
	}
	last := w.Decls[v.Decls[len(v.Decls)-1]]
	// A function's type is that of its result, and the type of *args that of each.
	if last.Kind.IsCallable() || last.Is(facts.Variadic|facts.KeywordRest) {
		return 0
	}
	return last.Type
}

func (w *walker) assignToAttribute(target node, a assignment) {
	member := w.Visit(target)
	w.noteNamespaceChange(target)
	if w.Exprs[member].Op != facts.OpMember {
		return
	}
	w.SetRole(member, facts.Written)
	value, name := a.value, target.Field("attribute")
	if w.isReceiver(w.Operand(member)) && name.Text() != classMember {
		value = w.Binding(w.declareField(name, a))
	} else if a.statement.Kind() == "assignment" {
		w.warnOfPatch(target, target.First(), member, a.value)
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

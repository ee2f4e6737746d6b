package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

// function is a def or lambda that is being walked.
type function struct {
	scope      *scope.Scope
	parameters node
	// receiver is the first parameter of a method.
	receiver facts.DeclID
	// elsewhere holds the scopes of names declared global or nonlocal.
	elsewhere       map[facts.Str]*scope.Scope
	returns, yields exprID
	isGenerator     bool
}

// class is a class that is being walked.
type class struct {
	decl  facts.DeclID
	scope *scope.Scope
	// onInstance holds the fields that methods set, in the order met.
	onInstance []facts.DeclID
	firstField map[facts.Str]facts.DeclID

	// isPartial is set for a typed dictionary whose keys may be left out.
	isPartial bool

	marks           testMarks
	renamedFixtures []facts.Entry
}

func definitionDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).definition, "decorated_definition", "function_definition", "class_definition"),
		lang.On(func(w *walker, n node) exprID { return w.lambda(n, 0) }, "lambda"),
		lang.OnStatement((*walker).returnStatement, "return_statement"),
		lang.On((*walker).yield, "yield"),
	}
}

// decoration is what a definition's decorators say about it.
type decoration struct {
	values []exprID
	flags  facts.DeclFlags
	// isAccessor marks a property's setter or deleter.
	isAccessor bool
	// shown are the decorators that change how the definition is used.
	shown string
	marks testMarks
}

func (w *walker) definition(whole node) {
	n, d := whole, decoration{}
	if whole.Kind() == "decorated_definition" {
		n, d = whole.Field("definition"), w.decorators(whole)
	}
	if n.Kind() == "class_definition" {
		w.classDefinition(n, whole, d)
	} else if n.Exists() {
		w.functionDefinition(n, whole, d)
	}
}

var flagsByDecorator = map[string]facts.DeclFlags{
	"abstractmethod": facts.Abstract, "abstractproperty": facts.Abstract, "override": facts.Overriding,
}

func (w *walker) decorators(n node) decoration {
	var d decoration
	for decorator := range n.Children() {
		if decorator.Kind() != "decorator" {
			continue
		}
		value := w.visit(decorator.First())
		w.SetRole(value, facts.Called)
		w.warnIfUnusual(facts.UnusualDecorator, decorator.First(), value)
		d.marks.add(decorator)
		name := lastName(decorator)
		d.flags |= flagsByDecorator[name]
		switch {
		case name == "staticmethod":
			d.flags |= facts.Static
		case name == "classmethod":
			d.flags |= facts.ClassBound
		case name == "classproperty":
			d.flags |= facts.Getter | facts.ClassBound
		case strings.HasSuffix(name, "property"):
			d.flags |= facts.Getter
		case name == "overload":
			d.flags |= facts.Overload
			continue
		case name == "dataclass" || name == "define" || name == "frozen":
			d.flags |= facts.Record
			continue
		case (name == "setter" || name == "deleter") && decorator.First().Kind() == "attribute":
			d.isAccessor = true
			continue
		default:
			d.values = append(d.values, value)
			if !strings.HasSuffix(name, "contextmanager") && name != "abstractmethod" {
				continue
			}
		}
		d.shown += "@" + name + " "
	}
	return d
}

// typeParameters declares the parameters in `def f[T]`. If there are any, it opens a
// scope for them, which the caller must close.
func (w *walker) typeParameters(n node, owner facts.DeclID) (opened bool) {
	if !n.Exists() {
		return false
	}
	w.Open(scope.Block, owner).SeesClass = true
	var params []facts.DeclID
	for item := range n.Children() {
		name, bound := item.First(), node{}
		switch name.Kind() {
		case "constrained_type":
			name, bound = name.First().First(), name.First().Next()
		case "splat_type":
			name = name.First()
		}
		if name.Kind() == "identifier" {
			d := w.declaration(facts.KindTypeParameter, name, item)
			d.Type = w.annotation(bound)
			params = append(params, w.Bind(w.Current, d))
		}
	}
	list := facts.NewList(w.Builder, params...)
	w.Detail(owner).TypeParams = list
	return true
}

// Python passes the class to these without being told.
var implicitClassMethods = map[string]bool{"__new__": true, "__init_subclass__": true, "__class_getitem__": true}

func (w *walker) functionDefinition(n, whole node, decorated decoration) {
	name := n.Field("name")
	d := w.declaration(facts.KindFunction, name, whole)
	d.Flags = decorated.flags &^ facts.Record
	if w.Current.Kind == scope.Class {
		d.Kind = facts.KindMethod
		if implicitClassMethods[name.Text()] {
			d.Flags = d.Flags&^facts.Static | facts.ClassBound
		}
	}
	if d.Kind == facts.KindMethod && isPlaceholder(n.Field("body"), decorated) {
		d.Flags |= facts.Placeholder
	}
	if n.Has("async") {
		d.Flags |= facts.Async
	}
	if name.Text() == "__getattr__" && w.Current == w.Root {
		w.fallback = n
	}
	id, variable := w.Introduce(w.home(d.Name), d)

	generic := w.typeParameters(n.Field("type_parameters"), id)
	params := w.readParameters(n.Field("parameters"))
	if w.requestFixtures(id, params, decorated.marks); decorated.marks.isFixture {
		w.offerFixture(id, decorated.marks)
	}
	result := w.annotation(n.Field("return_type"))
	w.Decls[id].Type = result
	w.Decls[id].Spelling = facts.SpellingOf(n.Field("return_type").Text())
	w.describeFunction(id, n, decorated.shown)
	w.functionBody(id, params, func() {
		w.function.parameters = n.Field("parameters")
		w.visit(n.Field("body"))
	})
	if generic {
		w.Close()
	}
	decorators := w.list(decorated.values...)
	w.Detail(id).Decorators = decorators

	value, count := w.Binding(id), len(variable.Decls)
	switch followsOverload := count > 1 && w.Decls[variable.Decls[count-2]].Is(facts.Overload); {
	case decorated.isAccessor && count > 1:
		return // the name still means the property
	case followsOverload && d.Is(facts.Overload):
		value = w.Union(variable.Value(), value)
	case followsOverload: // the implementation goes first, as the place to show
		value = w.Union(value, variable.Value())
	}
	w.Assign(variable, value)
}

// isPlaceholder reports a method that is abstract, or does nothing but raise.
func isPlaceholder(body node, decorated decoration) bool {
	first := body.First()
	if first.Kind() == "expression_statement" && first.First().Kind() == "string" {
		first = first.Next()
	}
	return first.Kind() == "raise_statement" || decorated.flags&facts.Abstract != 0
}

// lambda takes the types of its parameters from what its place expects, if that is known.
func (w *walker) lambda(n node, expected exprID) exprID {
	id := w.Declare(facts.Decl{Kind: facts.KindFunction, Flags: facts.Local, Parent: w.Current.Owner,
		NameStart: n.Start(), Start: n.Start(), End: n.End()})
	params := w.readParameters(n.Field("parameters"))
	for i := range params {
		if expected != 0 && params[i].Flags == 0 {
			params[i].Value = w.Add(facts.Expr{Op: facts.OpParameter, A: int32(expected), B: int32(i)})
		}
	}
	w.functionBody(id, params, func() {
		w.function.returns = w.visit(n.Field("body"))
	})
	return w.Binding(id)
}

// readParameters evaluates annotations and defaults, which belong to the scope outside.
func (w *walker) readParameters(n node) []facts.Decl {
	var params []facts.Decl
	var keywordOnly facts.DeclFlags
	for item := range n.Children() {
		name, flags := item, keywordOnly
		if item.Kind() != "identifier" && !strings.HasSuffix(item.Kind(), "splat_pattern") {
			name = item.First()
		}
		switch name.Kind() {
		case "list_splat_pattern":
			name, flags = name.First(), facts.Variadic
		case "dictionary_splat_pattern":
			name, flags = name.First(), facts.KeywordRest
		}
		if flags == facts.Variadic || item.Kind() == "keyword_separator" {
			keywordOnly = facts.KeywordOnly
		}
		if name.Kind() != "identifier" {
			continue
		}
		d := w.declaration(facts.KindParameter, name, item)
		d.Flags, d.Type = flags, w.annotation(item.Field("type"))
		d.Spelling = facts.SpellingOf(item.Field("type").Text())
		if value := item.Field("value"); value.Exists() {
			d.Flags, d.Value = d.Flags|facts.Optional, w.visit(value)
		}
		params = append(params, d)
	}
	return params
}

func (w *walker) functionBody(id facts.DeclID, params []facts.Decl, visitBody func()) {
	outer, wasInType := w.function, w.inType
	w.function, w.inType = &function{scope: w.Open(scope.Function, id)}, false
	owner := w.Decls[id]
	var ids []facts.DeclID
	for i, d := range params {
		if i == 0 && owner.Kind == facts.KindMethod && !owner.Is(facts.Static) && !d.Is(facts.Variadic|facts.KeywordRest) {
			d.Flags |= facts.Receiver
			d.Value = w.Add(facts.Expr{Op: facts.OpSelf, A: int32(owner.Parent), Flags: receiverFlags(&owner)})
		}
		ids = append(ids, w.Bind(w.Current, d))
		if d.Is(facts.Receiver) {
			w.function.receiver = ids[0]
		}
	}
	list := facts.NewList(w.Builder, ids...)
	w.Detail(id).Params = list
	visitBody()

	d, result := &w.Decls[id], w.function.returns
	if w.function.isGenerator {
		d.Flags, result = d.Flags|facts.Generator, w.function.yields
	}
	// With a written result, the body is nobody else's business.
	if d.Type == 0 {
		d.Value = result
	}
	w.Close()
	w.function, w.inType = outer, wasInType
}

func receiverFlags(method *facts.Decl) facts.ExprFlags {
	if method.Is(facts.ClassBound) {
		return facts.OfClass
	}
	return 0
}

func (w *walker) returnStatement(n node) {
	value := w.visit(n.First())
	if w.function != nil {
		w.function.returns = w.Union(w.function.returns, value)
		w.dictionaryFits(value, w.Decls[w.function.scope.Owner].Type)
	}
	w.Unreachable = true
}

func (w *walker) yield(n node) exprID {
	value := w.visit(n.First())
	if n.Has("from") {
		value = w.Unary(facts.OpElement, value, 0)
	}
	if w.function != nil {
		w.function.isGenerator, w.function.yields = true, w.Union(w.function.yields, value)
	}
	return 0
}

func (w *walker) classDefinition(n, whole node, decorated decoration) {
	d := w.declaration(facts.KindClass, n.Field("name"), whole)
	d.Flags = decorated.flags & facts.Record
	id, variable := w.Introduce(w.home(d.Name), d)
	generic := w.typeParameters(n.Field("type_parameters"), id)
	bases := w.bases(id, n.Field("superclasses"))
	w.describeClass(id, n)

	outer := w.class
	w.class = &class{decl: id, scope: w.Open(scope.Class, id), marks: decorated.marks}
	w.class.isPartial = keywordValue(n.Field("superclasses"), "total").Kind() == "false"
	w.visit(n.Field("body"))
	w.Close()
	members := w.NewTable(w.members(w.class))
	w.class = outer
	if generic {
		w.Close()
	}
	decorators := w.list(decorated.values...)
	detail := w.Detail(id)
	detail.Bases, detail.Members, detail.Decorators = bases, members, decorators
	w.Assign(variable, w.Binding(id))
}

var flagsByBase = map[string]facts.DeclFlags{
	"NamedTuple": facts.Record | facts.Positional, "BaseModel": facts.Record, "TypedDict": facts.Record | facts.Structural,
	"Protocol": facts.Structural | facts.Abstract, "ABC": facts.Abstract,
}

func flagsByMetaclass(name string) facts.DeclFlags {
	if name == "ABCMeta" {
		return facts.Abstract
	}
	return facts.Dynamic
}

func (w *walker) bases(class facts.DeclID, n node) facts.List {
	var bases []exprID
	for base := range n.Children() {
		if base.Kind() == "keyword_argument" {
			value := w.visit(base.Field("value"))
			if base.Field("name").Text() == "metaclass" {
				w.warnIfUnusual(facts.UnusualMetaclass, base.Field("value"), value)
				w.Decls[class].Flags |= flagsByMetaclass(lastName(base.Field("value")))
			}
			continue
		}
		w.Decls[class].Flags |= flagsByBase[lastName(base)]
		var value exprID
		if base.Kind() == "subscript" {
			value = w.annotation(base)
			w.SetRole(exprID(w.Exprs[value].A), facts.Extended)
		} else {
			value = w.visit(base)
			w.SetRole(value, facts.Extended)
		}
		bases = append(bases, value)
	}
	return w.list(bases...)
}

// members merges what the class body binds with what its methods set on instances.
func (w *walker) members(c *class) []facts.Entry {
	entries := c.renamedFixtures
	index := map[facts.Str]int{}
	for _, v := range c.scope.Variables() {
		index[v.Name] = len(entries)
		entries = append(entries, facts.Entry{Name: v.Name, Value: w.Settled(v)})
	}
	for _, id := range c.onInstance {
		name := w.Decls[id].Name
		if _, known := index[name]; !known {
			index[name] = len(entries)
			entries = append(entries, facts.Entry{Name: name})
		}
		entry := &entries[index[name]]
		if inBody := c.scope.Lookup(name); inBody != nil {
			if w.Decls[id].First = inBody.Decls[0]; w.Decls[inBody.Decls[0]].Kind.IsCallable() {
				continue
			}
		}
		switch {
		case w.Exprs[entry.Value].Op == facts.OpDeclared:
		case w.Decls[id].Type != 0:
			entry.Value = w.Add(facts.Expr{Op: facts.OpDeclared, A: int32(id)})
		default:
			entry.Value = w.Union(entry.Value, w.Binding(id))
		}
	}
	return entries
}

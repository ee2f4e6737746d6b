package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
)

// class is a class that is being walked.
type class struct {
	decl  declID
	scope *scope.Scope
	// onInstance holds the fields that methods set, in the order met.
	onInstance []declID
	firstField map[facts.Str]declID

	// isPartial is set for a typed dictionary whose keys may be left out.
	isPartial bool

	marks           testMarks
	renamedFixtures []facts.Entry
}

func (w *walker) classDefinition(n, whole node, decorated decoration) {
	d := w.Declaration(facts.KindClass, n.Field("name"), whole)
	d.Flags = decorated.flags & facts.Record
	id, variable := w.Introduce(w.home(d.Name), d)
	w.describeClass(id, n)
	w.Detail(id).Decorators = w.List(decorated.values...)
	w.withTypeParameters(id, n.Field("type_parameters"), func() {
		superclasses := n.Field("superclasses")
		w.SetBases(id, w.bases(id, superclasses)...)
		outer := w.class
		w.class = &class{
			decl:      id,
			scope:     w.Open(scope.Class, id),
			marks:     decorated.marks,
			isPartial: keywordValue(superclasses, "total").Kind() == "false",
		}
		w.Visit(n.Field("body"))
		w.Close()
		w.SetMembers(id, w.members(w.class))
		w.class = outer
	})
	w.Assign(variable, w.Binding(id))
}

var flagsByBase = map[string]facts.DeclFlags{
	"NamedTuple": facts.Record | facts.Positional, "BaseModel": facts.Record, "TypedDict": facts.Record | facts.Structural,
	"Protocol": facts.Structural | facts.Abstract, "ABC": facts.Abstract,
}

func (w *walker) bases(class declID, superclasses node) (bases []exprID) {
	for base := range superclasses.Children() {
		switch base.Kind() {
		case "keyword_argument":
			w.classKeyword(class, base)
			continue
		case "subscript":
			bases = append(bases, w.MarkBase(w.annotation(base)))
		default:
			bases = append(bases, w.MarkBase(w.Visit(base)))
		}
		w.Decls[class].Flags |= flagsByBase[lastName(base)]
	}
	return bases
}

func (w *walker) classKeyword(class declID, argument node) {
	source := argument.Field("value")
	value := w.Visit(source)
	if argument.Field("name").Text() != "metaclass" {
		return
	}
	w.warnIfUnusual(facts.UnusualMetaclass, source, value)
	if lastName(source) == "ABCMeta" {
		w.Decls[class].Flags |= facts.Abstract
	} else {
		w.Decls[class].Flags |= facts.Dynamic
	}
}

// declareField handles `self.name = …`.
func (w *walker) declareField(name node, a assignment) declID {
	c := w.class
	d := w.Declaration(facts.KindField, name, a.statement)
	d.Parent, d.First = c.decl, c.firstField[d.Name]
	d.Value, d.Type = a.value, a.declared
	d.Flags = facts.OnInstance | w.Decls[c.decl].Flags&facts.Local
	id := w.Declare(d)
	if c.firstField == nil {
		c.firstField = map[facts.Str]declID{}
	}
	c.firstField[d.Name] = w.Decls[id].First
	c.onInstance = append(c.onInstance, id)
	if !a.annotation.Exists() {
		a.annotation = w.parameterAnnotation(a.value)
	}
	w.describeVariable(id, a)
	return id
}

// parameterAnnotation returns the written type of the parameter that a value names.
func (w *walker) parameterAnnotation(value exprID) node {
	if w.Exprs[value].Op != facts.OpName {
		return node{}
	}
	if binding := w.Exprs[w.Operand(value)]; binding.Op == facts.OpBinding {
		for param := range w.function.parameters.Children() {
			if param.Start() == w.Decls[binding.A].Start && param.First().Kind() == "identifier" {
				return param.Field("type")
			}
		}
	}
	return node{}
}

// members merges what the class body binds with what its methods set on instances.
func (w *walker) members(c *class) []facts.Entry {
	entries := c.renamedFixtures
	positions := map[facts.Str]int{}
	for _, v := range c.scope.Variables() {
		positions[v.Name] = len(entries)
		entries = append(entries, facts.Entry{Name: v.Name, Value: w.Settled(v)})
	}
	for _, id := range c.onInstance {
		name := w.Decls[id].Name
		if _, known := positions[name]; !known {
			positions[name] = len(entries)
			entries = append(entries, facts.Entry{Name: name})
		}
		if inBody := c.scope.Lookup(name).FirstDecl(); inBody != 0 {
			w.Decls[id].First = inBody
			if w.Decls[inBody].Kind.IsCallable() { // the assignment calls a property's setter, or wraps a method
				continue
			}
		}
		entry := &entries[positions[name]]
		entry.Value = w.withField(entry.Value, id)
	}
	return entries
}

// withField adds an assigned field to a member's value. The first written type outweighs all else.
func (w *walker) withField(member exprID, field declID) exprID {
	switch {
	case w.Exprs[member].Op == facts.OpDeclared:
		return member
	case w.Decls[field].Type != 0:
		return w.Add(facts.Expr{Op: facts.OpDeclared, A: int32(field)})
	}
	return w.Union(member, w.Binding(field))
}

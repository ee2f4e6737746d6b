package typescript

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
)

// parameter is one of a function's, in either grammar.
type parameter struct {
	whole, pattern, annotation, fallback node
	flags                                facts.DeclFlags
}

// parametersOf returns a function's list of parameters, or the bare parameter of an arrow.
func parametersOf(function node) node {
	return cmp.Or(function.Field("parameters"), function.Field("parameter"))
}

func parameterOf(n node) parameter {
	p := parameter{whole: n, pattern: n}
	switch n.Kind() {
	case "required_parameter", "optional_parameter":
		p.pattern, p.annotation, p.fallback = n.Field("pattern"), n.Field("type"), n.Field("value")
	case "assignment_pattern":
		p.pattern, p.fallback = n.First(), n.Field("right")
	}
	switch {
	case p.pattern.Kind() == "rest_pattern":
		p.pattern = p.pattern.First()
		p.flags = facts.Variadic
	case p.pattern.Kind() == "this":
		p.flags = facts.Receiver
	case p.fallback.Exists() || n.Kind() == "optional_parameter":
		p.flags = facts.Optional
	}
	return p
}

// isNamed reports a parameter that is no pattern.
func (p parameter) isNamed() bool {
	return p.pattern.Kind() == "identifier" || p.flags == facts.Receiver
}

// declaresField reports the parameter in `constructor(private a: A)`.
func (p parameter) declaresField() bool {
	return p.isNamed() && (p.whole.Has("accessibility_modifier") || p.whole.Has("readonly") || p.whole.Has("override_modifier"))
}

// eachParameter gives each its position among a call's arguments, which `this` is not one of.
func eachParameter(list node, visit func(index int, p parameter)) {
	if list.Kind() == "identifier" {
		visit(0, parameterOf(list))
		return
	}
	index := 0
	for n := range list.Children() {
		if n.Kind() == "decorator" {
			continue
		}
		p := parameterOf(n)
		visit(index, p)
		if p.flags != facts.Receiver {
			index++
		}
	}
}

func (w *walker) parameters(function declID, list node, c callable, inLocalClass bool) {
	w.hoistPattern(list, false)
	var space [8]declID
	ids := space[:0]
	eachParameter(list, func(index int, p parameter) {
		w.decorators(p.whole)
		d, writtenAt := w.readParameter(p, index, c)
		id := w.bindParameter(p, d)
		ids = append(ids, id)
		if c.receiver.class != 0 && p.declaresField() {
			w.parameterField(c.receiver.class, id, writtenAt, inLocalClass)
		}
	})
	w.SetParams(function, ids)
}

// readParameter visits a parameter's type and default, and returns it undeclared.
func (w *walker) readParameter(p parameter, index int, c callable) (d facts.Decl, writtenAt span) {
	name := p.pattern.Span()
	if !p.isNamed() {
		name.End = name.Start
	}
	d = w.declaration(facts.KindParameter, name, p.whole.Span())
	d.Flags |= p.flags
	d.Spelling = w.Spelling(p.annotation.First().Span())
	if namesVoid(p.annotation.First()) {
		d.Flags |= facts.AllowsVoid
	}
	d.Type, writtenAt = w.writtenType(p.annotation, w.docBefore(p.whole.Start()))
	if d.Type == 0 {
		w.docParameter(&d, c.doc, index, p)
	}
	switch {
	case d.Type != 0:
		declared := w.Typed(d.Type)
		w.fits(w.expecting(p.fallback, declared), declared)
	case p.flags == facts.Variadic:
	case index < len(c.given):
		d.Value = w.Fallback(c.given[index], w.Visit(p.fallback))
	default:
		d.Value = w.Fallback(w.Part(facts.OpParameter, c.expected, index), w.Visit(p.fallback))
	}
	return d, writtenAt
}

// bindParameter declares a parameter, and the names in its pattern.
func (w *walker) bindParameter(p parameter, d facts.Decl) declID {
	if p.isNamed() {
		return w.define(d)
	}
	id := w.Declare(d)
	var value exprID
	if d.Type != 0 || d.Value != 0 {
		value = w.Binding(id)
	}
	w.bindPattern(p.pattern, value, binder{kind: facts.KindParameter, whole: p.whole.Span()})
	return id
}

// namesVoid reports `void`, and a union with it. Types keep no trace of that alternative.
func namesVoid(written node) bool {
	for written.Kind() == "union_type" || written.Kind() == "parenthesized_type" {
		if written.First().Next().Text() == "void" {
			return true
		}
		written = written.First() // a union nests to the left
	}
	return written.Text() == "void"
}

func (w *walker) parameterField(class, param declID, writtenAt span, local bool) {
	d := w.Decls[param]
	field := facts.Decl{Kind: facts.KindField, Name: d.Name, Parent: class, NameStart: d.NameStart, Start: d.Start, End: d.End,
		Type: d.Type, Value: d.Value}
	if local {
		field.Flags = facts.Local
	}
	id := w.addMember(memberKey{class, d.Name}, field)
	w.describeHolder(id, holder{}, writtenAt, w.docBefore(d.Start))
}

// typeParameters declares those in angle brackets, or in @template tags, in the current scope.
func (w *walker) typeParameters(owner declID, list node, doc *jsdoc) {
	if !list.Exists() {
		w.SetTypeParams(owner, w.docTypeParameters(doc))
		return
	}
	// All are declared before any constraint, which may mention them.
	items := slices.Collect(list.Children())
	var params []declID
	for _, item := range items {
		params = append(params, w.typeParameter(item.Field("name").Span(), item.Span()))
	}
	for i, item := range items {
		w.SetType(params[i], w.localAnnotation(item.Field("constraint").First()))
		w.SetValue(params[i], w.localAnnotation(item.Field("value").First()))
	}
	w.SetTypeParams(owner, params)
}

func (w *walker) typeParameter(name, whole span) declID {
	d := w.declaration(facts.KindTypeParameter, name, whole)
	d.Flags = facts.Local
	return w.define(d)
}

package typescript

import "xfile/internal/code/facts"

// namespacePath splits the name in `namespace a.b.c`.
func namespacePath(name node) []node {
	if kind := name.Kind(); kind == "nested_identifier" || kind == "member_expression" {
		return append(namespacePath(name.First()), name.First().Next())
	}
	return []node{name}
}

// namespace walks a `namespace` or a `declare module`. Each name of its path is a namespace within the one before.
func (w *walker) namespace(path []node, body, whole node) {
	outer := w.surroundings
	id := w.declareNamespace(path[0], body, whole)
	w.inScopeOf(id, func() {
		w.exporter = w.Decls[id].First
		if len(path) > 1 {
			w.hoistName(path[1].Text(), facts.AnySpace, true)
			w.namespace(path[1:], body, whole)
			return
		}
		if w.exporter != id {
			w.reopen()
		}
		mark := w.Enter()
		w.hoistVars(body)
		w.hoistAll(body, w.ambient)
		w.statements(body)
		w.Leave(mark)
	})
	w.surroundings = outer
}

// declareNamespace also changes the surroundings to those of the namespace's body.
func (w *walker) declareNamespace(name, body, whole node) (id declID) {
	doc := w.docBefore(whole.Start())
	// In a script, `declare module "a"` describes that module. In a module, it adds to it.
	describesModule := !w.isModule && body.Exists() && w.exporter == facts.Module
	switch {
	case name.Kind() != "string":
		id = w.define(w.declaration(facts.KindNamespace, name.Span(), whole.Span()))
		w.describeType(id, "namespace", span{}, doc)
	case describesModule:
		d := w.declaration(facts.KindNamespace, inside(name), whole.Span())
		key := memberKey{facts.Module, w.Str(modulePrefix + w.Text(d.Name))}
		id = w.addMember(key, d)
		w.addGlobals(key)
		w.describeType(id, "module", span{}, doc)
		w.ambient = true
		w.described = w.Add(facts.Expr{Op: facts.OpImport, Name: d.Name})
	default: // the other module's names are not ours
		id = w.nameless(facts.KindNamespace, whole.Span())
		w.local = true
		w.global = true
	}
	return id
}

// reopen brings what earlier blocks of a namespace exported into scope.
func (w *walker) reopen() {
	for _, key := range w.rows {
		if key.owner == w.exporter {
			w.alias(key.name, w.members[key].slot)
		}
	}
}

// alias makes a name mean something in the current scope, as a value and as a type.
func (w *walker) alias(name facts.Str, meaning exprID) {
	w.Grow(w.Hoist(name, facts.ValueSpace).Slot(), meaning)
	w.Grow(w.Hoist(name, facts.TypeSpace).Slot(), meaning)
}

// ambientDeclaration walks what follows `declare`.
func (w *walker) ambientDeclaration(n, whole node) {
	outer := w.surroundings
	w.ambient = true
	if !n.Has("global") {
		w.declare(n.First(), whole)
	} else if w.exporter == facts.Module {
		w.global = true
		w.statements(n.First())
	}
	w.surroundings = outer
}

package golang

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/walk"
)

// A variable keeps the type of its declaration, so control flow matters only for scopes.
func statementDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).block, "block", "if_statement", "for_statement", "expression_switch_statement",
			"expression_case", "default_case", "communication_case"),
		walk.OnStatement((*walker).shortDeclaration, "short_var_declaration"),
		walk.OnStatement((*walker).assignment, "assignment_statement"),
		walk.OnStatement((*walker).returnStatement, "return_statement"),
		walk.OnStatement((*walker).send, "send_statement"),
		walk.OnStatement(func(w *walker, n node) { w.Discard(w.VisitFirst(n)) }, "expression_statement", "go_statement", "defer_statement"),
		walk.OnStatement((*walker).rangeClause, "range_clause"),
		walk.OnStatement((*walker).receiveStatement, "receive_statement"),
		walk.OnStatement((*walker).typeSwitch, "type_switch_statement"),
	}
}

func (w *walker) block(n node) {
	w.Open(scope.Block, 0)
	w.VisitAll(n)
	w.Close()
}

// assignedValues returns what each of count targets gets from a list of expressions.
func (w *walker) assignedValues(list node, count int) []exprID {
	values := w.Values(list)
	if len(values) == 1 && count > 1 && w.Exprs[values[0]].Op == facts.OpCall {
		return w.unpack(values[0], count)
	}
	return append(values, make([]exprID, max(0, count-len(values)))...)
}

func (w *walker) unpack(tuple exprID, count int) []exprID {
	values := make([]exprID, count)
	for i := range values {
		values[i] = w.Part(facts.OpUnpack, tuple, i)
	}
	return values
}

func (w *walker) shortDeclaration(n node) {
	w.define(n, w.assignedValues(n.Field("right"), n.Field("left").Count()))
}

func (w *walker) assignment(n node) {
	targets := w.Values(n.Field("left"))
	values := w.assignedValues(n.Field("right"), len(targets))
	for i, target := range targets {
		w.Fits(values[i], target)
	}
}

func (w *walker) returnStatement(n node) {
	values := w.assignedValues(n.First(), len(w.results))
	for i, result := range w.results {
		w.Fits(values[i], result)
	}
}

func (w *walker) send(n node) {
	channel := w.Visit(n.Field("channel"))
	value := w.Visit(n.Field("value"))
	w.Fits(value, w.received(channel))
}

// define handles the left of a statement that may be `:=`, which reuses the scope's own names.
func (w *walker) define(n node, values []exprID) {
	declares := n.Has(":=")
	for i, name := range slices.Collect(n.Field("left").Children()) {
		isNew := declares && name.Kind() == "identifier" && w.Current.Lookup(w.Str(name.Text())) == nil
		if !isNew {
			w.Visit(name)
		} else if name.Text() != "_" {
			d := w.Declaration(facts.KindVariable, name, n)
			if i < len(values) {
				d.Value = values[i]
			}
			w.bind(d)
		}
	}
}

func (w *walker) rangeClause(n node) {
	ranged := w.Visit(n.Field("right"))
	w.define(n, w.unpack(w.Element(ranged), n.Field("left").Count()))
}

func (w *walker) receiveStatement(n node) { w.define(n, []exprID{w.Visit(n.Field("right"))}) }

// typeSwitch declares its variable anew in each clause, with that clause's type.
func (w *walker) typeSwitch(n node) {
	w.Open(scope.Block, 0)
	w.Visit(n.Field("initializer"))
	subject := w.Visit(n.Field("value"))
	name := n.Field("alias").First()
	var first declID
	for clause := range n.Children() {
		if clause.Kind() != "type_case" && clause.Kind() != "default_case" {
			continue
		}
		value := w.valueInClause(clause, subject)
		w.Open(scope.Block, 0)
		if name.Exists() {
			d := w.Declaration(facts.KindVariable, name, name)
			d.Value, d.First = value, first
			first = cmp.Or(first, w.bind(d))
		}
		for statement := range clause.Children() {
			if statement.FieldName() != "type" {
				w.Visit(statement)
			}
		}
		w.Close()
	}
	w.Close()
}

// valueInClause visits the types of a clause. The subject takes one only if it is listed alone.
func (w *walker) valueInClause(clause node, subject exprID) exprID {
	types := clause.Fields("type")
	if len(types) == 1 && types[0].Text() != "nil" {
		return w.Typed(w.Visit(types[0]))
	}
	for _, written := range types {
		w.Visit(written)
	}
	return subject
}

package golang

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
)

// A variable keeps the type of its declaration, so control flow matters only for scopes.
func statementDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).block, "block", "if_statement", "for_statement", "expression_switch_statement",
			"expression_case", "default_case", "communication_case"),
		lang.OnStatement((*walker).shortDeclaration, "short_var_declaration"),
		lang.OnStatement((*walker).assignment, "assignment_statement"),
		lang.OnStatement((*walker).returnStatement, "return_statement"),
		lang.OnStatement((*walker).send, "send_statement"),
		lang.OnStatement(func(w *walker, n node) { w.Discard(w.first(n)) }, "expression_statement", "go_statement", "defer_statement"),
		lang.OnStatement((*walker).rangeClause, "range_clause"),
		lang.OnStatement((*walker).receiveStatement, "receive_statement"),
		lang.OnStatement((*walker).typeSwitch, "type_switch_statement"),
	}
}

func (w *walker) block(n node) {
	w.Open(scope.Block, 0)
	for child := range n.Children() {
		w.visit(child)
	}
	w.Close()
}

func countChildren(n node) (count int) {
	for range n.Children() {
		count++
	}
	return count
}

func (w *walker) shortDeclaration(n node) {
	w.define(n, w.values(n.Field("right"), countChildren(n.Field("left"))))
}

func (w *walker) assignment(n node) {
	targets := w.visitChildren(n.Field("left"))
	values := w.values(n.Field("right"), len(targets))
	for i, target := range targets {
		w.Fits(values[i], target)
	}
}

func (w *walker) returnStatement(n node) {
	values := w.values(n.First(), len(w.results))
	for i, result := range w.results {
		w.Fits(values[i], result)
	}
}

func (w *walker) send(n node) {
	channel := w.visit(n.Field("channel"))
	if value := w.visit(n.Field("value")); value != 0 {
		w.Fits(value, w.unpack(w.Unary(facts.OpElement, channel, 0), 1)[0])
	}
}

// define handles the left of a statement that may be `:=`, which reuses the scope's own names.
func (w *walker) define(n node, values []exprID) {
	i := 0
	for name := range n.Field("left").Children() {
		if !n.Has(":=") || name.Kind() != "identifier" || w.Current.Lookup(w.Str(name.Text())) != nil {
			w.visit(name)
		} else if name.Text() != "_" {
			d := w.declaration(facts.KindVariable, name, n)
			if i < len(values) {
				d.Value = values[i]
			}
			w.bind(d)
		}
		i++
	}
}

func (w *walker) rangeClause(n node) {
	ranged := w.visit(n.Field("right"))
	w.define(n, w.unpack(w.Unary(facts.OpElement, ranged, 0), countChildren(n.Field("left"))))
}

func (w *walker) receiveStatement(n node) { w.define(n, []exprID{w.visit(n.Field("right"))}) }

// typeSwitch declares its variable anew in each clause, with that clause's type.
func (w *walker) typeSwitch(n node) {
	w.Open(scope.Block, 0)
	w.visit(n.Field("initializer"))
	subject, name := w.visit(n.Field("value")), n.Field("alias").First()
	var first facts.DeclID
	for clause := range n.Children() {
		if clause.Kind() != "type_case" && clause.Kind() != "default_case" {
			continue
		}
		d := w.declaration(facts.KindVariable, name, name)
		d.Value, d.First = subject, first
		types := fields(clause, "type")
		for _, written := range types {
			if value := w.visit(written); len(types) == 1 && written.Text() != "nil" {
				d.Value = w.Unary(facts.OpTyped, value, 0)
			}
		}
		w.Open(scope.Block, 0)
		if name.Exists() {
			first = w.Decls[w.bind(d)].First
		}
		for statement := range clause.Children() {
			if statement.FieldName() != "type" {
				w.visit(statement)
			}
		}
		w.Close()
	}
	w.Close()
}

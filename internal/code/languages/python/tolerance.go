package python

import (
	"strings"

	"xfile/internal/code/facts"
)

// This file finds the places where code expects a failure.

// failsWith lists, by exception, the kinds of expression that raise it if their name is
// missing or, for a call, if its arguments are refused.
var failsWith = map[string][]facts.Op{
	"ImportError":         {facts.OpImport, facts.OpExport},
	"ModuleNotFoundError": {facts.OpImport},
	"AttributeError":      {facts.OpMember},
	"NameError":           {facts.OpName},
	"TypeError":           {facts.OpCall},
	"ValidationError":     {facts.OpCall},
}

// tolerate marks the expressions since a mark that would fail with an exception, or with one of several.
func (w *walker) tolerate(exceptions node, mark exprID) {
	switch exceptions.Kind() {
	case "identifier", "attribute":
		if ops := failsWith[w.originalName(exceptions)]; ops != nil {
			w.Tolerate(mark, ops...)
		}
	case "keyword_argument":
		w.tolerate(exceptions.Field("value"), mark)
	case "argument_list", "tuple", "parenthesized_expression", "list_splat", "binary_operator", "conditional_expression":
		for exception := range exceptions.Children() {
			w.tolerate(exception, mark)
		}
	}
}

// originalName is lastName, but sees through `from m import a as b`.
func (w *walker) originalName(n node) string {
	if n.Kind() == "identifier" {
		d := w.Decls[w.Root.Lookup(w.Str(n.Text())).FirstDecl()]
		if imported := w.Exprs[d.Value]; d.Kind == facts.KindImport && imported.Op == facts.OpExport {
			return w.Text(imported.Name)
		}
	}
	return lastName(n)
}

// tolerateCaught handles the body of a try statement.
func (w *walker) tolerateCaught(statement node, mark exprID) {
	for clause := range statement.Children() {
		if !isExceptClause(clause) {
			continue
		}
		caught := clause.First()
		if caught.Kind() == "as_pattern" {
			caught = caught.First()
		}
		// Catching everything is a usual way to make an import optional. Around other code it only hides a fault.
		if caught.Kind() == "block" || isAnyException(caught) {
			w.Tolerate(mark, facts.OpImport, facts.OpExport)
		} else {
			w.tolerate(caught, mark)
		}
	}
}

func isAnyException(n node) bool { return n.Text() == "Exception" || n.Text() == "BaseException" }

// tolerateExpected handles what runs under pytest.raises(E), self.assertRaises(E) or suppress(E).
func (w *walker) tolerateExpected(call node, mark exprID) {
	for call.Kind() == "as_pattern" || call.Kind() == "parenthesized_expression" {
		call = call.First()
	}
	name := lastName(call)
	expectsFailure := name == "raises" || name == "suppress" || strings.HasPrefix(name, "assertRaises")
	if call.Kind() != "call" || !expectsFailure {
		return
	}
	arguments := call.Field("arguments")
	if isAnyException(arguments.First()) {
		w.Tolerate(mark, facts.OpImport, facts.OpExport, facts.OpMember, facts.OpName, facts.OpCall)
	} else {
		w.tolerate(arguments, mark)
	}
}

package python

import "xfile/internal/code/facts"

// listsFallbacks reports a module's __getattr__ that serves a fixed list of names and refuses
// the rest, as those for deprecated names and lazy imports do.
func (w *walker) listsFallbacks(function node) bool {
	name := parameterName(function.Field("parameters").First()).Text()
	for statement := range function.Field("body").Children() {
		switch statement.Kind() {
		case "raise_statement":
			return true
		case "return_statement":
			return false
		case "try_statement": // try: target = TABLE[name]
			lookup := statement.Field("body").First().First().Field("right")
			return lookup.Kind() == "subscript" && lookup.Field("subscript").Text() == name && w.isListOfNames(lookup.First())
		case "if_statement":
			isListed, refusesRest := w.testsListedNames(statement, name)
			if !isListed || refusesRest {
				return isListed
			}
		}
	}
	return false
}

// testsListedNames reports an if statement that only compares a name with fixed ones, and whether it refuses all others.
func (w *walker) testsListedNames(statement node, name string) (isListed, refusesRest bool) {
	for clause := statement; clause.Exists(); clause = nextClause(statement, clause) {
		if clause.Kind() == "else_clause" {
			return endsInRaise(clause.Field("body")), true
		}
		test := clause.Field("condition")
		if test.Kind() != "comparison_operator" || test.First().Text() != name || !w.isListOfNames(test.First().Next()) {
			return false, false
		}
		if test.Has("not in") || test.Has("!=") {
			return endsInRaise(clause.Field("consequence")), true
		}
	}
	return true, false
}

func endsInRaise(block node) bool { return block.Last().Kind() == "raise_statement" }

// isListOfNames reports a string, a display of strings, or a variable of the module that holds such a display.
func (w *walker) isListOfNames(n node) bool {
	switch n.Kind() {
	case "string":
		return !n.Has("interpolation")
	case "set", "list", "tuple":
		for item := range n.Children() {
			if !w.isListOfNames(item) {
				return false
			}
		}
		return true
	case "identifier":
		v := w.Root.Lookup(w.Str(n.Text()))
		return v != nil && len(v.Decls) == 1 && w.holdsStrings(w.Decls[v.Decls[0]].Value)
	}
	return false
}

// holdsStrings reports a display whose elements or keys are all literal strings.
func (w *walker) holdsStrings(display exprID) bool {
	x := w.Exprs[display]
	if x.Op != facts.OpBuiltin && x.Op != facts.OpTuple {
		return false
	}
	items := w.ExprList(facts.List(x.B))
	if x.Op == facts.OpBuiltin {
		items = items[:min(1, len(items))]
	}
	areStrings := true
	for _, item := range items {
		w.Alternatives(item, func(leaf exprID, x *facts.Expr) { areStrings = areStrings && (leaf == 0 || x.Op == facts.OpString) })
	}
	return areStrings
}

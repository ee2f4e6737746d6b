package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// hoistAll announces the names that a block's statements declare.
func (w *walker) hoistAll(block node, exported bool) {
	for statement := block.First(); statement.Exists(); statement = statement.Next() {
		w.hoist(statement, exported)
	}
}

func (w *walker) hoist(n node, exported bool) {
	switch n.Kind() {
	case "export_statement":
		w.hoist(n.Field("declaration"), !n.Has("default"))
	case "ambient_declaration":
		if n.Has("global") {
			w.hoistGlobals(n.First())
		} else {
			w.hoist(n.First(), exported)
		}
	case "expression_statement":
		if inner := n.First(); inner.Kind() == "internal_module" {
			w.hoist(inner, exported)
		} else if inner.Kind() == "assignment_expression" && inner.Has("using") {
			w.hoistPattern(inner.Field("left"), false)
		}
	case "lexical_declaration", "variable_declaration":
		if n.Kind() == "variable_declaration" && !exported && !w.ambient {
			return // hoistVars has it
		}
		for declarator := range n.Children() {
			w.hoistPattern(declarator.Field("name"), exported)
		}
	case "function_declaration", "generator_function_declaration", "function_signature":
		w.hoistName(n.Field("name").Text(), facts.ValueSpace, exported)
	case "interface_declaration", "type_alias_declaration":
		w.hoistName(n.Field("name").Text(), facts.TypeSpace, exported)
	case "class_declaration", "abstract_class_declaration", "enum_declaration":
		w.hoistName(n.Field("name").Text(), facts.AnySpace, exported)
	case "internal_module", "module":
		if name := n.Field("name"); name.Kind() != "string" {
			w.hoistName(namespacePath(name)[0].Text(), facts.AnySpace, exported)
		}
	case "import_alias":
		w.hoistName(n.First().Text(), facts.AnySpace, exported)
	case "import_statement":
		eachImported(n, func(_, local node) { w.hoistName(local.Text(), facts.AnySpace, false) })
	case "switch_case", "switch_default", syntax.ErrorKind:
		w.hoistAll(n, exported)
	}
}

func (w *walker) hoistName(text string, space facts.Space, exported bool) {
	if text == "" {
		return
	}
	name := w.Str(text)
	slot := w.Hoist(name, space).Slot()
	if space == facts.AnySpace {
		w.Hoist(name, facts.TypeSpace)
	}
	if exported {
		w.export(name, slot)
	}
}

func (w *walker) hoistPattern(pattern node, exported bool) {
	eachBound(pattern, func(name node) { w.hoistName(name.Text(), facts.ValueSpace, exported) })
}

// eachBound visits the names that a pattern binds.
func eachBound(pattern node, visit func(node)) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		visit(pattern)
	case "pair_pattern":
		eachBound(pattern.Field("value"), visit)
	case "assignment_pattern", "object_assignment_pattern", "rest_pattern":
		eachBound(pattern.First(), visit)
	case "required_parameter", "optional_parameter":
		eachBound(pattern.Field("pattern"), visit)
	case "object_pattern", "array_pattern", "formal_parameters":
		for part := pattern.First(); part.Exists(); part = part.Next() {
			eachBound(part, visit)
		}
	}
}

// hoistVars announces each `var` of a function or module, however deep in blocks.
func (w *walker) hoistVars(parent node) {
	for n := range parent.Children() {
		switch n.Kind() {
		case "variable_declaration":
			for declarator := range n.Children() {
				w.hoistPattern(declarator.Field("name"), false)
			}
		case "for_in_statement":
			if n.Has("var") {
				w.hoistPattern(n.Field("left"), false)
			}
			w.hoistVars(n)
		case "ambient_declaration":
			if !n.Has("global") {
				w.hoistVars(n)
			}
		case "statement_block", "export_statement", "labeled_statement", "with_statement", "if_statement", "else_clause",
			"for_statement", "while_statement", "do_statement", "try_statement", "catch_clause", "finally_clause",
			"switch_statement", "switch_body", "switch_case", "switch_default", syntax.ErrorKind:
			w.hoistVars(n)
		}
	}
}

// hoistGlobals handles `declare global`.
func (w *walker) hoistGlobals(block node) {
	if w.exporter != facts.Module {
		return
	}
	before := len(w.rows)
	w.hoistAll(block, true)
	w.addGlobals(w.rows[before:]...)
}

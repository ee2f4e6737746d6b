package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

func importDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).importStatement, "import_statement"),
		lang.OnStatement((*walker).importFrom, "import_from_statement"),
		lang.OnStatement(func(*walker, node) {}, "future_import_statement"),
		{Kinds: []string{"call"}, Priority: 10, Detect: (*walker).publicListCall},
	}
}

// importFlags marks the imports that cannot take part in a cycle at import time.
func (w *walker) importFlags() facts.ExprFlags {
	if w.function != nil || w.typeChecking || w.scriptOnly || w.Flags&facts.Stub != 0 {
		return facts.Deferred
	}
	return 0
}

// modulePath adds a reference for each part of a dotted name, and returns the
// modules that its first and last parts mean.
func (w *walker) modulePath(dots string, dotted node) (first, last exprID) {
	specifier := dots
	for part := range dotted.Children() {
		specifier += part.Text()
		last = w.Add(facts.Expr{Op: facts.OpImport, Role: facts.ImportPrefix, Flags: w.importFlags(),
			Name: w.Str(specifier), Start: part.Start(), B: part.End() - part.Start()})
		specifier += "."
		if first == 0 {
			first = last
		}
	}
	if last != 0 {
		w.Exprs[last].Role = facts.ImportedModule
	}
	return first, last
}

// importedName splits `a.b as c`. The alias is the zero node if there is none.
func importedName(n node) (dotted, alias node) {
	if n.Kind() == "aliased_import" {
		return n.Field("name"), n.Field("alias")
	}
	return n, node{}
}

func (w *walker) importStatement(n node) {
	for item := range n.Children() {
		dotted, alias := importedName(item)
		if dotted.Kind() != "dotted_name" {
			continue
		}
		if first, last := w.modulePath("", dotted); alias.Exists() {
			w.bindImport(alias, n, last)
		} else {
			w.bindImport(dotted.First(), n, first)
		}
	}
}

func (w *walker) importFrom(n node) {
	module := w.fromModule(n.Field("module_name"))
	for item := range n.Children() {
		if item.Kind() == "wildcard_import" {
			w.starImport(module, n)
		} else if item.FieldName() == "name" {
			dotted, alias := importedName(item)
			name := dotted.First()
			if !alias.Exists() {
				alias = name
			}
			w.bindImport(alias, n, w.Add(facts.Expr{Op: facts.OpExport, Role: facts.Imported, Flags: w.importFlags(),
				Name: w.Str(name.Text()), A: int32(module), Start: name.Start()}))
		}
	}
}

func (w *walker) fromModule(n node) exprID {
	dots := ""
	if n.Kind() == "relative_import" {
		w.Flags |= facts.ImportsRelatively
		prefix := n.Child("import_prefix")
		dots = strings.Repeat(".", strings.Count(prefix.Text(), "."))
		if n = n.Child("dotted_name"); !n.Exists() {
			return w.Add(facts.Expr{Op: facts.OpImport, Role: facts.ImportedModule, Flags: w.importFlags(),
				Name: w.Str(dots), Start: prefix.Start(), B: prefix.End() - prefix.Start()})
		}
	}
	_, module := w.modulePath(dots, n)
	return module
}

func (w *walker) bindImport(name, statement node, value exprID) {
	d := w.declaration(facts.KindImport, name, statement)
	d.Value = value
	w.Bind(w.home(d.Name), d)
	if name.Text() == "__all__" {
		w.Flags |= facts.HasPublic
		w.public = append(w.public, value)
	}
}

// maxOverridden bounds the work of a file with very many names above a star import.
const maxOverridden = 5000

func (w *walker) starImport(module exprID, statement node) {
	w.stars = append(w.stars, module)
	w.warn(facts.WildcardImport, statement, statement.Field("module_name").Text(), 0)
	if w.Current != w.Root {
		return
	}
	// It may replace any name that is bound so far.
	variables := w.Root.Variables()
	for _, v := range variables[:min(len(variables), maxOverridden)] {
		if v.Value() != 0 {
			w.Assign(v, w.Add(facts.Expr{Op: facts.OpStar, Name: v.Name, A: int32(module), B: int32(v.Value())}))
		}
	}
}

// addPublic records what is put into __all__: names, and other modules' lists.
func (w *walker) addPublic(n node, value exprID) {
	w.Flags |= facts.HasPublic
	switch x := w.Exprs[value]; n.Kind() {
	case "string":
		w.public = append(w.public, w.Add(facts.Expr{Op: facts.OpString, Name: w.Str(n.Child("string_content").Text())}))
	case "list", "tuple", "set", "expression_list", "parenthesized_expression", "list_splat", "argument_list":
		for item := range n.Children() {
			w.addPublic(item, 0)
		}
	case "binary_operator":
		if x.Op != facts.OpOperator {
			x = facts.Expr{}
		}
		w.addPublic(n.Field("left"), exprID(x.A))
		w.addPublic(n.Field("right"), exprID(x.B))
	default:
		if value == 0 || n.Kind() != "identifier" && n.Kind() != "attribute" {
			w.Flags |= facts.OpenPublic
		} else if n.Text() != "__all__" {
			w.public = append(w.public, value)
		}
	}
}

// publicListCall follows __all__.extend(…) and __all__.append(…).
func (w *walker) publicListCall(n node) exprID {
	callee := n.Field("function")
	if w.Current != w.Root || callee.Field("object").Text() != "__all__" {
		return lang.Pass
	}
	argument := n.Field("arguments").First()
	switch lastName(callee) {
	case "extend", "append":
		w.visit(callee)
		w.addPublic(argument, w.visit(argument))
		return 0
	case "remove":
		name := w.Str(argument.Child("string_content").Text())
		for i, item := range w.public {
			if x := w.Exprs[item]; x.Op == facts.OpString && x.Name == name {
				w.public[i] = w.Add(facts.Expr{Op: facts.OpString})
			}
		}
	}
	return lang.Pass
}

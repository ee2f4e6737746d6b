package python

import (
	"cmp"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/walk"
)

func importDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).importStatement, "import_statement"),
		walk.OnStatement((*walker).importFrom, "import_from_statement"),
		walk.OnStatement(func(*walker, node) {}, "future_import_statement"),
		{Kinds: []string{"call"}, Priority: 10, Detect: (*walker).publicListCall},
	}
}

// importFlags marks the imports that cannot take part in a cycle at import time.
func (w *walker) importFlags() facts.ExprFlags {
	if w.function != nil || w.typeChecking || w.scriptOnly || w.isStub {
		return facts.Deferred
	}
	return 0
}

// modulePath adds a reference for each part of a dotted name, and returns the
// modules that its first and last parts mean.
func (w *walker) modulePath(dots string, dotted node) (first, last exprID) {
	prefix := dots
	for part := range dotted.Children() {
		last = w.Import(prefix+part.Text(), part.Span(), w.importFlags())
		if part.Next().Exists() {
			w.Exprs[last].Role = facts.ImportPrefix
		}
		first = cmp.Or(first, last)
		prefix += part.Text() + "."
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
		first, last := w.modulePath("", dotted)
		if alias.Exists() {
			w.bindImport(alias, n, last)
		} else { // `import a.b` binds only a
			w.bindImport(dotted.First(), n, first)
		}
	}
}

func (w *walker) importFrom(n node) {
	module := w.fromModule(n.Field("module_name"))
	if n.Has("wildcard_import") {
		w.starImport(module, n)
	}
	for _, item := range n.Fields("name") {
		dotted, alias := importedName(item)
		name := dotted.First()
		w.bindImport(cmp.Or(alias, name), n, w.Imported(module, name.Span(), w.importFlags()))
	}
}

func (w *walker) fromModule(n node) exprID {
	if n.Kind() != "relative_import" {
		_, module := w.modulePath("", n)
		return module
	}
	w.Flags |= facts.ImportsRelatively
	prefix, dotted := n.Child("import_prefix"), n.Child("dotted_name")
	dots := strings.Repeat(".", strings.Count(prefix.Text(), "."))
	if !dotted.Exists() {
		return w.Import(dots, prefix.Span(), w.importFlags())
	}
	_, module := w.modulePath(dots, dotted)
	return module
}

func (w *walker) bindImport(name, statement node, value exprID) {
	d := w.Declaration(facts.KindImport, name, statement)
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
	w.warn(facts.WildcardImport, statement, w.Excerpt(statement.Field("module_name")), 0)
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

// addPublic records what is put into __all__: names, and other modules' lists. The value is 0 where it is not known.
func (w *walker) addPublic(n node, value exprID) {
	w.Flags |= facts.HasPublic
	switch n.Kind() {
	case "string":
		w.public = append(w.public, w.Add(facts.Expr{Op: facts.OpString, Name: w.Str(stringContent(n))}))
	case "list", "tuple", "set", "expression_list", "parenthesized_expression", "list_splat", "argument_list":
		for item := range n.Children() {
			w.addPublic(item, 0)
		}
	case "binary_operator":
		var left, right exprID
		if sum := w.Exprs[value]; sum.Op == facts.OpOperator {
			left, right = exprID(sum.A), exprID(sum.B)
		}
		w.addPublic(n.Field("left"), left)
		w.addPublic(n.Field("right"), right)
	default:
		if value == 0 || !isNamePath(n) {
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
		return walk.Pass
	}
	argument := n.Field("arguments").First()
	switch lastName(callee) {
	case "extend", "append":
		w.Visit(callee)
		w.addPublic(argument, w.Visit(argument))
		return 0
	case "remove":
		name := w.Str(stringContent(argument))
		for i, item := range w.public {
			if x := w.Exprs[item]; x.Op == facts.OpString && x.Name == name {
				w.public[i] = w.Add(facts.Expr{Op: facts.OpString})
			}
		}
	}
	return walk.Pass
}

package golang

import (
	"strconv"

	grammar "github.com/smacker/go-tree-sitter/golang"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/syntax"
	"xfile/internal/code/walk"
)

type (
	node     = syntax.Node
	exprID   = facts.ExprID
	declID   = facts.DeclID
	detector = walk.Detector[*walker]
)

var dialect = walk.NewDialect(
	walk.Syntax{Grammars: []*syntax.Grammar{syntax.Register(grammar.GetLanguage)}, Repair: repair},
	fileDetectors(), declarationDetectors(), functionDetectors(), typeDetectors(), statementDetectors(), expressionDetectors(),
)

// walker is the state of one file's walk.
type walker struct {
	walk.Walker[*walker]
	*scope.Binder

	// methods are exported by the file, since their type may be declared in another.
	methods []facts.Entry
	// dotImports put their names into the file, and plainImports whatever name their package has.
	dotImports, plainImports []exprID
	// results holds a value of each result type of the function being walked.
	results []exprID
}

// Analyze implements lang.Syntax.
func (Language) Analyze(_, text string) ([]byte, error) { return dialect.Analyze(&walker{}, text) }

// WalkFile implements walk.FileWalker.
func (w *walker) WalkFile(roots []node) {
	w.Binder = scope.NewBinder(w.Builder)
	w.Visit(roots[0])
	w.CloseModule()

	exports := w.methods
	for _, v := range w.Root.Variables() {
		if w.Decls[v.FirstDecl()].Kind != facts.KindImport { // an import holds only in its own file
			exports = append(exports, facts.Entry{Name: v.Name, Value: w.Settled(v)})
		}
	}
	w.SetMembers(facts.Module, exports)
	w.Stars = w.List(w.dotImports...)
	w.Unnamed = w.List(w.plainImports...)
}

func fileDetectors() []detector {
	return []detector{
		walk.OnStatement((*walker).packageClause, "package_clause"),
		walk.OnStatement((*walker).importSpec, "import_spec"),
		walk.OnStatement((*walker).unreadable, syntax.ErrorKind),
	}
}

func (w *walker) packageClause(n node) {
	w.Package = w.Str(n.First().Text())
	w.Constraint = w.Str(buildLine(w.Source[:n.Start()]))
	w.Describe(facts.Module, "", w.docAbove(n))
}

func (w *walker) importSpec(n node) {
	literal := n.Field("path")
	specifier, err := strconv.Unquote(literal.Text())
	if err != nil {
		return
	}
	module := w.Import(specifier, walk.Between(literal.Start()+1, literal.End()-1), 0)
	switch name := n.Field("name"); name.Text() {
	case "_":
	case "":
		w.plainImports = append(w.plainImports, module)
	case ".":
		w.dotImports = append(w.dotImports, module)
	default:
		d := w.Declaration(facts.KindImport, name, n)
		d.Value = module
		w.Bind(w.Root, d)
	}
}

// unreadable keeps only whole declarations: elsewhere the error may hide what a name is bound to.
func (w *walker) unreadable(n node) {
	for child := range n.Children() {
		switch child.Kind() {
		case "package_clause", "import_declaration", "function_declaration", "method_declaration":
			w.Visit(child)
		}
	}
}

// bind declares a name in the current scope, unless it is blank.
func (w *walker) bind(d facts.Decl) declID {
	if d.Name != 0 && d.Name != w.Str("_") {
		return w.Bind(w.Current, d)
	}
	d.Name = 0
	d.Parent = w.Current.Owner
	d.Flags |= facts.Local
	return w.Declare(d)
}

// declares reports whether some open scope has declared a name so far.
func (w *walker) declares(name string) bool {
	id := w.Str(name)
	for s := w.Current; s != nil; s = s.Parent {
		if s.Lookup(id) != nil {
			return true
		}
	}
	return false
}

package golang

import (
	"strconv"
	"sync"

	grammar "github.com/smacker/go-tree-sitter/golang"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
	"xfile/internal/code/syntax"
)

type (
	node     = syntax.Node
	exprID   = facts.ExprID
	detector = lang.Detector[*walker]
)

var dispatch = sync.OnceValue(func() *lang.Dispatch[*walker] {
	return lang.NewDispatch(syntax.NewGrammar(grammar.GetLanguage()),
		fileDetectors(), declarationDetectors(), typeDetectors(), statementDetectors(), expressionDetectors())
})

// walker is the state of one file's walk.
type walker struct {
	*scope.Binder
	dispatch *lang.Dispatch[*walker]
	source   string

	methods         []facts.Entry
	dotted, unnamed []exprID
	// results holds a value of each result type of the function being walked.
	results []exprID
	// aliases holds where the generic aliases, which the grammar cannot parse, had their "=".
	aliases map[int32]bool
}

// Analyze implements lang.Language.
func (Language) Analyze(_, text string) ([]byte, error) {
	w := &walker{dispatch: dispatch(), source: text}
	tree, firstError, err := w.parse()
	if err != nil {
		return nil, err
	}
	w.Binder = scope.NewBinder(text)
	if firstError >= 0 {
		w.Flags, w.FirstError = facts.Damaged, firstError
	}
	w.visit(tree.Root())
	w.CloseModule()
	exports := w.methods
	for _, v := range w.Root.Variables() {
		if w.Decls[v.Decls[0]].Kind != facts.KindImport {
			exports = append(exports, facts.Entry{Name: v.Name, Value: w.Settled(v)})
		}
	}
	w.Stars, w.Unnamed = w.list(w.dotted...), w.list(w.unnamed...)
	members := w.NewTable(exports)
	w.Detail(facts.Module).Members = members
	return w.Finish(), nil
}

func fileDetectors() []detector {
	return []detector{
		lang.OnStatement((*walker).packageClause, "package_clause"),
		lang.OnStatement((*walker).importSpec, "import_spec"),
		lang.OnStatement((*walker).unreadable, syntax.ErrorKind),
	}
}

func (w *walker) packageClause(n node) {
	w.Package = w.Str(n.First().Text())
	w.Constraint = w.Str(buildLine(w.source[:n.Start()]))
	doc := w.Prose(w.docAbove(n))
	w.Detail(facts.Module).Doc = doc
}

func (w *walker) importSpec(n node) {
	specifier, err := strconv.Unquote(n.Field("path").Text())
	if err != nil {
		return
	}
	literal := n.Field("path")
	module := w.Add(facts.Expr{Op: facts.OpImport, Role: facts.ImportedModule, Name: w.Str(specifier),
		Start: literal.Start() + 1, B: literal.End() - literal.Start() - int32(len(`""`))})
	switch name := n.Field("name"); name.Text() {
	case "_":
	case "":
		w.unnamed = append(w.unnamed, module)
	case ".":
		w.dotted = append(w.dotted, module)
	default:
		d := w.declaration(facts.KindImport, name, n)
		d.Value = module
		w.Bind(w.Root, d)
	}
}

// unreadable keeps only whole declarations: elsewhere the error may hide what a name is bound to.
func (w *walker) unreadable(n node) {
	for child := range n.Children() {
		if kind := child.Kind(); kind == "package_clause" || kind == "import_declaration" ||
			kind == "function_declaration" || kind == "method_declaration" {
			w.visit(child)
		}
	}
}

func (w *walker) visit(n node) exprID { return w.dispatch.Visit(w, n) }

func (w *walker) visitChildren(n node) (values []exprID) {
	for child := range n.Children() {
		values = append(values, w.visit(child))
	}
	return values
}

func (w *walker) list(items ...exprID) facts.List { return facts.NewList(w.Builder, items...) }

func (w *walker) operation(op facts.Op, a exprID, items ...exprID) exprID {
	return w.Add(facts.Expr{Op: op, A: int32(a), B: int32(w.list(items...))})
}

func (w *walker) declaration(kind facts.Kind, name, whole node) facts.Decl {
	return facts.Decl{Kind: kind, Name: w.Str(name.Text()), NameStart: name.Start(), Start: whole.Start(), End: whole.End()}
}

// bind declares a name in the current scope, unless it is blank.
func (w *walker) bind(d facts.Decl) facts.DeclID {
	if d.Name != 0 && d.Name != w.Str("_") {
		return w.Bind(w.Current, d)
	}
	d.Name, d.Parent, d.Flags = 0, w.Current.Owner, d.Flags|facts.Local
	return w.Declare(d)
}

// fields yields the children of n that have the given role.
func fields(n node, role string) (found []node) {
	for child := range n.Children() {
		if child.FieldName() == role {
			found = append(found, child)
		}
	}
	return found
}

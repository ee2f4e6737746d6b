package python

import (
	"sync"

	grammar "github.com/smacker/go-tree-sitter/python"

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
		importDetectors(), definitionDetectors(), assignmentDetectors(), controlDetectors(),
		expressionDetectors(), annotationDetectors(), dynamicDetectors(), patchDetectors(), recoveryDetectors())
})

// walker is the state of one file's walk.
type walker struct {
	*scope.Binder
	dispatch *lang.Dispatch[*walker]
	source   string

	function *function // the innermost one, or nil
	class    *class    // the innermost one, also from inside its methods
	// inType is set inside an annotation, and inQuotes inside a quoted one.
	inType, inQuotes bool
	// typeChecking is set under `if TYPE_CHECKING`, and scriptOnly under `if __name__ == "__main__"`.
	typeChecking, scriptOnly bool
	// unknownNames is set where a syntax error has hidden which names are bound.
	unknownNames bool

	// fallback is the module's __getattr__, if it has one.
	fallback node

	stars           []exprID
	public          []exprID
	renamedFixtures []facts.Entry

	// Literals that all their occurrences share.
	none, anyString exprID
	smallIntegers   [17]exprID
}

// Analyze implements lang.Language.
func (Language) Analyze(extension, text string) ([]byte, error) {
	w := &walker{dispatch: dispatch(), source: text}
	tree, firstError, err := parse(w.dispatch.Grammar, text)
	if err != nil {
		return nil, err
	}
	w.Binder = scope.NewBinder(text)
	if firstError >= 0 {
		w.Flags, w.FirstError = facts.Damaged, firstError
	}
	if extension == ".pyi" {
		w.Flags |= facts.Stub
	}
	w.visit(tree.Root())
	w.suppressions(tree.Root())
	w.export(docstring(tree.Root()))
	return w.Finish(), nil
}

func (w *walker) export(doc string) {
	w.CloseModule()
	if w.listsFallbacks(w.fallback) {
		w.Flags |= facts.ListsFallbacks
	}
	entries := w.renamedFixtures
	for _, v := range w.Root.Variables() {
		entries = append(entries, facts.Entry{Name: v.Name, Value: w.Settled(v)})
	}
	w.Stars, w.Public = w.list(w.stars...), w.list(w.public...)
	members, text := w.NewTable(entries), w.Prose(doc)
	*w.Detail(facts.Module) = facts.Detail{Members: members, Doc: text}
}

func (w *walker) visit(n node) exprID { return w.dispatch.Visit(w, n) }

func (w *walker) visitChildren(n node) []exprID {
	var values []exprID
	for child := range n.Children() {
		values = append(values, w.visit(child))
	}
	return values
}

func (w *walker) list(items ...exprID) facts.List { return facts.NewList(w.Builder, items...) }

// operation adds an expression whose operand B is a list.
func (w *walker) operation(op facts.Op, a exprID, items ...exprID) exprID {
	return w.Add(facts.Expr{Op: op, A: int32(a), B: int32(w.list(items...))})
}

func (w *walker) builtin(class string, examples ...exprID) exprID {
	return w.Add(facts.Expr{Op: facts.OpBuiltin, Name: w.Str(class), B: int32(w.list(examples...))})
}

// declaration starts a Decl for the identifier name, covering the node whole.
func (w *walker) declaration(kind facts.Kind, name, whole node) facts.Decl {
	return facts.Decl{Kind: kind, Name: w.Str(name.Text()), NameStart: name.Start(), Start: whole.Start(), End: whole.End()}
}

// keywordValue returns what a list of arguments passes under a keyword, or the zero node.
func keywordValue(arguments node, keyword string) node {
	for argument := range arguments.Children() {
		if argument.Kind() == "keyword_argument" && argument.First().Text() == keyword {
			return argument.Field("value")
		}
	}
	return node{}
}

// lastName returns c for `a.b.c`, `a.b.c(…)` and `a.b.c[…]`.
func lastName(n node) string {
	switch n.Kind() {
	case "identifier":
		return n.Text()
	case "attribute":
		return n.Field("attribute").Text()
	case "call", "subscript", "type", "generic_type", "decorator":
		return lastName(n.First())
	}
	return ""
}

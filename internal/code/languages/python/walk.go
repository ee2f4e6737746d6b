package python

import (
	"strings"

	grammar "github.com/smacker/go-tree-sitter/python"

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
	importDetectors(), definitionDetectors(), assignmentDetectors(), controlDetectors(), expressionDetectors(),
	literalDetectors(), annotationDetectors(), dynamicDetectors(), patchDetectors(), errorDetectors(),
)

// walker is the state of one file's walk.
type walker struct {
	walk.Walker[*walker]
	*scope.Binder

	isStub   bool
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
	// holdsOwnModule is set if the file gets hold of itself, as sys.modules[__name__].
	holdsOwnModule bool

	stars           []exprID
	public          []exprID
	renamedFixtures []facts.Entry
}

// Analyze implements lang.Syntax.
func (Language) Analyze(extension, text string) ([]byte, error) {
	return dialect.Analyze(&walker{isStub: extension == ".pyi"}, text)
}

// WalkFile implements walk.FileWalker.
func (w *walker) WalkFile(roots []node) {
	module := roots[0]
	w.Binder = scope.NewBinder(w.Builder)
	w.Visit(module)
	w.CloseModule()

	exports := w.renamedFixtures
	for _, v := range w.Root.Variables() {
		exports = append(exports, facts.Entry{Name: v.Name, Value: w.Settled(v)})
	}
	w.SetMembers(facts.Module, exports)
	w.Stars = w.List(w.stars...)
	w.Public = w.List(w.public...)
	w.Describe(facts.Module, "", docstring(module))
	w.suppressions(module)

	if w.isStub {
		w.Flags |= facts.Stub
	}
	if w.listsFallbacks(w.fallback) {
		w.Flags |= facts.ListsFallbacks
	}
	if w.holdsOwnModule && w.Flags&facts.SetsMembers != 0 { // the object that it sets members on may be itself
		w.Flags |= facts.OpenExports
	}
}

func errorDetectors() []detector {
	return []detector{walk.OnStatement((*walker).unreadable, syntax.ErrorKind)}
}

// unreadable takes what it safely can from an error that repair has left.
func (w *walker) unreadable(n node) {
	was := w.unknownNames
	w.unknownNames = was || n.Has("def") || n.Has("lambda") || n.Has("for") || n.Has("class")
	for child := range n.Children() {
		if strings.HasSuffix(child.Kind(), "_statement") || strings.HasSuffix(child.Kind(), "_definition") {
			w.Visit(child)
		}
	}
	w.unknownNames = was
}

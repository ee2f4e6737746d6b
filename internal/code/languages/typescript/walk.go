package typescript

import (
	"strings"

	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
	"xfile/internal/code/syntax"
	"xfile/internal/code/walk"
)

type (
	node     = syntax.Node
	span     = syntax.Span
	exprID   = facts.ExprID
	declID   = facts.DeclID
	detector = walk.Detector[*walker]
)

var (
	tsxGrammar = syntax.Register(tsx.GetLanguage)

	typeScriptDialect = newDialect(syntax.Register(typescript.GetLanguage))
	tsxDialect        = newDialect(tsxGrammar)
	// The second grammar knows newer syntax, and most of Flow's annotations.
	javaScriptDialect = newDialect(syntax.Register(javascript.GetLanguage), tsxGrammar)
)

func newDialect(grammars ...*syntax.Grammar) *walk.Dialect[*walker] {
	return walk.NewDialect(walk.Syntax{Grammars: grammars, Repair: repair, Statements: topLevelStatements},
		importDetectors(), exportDetectors(), declarationDetectors(), functionDetectors(), classDetectors(),
		assignmentDetectors(), controlDetectors(), expressionDetectors(), typeDetectors(), jsxDetectors(), patchDetectors())
}

// walker is the state of one file's walk.
type walker struct {
	walk.Walker[*walker]
	*scope.Lexical

	// isJavaScript files take their types from JSDoc, and declare members by assigning them.
	isJavaScript bool
	lastDoc      *jsdoc

	surroundings
	tables
	moduleState
	// open holds the slots that take whatever is assigned to a variable, and elements
	// those that take whatever is pushed onto one.
	open, elements map[declID]exprID
	// computedKeys holds the constant in each name such as `[Kind.A]`, by where that starts.
	computedKeys map[int32]exprID
	// symbolKeys holds the key for each name such as `[ Symbol.iterator ]`, likewise.
	symbolKeys map[int32]string
	// namedConditions holds what follows from constants such as `const ok = a instanceof A`.
	namedConditions map[declID]scope.Condition
	// assignedFields collects the fields that the methods of the class being walked assign.
	assignedFields *[]assignedField
	thisName       facts.Str
}

// surroundings is what the constructs around the walk say about it. A construct that
// changes it puts it back.
type surroundings struct {
	// owner is the parent of what is declared here.
	owner declID
	// local is set where other files cannot name what is declared.
	local bool
	// ambient is set under `declare`, where nothing runs and a namespace exports all.
	ambient bool
	// global is set where declarations merge with those of the platform and of libraries.
	global   bool
	function *function
	// self is the class or interface that the type `this` means.
	self declID
	// receiver is the class whose fields an assignment to `this.x` declares.
	receiver      receiver
	inConstructor bool
	// exporter is the module or namespace that `export` adds to.
	exporter declID
	// described is the `declare module` around the walk, to which other files may add names.
	described exprID
	// inferred collects the `infer` types of the conditional type being walked.
	inferred *[]declID
}

// Analyze implements lang.Syntax.
func (*Language) Analyze(extension, text string) ([]byte, error) {
	if isMinified(text) {
		return facts.Skipped("it is minified"), nil
	}
	w := &walker{
		open:            map[declID]exprID{},
		elements:        map[declID]exprID{},
		computedKeys:    map[int32]exprID{},
		symbolKeys:      map[int32]string{},
		namedConditions: map[declID]scope.Condition{},
	}
	switch extension {
	case ".tsx":
		return tsxDialect.Analyze(w, text)
	case ".js", ".jsx", ".mjs", ".cjs":
		w.isJavaScript = true
		return javaScriptDialect.Analyze(w, text)
	case ".d.ts", ".d.mts", ".d.cts":
		w.ambient = true
	}
	return typeScriptDialect.Analyze(w, text)
}

// A minified file is mostly made of very long lines of code.
const (
	minifiedLine = 2000
	minifiedSize = 10_000
)

// isMinified counts only the lines with many statements, and so spares embedded data.
func isMinified(text string) bool {
	if len(text) < minifiedSize {
		return false
	}
	packed := 0
	for line := range strings.Lines(text) {
		if len(line) > minifiedLine && strings.Count(line, "(")+strings.Count(line, ";") > len(line)/100 {
			packed += len(line)
		}
	}
	return packed > len(text)/2
}

// WalkFile implements walk.FileWalker.
func (w *walker) WalkFile(roots []node) {
	w.Lexical = scope.NewLexical(w.Builder)
	w.owner, w.exporter = facts.Module, facts.Module
	w.thisName = w.Str("this")

	w.hoistFile(roots)
	if w.isJavaScript {
		w.Flags |= facts.CommentTypes
		w.docDeclarations()
	}
	for _, root := range roots {
		w.statements(root)
	}
	w.finishExports()
	w.finishTables()
	w.suppressions()
	w.Describe(facts.Module, "", w.fileDoc())
}

// inScopeOf walks the inside of a declaration, in a scope of its own, and then restores the surroundings.
func (w *walker) inScopeOf(owner declID, walkInside func()) {
	outer, mark := w.surroundings, w.Enter()
	w.owner = owner
	walkInside()
	w.Leave(mark)
	w.surroundings = outer
}

// locally walks an expression in which nothing is declared that other files could name.
func (w *walker) locally(walkValue func() exprID) exprID {
	was := w.local
	w.local = true
	value := walkValue()
	w.local = was
	return value
}

// variable returns the variable that an identifier names, or nil.
func (w *walker) variable(n node) *scope.Variable {
	if n.Kind() != "identifier" {
		return nil
	}
	return w.Find(w.Str(n.Text()), facts.ValueSpace)
}

// kindOf returns the kind of the declaration that an identifier names, or 0.
func (w *walker) kindOf(n node) facts.Kind { return w.Decls[w.variable(n).FirstDecl()].Kind }

// isUnbound reports an identifier with the given text that the file does not declare.
func (w *walker) isUnbound(n node, name string) bool { return n.Text() == name && w.variable(n) == nil }

// read adds a name. In a described module, one that the file does not bind may be another block's.
func (w *walker) read(v *scope.Variable, x facts.Expr) exprID {
	if v != nil || w.described == 0 {
		return w.Read(v, x)
	}
	global := w.Add(facts.Expr{Op: facts.OpName, Name: x.Name, Flags: x.Flags})
	x.A = int32(w.Add(facts.Expr{Op: facts.OpStar, Name: x.Name, A: int32(w.described), B: int32(global)}))
	return w.Read(nil, x)
}

// silentMember reads a member that the source does not spell there.
func (w *walker) silentMember(object exprID, name string) exprID {
	if object == 0 || name == "" {
		return 0
	}
	return w.Add(facts.Expr{Op: facts.OpMember, A: int32(object), Name: w.Str(name)})
}

func (w *walker) anything() exprID { return w.Constant(facts.Expr{Op: facts.OpAnything}) }

// declaration starts a Decl for a name, covering whole, as its surroundings make it.
func (w *walker) declaration(kind facts.Kind, name, whole span) facts.Decl {
	d := w.DeclarationAt(kind, name, whole)
	d.Parent = w.owner
	if w.local {
		d.Flags = facts.Local
	}
	if w.global && (kind == facts.KindInterface || kind == facts.KindNamespace) {
		d.Flags |= facts.Dynamic
	}
	switch kind {
	case facts.KindInterface, facts.KindAlias, facts.KindTypeParameter:
		d.Space = facts.TypeSpace
	case facts.KindVariable, facts.KindParameter, facts.KindFunction:
		d.Space = facts.ValueSpace
	}
	return d
}

// nameless declares a function, object or type that is spelled out in place.
func (w *walker) nameless(kind facts.Kind, whole span) declID {
	return w.DeclareNameless(kind, w.owner, whole)
}

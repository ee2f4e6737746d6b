package typescript

import (
	"sync"

	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	sitter "github.com/smacker/go-tree-sitter"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/scope"
	"xfile/internal/code/syntax"
)

type (
	node     = syntax.Node
	exprID   = facts.ExprID
	declID   = facts.DeclID
	detector = lang.Detector[*walker]
	dialect  = *lang.Dispatch[*walker]
)

func newDialect(language func() *sitter.Language) func() dialect {
	return sync.OnceValue(func() dialect {
		return lang.NewDispatch(syntax.NewGrammar(language()),
			importDetectors(), exportDetectors(), declarationDetectors(), functionDetectors(), classDetectors(),
			assignmentDetectors(), controlDetectors(), expressionDetectors(), typeDetectors(), jsxDetectors(),
			patchDetectors())
	})
}

var (
	typeScriptDialect = newDialect(typescript.GetLanguage)
	tsxDialect        = newDialect(tsx.GetLanguage)
	javaScriptDialect = newDialect(javascript.GetLanguage)
)

// walker is the state of one file's walk.
type walker struct {
	*scope.Lexical
	dispatch dialect
	text     string
	// isJavaScript files take their types from JSDoc, and declare members by assigning them.
	isJavaScript bool
	comments     []span // those of JSDoc
	lastDoc      *jsdoc

	surroundings
	tables
	moduleState
	// open holds the slots that take whatever is assigned to a variable, and elements
	// those that take whatever is pushed onto one.
	open, elements map[declID]exprID
	shared         map[facts.Expr]exprID
	// computedKeys holds the constant in each name such as `[Kind.A]`, by where that starts.
	computedKeys map[int32]exprID
	// namedConditions holds what follows from constants such as `const ok = a instanceof A`.
	namedConditions map[declID]condition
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

// Analyze implements lang.Language.
func (l *Language) Analyze(extension, text string) ([]byte, error) {
	if isMinified(text) {
		return facts.Skipped("it is minified"), nil
	}
	w := &walker{text: text, open: map[declID]exprID{}, elements: map[declID]exprID{},
		computedKeys: map[int32]exprID{}, shared: map[facts.Expr]exprID{}, namedConditions: map[declID]condition{}}
	dialects := []func() dialect{typeScriptDialect}
	switch extension {
	case ".tsx":
		dialects[0] = tsxDialect
	case ".d.ts", ".d.mts", ".d.cts":
		w.ambient = true
	case ".js", ".jsx", ".mjs", ".cjs":
		// The second knows newer syntax, and most of Flow's annotations.
		w.isJavaScript, dialects = true, []func() dialect{javaScriptDialect, tsxDialect}
	}
	tree, chosen, err := parse(text, dialects)
	if err != nil {
		return nil, err
	}
	roots := isolate(text, chosen.Grammar, tree)
	w.dispatch, w.Lexical, w.comments = chosen, scope.NewLexical(text), docComments(roots)
	if tree.Damage > 0 {
		w.Flags, w.FirstError = facts.Damaged, tree.FirstError
	}
	w.owner, w.exporter, w.thisName = facts.Module, facts.Module, w.Str("this")
	w.program(roots)
	w.suppressions()
	w.finishTables()
	return w.Finish(), nil
}

func (w *walker) visit(n node) exprID { return w.dispatch.Visit(w, n) }

// visitChildren returns the value of the last child.
func (w *walker) visitChildren(n node) (last exprID) {
	for child := n.First(); child.Exists(); child = child.Next() {
		last = w.visit(child)
	}
	return last
}

func (w *walker) visitFirst(n node) exprID { return w.visit(n.First()) }

func (w *walker) list(items ...exprID) facts.List { return facts.NewList(w.Builder, items...) }

// operation adds an expression whose operand B is a list.
func (w *walker) operation(op facts.Op, a exprID, items ...exprID) exprID {
	return w.Add(facts.Expr{Op: op, A: int32(a), B: int32(w.list(items...))})
}

func (w *walker) binary(op facts.Op, a, b exprID) exprID {
	return w.Add(facts.Expr{Op: op, A: int32(a), B: int32(b)})
}

// part applies an operation whose operand B is a number, unless a is unknown.
func (w *walker) part(op facts.Op, a exprID, index int) exprID {
	if a == 0 {
		return 0
	}
	return w.binary(op, a, exprID(index))
}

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

func (w *walker) builtin(class string, arguments ...exprID) exprID {
	x := facts.Expr{Op: facts.OpBuiltin, Name: w.Str(class), B: int32(w.list(arguments...))}
	if len(arguments) == 0 {
		return w.constant(x)
	}
	return w.Add(x)
}

// constant adds an expression that is the same wherever it stands, once.
func (w *walker) constant(x facts.Expr) exprID {
	id, ok := w.shared[x]
	if !ok {
		id = w.Add(x)
		w.shared[x] = id
	}
	return id
}

func (w *walker) nothing() exprID  { return w.constant(facts.Expr{Op: facts.OpNothing}) }
func (w *walker) anything() exprID { return w.constant(facts.Expr{Op: facts.OpAnything}) }

// span is a range of the text.
type span struct{ start, end int32 }

func spanOf(n node) span { return span{n.Start(), n.End()} }

func (w *walker) source(s span) string { return w.text[s.start:s.end] }

// declaration starts a Decl for a name, covering whole.
func (w *walker) declaration(kind facts.Kind, name, whole span) facts.Decl {
	d := facts.Decl{Kind: kind, Name: w.Str(w.source(name)), Parent: w.owner, NameStart: name.start, Start: whole.start, End: whole.end}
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
	return w.Declare(facts.Decl{Kind: kind, Flags: facts.Local, Parent: w.owner, NameStart: whole.start, Start: whole.start, End: whole.end})
}

// The setters take a finished value, because working it out may move the declarations.

func (w *walker) setType(id declID, written exprID) { w.Decls[id].Type = written }
func (w *walker) setValue(id declID, value exprID)  { w.Decls[id].Value = value }

func (w *walker) setTypeParameters(id declID, params []declID) {
	if len(params) > 0 {
		list := facts.NewList(w.Builder, params...)
		w.Detail(id).TypeParams = list
	}
}

// unwrap looks through the syntax that leaves a value as it is.
func unwrap(n node) node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "non_null_expression", "satisfies_expression":
		case "as_expression":
			if !n.Has("const") {
				return n
			}
		default:
			return n
		}
		n = n.First()
	}
}

// inside returns a string literal without its quotes, and any other name as it is.
func inside(n node) span {
	if kind := n.Kind(); (kind == "string" || kind == "template_string") && n.End()-n.Start() >= 2 {
		return span{n.Start() + 1, n.End() - 1}
	}
	return spanOf(n)
}

// isFixedString reports a string literal with nothing substituted into it.
func isFixedString(n node) bool {
	return n.Kind() == "string" || n.Kind() == "template_string" && !n.Has("template_substitution")
}

// Package infer works out what each name in a file refers to, for any language.
//
// It is lazy: it evaluates an expression only when a reference needs its type. It
// never guesses: what scopes, imports and types do not establish is unknown.
//
// An Engine serves one question about one file and shares nothing, so its answers
// cannot depend on what was asked before or on other goroutines.
package infer

import (
	"sync"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Limits on evaluation. What lies beyond them is unknown.
const (
	maxDepth          = 600
	maxNesting        = 150
	stepsPerReference = 20_000
	stepsPerFile      = 3_000_000
)

// Engine memoises evaluation. It is not safe for concurrent use.
type Engine struct {
	reader lang.Reader
	// origin is the file that the current question is about.
	origin *lang.File

	types      memo[slot, *Type]
	meanings   memo[slot, []meaning]
	exports    memo[named, []meaning]
	ancestry   memo[slot, []*Type]
	publics    memo[slot, *publicList]
	externals  map[named][]meaning
	reductions memo[*Type, *Type]
	builtins   map[string]ref

	depth, steps, stepLimit, calling, nesting, links int
	// lowest is the depth of the outermost evaluation that the current one has run into.
	lowest int
	// doubtful is set once an evaluation has run into itself or a limit.
	doubtful bool
	// approximate is set once the current evaluation has left out something that it could not
	// follow. Its result then leads to right declarations, but the value may also be something else.
	approximate bool
	// provisional undoes the memo entries that rest on an unfinished evaluation.
	provisional []func()
}

// slot is one question about an expression or declaration.
type slot struct {
	file     *lang.File
	id       int32
	question question
}

// A question is wide enough to leave no padding in a slot, which can then be hashed in one piece.
type question int32

const (
	askValue question = iota
	askWritten
	askBinding
	askDeclared
	askResult
	askTypeParameters
)

type named struct {
	file  *lang.File
	name  string
	space facts.Space
}

// Engines are reused because their maps are costly to grow.
var engines = sync.Pool{New: func() any {
	return &Engine{
		types: memo[slot, *Type]{}, meanings: memo[slot, []meaning]{}, exports: memo[named, []meaning]{},
		ancestry: memo[slot, []*Type]{}, publics: memo[slot, *publicList]{}, externals: map[named][]meaning{},
		reductions: memo[*Type, *Type]{}, builtins: map[string]ref{},
	}
}}

// New returns an engine that sees other files through r.
func New(r lang.Reader) *Engine {
	e := engines.Get().(*Engine)
	e.reader, e.steps, e.calling, e.nesting, e.links = r, 0, 0, 0, 0
	e.lowest, e.doubtful = settled, false
	return e
}

// Close ends the engine's use.
func (e *Engine) Close() {
	e.forgetProvisional(0)
	e.forget()
	e.reader, e.origin = nil, nil
	engines.Put(e)
}

func (e *Engine) forget() {
	clear(e.types)
	clear(e.meanings)
	clear(e.exports)
	clear(e.ancestry)
	clear(e.publics)
	clear(e.externals)
	clear(e.reductions)
	clear(e.builtins)
}

// startQuestion gives the next reference its own allowance of work. Once the file's
// is spent, each gets just enough to follow an import.
func (e *Engine) startQuestion(about *lang.File) {
	e.forgetProvisional(0)
	if about != e.origin {
		e.forget()
		e.origin = about
	}
	if len(e.reductions) > stepsPerReference { // few are met again, and each holds its types alive
		clear(e.reductions)
	}
	e.doubtful = e.Doubtful()
	e.depth, e.lowest, e.stepLimit = 0, settled, e.steps+stepsPerReference
	e.approximate = false
	if e.Exhausted() {
		e.stepLimit = e.steps + 50
	}
}

// Doubtful reports that an answer so far has met a cycle or a limit. Only then can it depend on
// which of the file's other references were resolved before it.
func (e *Engine) Doubtful() bool { return e.doubtful || e.lowest != settled }

// isExact reports that the answer to the current question left nothing out, and met no cycle or limit.
func (e *Engine) isExact() bool { return !e.approximate && e.lowest == settled }

// part notes it if one of the parts that a type is put together from is unknown.
func (e *Engine) part(t *Type) *Type {
	e.approximate = e.approximate || t == nil
	return t
}

// Exhausted reports that the file's allowance of work is spent.
func (e *Engine) Exhausted() bool { return e.steps > stepsPerFile }

// step accounts for some work, and reports whether more may follow.
func (e *Engine) step() bool {
	if e.steps++; e.steps > e.stepLimit {
		e.lowest = 0
	}
	return e.steps <= e.stepLimit
}

// descend accounts for a step of a recursion that no memo guards. If it reports true,
// ascend must follow.
func (e *Engine) descend() bool {
	if e.steps++; e.nesting >= maxNesting || e.steps > e.stepLimit {
		e.lowest = 0
		return false
	}
	e.nesting++
	return true
}

func (e *Engine) ascend() { e.nesting-- }

func (e *Engine) forgetProvisional(from int) {
	for _, forget := range e.provisional[from:] {
		forget()
	}
	clear(e.provisional[from:])
	e.provisional = e.provisional[:from]
}

// settled is the value of lowest for a result that rests on nothing unfinished.
const settled = maxDepth + 1

type memo[K comparable, V any] map[K]memoEntry[V]

type memoEntry[V any] struct {
	value       V
	lowest      int32
	approximate bool
}

// get evaluates a key once. Meeting a key that is still being evaluated gives
// nothing, and what was computed from that nothing is kept only until the key is
// done. The same goes for results that a limit cut short.
func (m memo[K, V]) get(e *Engine, key K, compute func() V) (value V) {
	if entry, ok := m[key]; ok {
		e.lowest = min(e.lowest, int(entry.lowest))
		e.approximate = e.approximate || entry.approximate
		return entry.value
	}
	if e.steps++; e.depth >= maxDepth || e.steps > e.stepLimit {
		e.lowest = 0
		return value
	}
	e.depth++
	outerLowest, mark := e.lowest, len(e.provisional)
	outerApproximate := e.approximate
	m[key], e.lowest, e.approximate = memoEntry[V]{lowest: int32(e.depth), approximate: true}, settled, false
	value = compute()
	e.doubtful = e.Doubtful()
	if e.lowest >= e.depth {
		e.forgetProvisional(mark)
		e.lowest = settled
	} else {
		e.provisional = append(e.provisional, func() { delete(m, key) })
	}
	m[key] = memoEntry[V]{value, int32(e.lowest), e.approximate}
	e.approximate = e.approximate || outerApproximate
	e.depth--
	e.lowest = min(e.lowest, outerLowest)
	return value
}

var stubFiles sync.Map // stubKey → *lang.File

// stubKey has the rules, so that languages which share them share their library too.
type stubKey struct {
	rules  *lang.Rules
	module string
}

// stubFile returns the built-in description of an external module, or nil, and the
// module's usual name.
func stubFile(language lang.Language, module string) (*lang.File, string) {
	key := stubKey{language.Rules(), module}
	if file, ok := stubFiles.Load(key); ok {
		return file.(*lang.File), file.(*lang.File).Path
	}
	rules := language.Rules()
	if rules.Stub == nil {
		return nil, module
	}
	name, text := rules.Stub(module)
	if text == "" {
		return nil, name
	}
	file, ok := stubFiles.Load(stubKey{key.rules, name})
	if !ok {
		file, _ = stubFiles.LoadOrStore(stubKey{key.rules, name}, analyzeStub(language, name, text))
	}
	stubFiles.Store(key, file)
	return file.(*lang.File), name
}

func analyzeStub(language lang.Language, name, text string) *lang.File {
	blob, err := language.Analyze(language.Rules().StubExtension, text)
	if err != nil {
		blob = facts.Skipped(err.Error())
	}
	decoded, _ := facts.Decode(blob)
	return &lang.File{File: decoded, Path: name, Language: language, Builtin: true}
}

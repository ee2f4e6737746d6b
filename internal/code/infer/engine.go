// Package infer works out what each name in a file refers to, for any language.
//
// It is lazy: it evaluates an expression only when a reference needs its type. It never
// guesses: what scopes, imports and types do not establish is unknown. Where languages
// differ, it asks their Policies.
//
// Three functions do most of the work, and call each other:
//
//   - MeaningsOf (names.go) says which declarations a reference denotes.
//   - Value (values.go) gives the type of an expression's value.
//   - Written (written.go) gives the type that an annotation stands for.
//
// The graph asks through Edges, Absent, Unresolved and a few more, each of which starts a
// question. The other exported methods are the tools with which policies and checks are
// written, and may only be called while a question is being answered.
package infer

import (
	"sync"

	"xfile/internal/code/lang"
)

// Engine answers questions about one file at a time, and remembers what it has evaluated for
// that file. It shares nothing, so its answers cannot depend on what was asked about other
// files, or on other goroutines. It is not safe for concurrent use.
type Engine struct {
	reader lang.Reader
	// origin is the file that the current question is about, and policies are its language's.
	origin   *lang.File
	policies *Policies

	types      memo[slot, *Type]
	typeLists  memo[slot, []*Type]
	meanings   memo[slot, []Meaning]
	topLevel   memo[topLevelName, []Meaning]
	publics    memo[slot, *publicList]
	reductions memo[*Type, *Type]
	externals  map[string][]Meaning
	builtins   map[string]Ref

	progress
}

// Engines are reused because their maps are costly to grow.
var engines = sync.Pool{New: func() any {
	return &Engine{
		types:      memo[slot, *Type]{},
		typeLists:  memo[slot, []*Type]{},
		meanings:   memo[slot, []Meaning]{},
		topLevel:   memo[topLevelName, []Meaning]{},
		publics:    memo[slot, *publicList]{},
		reductions: memo[*Type, *Type]{},
		externals:  map[string][]Meaning{},
		builtins:   map[string]Ref{},
	}
}}

// New returns an engine that sees other files through r.
func New(r lang.Reader) *Engine {
	e := engines.Get().(*Engine)
	e.reader = r
	e.progress = progress{cycleDepth: settled, provisional: e.provisional}
	return e
}

// Close ends the engine's use.
func (e *Engine) Close() {
	e.forgetProvisional(0)
	e.forgetFile()
	e.reader = nil
	e.origin = nil
	engines.Put(e)
}

// Reader returns the engine's view of other files.
func (e *Engine) Reader() lang.Reader { return e.reader }

// Origin returns the file that the current question is about.
func (e *Engine) Origin() *lang.File { return e.origin }

// StartQuestion begins the work on one reference or declaration of a file. It gets its own
// allowance of steps, and starts out exact.
func (e *Engine) StartQuestion(about *lang.File) {
	e.forgetProvisional(0)
	if about != e.origin {
		e.forgetFile()
		e.origin = about
		e.policies = about.Language.(Language).Policies()
	}
	// Few reductions are met again, and each keeps its types alive.
	if len(e.reductions) > stepsPerQuestion {
		clear(e.reductions)
	}
	e.renewAllowance()
}

func (e *Engine) forgetFile() {
	clear(e.types)
	clear(e.typeLists)
	clear(e.meanings)
	clear(e.topLevel)
	clear(e.publics)
	clear(e.reductions)
	clear(e.externals)
	clear(e.builtins)
}

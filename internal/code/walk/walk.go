// Package walk is the kit from which each language builds its walker: the code that
// turns one file's syntax tree into facts. It holds all that walkers have in common, so
// that a language's folder holds only that language.
//
// A language declares a [Dialect] from its grammar, its repairs and its detectors, and a
// struct that embeds a [Walker] and one of the binders of package scope:
//
//	var dialect = walk.NewDialect(walk.Syntax{Grammars: grammars, Repair: repair}, statementDetectors(), …)
//
//	type walker struct {
//		walk.Walker[*walker]
//		*scope.Binder
//	}
//
//	func (w *walker) WalkFile(roots []syntax.Node) {
//		w.Binder = scope.NewBinder(w.Builder)
//		w.Visit(roots[0])
//		w.CloseModule()
//	}
//
// A walker decides by asking the tree. It never searches the source or a signature for a
// word, which would also find it in a string or a comment.
package walk

import (
	"slices"
	"sync"

	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// Walker is the part of a walk's state that every language has. W is the language's own walker, which embeds it.
type Walker[W any] struct {
	Recorder
	// Grammar is the one that parsed the file.
	Grammar *syntax.Grammar

	self     W
	dispatch dispatch[W]
}

func (w *Walker[W]) base() *Walker[W] { return w } //nolint:unused // Analyze calls it, through a type parameter

// FileWalker is a language's walker. It must embed a Walker of its own type.
type FileWalker[W any] interface {
	// WalkFile records the facts of a file. There is one root, unless Syntax.Statements has split a damaged file.
	WalkFile(roots []syntax.Node)

	base() *Walker[W]
}

// Dialect is all that is needed to analyse one kind of file.
type Dialect[W FileWalker[W]] struct {
	syntax Syntax
	// dispatches are built on first use, since most processes meet only some of the languages.
	dispatches map[*syntax.Grammar]func() dispatch[W]
}

// NewDialect joins a syntax with groups of detectors.
func NewDialect[W FileWalker[W]](s Syntax, detectors ...[]Detector[W]) *Dialect[W] {
	d := &Dialect[W]{syntax: s, dispatches: map[*syntax.Grammar]func() dispatch[W]{}}
	for _, grammar := range s.Grammars {
		d.dispatches[grammar] = sync.OnceValue(func() dispatch[W] { return newDispatch(grammar, detectors) })
	}
	return d
}

// Analyze parses a text, has a new walker walk it, and returns the blob of its facts.
func (d *Dialect[W]) Analyze(w W, text string) ([]byte, error) {
	file, err := d.syntax.parse(text)
	if err != nil {
		return nil, err
	}
	builder := facts.NewBuilder(text)
	if len(file.errors) > 0 {
		builder.Flags |= facts.Damaged
		builder.FirstError = slices.Min(file.errors)
	}
	*w.base() = Walker[W]{
		Recorder: Recorder{Builder: builder, Source: text, Comments: file.comments()},
		Grammar:  file.grammar,
		self:     w,
		dispatch: d.dispatches[file.grammar](),
	}
	w.WalkFile(file.roots())
	return builder.Finish(), nil
}

package pins

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/workspace"
	"xfile/tasks"
)

// finder places links in one view.
type finder struct {
	view    *workspace.View
	buffers map[string]string
	// wantsIndex is set once an answer would have been better with the index.
	wantsIndex bool

	symbolsOf map[string][]*graph.Symbol
	linesOf   map[string][]string
	usesOf    map[string][]graph.Relationship
	allFiles  []string
}

func newFinder(view *workspace.View, buffers map[string]string) *finder {
	return &finder{view: view, buffers: buffers,
		symbolsOf: map[string][]*graph.Symbol{}, linesOf: map[string][]string{}, usesOf: map[string][]graph.Relationship{}}
}

func remember[T any](known map[string]T, path string, get func(string) T) T {
	if _, asked := known[path]; !asked && fs.ValidPath(path) {
		known[path] = get(path)
	}
	return known[path]
}

func (f *finder) symbols(path string) []*graph.Symbol {
	return remember(f.symbolsOf, path, f.view.Symbols)
}
func (f *finder) uses(path string) []graph.Relationship { return remember(f.usesOf, path, f.view.Uses) }

// index returns nil if the view has none.
func (f *finder) index() *graph.Index {
	f.wantsIndex = true
	return f.view.Index
}

func (f *finder) exists(path string) bool {
	if _, open := f.buffers[path]; open || !fs.ValidPath(path) {
		return open
	}
	_, err := os.Stat(f.view.Checkout.Tree.Abs(path))
	return err == nil
}

// lines returns none for what is not text, or may hold secrets.
func (f *finder) lines(path string) []string {
	return remember(f.linesOf, path, func(path string) []string {
		if buffer, open := f.buffers[path]; open && !disk.IsPrivate(path) {
			return strings.Split(text.Clean(buffer), "\n")
		}
		tree := f.view.Checkout.Tree
		if analysis.Language(path) == "" && tree.IsIgnored(path, false) {
			return nil
		}
		content, err := tree.ReadFile(path)
		if err != nil {
			return nil
		}
		decoded, err := analysis.NewTextReader(path, strings.NewReader(string(content)))
		if err != nil {
			return nil
		}
		clean, _ := io.ReadAll(decoded) // it reads from memory
		return strings.Split(string(clean), "\n")
	})
}

func lost(link tasks.Link) Pin {
	last := link.Anchors[len(link.Anchors)-1]
	return Pin{State: Lost, Path: last.Path, Line: 1, Name: last.Name}
}

func pinOf(symbol *graph.Symbol) Pin {
	return Pin{State: OK, Path: symbol.Path, Line: symbol.NameRange.Start.Line, First: symbol.Range.Start.Line, Last: symbol.Range.End.Line,
		Name: symbol.QualifiedName, Symbol: symbol}
}

func (f *finder) place(link tasks.Link) Pin {
	first, found, pin := link.Anchors[0], false, Pin{}
	switch {
	case first.Fingerprint == "":
		reference := tasks.ParseReference(link.Reference)
		reference.Path = first.Path
		if pin, found = f.resolve(reference); found {
			return pin
		}
	case first.Name == "":
		pin, found = f.findFile(link.Anchors)
	default:
		if symbol := f.findSymbol(link.Anchors); symbol != nil {
			pin, found = pinOf(symbol), true
		}
	}
	if !found {
		// Of the files that it has been in, only some may be in this checkout.
		for _, anchor := range slices.Backward(link.Anchors) {
			if f.exists(anchor.Path) {
				return lost(tasks.Link{Anchors: []tasks.Anchor{anchor}})
			}
		}
		return lost(link)
	}
	if pin.Path != first.Path || pin.Name != first.Name {
		pin.State = Moved
	}
	return pin
}

// resolve reads a reference, whose path is relative to the checkout, against the code as it is.
func (f *finder) resolve(r tasks.Reference) (Pin, bool) {
	if !f.exists(r.Path) {
		return Pin{}, false
	}
	if r.Symbol != "" {
		symbol := f.named(r.Path, r.Symbol)
		if symbol == nil {
			return Pin{}, false
		} else if !symbol.Local {
			return pinOf(symbol), true
		}
		r.Path, r.FirstLine, r.LastLine = symbol.Path, symbol.NameRange.Start.Line, symbol.NameRange.Start.Line
	}
	if r.FirstLine == 0 {
		return Pin{State: OK, Path: r.Path, Line: 1}, true
	}
	for _, last := range []int{r.LastLine, r.FirstLine} {
		if symbol := Around(f.symbols(r.Path), r.FirstLine, last); symbol != nil {
			return pinOf(symbol), true
		}
	}
	return Pin{State: OK, Path: r.Path, Line: r.FirstLine, First: r.FirstLine, Last: r.LastLine}, r.FirstLine <= len(f.lines(r.Path))
}

// named also takes the end of a qualified name, if only one has it.
func (f *finder) named(path, name string) *graph.Symbol {
	if symbol := f.view.Lookup(path, name); symbol != nil && symbol.QualifiedName != "" {
		return symbol
	}
	return only(f.symbols(path), func(s *graph.Symbol) bool { return strings.HasSuffix(s.QualifiedName, "."+name) })
}

// Around returns the innermost of a file's symbols that holds some lines, or nil. A field
// counts as a part of the class or method around it.
func Around(symbols []*graph.Symbol, first, last int) (around *graph.Symbol) {
	size := func(s *graph.Symbol) int { return s.Range.End.Line - s.Range.Start.Line }
	for _, s := range symbols {
		if s.Range.Start.Line <= first && last <= s.Range.End.Line && (around == nil || s.Kind != "field" && (size(s) < size(around) || around.Kind == "field")) {
			around = s
		}
	}
	return around
}

// only returns the one item that passes a test, or the zero value if none or several do.
func only[T any](items []T, test func(T) bool) (found T) {
	if passed := filter(items, test); len(passed) == 1 {
		return passed[0]
	}
	return found
}

func filter[T any](items []T, test func(T) bool) (passed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

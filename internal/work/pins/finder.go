package pins

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"strings"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/workspace"
)

// finder places links in one view.
type finder struct {
	view    *workspace.View
	buffers map[string]string
	// wantsIndex is set once an answer would have been better with the index.
	wantsIndex bool

	// These remember what has been asked of the view, by path.
	symbolsOf map[string][]*graph.Symbol
	linesOf   map[string][]string
	usesOf    map[string][]graph.Relationship
	allFiles  []string
}

func newFinder(view *workspace.View, buffers map[string]string) *finder {
	return &finder{
		view:      view,
		buffers:   buffers,
		symbolsOf: map[string][]*graph.Symbol{},
		linesOf:   map[string][]string{},
		usesOf:    map[string][]graph.Relationship{},
	}
}

// remember gives the zero value for a path that leads out of the checkout.
func remember[T any](known map[string]T, path string, get func(string) T) T {
	_, wasAsked := known[path]
	if !wasAsked && fs.ValidPath(path) {
		known[path] = get(path)
	}
	return known[path]
}

func (f *finder) symbols(path string) []*graph.Symbol {
	return remember(f.symbolsOf, path, f.view.Symbols)
}

func (f *finder) uses(path string) []graph.Relationship { return remember(f.usesOf, path, f.view.Uses) }

// index returns nil if the view has none. Code.look then tries again with one.
func (f *finder) index() *graph.Index {
	f.wantsIndex = true
	return f.view.Index
}

func (f *finder) exists(path string) bool {
	if _, isOpen := f.buffers[path]; isOpen {
		return true
	}
	if !fs.ValidPath(path) {
		return false
	}
	_, err := os.Stat(f.view.Checkout.Tree.Abs(path))
	return err == nil
}

// lines returns none for what is not text, or may hold secrets.
func (f *finder) lines(path string) []string { return remember(f.linesOf, path, f.readLines) }

func (f *finder) readLines(path string) []string {
	if buffer, isOpen := f.buffers[path]; isOpen && !disk.IsPrivate(path) {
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
	decoded, err := analysis.NewTextReader(path, bytes.NewReader(content))
	if err != nil {
		return nil
	}
	clean, _ := io.ReadAll(decoded) // it reads from memory
	return strings.Split(string(clean), "\n")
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

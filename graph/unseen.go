package graph

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// Unseen is a place that the graph cannot account for, and that could change an answer.
// It is no relationship: an empty answer with nothing unseen can be trusted.
type Unseen struct {
	Kind UnseenKind
	// Name is the symbol's that the place may use, if it concerns just one.
	Name string
	// Line is 0 for a whole file or folder.
	Path string
	Line int
	// Reason says what is wrong there, unless the kind says it all.
	Reason string
}

// UnseenKind says why a place is unseen.
type UnseenKind string

// The kinds of unseen place.
const (
	// Namesake is a use of the name whose receiver or module is unknown.
	Namesake UnseenKind = "namesake"
	// TextMention is the name in a string, or in a file that is not analysed.
	TextMention UnseenKind = "mention"
	// Unread is a source file, a project file or a folder that could not be read in full.
	Unread UnseenKind = "unread"
	// Outside is code that something from outside the analysed files may call or supply.
	Outside UnseenKind = "outside"
	// Unchecked is a use that could not be compared with a new signature: its types have changed,
	// or the use is no plain call, or a decorator stands between them.
	Unchecked UnseenKind = "unchecked"
)

// Unseen returns what could hide a user of a symbol.
func (x *Index) Unseen(symbol *Symbol) []Unseen {
	s := newSearch(x)
	s.add(symbol, true)
	found := s.run()
	if len(x.Users(symbol)) == 0 {
		found = append(found, x.calledFromOutside(symbol)...)
	}
	// Those are listed as what they are.
	mentions := x.Mentions(symbol)
	return sortUnseen(slices.DeleteFunc(found, func(u Unseen) bool {
		return slices.ContainsFunc(mentions, func(m Relationship) bool { return m.Path == u.Path && m.Range.Start.Line == u.Line })
	}))
}

func sortUnseen(all []Unseen) []Unseen {
	slices.SortFunc(all, func(a, b Unseen) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return slices.Compact(all)
}

// calledFromOutside reports a method that may override a library's, which the library then calls.
// It is worth saying of one that the project itself does not use.
func (x *Index) calledFromOutside(method *Symbol) (found []Unseen) {
	q := x.Query()
	class := q.Lookup(method.Path, method.ownerName())
	language := method.file.Language
	mayOverride := language.CanOverride(method.Name) && !language.IsUniversalMember(method.Name)
	if method.Kind != "method" || class == nil || class.Kind != "class" || !mayOverride {
		return nil
	}
	q.withEngine(func(e *infer.Engine) {
		if e.HasUnseenBase(class.declaration()) {
			reason := class.QualifiedName + " has a base outside the project, which may call " + method.Name
			found = []Unseen{{Kind: Outside, Name: method.Name, Path: class.Path, Line: class.NameRange.Start.Line, Reason: reason}}
		}
	})
	return found
}

// search looks for the names of some symbols, wherever they are spelled without a known meaning.
type search struct {
	*Index
	// symbols holds those that are looked for by name, and inProse the names that count in docs and data too.
	symbols map[string][]*Symbol
	inProse map[string]bool
}

func newSearch(x *Index) *search { return &search{x, map[string][]*Symbol{}, map[string]bool{}} }

func (s *search) add(symbol *Symbol, inProse bool) {
	name := spelledAs(symbol)
	s.symbols[name] = append(s.symbols[name], symbol)
	s.inProse[name] = s.inProse[name] || inProse
}

// spelledAs returns the word by which others use a symbol: for a module that is its file's name, and for a constructor its class's.
func spelledAs(symbol *Symbol) string {
	switch {
	case isWholeModule(symbol):
		return symbol.file.Language.ImportName(symbol.Path)
	case isConstructor(symbol):
		return symbol.file.Name(symbol.decl().Parent)
	}
	return symbol.Name
}

// isWholeModule reports a module, or the export without a name that stands for it.
func isWholeModule(symbol *Symbol) bool {
	return symbol.id == facts.Module || symbol.file.Language.IsDefaultExport(symbol.QualifiedName)
}

func isConstructor(symbol *Symbol) bool {
	return symbol.Kind == "method" && symbol.file.Language.IsConstructor(symbol.Name)
}

func (s *search) run() []Unseen {
	if len(s.symbols) == 0 {
		return nil
	}
	found := make([][]Unseen, len(s.results))
	inParallel(len(s.results), 64, func(i int) {
		if d := describe(s.results[i]); d != nil {
			found[i] = slices.Concat(s.inSource(d), s.unreadSource(d))
		}
	})
	var families []string
	for _, symbols := range s.symbols {
		for _, symbol := range symbols {
			families = append(families, symbol.file.Language.Family())
		}
	}
	return slices.Concat(slices.Concat(found...), s.inOtherFiles(), s.unreadProjectFiles(families))
}

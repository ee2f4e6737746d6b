package graph

import (
	"cmp"
	"path"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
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

// fileLine is a line of a file.
type fileLine struct {
	path string
	line int
}

// Unseen returns what could hide a user of a symbol.
func (x *Index) Unseen(symbol *Symbol) []Unseen {
	search := newNameSearch(x)
	search.add(symbol, inCodeAndDocs)
	found := search.run()
	if outside := x.calledFromOutside(symbol); len(outside) > 0 && len(x.Users(symbol)) == 0 {
		found = append(found, outside...)
	}
	// The strings that are known to mean the symbol are listed as what they are.
	isMention := map[fileLine]bool{}
	for _, mention := range x.Mentions(symbol) {
		isMention[fileLine{mention.Path, mention.Range.Start.Line}] = true
	}
	found = slices.DeleteFunc(found, func(u Unseen) bool { return isMention[fileLine{u.Path, u.Line}] })
	return sortUnseen(found)
}

// sortUnseen also drops repeats.
func sortUnseen(all []Unseen) []Unseen {
	slices.SortFunc(all, func(a, b Unseen) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(all)
}

// calledFromOutside reports a method that may override a library's, which the library then calls.
// It is worth saying of one that the project itself does not use.
func (x *Index) calledFromOutside(method *Symbol) []Unseen {
	q := x.Query()
	class := q.classOfOverridable(method)
	if class == nil || class.decl().Kind != facts.KindClass || method.file.Language.IsUniversalMember(method.Name) {
		return nil
	}
	var hasUnseenBase bool
	q.withEngine(func(e *infer.Engine) { hasUnseenBase = e.HasUnseenBase(class.declaration()) })
	if !hasUnseenBase {
		return nil
	}
	reason := class.QualifiedName + " has a base outside the project, which may call " + method.Name
	return []Unseen{{Kind: Outside, Name: method.Name, Path: class.Path, Line: class.NameRange.Start.Line, Reason: reason}}
}

// nameSearch looks for the names of some symbols, wherever they are spelled without a known meaning: in
// analysed files (namesakes.go), in other files (mentions.go), and in what could not be read (gaps.go).
type nameSearch struct {
	index *Index
	// symbols holds those that are looked for, by the word that spells them.
	symbols map[string][]*Symbol
	words   []string
	// countsInDocs has the words for which a mention in documentation counts.
	countsInDocs map[string]bool
	// Unless hasPublic is set, only the files of these folders can use any of the symbols.
	folders   []string
	hasPublic bool
}

// searchScope says where a mention of a name counts.
type searchScope int

const (
	inCodeOnly searchScope = iota
	inCodeAndDocs
)

func newNameSearch(x *Index) *nameSearch {
	return &nameSearch{index: x, symbols: map[string][]*Symbol{}, countsInDocs: map[string]bool{}}
}

func (s *nameSearch) add(symbol *Symbol, scope searchScope) {
	word := wordFor(symbol)
	if s.symbols[word] == nil {
		s.words = append(s.words, word)
	}
	s.symbols[word] = append(s.symbols[word], symbol)
	if scope == inCodeAndDocs {
		s.countsInDocs[word] = true
	}
	folder, _ := path.Split(symbol.Path)
	if symbol.file.Language.Visibility(symbol.file, symbol.id) == lang.Public {
		s.hasPublic = true
	} else if !slices.Contains(s.folders, folder) {
		s.folders = append(s.folders, folder)
	}
}

// covers spares the search the files that could not see any of the symbols.
func (s *nameSearch) covers(file string) bool {
	folder, _ := path.Split(file)
	return s.hasPublic || slices.Contains(s.folders, folder)
}

// wordFor returns the word by which others use a symbol: for a module that is its file's name, and for a constructor its class's.
func wordFor(symbol *Symbol) string {
	switch {
	case isWholeModule(symbol) && symbol.file.HasPackage(): // an import names the package, and so says nothing of this file
		return lang.Stem(path.Base(symbol.Path))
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
	return symbol.decl().Kind == facts.KindMethod && symbol.file.Language.IsConstructor(symbol.Name)
}

// filesPerSearcher is how many files make another goroutine worth its cost.
const filesPerSearcher = 64

func (s *nameSearch) run() []Unseen {
	if len(s.symbols) == 0 {
		return nil
	}
	results := s.index.results
	inSources := make([][]Unseen, len(results))
	inParallel(len(results), filesPerSearcher, func(i int) {
		if !s.covers(s.index.files[i]) {
			return
		}
		if d := describe(results[i]); d != nil {
			inSources[i] = slices.Concat(s.inSource(d), s.inUnreadSource(d))
		}
	})
	families := map[string]bool{}
	for _, symbols := range s.symbols {
		for _, symbol := range symbols {
			families[symbol.file.Language.Family()] = true
		}
	}
	return slices.Concat(slices.Concat(inSources...), s.inOtherFiles(), s.index.unreadProjectFiles(families))
}

package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"xfile/graph/internal/infer"
	"xfile/internal/facts"
	"xfile/internal/lang"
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
	isPrivate := strings.HasPrefix(method.Name, "#") || strings.HasPrefix(method.Name, "__")
	if method.Kind != "method" || class == nil || class.Kind != "class" || isPrivate || method.file.Language.Rules().MethodsBesideType {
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
		if stem := lang.Stem(path.Base(symbol.Path)); stem != "index" && stem != "__init__" {
			return stem
		}
		return path.Base(path.Dir(symbol.Path))
	case isConstructor(symbol):
		return symbol.file.Name(symbol.decl().Parent)
	}
	return symbol.Name
}

// isWholeModule reports a module, or the export without a name that stands for it.
func isWholeModule(symbol *Symbol) bool {
	return symbol.id == facts.Module || symbol.QualifiedName == symbol.file.Language.Rules().DefaultExport
}

func isConstructor(symbol *Symbol) bool {
	return symbol.Kind == "method" && symbol.Name == strings.TrimSuffix(symbol.file.Language.Rules().Constructor, "()")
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
	var languages []*lang.Rules
	for _, symbols := range s.symbols {
		for _, symbol := range symbols {
			languages = append(languages, symbol.file.Language.Rules())
		}
	}
	return slices.Concat(slices.Concat(found...), s.inOtherFiles(), s.unreadProjectFiles(languages))
}

// With more names than this, asking a file about each costs more than a pass over its records.
const maxNamesAsked = 8

func (s *search) mayBeIn(f *lang.File) bool {
	if len(s.symbols) > maxNamesAsked {
		return true
	}
	for name := range s.symbols {
		if f.MayName(name) {
			return true
		}
	}
	return false
}

// inSource finds the namesakes and the strings in one source file.
func (s *search) inSource(d *describer) (found []Unseen) {
	f := d.file
	if !s.mayBeIn(f) {
		return nil
	}
	named := sync.OnceValue(d.named)
	s.Query().withEngine(func(e *infer.Engine) {
		for i := range f.Exprs {
			x, id := &f.Exprs[i], facts.ExprID(i)
			if x.Name == 0 || x.Start == 0 {
				continue
			}
			spelled := f.Text(x.Name)
			name := spelled[strings.LastIndexAny(spelled, ".:/")+1:]
			for _, symbol := range s.symbols[name] {
				var kind UnseenKind
				switch {
				case !canReach(f, symbol):
				case x.Op == facts.OpString || x.Op == facts.OpLiteral:
					kind = keepIf(TextMention, mayNameInString(e, f, id, symbol))
				case x.Role != facts.NoRole && x.Role != facts.Echoed && x.Role != facts.Patched && !named()[id]:
					kind = keepIf(Namesake, isNamesake(e, f, id, symbol))
				}
				if kind != "" {
					found = append(found, Unseen{Kind: kind, Name: name, Path: f.Path, Line: f.Line(x.Start)})
				}
			}
		}
	})
	return found
}

func keepIf(kind UnseenKind, keep bool) UnseenKind {
	if keep {
		return kind
	}
	return ""
}

// canReach reports whether the language lets a file use a symbol at all.
func canReach(f *lang.File, symbol *Symbol) bool {
	rules := symbol.file.Language.Rules()
	switch {
	case f.Language.Rules() != rules:
		return false
	case rules.MethodsBesideType && symbol.id != facts.Module && rules.IsPrivate(symbol.Name):
		return path.Dir(f.Path) == path.Dir(symbol.Path)
	case isFilePrivate(symbol):
		return f.Path == symbol.Path
	}
	return true
}

// isFilePrivate reports a top-level declaration that its file does not export, under any name.
func isFilePrivate(symbol *Symbol) bool {
	f, rules := symbol.file, symbol.file.Language.Rules()
	isExported := f.Lookup(facts.Module, symbol.Name) != 0 || f.Flags&facts.OwnDefault != 0 || f.Lookup(facts.Module, rules.DefaultExport) != 0
	return rules.DefaultExport != "" && symbol.decl().Parent == facts.Module && !isExported
}

func isNamesake(e *infer.Engine, f *lang.File, id facts.ExprID, symbol *Symbol) bool {
	op := f.Exprs[id].Op
	isOnObject := symbol.ownerName() != "" && !isConstructor(symbol)
	switch {
	case op == facts.OpImport:
		specifier := f.Text(f.Exprs[id].Name)
		return isWholeModule(symbol) && !e.Imports(f, specifier) && mayMean(specifier, symbol)
	case isWholeModule(symbol), isOnObject && (op == facts.OpName || op == facts.OpExport):
		return false
	case op == facts.OpKeyword && !symbol.decl().Is(facts.Argument) && symbol.Kind != "parameter":
		return false
	case op == facts.OpKey && symbol.Kind != "field":
		return false
	}
	specifier, isUnresolved := e.Unresolved(f, id)
	switch {
	case specifier != "":
		return mayMean(specifier, symbol)
	case op == facts.OpName || isOnObject:
		return isUnresolved
	}
	// Where a module is a value, an object of unknown type may be one. That is rare, so the name must be rare too.
	return isUnresolved && !symbol.file.Language.Rules().MethodsBesideType && (isDistinctive(symbol.Name) || f.Exprs[id].Role == facts.Called)
}

// mayMean reports an import that was not found, and whose last part is the name of a symbol's file or of a folder above it.
func mayMean(specifier string, symbol *Symbol) bool {
	parts := strings.FieldsFunc(specifier, func(r rune) bool { return r == '/' || r == '.' })
	parts = slices.DeleteFunc(parts, lang.Words("js jsx ts tsx mjs cjs index"))
	folders := strings.Split(strings.TrimSuffix(symbol.Path, path.Ext(symbol.Path)), "/")
	return len(parts) == 0 || slices.Contains(folders, strings.TrimLeft(parts[len(parts)-1], "@~#$"))
}

// isDistinctive reports a name of several words, which a text is unlikely to have by chance.
func isDistinctive(name string) bool {
	inner := strings.Trim(name, "_")
	hasInnerCapital := len(inner) > 1 && strings.ContainsFunc(inner[1:], unicode.IsUpper) && strings.ContainsFunc(inner, unicode.IsLower)
	return hasInnerCapital || strings.ContainsAny(inner, "_-")
}

// mayNameInString reports a string that spells a symbol's dotted path, or its name where that is no chance.
func mayNameInString(e *infer.Engine, f *lang.File, id facts.ExprID, symbol *Symbol) bool {
	spelled := f.Text(f.Exprs[id].Name)
	if f.Exprs[id].Role == facts.Mentioned {
		if target, declared := e.Mentioned(f, spelled); target != nil {
			return target.Path == symbol.Path && target.QualifiedName(declared) == symbol.QualifiedName
		}
	}
	if qualifier, isQualified := strings.CutSuffix(spelled, spelledAs(symbol)); isQualified && qualifier != "" {
		isOwner := symbol.ownerName() != "" && strings.HasSuffix(strings.TrimRight(qualifier, ".:"), symbol.ownerName())
		return isOwner || strings.ContainsFunc(qualifier, unicode.IsLetter) && mayMean(strings.TrimRight(qualifier, ".:/"), symbol)
	}
	return !isWholeModule(symbol) && !isReference(f, id) && (isDistinctive(spelled) || isLookedUp(f, id, symbol))
}

// isReference reports a string that the walk has also read as a member, as in patch.object(a, "b").
func isReference(f *lang.File, literal facts.ExprID) bool {
	start := f.Exprs[literal].Start
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool { return x.Op == facts.OpMember && x.Role != facts.NoRole && x.Start == start })
}

var looksUp = lang.Words("getattr hasattr delattr attrgetter methodcaller MethodByName FieldByName")

// isLookedUp reports a string that is the name in getattr(a, "b"), in a.MethodByName("B") or, for a method, in a["b"].
func isLookedUp(f *lang.File, literal facts.ExprID, symbol *Symbol) bool {
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		if x.Op == facts.OpLookup {
			return symbol.Kind == "method" && x.B == int32(literal)
		}
		return x.Op == facts.OpCall && looksUp(f.Text(f.Exprs[x.A].Name)) && slices.Contains(f.ExprList(facts.List(x.B)), literal)
	})
}

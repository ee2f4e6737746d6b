package graph

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file searches the analysed files for the names of symbols, where they have no edge.

// With more names than this, looking for each in turn costs more than a lookup for every expression.
const maxNamesAsked = 8

// inSource finds the namesakes and the strings in one source file.
func (s *nameSearch) inSource(d *describer) (found []Unseen) {
	candidates := s.candidatesIn(d)
	if len(candidates) == 0 {
		return nil
	}
	f := d.file
	s.index.Query().withEngine(func(e *infer.Engine) {
		source := searchedSource{file: f, engine: e}
		for _, id := range candidates {
			x := &f.Exprs[id]
			name := lastPart(f.Text(x.Name))
			for _, symbol := range s.symbols[name] {
				if kind, mayUse := source.mayUse(id, symbol); mayUse {
					found = append(found, Unseen{Kind: kind, Name: name, Path: f.Path, Line: f.Line(x.Start)})
				}
			}
		}
	})
	return found
}

// candidatesIn returns the expressions of a file that end in one of the names, and have no edge.
func (s *nameSearch) candidatesIn(d *describer) (candidates []facts.ExprID) {
	areFew := len(s.words) <= maxNamesAsked
	if areFew && !slices.ContainsFunc(s.words, d.mayName) {
		return nil
	}
	f := d.file
	for i := range f.Exprs {
		x := &f.Exprs[i]
		if x.Name == 0 || x.Start == 0 {
			continue
		}
		spelled := f.Text(x.Name)
		endsIn := func(word string) bool { return strings.HasSuffix(spelled, word) }
		if areFew && !slices.ContainsFunc(s.words, endsIn) {
			continue
		}
		if id := facts.ExprID(i); s.symbols[lastPart(spelled)] != nil && !d.hasEdge(id) {
			candidates = append(candidates, id)
		}
	}
	return candidates
}

// pathSeparators join the parts of a path to a symbol, in an import or in a string: "shop/cart", "shop.cart:total".
const pathSeparators = ".:/"

func lastPart(spelled string) string {
	return spelled[strings.LastIndexAny(spelled, pathSeparators)+1:]
}

// searchedSource is a file whose expressions are being weighed as uses.
type searchedSource struct {
	file   *lang.File
	engine *infer.Engine
}

// mayUse weighs an expression that ends in the word for a symbol.
func (s searchedSource) mayUse(id facts.ExprID, symbol *Symbol) (kind UnseenKind, may bool) {
	x := &s.file.Exprs[id]
	if !canUse(s.file, symbol) {
		return "", false
	}
	if x.Op == facts.OpString || x.Op == facts.OpLiteral {
		return TextMention, s.mayNameInString(id, symbol)
	}
	isUse := x.Role != facts.NoRole && x.Role != facts.Echoed && x.Role != facts.Patched
	return Namesake, isUse && s.isNamesake(id, symbol)
}

// canUse reports whether the language lets a file use a symbol at all.
func canUse(f *lang.File, symbol *Symbol) bool {
	language := symbol.file.Language
	if f.Language.Family() != language.Family() {
		return false
	}
	switch language.Visibility(symbol.file, symbol.id) {
	case lang.PackagePrivate:
		return lang.SharePackage(f, symbol.file)
	case lang.FilePrivate:
		return f.Path == symbol.Path
	}
	return true
}

// isNamesake reports a reference without an edge that could mean a symbol, for all that we know of it.
func (s searchedSource) isNamesake(id facts.ExprID, symbol *Symbol) bool {
	x := &s.file.Exprs[id]
	if x.Op == facts.OpImport {
		specifier := s.file.Text(x.Name)
		canBeImported := isWholeModule(symbol) && !symbol.file.HasPackage()
		return canBeImported && !s.engine.Imports(s.file, specifier) && mayLeadTo(specifier, symbol)
	}
	if !hasFormToName(x, symbol) {
		return false
	}
	failedImport, isUnresolved := s.engine.Unresolved(s.file, id)
	switch {
	case failedImport != "":
		return mayLeadTo(failedImport, symbol)
	case x.Op == facts.OpName || isReachedThroughObject(symbol):
		return isUnresolved
	}
	// Where a module is a value, an object of unknown type may be one. That is rare, so a plain word counts only if it is called.
	isUnlikelyChance := isDistinctive(symbol.Name) || x.Role == facts.Called
	return isUnresolved && isUnlikelyChance && symbol.file.Language.ModulesAreValues()
}

func isReachedThroughObject(symbol *Symbol) bool {
	return symbol.ownerName() != "" && !isConstructor(symbol)
}

// hasFormToName reports whether a reference is written as one to a symbol can be. A plain name, say, is never a member.
func hasFormToName(x *facts.Expr, symbol *Symbol) bool {
	d := symbol.decl()
	if isWholeModule(symbol) {
		return false
	}
	// Where a type and a value share a name, each use says which it means.
	if symbol.IsAmbiguous() && !x.Space().Admits(d.Space) {
		return false
	}
	switch x.Op {
	case facts.OpName, facts.OpExport:
		return !isReachedThroughObject(symbol)
	case facts.OpKeyword:
		return d.Kind == facts.KindParameter || d.Is(facts.Argument)
	case facts.OpKey:
		return d.Kind == facts.KindField
	}
	return true
}

// mayLeadTo takes an import that was not found. It reports whether that names a symbol's file, or a folder above it.
func mayLeadTo(specifier string, symbol *Symbol) bool {
	name := symbol.file.Language.NameInSpecifier(specifier)
	parts := strings.Split(strings.TrimSuffix(symbol.Path, path.Ext(symbol.Path)), "/")
	return name == "" || slices.Contains(parts, name)
}

// isDistinctive reports a name of several words, which a text is unlikely to have by chance.
func isDistinctive(name string) bool {
	inner := strings.Trim(name, "_")
	hasInnerCapital := len(inner) > 1 && strings.ContainsFunc(inner[1:], unicode.IsUpper)
	isCamelCase := hasInnerCapital && strings.ContainsFunc(inner, unicode.IsLower)
	return isCamelCase || strings.ContainsAny(inner, "_-")
}

// mayNameInString reports a string that spells a symbol's dotted path, or its name where that is no chance.
func (s searchedSource) mayNameInString(id facts.ExprID, symbol *Symbol) bool {
	literal := &s.file.Exprs[id]
	spelled := s.file.Text(literal.Name)
	if literal.Role == facts.Mentioned {
		file, target := s.engine.Mentioned(s.file, spelled)
		if file != nil {
			return file.Path == symbol.Path && file.QualifiedName(target) == symbol.QualifiedName
		}
	}
	qualifier, endsInWord := strings.CutSuffix(spelled, wordFor(symbol))
	if endsInWord && qualifier != "" {
		return mayQualify(qualifier, symbol)
	}
	if isWholeModule(symbol) || s.isAlsoReference(literal) {
		return false
	}
	return isDistinctive(spelled) || s.isLookedUp(id, symbol)
}

// mayQualify reports text that can stand before a symbol's name: "Cart." or "shop.cart:".
func mayQualify(qualifier string, symbol *Symbol) bool {
	owner := symbol.ownerName()
	if owner != "" && strings.HasSuffix(strings.TrimRight(qualifier, ".:"), owner) {
		return true
	}
	return strings.ContainsFunc(qualifier, unicode.IsLetter) && mayLeadTo(strings.TrimRight(qualifier, pathSeparators), symbol)
}

// isAlsoReference reports a string that the walk has also read as a member, as in patch.object(a, "b").
func (s searchedSource) isAlsoReference(literal *facts.Expr) bool {
	return slices.ContainsFunc(s.file.Exprs, func(x facts.Expr) bool {
		return x.Op == facts.OpMember && x.Role != facts.NoRole && x.Start == literal.Start
	})
}

// isLookedUp reports a string that is the name in getattr(a, "b") and its like or, for a method, in a["b"].
func (s searchedSource) isLookedUp(literal facts.ExprID, symbol *Symbol) bool {
	f := s.file
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		switch x.Op {
		case facts.OpLookup:
			return symbol.decl().Kind == facts.KindMethod && facts.ExprID(x.B) == literal
		case facts.OpCall:
			callee := f.Text(f.Exprs[x.A].Name)
			return f.Language.LooksUpByName(callee) && slices.Contains(f.ExprList(facts.List(x.B)), literal)
		}
		return false
	})
}

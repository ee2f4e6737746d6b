package graph

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file searches the analysed files for the names of symbols, where they have no edge.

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
	// Where a module is a value, an object of unknown type may be one. That is rare, so a plain word counts only if it is called.
	isTelling := isDistinctive(symbol.Name) || f.Exprs[id].Role == facts.Called
	return isUnresolved && isTelling && symbol.file.Language.ModulesAreValues()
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
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		return x.Op == facts.OpMember && x.Role != facts.NoRole && x.Start == start
	})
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

package graph

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file judges the names that do not exist and never did, as when an agent invents one.

// unknownName is a use of one.
type unknownName struct {
	infer.Absence
	use  facts.ExprID
	from string
}

func (u unknownName) describe() (from, what string) {
	return u.from, fmt.Sprint(u.File.Exprs[u.Expr].Op, u.Open, " ", u.Name)
}

func (x *examination) checkUnknown(unknown []unknownName) {
	f := x.now.file
	if x.isNewlyDamaged(x.path) || f.Language.IsSample(x.path) {
		return
	}
	lacks := map[facts.ExprID]lang.Assessment{}
	unknown = slices.DeleteFunc(unknown, func(u unknownName) bool {
		lacks[u.use] = x.judge(u)
		return lacks[u.use].Certainty == lang.Unfounded
	})
	if len(unknown) == 0 {
		return
	}
	earlier, wasMissing := x.earlierUnknown(), map[string]bool{}
	for _, u := range earlier {
		_, what := u.describe()
		wasMissing[what] = true
	}
	isTold := map[string]bool{}
	for _, u := range withoutEarlier(unknown, earlier, unknownName.describe) {
		lack := lacks[u.use]
		if _, what := u.describe(); wasMissing[what] { // if the earlier code worked, something supplies it
			lack.Certainty = min(lack.Certainty, lang.Probable)
		}
		if lack.Certainty == lang.Unseen && isTold[u.Name] { // its first use, which is its import, says enough
			continue
		}
		isTold[u.Name] = true
		start, end := f.Span(u.use)
		b := x.breakAt(UnknownName, start, end)
		b.Symbol = u.lacker()
		b.Reason = x.explain(u, lack)
		x.add(b, lack.Certainty)
	}
}

func (x *examination) findEarlierUnknown() (unknown []unknownName) {
	d := x.before.resolved(x.path)
	if d == nil {
		return nil
	}
	x.before.withEngine(func(e *infer.Engine) {
		for id := range unnamedReferences(d.file, d.namedInFull()) {
			if absence, isAbsent := e.Absent(d.file, id); isAbsent || absence.Open {
				unknown = append(unknown, unknownName{absence, id, d.enclosing(d.file.Exprs[id].Start)})
			}
		}
	})
	return unknown
}

// lacker returns the class or module that lacks a name, or else the file that uses it.
func (u unknownName) lacker() *Symbol {
	if len(u.Owners) > 0 {
		return newSymbol(u.Owners[0].File, u.Owners[0].ID)
	}
	return newSymbol(u.File, facts.Module)
}

// lackOf asks the language what could supply a name from outside the analysed files.
func (x *examination) lackOf(a infer.Absence) lang.Assessment {
	language := a.File.Language
	switch {
	case a.File.Exprs[a.Expr].Op == facts.OpImport:
		return language.MissingModule(x.after.reader, a.File, a.Name)
	case isMember(a):
		return x.lackOfMethod(a)
	}
	return language.MissingName(x.after.reader, a.File, a.Module, a.Name)
}

// lackOfMethod is lackOf for a member, which only a language whose methods stand beside their type can declare elsewhere.
func (x *examination) lackOfMethod(a infer.Absence) lang.Assessment {
	lack := lang.Assessment{Certainty: lang.Certain}
	for _, owner := range a.Owners {
		f := owner.File
		if f.Flags&facts.Damaged != 0 && f.FirstError < f.Decls[owner.ID].End {
			return lang.Assessment{Certainty: lang.Unseen, Supplier: f.Path + ", which could not be read in full"}
		}
		for _, entry := range f.Entries(f.Detail(owner.ID).Members) {
			lack.Candidates = append(lack.Candidates, strings.TrimPrefix(f.Text(entry.Name), facts.StaticPrefix))
		}
		own, isShared := f.Language.Package(f)
		if d := &f.Decls[owner.ID]; !isShared || d.Kind != facts.KindClass || d.Is(facts.Local) {
			continue
		}
		prefix := facts.ExtensionKey(f.Name(owner.ID), "")
		inPackage := f.Language.MissingName(x.after.reader, a.File, &own, prefix+a.Name)
		if inPackage.Certainty != lang.Certain {
			return inPackage
		}
		for _, name := range inPackage.Candidates {
			if method, isOwn := strings.CutPrefix(name, prefix); isOwn {
				lack.Candidates = append(lack.Candidates, method)
			}
		}
	}
	return lack
}

func (x *examination) judge(u unknownName) lang.Assessment {
	op := u.File.Exprs[u.Expr].Op
	if isExpectedToFail(x.now.file, u.use, u.Absence) || u.Open && len(u.Owners) == 0 {
		return lang.Assessment{}
	}
	if op != facts.OpImport && op != facts.OpName && u.Module == nil && len(u.Owners) == 0 {
		return lang.Assessment{}
	}
	lack := x.lackOf(u.Absence)
	switch {
	case lack.Certainty == lang.Unfounded:
	case op == facts.OpImport:
		isSameEverywhere := !strings.HasPrefix(u.Name, ".")
		if isSameEverywhere && lack.Certainty != lang.Certain && x.spellingsOf(u.Name).isEstablished {
			lack.Certainty = lang.Unfounded
		}
	case isMember(u.Absence):
		lack.Certainty = min(lack.Certainty, x.judgeMember(u, lack.Candidates))
	case u.Module == nil:
		lack.Candidates = declaredNames(u.File)
		lack.Certainty = min(lack.Certainty, x.judgeUnqualified(u, lack))
	default:
		for _, owner := range u.Owners {
			lack.Candidates = append(lack.Candidates, x.after.reader.Exports(owner.File)...)
		}
		lack.Certainty = min(lack.Certainty, x.judgeExport(u, lack.Candidates))
	}
	return lack
}

func declaredNames(f *lang.File) (names []string) {
	for i := range f.Decls {
		if kind := f.Decls[i].Kind; kind != facts.KindField && kind != facts.KindMethod {
			names = append(names, f.Name(facts.DeclID(i)))
		}
	}
	return names
}

func (x *examination) judgeUnqualified(u unknownName, lack lang.Assessment) lang.Certainty {
	spelled := x.spellingsOf(u.Name)
	isCompiled := u.File.Language.IsCompiled(u.File.Path)
	switch {
	case u.Dynamic, u.File.Flags&facts.Damaged != 0, !isCompiled && spelled.isSet:
		return lang.Unfounded
	case slices.Contains(lack.Candidates, u.Name): // it is declared, but not where we think this use can see it
		return lang.Unfounded
	case lack.Certainty == lang.Certain:
		return lang.Certain
	case spelled.unboundIn > 1 || spelled.isEstablished: // other files take it for a global too
		return lang.Unfounded
	case len(spelled.exported) > 0, isMisspelling(u.Name, lack.Candidates), isCalledLikeOwn(u):
		return lang.Probable
	}
	return lang.Unfounded
}

// isCalledLikeOwn reports a call of a name in lower camel case. The globals of libraries are nearly all single words or types.
func isCalledLikeOwn(u unknownName) bool {
	first, _ := utf8.DecodeRuneInString(u.Name)
	return u.File.Exprs[u.Expr].Role == facts.Called && unicode.IsLower(first) && strings.ContainsFunc(u.Name, unicode.IsUpper)
}

func (x *examination) judgeExport(u unknownName, candidates []string) lang.Certainty {
	spelled := x.spellingsOf(u.Name)
	isDamaged := func(owner infer.Ref) bool { return owner.File.Flags&facts.Damaged != 0 }
	isImport := u.File.Exprs[u.Expr].Op == facts.OpExport
	switch isCompiled := x.isCompiled(u); {
	case slices.ContainsFunc(u.Owners, isDamaged):
		return lang.Unseen
	case spelled.isAugmented, !isCompiled && spelled.isSet, !isImport && isProbed(x.now.file, u.Name):
		return lang.Unfounded
	case u.Dynamic, u.Approximate:
		return x.ifMisspelled(u, candidates)
	}
	return lang.Certain
}

// isCompiled reports that a compiler checks both a use and what it looks into.
func (x *examination) isCompiled(u unknownName) bool {
	compiles := func(f *lang.File) bool { return f.Language.IsCompiled(f.Path) }
	return compiles(u.File) && !slices.ContainsFunc(u.Owners, func(owner infer.Ref) bool { return !compiles(owner.File) })
}

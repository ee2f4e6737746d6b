package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"xfile/graph/internal/infer"
	"xfile/internal/facts"
	"xfile/internal/lang"
	"xfile/internal/text"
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
	if x.isNewlyDamaged(x.path) || f.Language.Rules().Edits.IsSample(x.path) {
		return
	}
	lacks := map[facts.ExprID]lang.Lack{}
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
		return newSymbol(u.Owners[0].File, u.Owners[0].Decl)
	}
	return newSymbol(u.File, facts.Module)
}

// lackOf asks the language what could supply a name from outside the analysed files.
func (x *examination) lackOf(a infer.Absence) lang.Lack {
	edits := &a.File.Language.Rules().Edits
	switch {
	case a.File.Exprs[a.Expr].Op == facts.OpImport:
		return edits.MissingModule(x.after.reader, a.File, a.Name)
	case isMember(a):
		return x.lackOfMethod(a)
	}
	return edits.MissingName(x.after.reader, a.File, a.Module, a.Name)
}

// lackOfMethod is lackOf for a member, which only a language whose methods stand beside their type can declare elsewhere.
func (x *examination) lackOfMethod(a infer.Absence) lang.Lack {
	lack := lang.Lack{Certainty: lang.Certain}
	for _, owner := range a.Owners {
		f, rules := owner.File, owner.File.Language.Rules()
		if f.Flags&facts.Damaged != 0 && f.FirstError < f.Decls[owner.Decl].End {
			return lang.Lack{Certainty: lang.Unseen, Supplier: f.Path + ", which could not be read in full"}
		}
		for _, entry := range f.Entries(f.Detail(owner.Decl).Members) {
			lack.Candidates = append(lack.Candidates, strings.TrimPrefix(f.Text(entry.Name), rules.StaticPrefix))
		}
		if d := &f.Decls[owner.Decl]; !rules.MethodsBesideType || d.Kind != facts.KindClass || d.Is(facts.Local) {
			continue
		}
		prefix := f.Name(owner.Decl) + "."
		inPackage := rules.Edits.MissingName(x.after.reader, a.File, &f.Language.Ambient(x.after.reader, f)[0], prefix+a.Name)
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

func (x *examination) judge(u unknownName) lang.Lack {
	op := u.File.Exprs[u.Expr].Op
	if isExpectedToFail(x.now.file, u.use, u.Absence) || u.Open && len(u.Owners) == 0 {
		return lang.Lack{}
	}
	if op != facts.OpImport && op != facts.OpName && u.Module == nil && len(u.Owners) == 0 {
		return lang.Lack{}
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

func (x *examination) judgeUnqualified(u unknownName, lack lang.Lack) lang.Certainty {
	spelled := x.spellingsOf(u.Name)
	isCompiled := u.File.Language.Rules().Edits.Compiled(u.File.Path)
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
	isDamaged := func(owner infer.Owner) bool { return owner.File.Flags&facts.Damaged != 0 }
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
	compiles := func(f *lang.File) bool { return f.Language.Rules().Edits.Compiled(f.Path) }
	return compiles(u.File) && !slices.ContainsFunc(u.Owners, func(owner infer.Owner) bool { return !compiles(owner.File) })
}

func (x *examination) judgeMember(u unknownName, candidates []string) lang.Certainty {
	// A literal is often only a first value, or one of several.
	isLiteral := slices.ContainsFunc(u.Objects, isObjectLiteral)
	if u.Open || u.Dynamic || isLiteral && (len(candidates) == 0 || !x.isCompiled(u)) {
		return x.ifMisspelled(u, candidates)
	}
	f, edits, spelled := u.File, &u.File.Language.Rules().Edits, x.spellingsOf(u.Name)
	isMerged := slices.ContainsFunc(u.Owners, func(owner infer.Owner) bool { return spelled.owners[owner.File.Name(owner.Decl)] })
	isUncertain := u.Approximate || spelled.isMember && (isLiteral || isNarrowed(f, facts.ExprID(f.Exprs[u.Expr].A)))
	if x.isCompiled(u) {
		isUncertain = isUncertain || isMerged && !f.Language.Rules().MethodsBesideType
	} else {
		if spelled.isSet || !u.Exact && x.maySubclassHave(u) {
			return x.ifMisspelled(u, candidates)
		}
		// In JavaScript, only calling what is not there fails.
		isHarmless := edits.LooseCalls && f.Exprs[u.Expr].Role == facts.Read
		isUncertain = isUncertain || isHarmless || x.isLoose(u)
	}
	switch {
	case isProbed(f, u.Name), edits.IsImplicit != nil && edits.IsImplicit(u.Name):
		return lang.Unfounded
	case !isUncertain:
		return lang.Certain
	case spelled.isStranger() && spelled.readIn <= 1:
		return lang.Probable
	}
	return x.ifMisspelled(u, candidates)
}

// isObjectLiteral reports a type without a name that is inferred from a value or, in JavaScript, only described in a comment.
func isObjectLiteral(owner infer.Owner) bool {
	f, d := owner.File, &owner.File.Decls[owner.Decl]
	if d.Name != 0 || d.Kind != facts.KindInterface || isWholeExport(owner) || f.Language.Rules().MethodsBesideType {
		return false
	}
	isWritten := false
	for _, entry := range f.Entries(f.Detail(owner.Decl).Members) {
		f.Reaching(entry.Value, func(id facts.DeclID) {
			isWritten = isWritten || f.Decls[id].Spelling != 0 && f.Decls[id].Kind == facts.KindField
		})
	}
	return !isWritten
}

// isWholeExport reports the literal in `module.exports = { … }`.
func isWholeExport(owner infer.Owner) bool {
	f, d := owner.File, &owner.File.Decls[owner.Decl]
	return d.Name == 0 && d.Parent == facts.Module && f.Lookup(facts.Module, f.Language.Rules().WholeExport) != 0
}

// isLoose reports an object that code which nothing checks may have given more members.
func (x *examination) isLoose(u unknownName) bool {
	return u.File.Flags&facts.SetsMembers != 0 || slices.ContainsFunc(u.Owners, func(owner infer.Owner) bool {
		if isWholeExport(owner) {
			return owner.File.Flags&facts.OpenExports != 0
		}
		return owner.File.Flags&facts.SetsMembers != 0 || owner.File.Decls[owner.Decl].Kind != facts.KindClass
	})
}

// maySubclassHave reports that the object may be of a subclass that has the member. A class that is
// never used itself may be meant for subclasses elsewhere, as a mixin is.
func (x *examination) maySubclassHave(u unknownName) (may bool) {
	index := x.comparer.after
	x.after.withEngine(func(e *infer.Engine) {
		for _, owner := range u.Objects {
			class := newSymbol(owner.File, owner.Decl)
			may = may || class.Local && x.spellingsOf(u.Name).isMember || strings.Contains(class.Name, "Mixin") ||
				slices.ContainsFunc(index.subclasses(class), func(subclass *Symbol) bool { return e.MayHave(subclass.declaration(), u.Name) })
		}
	})
	return may
}

// isNarrowed reports a variable or member whose type some test or assignment in its file narrows. We may have lost track of that.
func isNarrowed(f *lang.File, object facts.ExprID) bool {
	name := f.Exprs[object].Name
	return name != 0 && slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		if x.Op != facts.OpGuard && x.Op != facts.OpNarrow && x.Op != facts.OpAssigned {
			return false
		}
		subject := &f.Exprs[x.A]
		return subject.Name == name || (subject.Op == facts.OpBinding || subject.Op == facts.OpDeclared) && f.Decls[subject.A].Name == name
	})
}

// ifMisspelled is for a name that unseen code could have. It is probably wrong if nothing else
// in the project spells it, and it is all but the name of something that is there.
func (x *examination) ifMisspelled(u unknownName, candidates []string) lang.Certainty {
	if !isMisspelling(u.Name, candidates) {
		return lang.Unfounded
	}
	spelled := x.spellingsOf(u.Name)
	mayBeLibrarys := !u.Indexed && spelled.readIn > maxMisspellers
	if !spelled.isStranger() || mayBeLibrarys {
		return lang.Unfounded
	}
	return lang.Probable
}

// maxMisspellers is how many files may read a name before it is more likely a library's than a mistake.
const maxMisspellers = 3

// isMisspelling reports a name that is a candidate with a slightly different end, or with a slip inside.
func isMisspelling(name string, candidates []string) bool {
	const maxEdits, lettersPerEdit, minStem = 2, 5, 3
	return !slices.Contains(candidates, name) && slices.ContainsFunc(candidates, func(candidate string) bool {
		shorter, longer := min(len(name), len(candidate)), max(len(name), len(candidate))
		switch {
		case longer-shorter > maxEdits, shorter < minStem:
			return false
		case candidate[0] != name[0]: // those are often twins on purpose, as are _size and size, or Lock and lock
			return false
		case name[:shorter] == candidate[:shorter]:
			return true
		}
		return levenshtein.ComputeDistance(name, candidate) <= min(maxEdits, longer/lettersPerEdit)
	})
}

func (x *examination) explain(u unknownName, lack lang.Lack) string {
	var reason string
	switch lacker := u.lacker(); {
	case u.File.Exprs[u.Expr].Op == facts.OpImport:
		reason = "there is no module " + u.Name
	case isMember(u.Absence) && isWholeExport(u.Owners[0]):
		reason = lacker.Path + " has no " + u.Name
	case isMember(u.Absence) && lacker.Name == "":
		reason = "this object has no member " + u.Name
	case isMember(u.Absence):
		reason = lacker.QualifiedName + " has no member " + u.Name
	case u.File.Exprs[u.Expr].Op == facts.OpName:
		reason = u.Name + " is not declared"
	case len(u.Owners) > 0:
		reason = lacker.Path + " has no " + u.Name
	default:
		reason = u.Module.Folders[0] + " has no " + u.Name
	}
	if lack.Certainty == lang.Unseen {
		return withSupplier(reason, lack)
	}
	return reason + x.suggestion(u, lack.Candidates)
}

func withSupplier(reason string, lack lang.Lack) string {
	if lack.Certainty != lang.Unseen {
		return reason
	}
	return reason + ", unless " + cmp.Or(lack.Supplier, "a part that could not be read") + " supplies it"
}

func (x *examination) suggestion(u unknownName, candidates []string) string {
	if !isMember(u.Absence) && u.File.Exprs[u.Expr].Op != facts.OpImport {
		for _, f := range x.spellingsOf(u.Name).exported {
			isLacker := slices.ContainsFunc(u.Owners, func(owner infer.Owner) bool { return owner.File.Path == f.Path })
			if f.Language.Rules() == u.File.Language.Rules() && !isLacker && f.Path != u.File.Path {
				return "; " + f.Path + " has one"
			}
		}
	}
	isImport := u.File.Exprs[u.Expr].Op == facts.OpImport
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(name string) bool {
		isKey := !isImport && strings.ContainsAny(name, " .([=")
		return name == "" || name == u.Name || isKey || strings.HasPrefix(name, "__")
	})
	nearest, edits := text.Nearest(u.Name, candidates)
	isFar := u.File.Exprs[u.Expr].Op == facts.OpName && edits > len(u.Name)/2 // any name at all is in scope there
	if nearest == "" || isFar {
		return ""
	}
	return "; the nearest is " + nearest
}

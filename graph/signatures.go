package graph

import (
	"slices"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file tells which changes of a signature put its uses at stake, and which of those uses nothing has checked.

// parametersOf returns a function's parameters. The receiver is no caller's business.
func parametersOf(function *Symbol) (params []facts.Decl, names []string) {
	f := function.file
	for _, id := range f.DeclList(f.Detail(function.id).Params) {
		if !f.Decls[id].Is(facts.Receiver) {
			params, names = append(params, f.Decls[id]), append(names, f.Name(id))
		}
	}
	return params, names
}

// mayRefuseOldCalls is false of a function that has only gained optional parameters, or changed its types.
func mayRefuseOldCalls(before, after *Symbol) bool {
	const manner = facts.Async | facts.Getter | facts.Static | facts.ClassBound | facts.HasResult
	if !before.decl().Kind.IsCallable() || !after.decl().Kind.IsCallable() {
		return before.decl().Kind != after.decl().Kind
	}
	if before.decl().Flags&manner != after.decl().Flags&manner {
		return true
	}
	const passing = facts.Variadic | facts.KeywordRest | facts.KeywordOnly
	olds, oldNames := parametersOf(before)
	news, newNames := parametersOf(after)
	takesKeywords := before.file.Language.HasKeywordArguments()
	for i, now := range news {
		isRequired := !now.Is(facts.Optional | facts.Variadic | facts.KeywordRest)
		switch {
		case i >= len(olds):
			if isRequired {
				return true
			}
		case now.Flags&passing != olds[i].Flags&passing, isRequired && olds[i].Is(facts.Optional):
			return true
		case takesKeywords && oldNames[i] != newNames[i]:
			return true
		}
	}
	return len(news) < len(olds)
}

// changesTypes reports a written type that is now another, or parameters that have changed places.
func changesTypes(before, after *Symbol) bool {
	differ := func(old, now *facts.Decl) bool { return typesDiffer(before.file, old, after.file, now) }
	if differ(before.decl(), after.decl()) {
		return true
	}
	olds, oldNames := parametersOf(before)
	news, newNames := parametersOf(after)
	for i := range olds {
		j := slices.Index(newNames, oldNames[i])
		switch {
		case j < 0 || oldNames[i] == "":
			if i < len(news) && differ(&olds[i], &news[i]) {
				return true
			}
		case differ(&olds[i], &news[j]), i != j && !olds[i].Is(facts.KeywordOnly|facts.KeywordRest):
			return true
		}
	}
	return false
}

// typesDiffer compares two object types that are spelled out in place field by field, since a field that comes or goes is checked.
func typesDiffer(oldFile *lang.File, old *facts.Decl, newFile *lang.File, now *facts.Decl) bool {
	oldFields, newFields := fieldSpellings(oldFile, old.Type), fieldSpellings(newFile, now.Type)
	if len(oldFields) == 0 || len(newFields) == 0 {
		return old.Spelling != 0 && now.Spelling != 0 && old.Spelling != now.Spelling
	}
	for name, spelling := range oldFields {
		if other, remains := newFields[name]; remains && other != spelling {
			return true
		}
	}
	return false
}

func fieldSpellings(f *lang.File, written facts.ExprID) map[string]facts.Spelling {
	x := &f.Exprs[written]
	if x.Op != facts.OpBinding {
		return nil
	}
	spellings := map[string]facts.Spelling{}
	for _, entry := range f.Entries(f.Detail(facts.DeclID(x.A)).Members) {
		f.Reaching(entry.Value, func(field facts.DeclID) { spellings[f.Text(entry.Name)] = f.Decls[field].Spelling })
	}
	return spellings
}

// callChecks knows which calls have had their arguments counted.
type callChecks struct {
	*Comparison
	// counted holds, by path, the references that such calls name.
	counted map[string]map[facts.ExprID]bool
}

// unchecked returns the uses of a declaration with a new signature that nothing has checked, and
// that stand in code which the edits have not touched, and so not adapted.
func (c *callChecks) unchecked(symbol *Symbol, hasOtherTypes bool) (found []Unseen) {
	before, after := c.before.Query(), c.after.Query()
	c.after.eachUse(symbol, func(d *describer, i int) {
		e := d.edges[i]
		use := d.relationship(e)
		if use.Type == Override || use.Type == Import || c.ageIn(use.Path, use.From, before, after) != untouched {
			return
		}
		if hasOtherTypes || !c.isCounted(d.file, facts.ExprID(e.from)) {
			found = append(found, Unseen{Kind: Unchecked, Name: symbol.QualifiedName, Path: use.Path, Line: use.Range.Start.Line})
		}
	})
	return found
}

func (c *callChecks) isCounted(f *lang.File, callee facts.ExprID) bool {
	if c.counted[f.Path] == nil {
		counted := map[facts.ExprID]bool{}
		c.after.Query().withEngine(func(e *infer.Engine) {
			for _, id := range checks.Arguments(e, f, func(checks.ArgumentMismatch) {}) {
				counted[id] = true
			}
		})
		for _, x := range f.Exprs {
			if x.Op == facts.OpAttributes { // a tag's props are checked by name
				counted[facts.ExprID(x.A)] = true
			}
		}
		c.counted[f.Path] = counted
	}
	return c.counted[f.Path][callee]
}

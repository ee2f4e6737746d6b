package infer

import (
	"fmt"
	"slices"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Misfit is a call that certainly fails, because of the number or the names of its arguments.
type Misfit struct {
	// At is the name that is called, and File and Decl are what it means.
	At   facts.ExprID
	File *lang.File
	Decl facts.DeclID
	// Reason follows the callee's name in a sentence.
	Reason string
	// Approximate is set if the callee may also be something else.
	Approximate bool

	supplied supply
}

// WouldFit reports whether a method would take the call in the callee's place.
func (m Misfit) WouldFit(f *lang.File, method facts.DeclID) bool {
	return wayOf(ref{f, method}, true).refuses(m.supplied) == ""
}

// Misfits checks every call in a file. It returns the callees of those that it could be sure about, either way.
func (e *Engine) Misfits(f *lang.File, emit func(Misfit)) (checked []facts.ExprID) {
	if edits := &f.Language.Rules().Edits; edits.LooseCalls && !edits.Compiled(f.Path) {
		return nil
	}
	for i := range f.Exprs {
		call := &f.Exprs[i]
		if call.Op != facts.OpCall || call.Flags&(facts.Implied|facts.Tolerated) != 0 {
			continue
		}
		callee, at := facts.ExprID(call.A), facts.ExprID(i)
		if f.Exprs[callee].Op == facts.OpIndex && !f.Language.Rules().Structural { // type arguments
			callee = facts.ExprID(f.Exprs[callee].A)
		}
		if call.Name == 0 {
			at = callee
		}
		if e.startQuestion(f); f.Exprs[callee].Role == facts.NoRole || ReadsLocal(f.File, callee) || callee != facts.ExprID(call.A) && !e.namesCode(f, callee) {
			continue
		}
		found := slices.DeleteFunc(slices.Clone(e.meaningsOf(f, callee)), isNamespace)
		if f.Language.Rules().Structural { // there, the callee's type decides
			e.apparent(e.typeOfAll(found))
		}
		isApproximate := e.approximate
		ways := e.waysToCall(f, found, call)
		supplied, known := e.suppliedBy(f, call)
		if len(ways) == 0 || !known || e.lowest != settled {
			continue
		}
		if !supplied.moreValues && !supplied.moreKeywords {
			checked = append(checked, callee)
		}
		if targets := e.targets(nil, found); len(targets) > 0 && !slices.ContainsFunc(ways, func(w way) bool { return w.refuses(supplied) == "" }) {
			reason := ways[0].refuses(supplied)
			if len(ways) > 1 {
				reason = "has no form that takes these arguments"
			}
			emit(Misfit{at, targets[0].file, targets[0].id, reason, isApproximate, supplied})
		}
	}
	return checked
}

func (e *Engine) namesCode(f *lang.File, id facts.ExprID) bool {
	found := e.meaningsOf(f, id)
	return len(found) == 1 && found[0].id != 0 && (found[0].decl().Kind.IsCallable() || found[0].decl().Kind == facts.KindClass)
}

// supply is what a call passes.
type supply struct {
	positional int
	keywords   []string
	// moreValues and moreKeywords are set if some come from unpacking.
	moreValues, moreKeywords bool
}

func (e *Engine) suppliedBy(f *lang.File, call *facts.Expr) (s supply, known bool) {
	items := f.ExprList(facts.List(call.B))
	for _, id := range items {
		switch x := &f.Exprs[id]; {
		case x.Op == facts.OpSpread && x.Flags&facts.Keywords != 0:
			s.moreKeywords = true
		case x.Op == facts.OpSpread:
			s.moreValues = true
		case x.Op == facts.OpKeyword:
			s.keywords = append(s.keywords, f.Text(x.Name))
		case x.Op != facts.OpTypeArguments && x.Op != facts.OpExpected:
			s.positional++
		}
	}
	if call.Flags&facts.PassesResults == 0 {
		return s, true
	}
	if len(items) != 1 || f.Exprs[items[0]].Op != facts.OpCall {
		return s, false
	}
	inner := e.value(f, facts.ExprID(f.Exprs[items[0]].A))
	if inner == nil || inner.kind != function {
		return s, inner != nil && (inner.kind == class || isPredeclared(inner, f.Language.Rules()))
	}
	if result := &inner.file.Exprs[inner.decl().Type]; result.Op == facts.OpTuple {
		s.positional = len(inner.file.ExprList(facts.List(result.B)))
	}
	return s, true
}

// way is one list of parameters, after the receiver.
type way struct {
	params []parameter
	// anyOrder is set if positional arguments may fill the parameters in another order.
	anyOrder bool
	// takesMapping is set if a positional argument may hold the keywords, and takesAliases if
	// a keyword that is no parameter's name may stand for one.
	takesMapping, takesAliases bool
}

type parameter struct {
	name  string
	flags facts.DeclFlags
}

func (p parameter) is(flags facts.DeclFlags) bool { return p.flags&flags != 0 }

// refuses returns why a call does not fit, or "".
func (w way) refuses(s supply) string {
	has := func(flags facts.DeclFlags) bool {
		return slices.ContainsFunc(w.params, func(p parameter) bool { return p.is(flags) })
	}
	if w.takesMapping && (s.positional > 0 || s.moreValues) {
		return ""
	}
	given, positions := make([]bool, len(w.params)), 0
	for i, p := range w.params {
		if !p.is(facts.KeywordOnly | facts.KeywordRest | facts.Variadic) {
			given[i], positions = positions < s.positional && !w.anyOrder, positions+1
		}
	}
	if s.positional > positions && !has(facts.Variadic) {
		limit := text.Count(positions, "argument")
		if has(facts.KeywordOnly | facts.KeywordRest) {
			limit = text.Count(positions, "positional argument")
		}
		if has(facts.Optional) {
			limit = "at most " + limit
		}
		return fmt.Sprintf("takes %s, but gets %d", limit, s.positional)
	}
	for _, keyword := range s.keywords {
		switch i := slices.IndexFunc(w.params, func(p parameter) bool { return p.name == keyword && !p.is(facts.Variadic|facts.KeywordRest) }); {
		case i < 0 && w.takesAliases:
			return ""
		case i < 0 && !has(facts.KeywordRest):
			return "has no parameter " + keyword
		case i >= 0 && given[i] && !has(facts.KeywordRest): // there, the parameter may be positional only
			return "gets " + keyword + " twice, by position and by name"
		case i >= 0:
			given[i] = true
		}
	}
	var missing []string
	for i, p := range w.params {
		if !given[i] && !p.is(facts.Optional|facts.Variadic|facts.KeywordRest) && !s.moreKeywords && (!s.moreValues || p.is(facts.KeywordOnly)) {
			if p.name == "" || p.name == "_" {
				p.name = fmt.Sprintf("number %d", i+1)
			}
			missing = append(missing, p.name)
		}
	}
	if w.anyOrder {
		missing = missing[min(s.positional, len(missing)):]
	}
	switch len(missing) {
	case 0:
		return ""
	case 1:
		return "lacks its argument " + missing[0]
	}
	return "lacks its arguments " + strings.Join(missing, ", ")
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file shows that a module certainly lacks a name. Each function is given the absence as it
// stands at the reference, and returns that, or the deeper one to which a re-export leads.

func (e *Engine) absentFromModule(here Absence, depth int) (Absence, bool) {
	f, module := here.File, *here.Module
	// A test may patch a built-in in any module.
	if f.Exprs[here.Expr].Role == facts.Patched && f.Language.IsPredeclared(here.Name) {
		return here, false
	}
	isDeclaredThere := func(m Meaning) bool { return m.IsDeclaration() && !m.isForwarding() }
	if slices.ContainsFunc(e.MeaningsOf(f, here.Expr), isDeclaredThere) {
		return here, false
	}
	if f.Language.Submodule(e.reader, f, module, here.Name).InProject() {
		return here, false
	}
	providers := f.Language.Providers(e.reader, e.origin, module, here.Name)
	for file := range e.sources(slices.Concat(module.Files, providers)) {
		here.Owners = append(here.Owners, Ref{file, facts.Module})
	}
	absence := here
	for _, owner := range here.Owners {
		inFile, isAbsent := e.absentFromFile(owner.File, here, depth)
		if !isAbsent {
			return here, false
		}
		absence = absence.combined(inFile, here)
	}
	return absence, true
}

// combined adds the outcome of looking in another file. One that a re-export leads to says more than the direct one.
func (a Absence) combined(other, direct Absence) Absence {
	if other.File != direct.File || other.Expr != direct.Expr {
		return other
	}
	a.Dynamic = a.Dynamic || other.Dynamic
	return a
}

func (e *Engine) absentFromFile(f *lang.File, here Absence, depth int) (Absence, bool) {
	if value := e.reader.Export(f, here.Name); value != 0 {
		return e.absent(f, value, depth+1)
	}
	if f.Flags&(facts.OpenExports|facts.Damaged) != 0 {
		here.Dynamic = true
	}
	if f.Skipped != 0 || e.mayFallBack(f, here.Name) {
		return here, false
	}
	whole := e.policies.Exports.Whole(e, f)
	if whole == 0 {
		return e.absentFromStars(f, e.policies.Exports.StarExports(f), here, depth)
	}
	// `module.exports = f` may be given members anywhere.
	value := e.Value(f, whole)
	if value.Is(Function) || f.Flags&facts.SetsMembers != 0 {
		here.Dynamic = true
	}
	return here, value.Is(Function) || e.IsClosed(value)
}

// mayFallBack reports a file with a function that can supply a name which it lacks.
func (e *Engine) mayFallBack(f *lang.File, name string) bool {
	isExported := func(fallback string) bool { return e.reader.Export(f, fallback) != 0 }
	if !slices.ContainsFunc(e.policies.Closure.Fallbacks(), isExported) {
		return false
	}
	spellsName := func(x facts.Expr) bool { return x.Op == facts.OpString && f.Text(x.Name) == name }
	return f.Flags&facts.ListsFallbacks == 0 || slices.ContainsFunc(f.Exprs, spellsName)
}

func (e *Engine) absentFromStars(f *lang.File, stars []facts.ExprID, here Absence, depth int) (Absence, bool) {
	if depth > maxAbsenceChain || !e.Descend() {
		return here, false
	}
	defer e.Ascend()
	absence := here
	for _, star := range stars {
		source := e.Value(f, star)
		if !source.Is(Module) {
			return here, false
		}
		if public := e.publicNamesOf(source.Module); !public.mayHaveMore() && !public.names[here.Name] {
			continue
		}
		for file := range e.sources(source.Module.Files) {
			inFile, isAbsent := e.absentFromFile(file, here, depth+1)
			if !isAbsent {
				return here, false
			}
			absence = absence.combined(inFile, here)
		}
	}
	return absence, true
}

// FoldersOf returns the folders of the module that an expression is, if it is one.
func (e *Engine) FoldersOf(f *lang.File, id facts.ExprID) []string {
	e.StartQuestion(f)
	if t := e.Value(f, id); t.Is(Module) {
		return t.Module.Folders
	}
	return nil
}

package graph

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// This file judges the imports that are broken by a change to a file that is no source.

func withoutSources(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		language, _ := languages.For(file)
		return language != nil
	})
}

// cutOffModule returns the module that an import meant before, if that is still there and only
// the project files no longer lead to it. It returns nil for any other absence.
func (x *examination) cutOffModule(a infer.Absence) *Symbol {
	if a.File.Exprs[a.Expr].Op != facts.OpImport || len(x.changedOthers) == 0 {
		return nil
	}
	was := a.File.Language.Import(x.before.reader, a.File, a.Name)
	files := slices.Clone(was.Files)
	for _, folder := range was.Folders {
		for _, entry := range x.before.reader.List(folder) {
			if language, _ := languages.For(entry.Name); language == a.File.Language {
				files = append(files, path.Join(folder, entry.Name))
			}
		}
	}
	if len(files) == 0 || x.before.Module(files[0]) == nil {
		return nil
	}
	return x.after.Module(files[0])
}

// addCutOff reports the import itself. The uses of what it brings would only repeat it.
func (x *examination) addCutOff(use facts.ExprID, a infer.Absence, module *Symbol) {
	// One that cannot be parsed is reported as unread, and may be in the middle of an edit.
	isMalformed := func(file string) bool { return x.comparer.after.snapshot.summaryOf(file).malformed != nil }
	if a.File.Path != x.path || a.Expr != use || slices.ContainsFunc(x.changedOthers, isMalformed) {
		return
	}
	start, end := a.File.Span(use)
	b := x.breakAt(RemovedName, start, end)
	b.Symbol, b.IsGone = module, true
	b.Reason = "the project files no longer lead from " + a.Name + " to " + module.Path
	x.add(b, a.File.Language.UnmappedModule(x.after.reader, a.File, a.Name))
}

// checkDeletedAssets finds the imports of files such as style sheets and data, which have no edges.
func (c *comparer) checkDeletedAssets() {
	before, after := c.before.Query(), c.after.Query()
	deleted := map[string]bool{}
	for _, file := range c.changedOthers {
		if after.reader.Kind(file) == lang.Missing {
			deleted[path.Base(file)] = true
		}
	}
	if len(deleted) == 0 {
		return
	}
	c.after.each(func(d *describer) {
		f := d.file
		for i, x := range f.Exprs {
			if x.Op != facts.OpImport || x.Role == facts.NoRole || f.Language.IsSample(f.Path) {
				continue
			}
			specifier := f.Text(x.Name)
			if !deleted[specifier[strings.LastIndexByte(specifier, '/')+1:]] {
				continue
			}
			wasThere := f.Language.MissingModule(before.reader, f, specifier).Certainty == lang.Unfounded
			if !wasThere || f.Language.Import(after.reader, f, specifier).InProject() {
				continue
			}
			lack := f.Language.MissingModule(after.reader, f, specifier)
			start, end := f.Span(facts.ExprID(i))
			b := Break{Kind: RemovedName, Path: f.Path, Range: rangeIn(f, start, end), From: d.enclosing(start)}
			b.Symbol = newSymbol(f, facts.Module)
			b.Reason = withSupplier(specifier+" was removed", lack)
			if !c.hasReported(b) {
				c.add(b, lack.Certainty)
			}
		}
	})
}

// hasReported finds an import that is new, and so has been reported as naming nothing.
func (c *comparer) hasReported(b Break) bool {
	isHere := func(other Break) bool { return other.Path == b.Path && other.Range == b.Range }
	return slices.ContainsFunc(c.Breaks, isHere) || slices.ContainsFunc(c.Doubts, isHere) || slices.ContainsFunc(c.unverified, isHere)
}

package graph

import (
	"path"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// This file judges the imports that are broken by a change to a file that is no source: a project
// file such as tsconfig.json, or an asset such as a style sheet.

func withoutSources(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		language, _ := languages.For(file)
		return language != nil
	})
}

// unmappedModule returns the module that an import meant before, if that is still there and only
// the project files no longer lead to it. It returns nil for any other use.
func (c *fileCheck) unmappedModule(use unresolvedUse) *Symbol {
	if !use.isAbsent || !isAbsentModule(use.Absence) || len(c.changedNonSources) == 0 {
		return nil
	}
	module := use.File.Language.Import(c.before.reader, use.File, use.Name)
	file := firstFileOf(c.before.reader, module, use.File.Language)
	if file == "" || c.before.Module(file) == nil {
		return nil
	}
	return c.after.Module(file)
}

// firstFileOf returns one of a module's source files, or "".
func firstFileOf(r lang.Reader, module lang.Module, language lang.Language) string {
	if len(module.Files) > 0 {
		return module.Files[0]
	}
	for _, folder := range module.Folders {
		for _, entry := range r.List(folder) {
			if entryLanguage, _ := languages.For(entry.Name); entryLanguage == language {
				return path.Join(folder, entry.Name)
			}
		}
	}
	return ""
}

// reportUnmappedImport reports the import itself. The uses of what it brings would only repeat it.
func (c *fileCheck) reportUnmappedImport(use unresolvedUse, module *Symbol) {
	isTheImport := use.File.Path == c.file.Path && use.Expr == use.reference
	// A project file that cannot be parsed is reported as unread, and may be in the middle of an edit.
	isMalformed := func(file string) bool { return c.index.snapshot.summaryOf(file).malformed != nil }
	if !isTheImport || slices.ContainsFunc(c.changedNonSources, isMalformed) {
		return
	}
	start, end := c.file.Span(use.reference)
	b := c.resolved.breakAt(RemovedName, start, end)
	b.Symbol = module
	b.IsGone = true
	b.Reason = "the project files no longer lead from " + use.Name + " to " + module.Path
	c.report(b, c.file.Language.UnmappedModule(c.after.reader, c.file, use.Name))
}

// checkDeletedAssets finds the imports of files such as style sheets and data, which have no edges.
func (c *comparer) checkDeletedAssets() {
	after := c.index.Query()
	deletedNames := map[string]bool{}
	for _, file := range c.changedNonSources {
		if after.reader.Kind(file) == lang.Missing {
			deletedNames[path.Base(file)] = true
		}
	}
	if len(deletedNames) == 0 {
		return
	}
	c.index.each(func(d *describer) {
		f := d.file
		for i, x := range f.Exprs {
			isImport := x.Op == facts.OpImport && x.Role != facts.NoRole
			if isImport && deletedNames[path.Base(f.Text(x.Name))] && !f.IsSample() {
				c.checkAssetImport(d, facts.ExprID(i))
			}
		}
	})
}

// checkAssetImport takes an import that ends in the name of a deleted file.
func (c *comparer) checkAssetImport(d *describer, id facts.ExprID) {
	before, after := c.earlier.Query().reader, c.index.Query().reader
	f := d.file
	specifier := f.Text(f.Exprs[id].Name)
	wasThere := f.Language.MissingModule(before, f, specifier).Certainty == lang.Unfounded
	if !wasThere || f.Language.Import(after, f, specifier).InProject() {
		return
	}
	assessment := f.Language.MissingModule(after, f, specifier)
	start, end := f.Span(id)
	b := d.breakAt(RemovedName, start, end)
	b.Symbol = newSymbol(f, facts.Module)
	b.Reason = withSupplier(specifier+" was removed", assessment)
	if !c.hasReportAt(b.place()) { // an import that is new has been reported as naming nothing
		c.report(b, assessment.Certainty)
	}
}

func (c *Comparison) hasReportAt(place breakPlace) bool {
	isThere := func(b Break) bool { return b.place() == place }
	return slices.ContainsFunc(c.Breaks, isThere) || slices.ContainsFunc(c.Doubts, isThere) || slices.ContainsFunc(c.unverified, isThere)
}

package golang

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file implements lang.Absences: whether a package or a name that was not found is really missing.

var projectFiles = map[string]func([]byte) error{"go.mod": checkGoMod, "go.work": checkGoWork}

// ProjectFiles implements lang.Absences.
func (Language) ProjectFiles() map[string]func([]byte) error { return projectFiles }

// MissingModule implements lang.Absences. Only a path under the file's own module is known to be the project's.
func (Language) MissingModule(c lang.Checkout, from *lang.File, specifier string) lang.Assessment {
	root, own := nearest(c, path.Dir(from.Path), "go.mod", goMod)
	if own == nil || !isUnder(specifier, own.path) {
		return lang.NoFault
	}
	// example.com/app may require example.com/app/v2, which is then downloaded.
	isNestedModule := func(module string) bool { return isUnder(specifier, module) && isUnder(module, own.path) }
	if slices.ContainsFunc(own.required, isNestedModule) {
		return lang.NoFault
	}
	folder := path.Join(root, strings.TrimPrefix(specifier, own.path))
	if len(goFiles(c, folder)) > 0 { // a command, or a package of tests or of generators
		return lang.NoFault
	}
	if unseen, exists := unseenSource(c, folder); exists {
		return unseen
	}
	var siblings []string
	for _, entry := range c.List(path.Dir(folder)) {
		if entry.Kind == lang.Folder && entry.Name != path.Base(folder) {
			siblings = append(siblings, path.Dir(specifier)+"/"+entry.Name)
		}
	}
	return lang.Assessment{Certainty: lang.Certain, Candidates: siblings}
}

// UnmappedModule implements lang.Absences. Go downloads only what go.mod requires.
func (Language) UnmappedModule(r lang.Reader, from *lang.File, specifier string) lang.Certainty {
	_, own := nearest(r, path.Dir(from.Path), "go.mod", goMod)
	if own == nil {
		return lang.Probable
	}
	isRequired := slices.ContainsFunc(own.required, func(module string) bool { return isUnder(specifier, module) })
	if isRequired {
		return lang.Unfounded
	}
	return lang.Certain
}

// MissingName implements lang.Absences.
func (Language) MissingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Assessment {
	if module == nil { // a member of something that is no package, such as the several results of a call
		return lang.NoFault
	}
	isNeverBuilt := conditionOf(from.Path, from.Text(from.Constraint)).isIgnored()
	if isNeverBuilt || mayNameImport(c, from, name) {
		return lang.NoFault
	}
	folder := module.Folders[0]
	files := goFiles(c, folder)
	var declared []string
	for i, outline := range c.Outlines(files) {
		file := files[i]
		if outline.Package == "" || c.Source(file).Flags&facts.Damaged != 0 {
			return lang.FromDamagedFile(file)
		}
		if mayBeMethodOfAlias(c, file, outline, name) {
			return lang.NoFault
		}
		isVisible := outline.Package == module.Package && (!isTestFile(file) || isTestFile(from.Path))
		if isVisible {
			declared = append(declared, strings.Fields(outline.Exports)...)
		}
	}
	if slices.Contains(declared, name) { // other platforms declare it
		return lang.NoFault
	}
	if unseen, exists := unseenSource(c, folder); exists {
		return unseen
	}
	return lang.Assessment{Certainty: lang.Certain, Candidates: declared}
}

// isUnder reports an import path that is a module's own, or lies below it.
func isUnder(specifier, module string) bool {
	return specifier == module || strings.HasPrefix(specifier, module+"/")
}

func goFiles(c lang.Checkout, folder string) (files []string) {
	for _, entry := range c.List(folder) {
		if entry.Kind == lang.RegularFile && isGoFile(entry.Name) {
			files = append(files, path.Join(folder, entry.Name))
		}
	}
	return files
}

func isGoFile(name string) bool { return strings.HasSuffix(name, ".go") }

// mayBeMethodOfAlias reports a file that may supply the missing Type.method under another name for the type:
//
//	type Other = Type
//	func (Other) method() {}
func mayBeMethodOfAlias(c lang.Checkout, file string, outline lang.Outline, missing string) bool {
	_, method, isMethod := strings.Cut(missing, ".")
	if !isMethod {
		return false
	}
	for export := range strings.FieldsSeq(outline.Exports) {
		receiver, hasMethodsName := strings.CutSuffix(export, "."+method)
		if hasMethodsName && declaresAlias(c, c.Source(file), receiver) {
			return true
		}
	}
	return false
}

func declaresAlias(r lang.Reader, f *lang.File, name string) (isAlias bool) {
	f.Reaching(r.Export(f, name), func(id facts.DeclID) {
		if f.Decls[id].Kind == facts.KindAlias {
			isAlias = true
		}
	})
	return isAlias
}

// mayNameImport allows for a library whose package is not named after its path. The file then has
// an import that it seems not to use, which Go forbids.
func mayNameImport(c lang.Checkout, from *lang.File, name string) bool {
	qualifiers := unboundQualifiers(from)
	if !qualifiers[name] {
		return false
	}
	for _, id := range from.ExprList(from.Unnamed) {
		specifier := from.Text(from.Exprs[id].Name)
		if path.Base(specifier) == name { // as in k8s.io/api/core/v1
			return true
		}
		seemsUnused := !qualifiers[likelyName(specifier)]
		if seemsUnused && !(Language{}).Import(c, from, specifier).InProject() {
			return true
		}
	}
	return false
}

// unboundQualifiers returns each a of an a.b for which the file itself declares no a.
func unboundQualifiers(f *lang.File) map[string]bool {
	qualifiers := map[string]bool{}
	for _, x := range f.Exprs {
		if x.Op != facts.OpMember {
			continue
		}
		if object := &f.Exprs[x.A]; object.Op == facts.OpName && object.A == 0 {
			qualifiers[f.Text(object.Name)] = true
		}
	}
	return qualifiers
}

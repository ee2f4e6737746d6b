package golang

import (
	"path"
	"strings"

	"xfile/internal/code/lang"
)

// importable is the key under which a catalog of names has the one that importers get.
const importable = " package"

// A folder's files are in three catalogs, so that most answers need neither read nor check the last two.
var (
	nativeNames  = namesOf(func(file string) bool { return !isTestFile(file) && !isForeign(file) })
	foreignNames = namesOf(func(file string) bool { return !isTestFile(file) && isForeign(file) })
	testNames    = namesOf(isTestFile)
)

func namesOf(wanted func(file string) bool) *lang.Catalog {
	return &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
		var files []string
		for _, entry := range r.List(folder) {
			if name := entry.Name; entry.Kind == lang.RegularFile && strings.HasSuffix(name, ".go") && name[0] != '_' && name[0] != '.' && wanted(name) {
				files = append(files, path.Join(folder, name))
			}
		}
		return declarers(r, files)
	}}
}

// declarers maps each top-level name to the files that declare it, each as its package, its
// build constraint and its path, on three lines. It parses none of them.
func declarers(r lang.Reader, files []string) map[string][]string {
	names, votes := map[string][]string{}, map[string]int{}
	for i, outline := range r.Outlines(files) {
		file := files[i]
		declarer := []string{outline.Package + "\n" + outline.Constraint + "\n" + file}
		for name := range strings.FieldsSeq(outline.Exports) {
			if others := names[name]; others == nil {
				names[name] = declarer
			} else if others[len(others)-1] != declarer[0] {
				names[name] = append(others, declarer[0])
			}
		}
		if name := outline.Package; name != "" && name != "main" && !isTestFile(file) && !conditionOf(file, outline.Constraint).isIgnored() {
			if votes[name]++; len(names[importable]) == 0 || votes[name] > votes[names[importable][0]] {
				names[importable] = []string{name}
			}
		}
	}
	return names
}

// Providers implements lang.Language.
func (Language) Providers(r lang.Reader, origin *lang.File, module lang.Module, name string) []string {
	folder := module.Folders[0]
	catalogs := []*lang.Catalog{nativeNames, foreignNames, testNames}
	if !isTestFile(origin.Path) || path.Dir(origin.Path) != folder {
		catalogs = catalogs[:2]
	}
	var elsewhere []string
	var platform *platform
	for _, catalog := range catalogs {
		for _, declarer := range r.Find(catalog, folder, name) {
			itsPackage, rest, _ := strings.Cut(declarer, "\n")
			if itsPackage != module.Package {
				continue
			}
			buildLine, file, _ := strings.Cut(rest, "\n")
			if platform == nil {
				platform = platformOf(origin)
			}
			switch when := conditionOf(file, buildLine); {
			case file == origin.Path || platform.builds(when) && !when.isIgnored():
				return []string{file}
			case !when.isIgnored():
				elsewhere = append(elsewhere, file)
			}
		}
	}
	// With one declaration on any platform there is no doubt which is meant.
	if len(elsewhere) == 1 {
		return elsewhere
	}
	return nil
}

// likelyName returns the last part of an import path, but for a version such as /v2 or .v3.
func likelyName(specifier string) string {
	if stem := strings.TrimRight(specifier, "0123456789"); stem != specifier && (strings.HasSuffix(stem, "/v") || strings.HasSuffix(stem, ".v")) {
		specifier = stem[:len(stem)-len("/v")]
	}
	return path.Base(specifier)
}

// Submodule implements lang.Language. It finds an import by the name that its package
// gives itself, which need not be that of its folder.
func (l Language) Submodule(r lang.Reader, from *lang.File, module lang.Module, name string) lang.Module {
	if module.Package != from.Text(from.Package) || !from.Builtin && module.Folders[0] != path.Dir(from.Path) {
		return lang.Module{}
	}
	imports := from.ExprList(from.Unnamed)
	// Trying the likely one first saves reading every imported package.
	for _, likely := range []bool{true, false} {
		for _, id := range imports {
			specifier := from.Text(from.Exprs[id].Name)
			if likely != (likelyName(specifier) == name) {
				continue
			}
			if imported := l.Import(r, from, specifier); imported.Package == name || likely && imported.External != "" {
				return imported
			}
		}
		if universe[name] {
			break
		}
	}
	return lang.Module{}
}

var universe = map[string]bool{
	"any": true, "append": true, "cap": true, "clear": true, "close": true, "comparable": true, "complex": true,
	"complex64": true, "complex128": true, "copy": true, "delete": true, "error": true, "imag": true, "len": true,
	"max": true, "min": true, "panic": true, "print": true, "println": true, "real": true, "recover": true,
}

// Package implements lang.Modules. A folder may hold several packages, such as p and p_test.
func (Language) Package(f *lang.File) (lang.Module, bool) {
	return lang.Module{Folders: []string{path.Dir(f.Path)}, Package: f.Text(f.Package)}, true
}

// Ambient implements lang.Modules.
func (l Language) Ambient(_ lang.Reader, from *lang.File) []lang.Module {
	own, _ := l.Package(from)
	return []lang.Module{own, {External: builtins}}
}

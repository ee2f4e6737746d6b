package golang

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/lang"
)

// importable is the key under which packageNames has the name that importers get.
const importable = " package"

// packageNames maps each top-level name of a folder to the files that declare it, each as its
// path, its package and its build constraint. It parses none of them.
var packageNames = &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
	var files []string
	for _, entry := range r.List(folder) {
		if entry.Kind == lang.RegularFile && strings.HasSuffix(entry.Name, ".go") && entry.Name[0] != '_' && entry.Name[0] != '.' {
			files = append(files, path.Join(folder, entry.Name))
		}
	}
	names, votes := map[string][]string{}, map[string]int{}
	for i, outline := range r.Outlines(files) {
		file := files[i]
		declarer := []string{file, outline.Package, outline.Constraint}
		for name := range strings.FieldsSeq(outline.Exports) {
			if others := names[name]; others == nil {
				names[name] = declarer
			} else if others[len(others)-len(declarer)] != file {
				names[name] = append(others, declarer...)
			}
		}
		if name := outline.Package; name != "" && name != "main" && !isTestFile(file) && !conditionOf(file, outline.Constraint).isIgnored() {
			if votes[name]++; len(names[importable]) == 0 || votes[name] > votes[names[importable][0]] {
				names[importable] = []string{name}
			}
		}
	}
	return names
}}

// Providers implements lang.Language.
func (Language) Providers(r lang.Reader, origin *lang.File, module lang.Module, name string) []string {
	folder := module.Folders[0]
	seesTests := isTestFile(origin.Path) && path.Dir(origin.Path) == folder
	var elsewhere []string
	var platform *platform
	for declarer := range slices.Chunk(r.Find(packageNames, folder, name), 3) {
		file := declarer[0]
		if declarer[1] != module.Package || isTestFile(file) && !seesTests {
			continue
		}
		if platform == nil {
			platform = platformOf(origin)
		}
		switch when := conditionOf(file, declarer[2]); {
		case file == origin.Path || platform.builds(when) && !when.isIgnored():
			return declarer[:1]
		case !when.isIgnored():
			elsewhere = append(elsewhere, file)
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

// Ambient implements lang.Language.
func (Language) Ambient(_ lang.Reader, from *lang.File) []lang.Module {
	own := lang.Module{Folders: []string{path.Dir(from.Path)}, Package: from.Text(from.Package)}
	return []lang.Module{own, {External: rules.Builtins}}
}

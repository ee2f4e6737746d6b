package golang

import (
	"path"
	"regexp"
	"strings"

	"xfile/internal/lang"
)

// importable is the key under which packageNames has the name that importers get.
const importable = " package"

// packageNames maps each top-level name of a folder to the files that declare it.
var packageNames = &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
	names, votes := map[string][]string{}, map[string]int{}
	for _, entry := range r.List(folder) {
		if entry.Kind != lang.RegularFile || !strings.HasSuffix(entry.Name, ".go") || entry.Name[0] == '_' || entry.Name[0] == '.' {
			continue
		}
		file := r.Source(path.Join(folder, entry.Name))
		if file == nil {
			continue
		}
		for _, name := range r.Exports(file) {
			names[name] = append(names[name], file.Path)
		}
		if name := file.Text(file.Package); name != "" && name != "main" && !isTestFile(file.Path) && !isIgnored(file) {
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
	for _, candidate := range r.Find(packageNames, folder, name) {
		file := r.Source(candidate)
		switch {
		case file == nil || file.Text(file.Package) != module.Package || isTestFile(candidate) && !seesTests:
		case file == origin || platformOf(origin).builds(file) && !isIgnored(file):
			return []string{candidate}
		case !isIgnored(file):
			elsewhere = append(elsewhere, candidate)
		}
	}
	// With one declaration on any platform there is no doubt which is meant.
	if len(elsewhere) == 1 {
		return elsewhere
	}
	return nil
}

var versionSuffix = regexp.MustCompile(`[/.]v\d+$`)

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
			if likely != (path.Base(versionSuffix.ReplaceAllString(specifier, "")) == name) {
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

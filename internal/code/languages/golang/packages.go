package golang

import (
	"cmp"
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

func namesOf(isWanted func(file string) bool) *lang.Catalog {
	return &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
		var files []string
		for _, entry := range r.List(folder) {
			if isPackageFile(entry) && isWanted(entry.Name) {
				files = append(files, path.Join(folder, entry.Name))
			}
		}
		return declarers(r, files)
	}}
}

// isPackageFile leaves out the names that start with an underscore or a dot, as the go command does.
func isPackageFile(entry lang.Entry) bool {
	isPassedOver := entry.Name[0] == '_' || entry.Name[0] == '.'
	return entry.Kind == lang.RegularFile && strings.HasSuffix(entry.Name, ".go") && !isPassedOver
}

// declarer is a file that declares a name. A catalog holds only strings, so there it is three lines.
type declarer struct{ packageName, buildLine, file string }

func (d declarer) String() string { return d.packageName + "\n" + d.buildLine + "\n" + d.file }

func parseDeclarer(entry string) declarer {
	packageName, rest, _ := strings.Cut(entry, "\n")
	buildLine, file, _ := strings.Cut(rest, "\n")
	return declarer{packageName, buildLine, file}
}

// declarers maps each top-level name to the files that declare it. It parses none of them.
func declarers(r lang.Reader, files []string) map[string][]string {
	outlines := r.Outlines(files)
	names := map[string][]string{}
	for i, outline := range outlines {
		// Most names have one declarer, and those of a file share this slice.
		alone := []string{declarer{outline.Package, outline.Constraint, files[i]}.String()}
		for name := range strings.FieldsSeq(outline.Exports) {
			switch others := names[name]; {
			case others == nil:
				names[name] = alone
			case others[len(others)-1] != alone[0]:
				names[name] = append(others, alone[0])
			}
		}
	}
	if name := importablePackage(files, outlines); name != "" {
		names[importable] = []string{name}
	}
	return names
}

// importablePackage returns the package that most of a folder's files are in, apart from commands, tests and generators.
func importablePackage(files []string, outlines []lang.Outline) (commonest string) {
	counts := map[string]int{}
	for i, outline := range outlines {
		name := outline.Package
		if name == "" || name == "main" || isTestFile(files[i]) || conditionOf(files[i], outline.Constraint).isIgnored() {
			continue
		}
		counts[name]++
		if counts[name] > counts[commonest] {
			commonest = name
		}
	}
	return commonest
}

// Providers implements lang.Modules. Several files may declare a name, each for another platform.
func (Language) Providers(r lang.Reader, origin *lang.File, module lang.Module, name string) []string {
	folder := module.Folders[0]
	catalogs := []*lang.Catalog{nativeNames, foreignNames, testNames}
	if seesTests := isTestFile(origin.Path) && folderOf(origin) == folder; !seesTests {
		catalogs = catalogs[:2]
	}
	var onOtherPlatforms []string
	for _, catalog := range catalogs {
		for _, entry := range r.Find(catalog, folder, name) {
			d := parseDeclarer(entry)
			if d.packageName != module.Package {
				continue
			}
			when := conditionOf(d.file, d.buildLine)
			switch {
			case when == always, d.file == origin.Path:
				return []string{d.file}
			case when.isIgnored():
			case platformOf(origin).builds(when):
				return []string{d.file}
			default:
				onOtherPlatforms = append(onOtherPlatforms, d.file)
			}
		}
	}
	// With one declaration on any platform there is no doubt which is meant.
	if len(onOtherPlatforms) == 1 {
		return onOtherPlatforms
	}
	return nil
}

// folderOf is path.Dir without the cleaning, which a file's path does not need. Every lookup of a name asks.
func folderOf(f *lang.File) string {
	folder, _ := path.Split(f.Path)
	return cmp.Or(strings.TrimSuffix(folder, "/"), ".")
}

// likelyName returns the last part of an import path, but for a version such as /v2 or .v3.
func likelyName(specifier string) string {
	stem := strings.TrimRight(specifier, "0123456789")
	endsInVersion := stem != specifier && (strings.HasSuffix(stem, "/v") || strings.HasSuffix(stem, ".v"))
	if endsInVersion {
		specifier = stem[:len(stem)-len("/v")]
	}
	return path.Base(specifier)
}

// Submodule implements lang.Modules. It finds an import by the name that its package
// gives itself, which need not be that of its folder.
func (l Language) Submodule(r lang.Reader, from *lang.File, module lang.Module, name string) lang.Module {
	isOwnPackage := module.Package == from.Text(from.Package) && (from.Builtin || module.Folders[0] == folderOf(from))
	if !isOwnPackage {
		return lang.Module{}
	}
	imports := from.ExprList(from.Unnamed)
	// Trying the likely one first saves reading every imported package.
	for _, isLikely := range []bool{true, false} {
		for _, id := range imports {
			specifier := from.Text(from.Exprs[id].Name)
			if isLikely != (likelyName(specifier) == name) {
				continue
			}
			// The name of an external package cannot be read, so its path has to do.
			imported := l.Import(r, from, specifier)
			if imported.Package == name || isLikely && imported.External != "" {
				return imported
			}
		}
		if universe[name] { // no package hides a predeclared name without its path saying so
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
	return lang.Module{Folders: []string{folderOf(f)}, Package: f.Text(f.Package)}, true
}

// Ambient implements lang.Modules.
func (l Language) Ambient(_ lang.Reader, from *lang.File) []lang.Module {
	own, _ := l.Package(from)
	return []lang.Module{own, {External: builtins}}
}

package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Import implements lang.Modules.
func (l Language) Import(r lang.Reader, from *lang.File, specifier string) lang.Module {
	if from.Builtin {
		return lang.Module{External: specifier}
	}
	dotted := strings.TrimLeft(specifier, ".")
	dots := len(specifier) - len(dotted)
	top, rest, _ := strings.Cut(dotted, ".")
	var module lang.Module
	if dots > 0 { // from ..a.b import c
		module = enclosingPackage(r, from.Path, dots)
		rest = dotted
	} else {
		module = topLevel(r, from, top, rest)
		if !module.InProject() {
			return lang.Module{External: specifier}
		}
	}
	for name := range strings.SplitSeq(rest, ".") {
		if name != "" {
			module = l.Submodule(r, from, module, name)
		}
	}
	return module
}

// enclosingPackage returns the package at which a relative import starts: the file's own, and one further out for each extra dot.
func enclosingPackage(r lang.Reader, file string, dots int) lang.Module {
	folder := file
	for range dots {
		if folder == "." {
			return lang.Module{}
		}
		folder = path.Dir(folder)
	}
	return lang.Module{Files: moduleFiles(r, path.Join(folder, "__init__")), Folders: []string{folder}}
}

// moduleFiles puts a stub first, because its types are the ones that hold.
func moduleFiles(r lang.Reader, stem string) []string {
	var files []string
	for _, extension := range []string{".pyi", ".py"} {
		if r.Kind(stem+extension) == lang.RegularFile {
			files = append(files, stem+extension)
		}
	}
	return files
}

func isPackage(r lang.Reader, folder string) bool {
	return len(moduleFiles(r, path.Join(folder, "__init__"))) > 0
}

// search looks for a name as Python does along sys.path: the first regular package
// or module wins, and failing those, all the plain folders form a namespace package.
func search(r lang.Reader, folders []string, name, except string) lang.Module {
	var namespace lang.Module
	for _, folder := range folders {
		stem := path.Join(folder, name)
		if r.Kind(stem) == lang.Folder {
			if files := moduleFiles(r, stem+"/__init__"); len(files) > 0 {
				return lang.Module{Files: files, Folders: []string{stem}}
			}
			namespace.Folders = append(namespace.Folders, stem)
		}
		if files := moduleFiles(r, stem); len(files) > 0 && stem != except {
			return lang.Module{Files: files}
		}
	}
	return namespace
}

// topLevel finds the first part of an absolute import. The rest decides between a
// namespace package and an installed one.
func topLevel(r lang.Reader, from *lang.File, name, rest string) lang.Module {
	if name == "" || alwaysLoaded(name) {
		return lang.Module{}
	}
	// A module that imports its own name means an installed package.
	self := strings.TrimSuffix(from.Path, path.Ext(from.Path))
	folder := path.Dir(from.Path)
	inPackage := from.Flags&facts.ImportsRelatively != 0
	isStandard := standardModules(name)
	roots := r.Find(rootsOfFolder, folder, rootsKey(inPackage, isStandard))
	module := search(r, roots, name, self)

	// The roots are only likely ones: a namespace package's own a/a.py does not hide it.
	// Only a plain `import a` from a file beside it means that module.
	isSingleFile := len(module.Files) > 0 && len(module.Folders) == 0
	if isSingleFile {
		home := path.Dir(module.Files[0])
		meansSibling := rest == "" && folder == home
		if path.Base(home) == name && !meansSibling {
			otherRoots := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return root == home })
			module = search(r, otherRoots, name, self)
		}
	}
	switch {
	case len(module.Files) > 0:
		return module
	case isStandard:
		return lang.Module{} // it outranks a namespace package
	}
	others := search(r, otherProjects(r, name), name, self)
	if len(others.Files) > 0 {
		return others
	}
	module.Folders = append(module.Folders, others.Folders...)
	// A namespace package that lacks the next name only shares its own with an installed package.
	next, _, _ := strings.Cut(rest, ".")
	if next != "" && !search(r, module.Folders, next, "").InProject() {
		return lang.Module{}
	}
	return module
}

// These are built in or loaded at start-up, so no file can stand in for them.
var alwaysLoaded = lang.Words("sys builtins os io abc time codecs site stat itertools errno gc marshal __future__ __main__")

// Providers implements lang.Modules.
func (Language) Providers(_ lang.Reader, _ *lang.File, module lang.Module, _ string) []string {
	return module.Files
}

// Submodule implements lang.Modules.
func (Language) Submodule(r lang.Reader, _ *lang.File, module lang.Module, name string) lang.Module {
	return search(r, module.Folders, name, "")
}

var builtinsOnly = []lang.Module{{External: "builtins"}}

// Ambient implements lang.Modules.
func (Language) Ambient(lang.Reader, *lang.File) []lang.Module { return builtinsOnly }

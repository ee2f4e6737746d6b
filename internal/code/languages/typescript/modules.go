package typescript

import (
	"path"
	"strings"

	"xfile/internal/code/lang"
)

// Import implements lang.Modules. The empty specifier means the file itself.
func (*Language) Import(r lang.Reader, from *lang.File, specifier string) lang.Module {
	if from.Builtin {
		return lang.Module{External: specifier}
	}
	if strings.Contains(specifier, "?") {
		return lang.Module{} // a bundler's query makes something else of the file
	}
	folder := path.Dir(from.Path)
	var file string
	switch {
	case specifier == "":
		file = from.Path
	case isRelative(specifier):
		file = relativeFile(r, folder, specifier)
	default:
		file = bareFile(r, folder, specifier)
		if file == "" {
			return lang.Module{External: specifier}
		}
	}
	if file == "" {
		return lang.Module{}
	}
	return lang.Module{Files: []string{file}}
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

func relativeFile(r lang.Reader, folder, specifier string) string {
	target := path.Join(folder, specifier)
	last := path.Base(specifier)
	namesFolder := last == "." || last == ".." || strings.HasSuffix(specifier, "/")
	if namesFolder { // "./a/" never means a.ts
		return folderEntry(r, target)
	}
	return fileOrFolder(r, target)
}

// standsFor lists, in the compiler's order, the files that a written extension may mean.
var standsFor = map[string][]string{
	"":     {".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"},
	".js":  {".ts", ".tsx", ".d.ts", ".js", ".jsx"},
	".jsx": {".tsx", ".ts", ".d.ts", ".jsx", ".js"},
	".mjs": {".mts", ".d.mts", ".mjs"},
	".cjs": {".cts", ".d.cts", ".cjs"},
	".ts":  {".ts", ".tsx"}, ".tsx": {".tsx"}, ".mts": {".mts"}, ".cts": {".cts"},
}

// sourceFile returns the source that a path means, with or without its extension, or "".
func sourceFile(r lang.Reader, target string) string {
	written := path.Ext(target)
	if standsFor[written] != nil && written != "" { // "./a.js" may mean a.ts
		if file := firstFile(r, strings.TrimSuffix(target, written), standsFor[written]); file != "" {
			return file
		}
	}
	if r.Kind(target) == lang.RegularFile && written != "" {
		return "" // a stylesheet, an image or data
	}
	return firstFile(r, target, standsFor[""])
}

func firstFile(r lang.Reader, stem string, extensions []string) string {
	for _, extension := range extensions {
		if file := stem + extension; r.Kind(file) == lang.RegularFile {
			return file
		}
	}
	return ""
}

func fileOrFolder(r lang.Reader, target string) string {
	if file := sourceFile(r, target); file != "" {
		return file
	}
	return folderEntry(r, target)
}

// folderEntry returns the file that an import of a folder means: the one that its package.json names, or else its index.
func folderEntry(r lang.Reader, folder string) string {
	if r.Kind(folder) != lang.Folder {
		return ""
	}
	if p := packageAt(r, folder); p != nil {
		if file := p.mainFile(r); file != "" {
			return file
		}
	}
	return sourceFile(r, path.Join(folder, "index"))
}

// bareFile finds a specifier that is not relative, or returns "".
func bareFile(r lang.Reader, folder, specifier string) string {
	if strings.HasPrefix(specifier, "node:") {
		return ""
	}
	if file := aliasedFile(r, folder, specifier); file != "" {
		return file
	}
	if file := packageFile(r, folder, specifier); file != "" {
		return file
	}
	// The next project out may compile the file too, with aliases of its own.
	if outer := r.Find(folderSettings, folder, outerKey); len(outer) > 0 {
		return aliasedFile(r, outer[0], specifier)
	}
	return ""
}

// Providers implements lang.Modules.
func (*Language) Providers(r lang.Reader, _ *lang.File, module lang.Module, name string) []string {
	if len(module.Folders) > 0 { // a project's globals, from Ambient
		return r.Find(globalNames, module.Folders[0], name)
	}
	return module.Files
}

// Submodule implements lang.Modules.
func (*Language) Submodule(lang.Reader, *lang.File, lang.Module, string) lang.Module {
	return lang.Module{}
}

// Ambient implements lang.Modules. A project's declaration files may add global names.
func (*Language) Ambient(r lang.Reader, from *lang.File) []lang.Module {
	var modules []lang.Module
	if !from.Builtin {
		for _, project := range projectsOf(r, path.Dir(from.Path)) {
			modules = append(modules, lang.Module{Folders: []string{project}})
		}
	}
	return append(modules, lang.Module{External: builtins})
}

// walkFolders visits a folder and, while visit allows, those below it that are not
// hidden, linked or installed.
func walkFolders(r lang.Reader, folder string, visit func(folder string, entries []lang.Entry) (descend bool)) {
	entries := r.List(folder)
	if !visit(folder, entries) {
		return
	}
	for _, entry := range entries {
		isSubfolder := entry.Kind == lang.Folder && !entry.IsLink
		if isSubfolder && entry.Name != "node_modules" && entry.Name[0] != '.' {
			walkFolders(r, path.Join(folder, entry.Name), visit)
		}
	}
}

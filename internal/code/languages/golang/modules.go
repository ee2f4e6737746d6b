package golang

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"xfile/internal/code/lang"
)

// moduleFile is what a go.mod or go.work says about where packages are.
type moduleFile struct {
	path string
	// local maps module paths to folders relative to the file.
	local map[string]string
	use   []string
	// required lists the modules that it depends on.
	required []string
}

var goMod = &lang.Format{Parse: func(text []byte) any {
	m := &moduleFile{path: modfile.ModulePath(text)}
	if file, err := modfile.Parse("go.mod", text, nil); err == nil {
		m.local = localReplacements(file.Replace)
		for _, requirement := range file.Require {
			m.required = append(m.required, requirement.Mod.Path)
		}
	}
	return m
}}

func checkGoMod(text []byte) error {
	_, err := modfile.Parse("go.mod", text, nil)
	return err
}

func checkGoWork(text []byte) error {
	_, err := modfile.ParseWork("go.work", text, nil)
	return err
}

var goWork = &lang.Format{Parse: func(text []byte) any {
	file, err := modfile.ParseWork("go.work", text, nil)
	if err != nil {
		return nil
	}
	m := &moduleFile{local: localReplacements(file.Replace)}
	for _, use := range file.Use {
		m.use = append(m.use, use.Path)
	}
	return m
}}

func localReplacements(replacements []*modfile.Replace) map[string]string {
	local := map[string]string{}
	for _, r := range replacements {
		isFolder := r.New.Version == "" // replace example.com/a => ../a
		if isFolder && !path.IsAbs(r.New.Path) {
			local[r.Old.Path] = r.New.Path
		}
	}
	return local
}

// nearest finds a go.mod or go.work in a folder or above it, and returns its folder too. The file is nil if there is none.
func nearest(r lang.Reader, folder, name string, format *lang.Format) (string, *moduleFile) {
	for {
		if m, ok := r.Config(path.Join(folder, name), format).(*moduleFile); ok {
			return folder, m
		}
		if folder == "." {
			return "", nil
		}
		folder = path.Dir(folder)
	}
}

// visibleModules maps the path of each module that a folder's code can import from
// source to its root. Under "" are the roots in which an import path is looked up whole.
var visibleModules = &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
	roots := map[string][]string{}
	addLocal := func(base string, m *moduleFile) {
		for module, relative := range m.local {
			roots[module] = []string{path.Join(base, relative)}
		}
	}
	root, own := nearest(r, folder, "go.mod", goMod)
	if own != nil {
		addLocal(root, own)
		roots[""] = []string{path.Join(root, "vendor")}
		if own.path == "std" { // the standard library's import paths do not start with its module's
			roots[""] = append(roots[""], root)
		}
	}
	base, work := nearest(r, folder, "go.work", goWork)
	if work != nil {
		addLocal(base, work) // a workspace's replacements override a module's
		roots[""] = append(roots[""], path.Join(base, "vendor"))
		for _, use := range work.use {
			used, ok := r.Config(path.Join(base, use, "go.mod"), goMod).(*moduleFile)
			if ok && used.path != "" {
				roots[used.path] = []string{path.Join(base, use)}
			}
		}
	}
	if own != nil && own.path != "" {
		roots[own.path] = []string{root}
	}
	return roots
}}

// Import implements lang.Modules.
func (Language) Import(r lang.Reader, from *lang.File, specifier string) lang.Module {
	external := lang.Module{External: specifier}
	if from.Builtin {
		return external
	}
	folder := packageFolder(r, path.Dir(from.Path), specifier)
	if folder == "" {
		return external
	}
	// The files for this platform name the package, or failing those, the files for others.
	for _, files := range []*lang.Catalog{nativeNames, foreignNames} {
		if name := r.Find(files, folder, importable); len(name) > 0 {
			return lang.Module{Folders: []string{folder}, Package: name[0]}
		}
	}
	return external
}

// packageFolder returns the folder of an import path, or "". The longest module path wins.
func packageFolder(r lang.Reader, from, specifier string) string {
	prefix := specifier
	for {
		for _, root := range r.Find(visibleModules, from, prefix) {
			folder := path.Join(root, specifier[len(prefix):])
			if r.Kind(folder) == lang.Folder {
				return folder
			}
		}
		if prefix == "" {
			return ""
		}
		lastSlash := strings.LastIndexByte(prefix, '/')
		prefix = prefix[:max(0, lastSlash)] // a/b, then a, then ""
	}
}

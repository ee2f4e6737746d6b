package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// missingModule implements lang.EditRules.MissingModule.
func missingModule(c lang.Checkout, from *lang.File, specifier string) lang.Lack {
	dotted := strings.TrimLeft(specifier, ".")
	prefix, names := specifier[:len(specifier)-len(dotted)], strings.Split(dotted, ".")
	if prefix == "" {
		prefix, names = names[0], names[1:]
	}
	parent := Language{}.Import(c, from, prefix)
	if !parent.InProject() || len(names) == 0 || names[0] == "" { // a top-level name may be any library's
		return lang.Lack{}
	}
	for _, name := range names {
		child := search(c, parent.Folders, name, "")
		if child.InProject() {
			prefix, parent = joinModule(prefix, name), child
			continue
		}
		if mayRegisterModules(c, parent) {
			return lang.Lack{}
		}
		lack := missingSubmodule(c, parent, name)
		for i, candidate := range lack.Candidates {
			lack.Candidates[i] = joinModule(prefix, candidate)
		}
		return weighedByImporter(c, from, parent, prefix, lack)
	}
	return lang.Lack{}
}

// mayRegisterModules reports a module that changes __path__ or sys.modules, or that we could not read.
func mayRegisterModules(c lang.Checkout, module lang.Module) bool {
	return slices.ContainsFunc(module.Files, func(file string) bool {
		source := c.Source(file)
		return source == nil || source.Flags&facts.OpenExports != 0 || source.Skipped != 0
	})
}

func joinModule(parent, name string) string {
	if strings.HasSuffix(parent, ".") {
		return parent + name
	}
	return parent + "." + name
}

// weighedByImporter allows for a module of the project that only shares its name with the library that an import means.
func weighedByImporter(c lang.Checkout, from *lang.File, module lang.Module, specifier string, lack lang.Lack) lang.Lack {
	isTopLevel := !strings.Contains(specifier, ".")
	switch {
	case !isTopLevel:
	case len(module.Files) == 0: // any folder is a namespace package, and a library may add to one
		if lack.Certainty == lang.Unseen || !isImportedAsPackage(c, from, module, specifier) {
			return lang.Lack{}
		}
		if isSharedNamespace(specifier) || projectFileHas(c, path.Dir(from.Path), specifier+"-") {
			lack.Certainty = min(lack.Certainty, lang.Probable)
		}
	case len(module.Folders) == 0: // `import a.b` cannot mean a.py
		return lang.Lack{}
	}
	return lack
}

var isSharedNamespace = lang.Words("azure backports google jaraco opentelemetry ruamel sphinxcontrib zope")

// isImportedAsPackage tells a namespace package from a folder that only shares a library's name, as alembic/ does.
func isImportedAsPackage(c lang.Checkout, from *lang.File, namespace lang.Module, name string) bool {
	if importsFromInside(c, from, name) {
		return true
	}
	folder := namespace.Folders[0]
	return slices.ContainsFunc(c.List(folder), func(entry lang.Entry) bool {
		if !strings.HasSuffix(entry.Name, ".py") {
			return false
		}
		member := c.Source(path.Join(folder, entry.Name))
		return member != nil && importsFromInside(c, member, name)
	})
}

// importsFromInside reports a file that takes a folder for the package of its name, by importing a module from it.
func importsFromInside(c lang.Checkout, from *lang.File, name string) bool {
	for _, x := range from.Exprs {
		if specifier := from.Text(x.Name); x.Op == facts.OpImport && strings.HasPrefix(specifier, name+".") {
			if len(Language{}.Import(c, from, specifier).Files) > 0 {
				return true
			}
		}
	}
	return false
}

func missingSubmodule(c lang.Checkout, parent lang.Module, name string) lang.Lack {
	lack := lang.Lack{Certainty: lang.Certain}
	for _, folder := range parent.Folders {
		if supplied := unseenModule(c, folder, name); supplied.Certainty != lang.Unfounded {
			return supplied
		}
		for _, entry := range c.List(folder) {
			stem := lang.Stem(entry.Name)
			if (entry.Kind == lang.Folder || strings.HasSuffix(entry.Name, ".py")) && !strings.HasPrefix(stem, "__") && stem != "" {
				lack.Candidates = append(lack.Candidates, stem)
			}
		}
	}
	return lack
}

// compiledFrom has the endings of the files that a build turns into a module of their name.
var compiledFrom = wordSet(".pyx .pxd .c .cc .cpp .cxx .cu .rs .f .f90 .i .so .pyd .pyc .in .tpl .template .example .sample .dist .ui .qrc")

// unseenModule looks for what could put a module into a folder, besides a source file that is there.
func unseenModule(c lang.Checkout, folder, name string) lang.Lack {
	stem := path.Join(folder, name)
	isIt := func(entry string) bool { return lang.Stem(entry) == name }
	if c.IsIgnored(stem+".py") || c.IsIgnored(stem+"/__init__.py") || slices.ContainsFunc(c.Unlisted(folder), isIt) {
		return lang.FromIgnoredFile
	}
	isBuiltFrom := func(entry lang.Entry) bool { return isIt(entry.Name) && compiledFrom[path.Ext(entry.Name)] }
	if isGeneratedName(name) || slices.ContainsFunc(c.List(folder), isBuiltFrom) || isExtension(c, folder, name) {
		return lang.FromBuildStep
	}
	return lang.Lack{}
}

func isGeneratedName(name string) bool {
	return strings.Contains(name, "_pb2") || name == "_version" || strings.HasSuffix(name, "_rc")
}

// isExtension reports a module that the build settings of the project around a folder name.
func isExtension(c lang.Checkout, folder, name string) bool {
	dotted := path.Base(folder) + "." + name
	return projectFileHas(c, folder, dotted+`"`, dotted+`'`, "/"+name+".py")
}

// projectFileHas looks for any of some texts in the packaging files of a folder and of those above it.
func projectFileHas(c lang.Checkout, start string, texts ...string) bool {
	for folder := range lang.Folders(start) {
		for _, name := range append(slices.Clip(projectMarkers), "requirements.txt") {
			content := lang.TextOf(c, path.Join(folder, name))
			if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(content, text) }) {
				return true
			}
		}
	}
	return false
}

// Notebooks, type checkers, settings loaders and Python 2 put these into a file's namespace.
var isInjected = lang.Words(`display get_ipython reveal_type reveal_locals get_config tags spark dbutils sc snakemake
	basestring buffer cmp execfile file long raw_input reload unichr unicode xrange`)

// missingName implements lang.EditRules.MissingName.
func missingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Lack {
	switch {
	case module == nil && isInjected(name), isSpecial(name):
		return lang.Lack{}
	case module == nil:
		return lang.Lack{Certainty: lang.Certain}
	case len(module.Files) == 0 && !isInsidePackage(c, module.Folders[0]):
		return weighedByImporter(c, from, *module, path.Base(module.Folders[0]), missingSubmodule(c, *module, name))
	case len(module.Files) > 0 && shadowsLibrary(c, module.Files[0]):
		return lang.Lack{}
	}
	return missingSubmodule(c, *module, name)
}

func isInsidePackage(c lang.Checkout, folder string) bool {
	for folder != "." {
		if folder = path.Dir(folder); isPackage(c, folder) {
			return true
		}
	}
	return false
}

// shadowsLibrary reports a module such as celery.py that imports a library of its own name. Others may mean that library too.
func shadowsLibrary(c lang.Checkout, file string) bool {
	source, name := c.Source(file), lang.Stem(path.Base(file))
	isTopLevel := !isPackage(c, path.Dir(file))
	return isTopLevel && source != nil && (standardModules[name] || slices.ContainsFunc(source.Exprs, func(x facts.Expr) bool {
		return x.Op == facts.OpImport && source.Text(x.Name) == name
	}))
}

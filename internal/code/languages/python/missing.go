package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file implements lang.Absences: whether a module or a name that was not found is really missing.

var projectFiles = map[string]func([]byte) error{"pyproject.toml": checkPyproject}

// ProjectFiles implements lang.Absences.
func (Language) ProjectFiles() map[string]func([]byte) error { return projectFiles }

// UnmappedModule implements lang.Absences. The module may be installed, or on a path that is set at run time.
func (Language) UnmappedModule(lang.Reader, *lang.File, string) lang.Certainty { return lang.Probable }

// MissingModule implements lang.Absences. It follows a dotted name as far as the project has it, and judges the next part.
func (l Language) MissingModule(c lang.Checkout, from *lang.File, specifier string) lang.Assessment {
	parentName, rest := splitRoot(specifier)
	parent := l.Import(c, from, parentName)
	if !parent.InProject() || len(rest) == 0 || rest[0] == "" { // a top-level name may be any library's
		return lang.NoFault
	}
	for _, name := range rest {
		child := search(c, parent.Folders, name, "")
		if child.InProject() {
			parent = child
			parentName = joinModule(parentName, name)
			continue
		}
		if mayRegisterModules(c, parent) {
			return lang.NoFault
		}
		missing := missingSubmodule(c, parent, name)
		for i, candidate := range missing.Candidates {
			missing.Candidates[i] = joinModule(parentName, candidate)
		}
		return allowForLibrary(c, from, parent, parentName, missing)
	}
	return lang.NoFault
}

// splitRoot separates where an import starts from the names after it: "a.b.c" starts at "a", and "..b.c" at "..".
func splitRoot(specifier string) (root string, rest []string) {
	dotted := strings.TrimLeft(specifier, ".")
	names := strings.Split(dotted, ".")
	if dots := strings.TrimSuffix(specifier, dotted); dots != "" {
		return dots, names
	}
	return names[0], names[1:]
}

func joinModule(parent, name string) string {
	if strings.HasSuffix(parent, ".") {
		return parent + name
	}
	return parent + "." + name
}

// mayRegisterModules reports a module that changes __path__ or sys.modules, or that we could not read.
func mayRegisterModules(c lang.Checkout, module lang.Module) bool {
	return slices.ContainsFunc(module.Files, func(file string) bool {
		source := c.Source(file)
		return source == nil || source.Flags&facts.OpenExports != 0 || source.Skipped != 0
	})
}

// Notebooks, type checkers, settings loaders and Python 2 put these into a file's namespace.
var isInjected = lang.Words(`display get_ipython reveal_type reveal_locals get_config tags spark dbutils sc snakemake
	basestring buffer cmp execfile file long raw_input reload unichr unicode xrange`)

// MissingName implements lang.Absences. A name in a package may also be one of its modules: `from a import b`.
func (Language) MissingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Assessment {
	if isSpecial(name) || module == nil && isInjected(name) {
		return lang.NoFault
	}
	if module == nil {
		return lang.Assessment{Certainty: lang.Certain}
	}
	isNamespacePackage := len(module.Files) == 0
	if !isNamespacePackage && shadowsLibrary(c, module.Files[0]) {
		return lang.NoFault
	}
	missing := missingSubmodule(c, *module, name)
	if isNamespacePackage && !isInsidePackage(c, module.Folders[0]) {
		return allowForLibrary(c, from, *module, path.Base(module.Folders[0]), missing)
	}
	return missing
}

// missingSubmodule judges a name for which none of a package's folders has a module.
func missingSubmodule(c lang.Checkout, parent lang.Module, name string) lang.Assessment {
	var siblings []string
	for _, folder := range parent.Folders {
		if unseen, exists := unseenModule(c, folder, name); exists {
			return unseen
		}
		for _, entry := range c.List(folder) {
			stem := lang.Stem(entry.Name)
			isModule := entry.Kind == lang.Folder || strings.HasSuffix(entry.Name, ".py")
			if isModule && stem != "" && !strings.HasPrefix(stem, "__") {
				siblings = append(siblings, stem)
			}
		}
	}
	return lang.Assessment{Certainty: lang.Certain, Candidates: siblings}
}

// allowForLibrary weakens the assessment of what a module lacks, if that module of the project may
// only share its name with the library that the import means.
func allowForLibrary(c lang.Checkout, from *lang.File, module lang.Module, name string, missing lang.Assessment) lang.Assessment {
	isTopLevel := !strings.Contains(name, ".")
	if !isTopLevel {
		return missing
	}
	isNamespacePackage := len(module.Files) == 0
	if !isNamespacePackage {
		if len(module.Folders) == 0 { // `import a.b` cannot mean a.py
			return lang.NoFault
		}
		return missing
	}
	// Any folder is a namespace package, and a library may add to one.
	if missing.Certainty == lang.Unseen || !isImportedAsPackage(c, from, module, name) {
		return lang.NoFault
	}
	if isSharedNamespace(name) || packagingMentions(c, path.Dir(from.Path), name+"-") {
		missing.Certainty = min(missing.Certainty, lang.Probable)
	}
	return missing
}

// isSharedNamespace has the namespace packages that many distributions add to.
var isSharedNamespace = lang.Words("azure backports google jaraco opentelemetry ruamel sphinxcontrib zope")

// isImportedAsPackage tells a namespace package from a folder that only shares a library's name, as alembic/ does.
func isImportedAsPackage(c lang.Checkout, from *lang.File, namespace lang.Module, name string) bool {
	if importsModuleOf(c, from, name) {
		return true
	}
	folder := namespace.Folders[0]
	for _, entry := range c.List(folder) {
		if !strings.HasSuffix(entry.Name, ".py") {
			continue
		}
		member := c.Source(path.Join(folder, entry.Name))
		if member != nil && importsModuleOf(c, member, name) {
			return true
		}
	}
	return false
}

// importsModuleOf reports a file that takes a folder for the package of its name, by importing a module from it.
func importsModuleOf(c lang.Checkout, from *lang.File, packageName string) bool {
	for _, x := range from.Exprs {
		specifier := from.Text(x.Name)
		if x.Op != facts.OpImport || !strings.HasPrefix(specifier, packageName+".") {
			continue
		}
		module := Language{}.Import(c, from, specifier)
		if len(module.Files) > 0 {
			return true
		}
	}
	return false
}

// isInsidePackage reports a folder that has a regular package above it.
func isInsidePackage(c lang.Checkout, folder string) bool {
	for folder != "." {
		folder = path.Dir(folder)
		if isPackage(c, folder) {
			return true
		}
	}
	return false
}

// shadowsLibrary reports a top-level module with the name of a library: a standard one, or one that the
// module itself imports, as celery.py does. Other files may mean that library too.
func shadowsLibrary(c lang.Checkout, file string) bool {
	source := c.Source(file)
	if source == nil || isPackage(c, path.Dir(file)) {
		return false
	}
	name := lang.Stem(path.Base(file))
	importsOwnName := func(x facts.Expr) bool { return x.Op == facts.OpImport && source.Text(x.Name) == name }
	return standardModules(name) || slices.ContainsFunc(source.Exprs, importsOwnName)
}

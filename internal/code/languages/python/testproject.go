package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// testProject is the folder in which some tests are run.
type testProject struct {
	r      lang.Reader
	folder string
	// manager has the words that run a program in the project's environment, if a tool keeps one.
	manager []string
}

func testProjectOf(r lang.Reader, file string) testProject {
	project := testProject{r: r, folder: "."}
	for folder := range lang.Folders(path.Dir(file)) {
		// A package or a folder of tests may have settings and requirements of its own, but is no project.
		isInner := isPackage(r, folder) || strings.HasPrefix(path.Base(folder), "test")
		hasSettings := lang.HasFile(r, folder, "pytest.ini", "tox.ini", "requirements.txt")
		if isProject(r, folder) || lang.HasFile(r, folder, "manage.py", "Pipfile") || hasSettings && !isInner {
			project.folder = folder
			break
		}
	}
	if manager := managerOf(r, project.folder); manager != "" {
		project.manager = []string{manager, "run"}
	}
	return project
}

// managerOf goes by lock files, and then by the tables of pyproject.toml.
func managerOf(r lang.Reader, project string) string {
	// Each tool looks upwards, as far as the nearest pyproject.toml. Only a uv workspace reaches further.
	passedProject := false
	for folder := range lang.Folders(project) {
		pyproject := lang.TextOf(r, path.Join(folder, "pyproject.toml"))
		switch {
		case strings.Contains(pyproject, "[tool.uv.workspace]"):
			return "uv"
		case passedProject: // what follows belongs to another project
		case lang.HasFile(r, folder, "uv.lock"):
			return "uv"
		case lang.HasFile(r, folder, "poetry.lock"):
			return "poetry"
		case lang.HasFile(r, folder, "pdm.lock"):
			return "pdm"
		case lang.HasFile(r, folder, "Pipfile"):
			return "pipenv"
		case strings.Contains(pyproject, "[tool.poetry]"):
			return "poetry"
		}
		passedProject = passedProject || pyproject != ""
	}
	return ""
}

// usesPytest reports any sign of it: its settings, a conftest.py, or a dependency.
func (p testProject) usesPytest(file string) bool {
	return p.configuresPytest(file) || p.dependsOn("pytest")
}

// usesManagePy reports a Django project that has not handed its tests over to pytest.
func (p testProject) usesManagePy(file string) bool {
	if !lang.HasFile(p.r, p.folder, "manage.py") {
		return false
	}
	script := lang.TextOf(p.r, path.Join(p.folder, "manage.py"))
	isDjango := strings.Contains(script, "django")
	return isDjango && !p.configuresPytest(file) && !p.dependsOn("pytest-django")
}

func (p testProject) configuresPytest(file string) bool {
	for folder := range lang.Folders(path.Dir(file)) {
		hasSettings := slices.ContainsFunc(readSettings(p.r, folder), func(s *settings) bool { return s.hasPytest })
		if hasSettings || lang.HasFile(p.r, folder, "conftest.py") {
			return true
		}
	}
	return false
}

// dependsOn searches the files that list dependencies, in the project's folder and above it.
func (p testProject) dependsOn(distribution string) bool {
	mentions := func(file string) bool { return strings.Contains(lang.TextOf(p.r, file), distribution) }
	for folder := range lang.Folders(p.folder) {
		for _, entry := range p.r.List(folder) {
			file := path.Join(folder, entry.Name)
			isList := strings.Contains(entry.Name, "requirements") || entry.Name == "Pipfile" || entry.Name == "tox.ini"
			if (isList || slices.Contains(projectMarkers, entry.Name)) && mentions(file) {
				return true
			}
		}
		lists := path.Join(folder, "requirements")
		if slices.ContainsFunc(p.r.List(lists), func(entry lang.Entry) bool { return mentions(path.Join(lists, entry.Name)) }) {
			return true
		}
	}
	return false
}

// pytestAdds reports whether pytest puts a folder on the path by itself when it runs a file.
func (p testProject) pytestAdds(root, file string) bool {
	for folder := range lang.Folders(path.Dir(file)) {
		// It imports the file, and each conftest.py above it, from the first folder that is no package.
		isImportedFrom := folder == path.Dir(file) || lang.HasFile(p.r, folder, "conftest.py")
		if isImportedFrom && p.aboveItsPackage(folder) == root {
			return true
		}
		for _, s := range readSettings(p.r, folder) {
			if slices.ContainsFunc(s.pythonPath, func(added string) bool { return path.Join(folder, added) == root }) {
				return true
			}
		}
	}
	return false
}

// aboveItsPackage returns the first folder, from start upwards, that is no package. It is ".." if even the top is one.
func (p testProject) aboveItsPackage(start string) string {
	for folder := range lang.Folders(start) {
		if !isPackage(p.r, folder) {
			return folder
		}
	}
	return ".."
}

// needsOwnFolder reports a project with code at its top, which plain `pytest` would fail to import.
func (p testProject) needsOwnFolder(file string) bool {
	return p.holdsModules(p.folder) && !p.pytestAdds(p.folder, file)
}

// missingRoots returns the folders, such as src, from which nothing is known to install the project's code.
func (p testProject) missingRoots(file string) (roots []string) {
	if p.manager != nil {
		return nil
	}
	for _, root := range unique(projectRoots(p.r, p.folder)) {
		isAdded := p.usesPytest(file) && p.pytestAdds(root, file)
		if p.holdsModules(root) && !isAdded {
			roots = append(roots, lang.Relative(p.folder, root))
		}
	}
	return roots
}

// holdsModules reports a folder from which something other than tests and tools can be imported.
func (p testProject) holdsModules(folder string) bool {
	isModule := func(entry lang.Entry) bool {
		return strings.HasSuffix(entry.Name, ".py") && !slices.Contains([]string{"setup.py", "conftest.py", "noxfile.py"}, entry.Name)
	}
	roots := projectRoots(p.r, folder)
	return slices.ContainsFunc(p.r.List(folder), func(entry lang.Entry) bool {
		if entry.Kind != lang.Folder {
			return isModule(entry)
		}
		child := path.Join(folder, entry.Name)
		if notInstalled(entry.Name) || slices.Contains(roots, child) {
			return false
		}
		return slices.ContainsFunc(p.r.List(child), isModule)
	})
}

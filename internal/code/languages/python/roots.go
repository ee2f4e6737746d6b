package python

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/code/lang"
)

var projectMarkers = []string{"pyproject.toml", "setup.py", "setup.cfg"}

func isProject(r lang.Reader, folder string) bool {
	return slices.ContainsFunc(projectMarkers, func(name string) bool {
		return r.Kind(path.Join(folder, name)) == lang.RegularFile
	})
}

// isProjectOrTop takes the top of the checkout for a project, whether or not it has packaging files.
func isProjectOrTop(r lang.Reader, folder string) bool {
	return folder == "." || isProject(r, folder)
}

// rootsOfFolder keeps each variant of importRoots under its rootsKey.
var rootsOfFolder = &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
	variants := map[string][]string{}
	for _, inPackage := range []bool{false, true} {
		for _, standard := range []bool{false, true} {
			variants[rootsKey(inPackage, standard)] = importRoots(r, folder, inPackage, standard)
		}
	}
	return variants
}}

func rootsKey(inPackage, forStandardName bool) string {
	return strconv.FormatBool(inPackage) + strconv.FormatBool(forStandardName)
}

// importRoots returns the folders that are probably on sys.path when a file in the
// given folder runs, nearest first. They come from the folders above it, so finding
// them never waits for a scan of the repository.
//
// A standard module's name needs more evidence than another's: a folder inside a
// package often has a types.py or logging.py that shadows nothing.
func importRoots(r lang.Reader, start string, inPackage, forStandardName bool) []string {
	ancestors := []string{start}
	for folder := start; folder != "."; {
		folder = path.Dir(folder)
		ancestors = append(ancestors, folder)
	}
	outermostPackage := indexOfOutermostPackage(r, ancestors)
	sourceRoot := indexOfSourceRoot(r, ancestors)

	var roots, unlikely []string
	for i, folder := range ancestors {
		project := isProjectOrTop(r, folder)
		importsRelatively := i == 0 && inPackage
		isJustAbovePackage := i == outermostPackage+1 // or the file's own folder, if there is no package
		switch {
		case project && (!importsRelatively || !isPackage(r, folder)):
			// A project's folder is a root even with an __init__.py, unless the file uses it as a package.
		case isPackage(r, folder), importsRelatively:
			continue
		case forStandardName && i != outermostPackage && !isJustAbovePackage:
			continue
		case i < sourceRoot:
			// Below a folder that exists to hold packages, one without __init__.py is a namespace package.
			if !forStandardName {
				unlikely = append(unlikely, folder)
			}
			continue
		}
		roots = append(roots, folder)
		if project {
			roots = append(roots, projectRoots(r, folder)...)
			continue
		}
		src := path.Join(folder, "src")
		if i > outermostPackage && isPlainFolder(r, src) {
			roots = append(roots, src)
		}
	}

	// A script's own folder comes before anything that is set.
	isScript := outermostPackage < 0 && start != "."
	configuredAt := 0
	if isScript && len(roots) > 0 && roots[0] == start {
		configuredAt = 1
	}
	roots = slices.Insert(roots, configuredAt, r.SourceRoots()...)
	roots = append(roots, unlikely...)
	return unique(roots)
}

// indexOfOutermostPackage finds the last regular package among the ancestors inside the nearest project, or returns -1.
func indexOfOutermostPackage(r lang.Reader, ancestors []string) int {
	outermost := -1
	for i, folder := range ancestors {
		if isProjectOrTop(r, folder) {
			break
		}
		if isPackage(r, folder) {
			outermost = i
		}
	}
	return outermost
}

// indexOfSourceRoot finds the first ancestor that is among the nearest project's projectRoots, or returns -1.
func indexOfSourceRoot(r lang.Reader, ancestors []string) int {
	project := slices.IndexFunc(ancestors, func(folder string) bool { return isProjectOrTop(r, folder) })
	sources := projectRoots(r, ancestors[project])
	return slices.IndexFunc(ancestors, func(folder string) bool { return slices.Contains(sources, folder) })
}

// isPlainFolder reports a folder that is no regular package.
func isPlainFolder(r lang.Reader, folder string) bool {
	return r.Kind(folder) == lang.Folder && !isPackage(r, folder)
}

func unique(folders []string) []string {
	var kept []string
	for _, folder := range folders {
		if !slices.Contains(kept, folder) {
			kept = append(kept, folder)
		}
	}
	return kept
}

// projectRoots returns the import roots below a project's folder: those that its
// settings name, and the conventional ones.
func projectRoots(r lang.Reader, project string) []string {
	var roots []string
	for _, name := range declaredRoots(r, project) {
		if root := path.Join(project, name); root != project && r.Kind(root) == lang.Folder {
			roots = append(roots, root)
		}
	}
	for _, name := range []string{"src", "lib", "python"} {
		if root := path.Join(project, name); isPlainFolder(r, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// otherProjects returns the roots of the repository's projects that supply a name.
// If two have a regular package of that name, we cannot tell which is installed.
func otherProjects(r lang.Reader, name string) []string {
	roots := r.Find(projectPackages, ".", name)
	regular := 0
	for _, root := range roots {
		if len(search(r, []string{root}, name, "").Files) > 0 {
			regular++
		}
	}
	if regular > 1 {
		return nil
	}
	return roots
}

// projectPackages lists, by top-level name, the roots of the projects that would install it.
var projectPackages = &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
	packages := map[string][]string{}
	findProjects(r, folder, 0, packages)
	return packages
}}

const maxProjectDepth = 4

// What these hold is not installed, though it often imitates something that is.
var notInstalled = lang.Words("test tests testing testdata fixtures example examples samples doc docs templates")

func findProjects(r lang.Reader, folder string, depth int, packages map[string][]string) {
	project := isProject(r, folder)
	if project {
		addPackages(r, folder, false, packages)
		for _, root := range unique(projectRoots(r, folder)) {
			addPackages(r, root, true, packages)
		}
	}
	if depth == maxProjectDepth {
		return
	}
	isMerePackage := depth > 0 && !project && isPackage(r, folder)
	if isMerePackage { // it holds modules, not projects
		return
	}
	for _, entry := range r.List(folder) {
		isSubfolder := entry.Kind == lang.Folder && !entry.IsLink
		isHidden := strings.HasPrefix(entry.Name, ".")
		if isSubfolder && !notInstalled(entry.Name) && !isHidden {
			findProjects(r, path.Join(folder, entry.Name), depth+1, packages)
		}
	}
}

// addPackages takes everything from a folder that exists to hold sources. Beside a
// project's settings, it takes only packages, and what is named after the project.
func addPackages(r lang.Reader, root string, everything bool, packages map[string][]string) {
	own := strings.ReplaceAll(path.Base(root), "-", "_")
	for _, entry := range r.List(root) {
		name, isModule := strings.CutSuffix(entry.Name, ".py")
		isFolder := entry.Kind == lang.Folder
		isImportable := isModule != isFolder // a file a.py, or a folder a
		if notInstalled(name) || !isImportable {
			continue
		}
		if everything || name == own || isFolder && isPackage(r, path.Join(root, name)) {
			packages[name] = unique(append(packages[name], root))
		}
	}
}

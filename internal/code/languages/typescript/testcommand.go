package typescript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// testCommand runs a file with the runner of the nearest package that has one. Tests are callbacks
// with no names of their own, so it is always the whole file.
func testCommand(r lang.Reader, test lang.Test) string {
	if !isRunnable(test) {
		return ""
	}
	wanted := runnerOfFile(test)
	packages := testPackagesAround(r, test.Path)
	for _, p := range packages {
		if call := p.invocationFor(test.Path, wanted); call != nil {
			return p.command(*call, test.Path)
		}
	}
	nearest := testPackage{r: r, folder: ".", testManifest: &testManifest{}}
	if len(packages) > 0 {
		nearest = packages[0]
	}
	if wanted != nil {
		return nearest.command(invocation{runner: wanted}, test.Path)
	}
	// The script starts a runner that is not known here. Every common one takes a file.
	if i := slices.IndexFunc(packages, func(p testPackage) bool { return p.Scripts["test"] != "" }); i >= 0 {
		nearest = packages[i]
	}
	file := lang.ShellWord(lang.Relative(nearest.folder, test.Path))
	return lang.CommandIn(nearest.folder, managerOf(r, nearest.folder).test, file)
}

var (
	markedAsTest = regexp.MustCompile(`\.(test|spec|e2e|e2e-spec|cy)\.[cm]?[jt]sx?$`)
	holdsNoTests = regexp.MustCompile(`(^|/)(__mocks__|__fixtures__|fixtures)/|\.(d|test-d)\.[cm]?ts$`)
	declaresTest = lang.Words("test it describe suite specify")
)

// isRunnable tells a test from a helper. Where the name leaves that open, a test declares tests at its top level.
func isRunnable(test lang.Test) bool {
	switch {
	case test.File == nil:
		return true
	case markedAsTest.MatchString(test.Path):
		return !strings.Contains(test.Path, "__fixtures__/")
	case holdsNoTests.MatchString(test.Path):
		return false
	}
	f := test.File
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		if x.Op != facts.OpName || !declaresTest(f.Text(x.Name)) {
			return false
		}
		isGlobal := x.A == 0 // as in describe.each
		return (x.Role == facts.Called || isGlobal) && !isInDeclaration(f, x.Start)
	})
}

// isInDeclaration finds the tests of a shared suite, which run only when another file calls the function around them.
func isInDeclaration(f *lang.File, offset int32) bool {
	for id := range f.Outline() {
		if declaration := &f.Decls[id]; declaration.Start <= offset && offset < declaration.End {
			return true
		}
	}
	return false
}

// testManifest is what a package.json says about tests.
type testManifest struct {
	Scripts, Dependencies, DevDependencies map[string]string
	PackageManager                         string
}

var testManifestFormat = jsonFormat[testManifest]()

// testPackage is a package in which tests may be run.
type testPackage struct {
	*testManifest
	r      lang.Reader
	folder string
}

// testPackagesAround returns the packages around a file, the nearest first.
func testPackagesAround(r lang.Reader, file string) (packages []testPackage) {
	for folder := range lang.Folders(path.Dir(file)) {
		if m, ok := r.Config(path.Join(folder, "package.json"), testManifestFormat).(*testManifest); ok {
			packages = append(packages, testPackage{m, r, folder})
		}
	}
	return packages
}

// invocationFor returns how the package would run a file, or nil. wanted is the runner that the file needs, if it shows that.
func (p testPackage) invocationFor(file string, wanted *runner) *invocation {
	if wanted == nil && p.playwrightCovers(file) {
		wanted = playwright
	}
	// A runner that drives a browser takes only the tests that are meant for it.
	suits := func(candidate *runner) bool {
		return candidate.runs(wanted) || wanted == nil && !candidate.drivesBrowser
	}
	for _, script := range p.scriptsFor(file) {
		for _, call := range p.invocationsIn(script, 0) {
			if suits(call.runner) {
				return &call
			}
			// The main script, or the one for the file's kind of test, may drive a browser all the same.
			if wanted == nil && (script == "test" || isNamedIn(script, file)) {
				return &call
			}
		}
	}
	for _, candidate := range runners {
		if suits(candidate) && p.has(candidate) {
			return &invocation{runner: candidate}
		}
	}
	return nil
}

// has reports a runner that the package depends on, or has settings for.
func (p testPackage) has(candidate *runner) bool {
	if p.DevDependencies[candidate.dependency] != "" || p.Dependencies[candidate.dependency] != "" {
		return true
	}
	return candidate.settings != "" && p.settingsFile(candidate) != ""
}

func (p testPackage) settingsFile(candidate *runner) string {
	for _, entry := range p.r.List(p.folder) {
		if strings.HasPrefix(entry.Name, candidate.settings) {
			return path.Join(p.folder, entry.Name)
		}
	}
	return ""
}

var testDirSetting = regexp.MustCompile("testDir:\\s*['\"`]([^'\"`]+)")

// playwrightCovers finds the tests that take `test` from their own fixtures, and so do not import Playwright.
func (p testPackage) playwrightCovers(file string) bool {
	settings := p.settingsFile(playwright)
	if settings == "" {
		return false
	}
	folder := "e2e"
	if match := testDirSetting.FindStringSubmatch(lang.TextOf(p.r, settings)); match != nil {
		folder = match[1]
	}
	return strings.HasPrefix(file, path.Join(p.folder, folder)+"/")
}

func (p testPackage) command(call invocation, file string) string {
	words := slices.Clone(call.environment)
	if !call.runner.isInstalledApart {
		words = append(words, managerOf(p.r, p.folder).exec)
	}
	words = append(words, call.runner.command)
	file = lang.Relative(p.folder, file)
	if call.runner == angular {
		words = append(words, p.angularProject(file)...)
	}
	return lang.CommandIn(p.folder, slices.Concat(words, call.flags, call.runner.selecting(file))...)
}

var angularFormat = jsonFormat[angularWorkspace]()

type angularWorkspace struct {
	Projects map[string]struct{ Root string }
}

// angularProject names the project that has a file, if the workspace has several.
func (p testPackage) angularProject(file string) []string {
	workspace, _ := p.r.Config(path.Join(p.folder, "angular.json"), angularFormat).(*angularWorkspace)
	if workspace == nil || len(workspace.Projects) < 2 {
		return nil
	}
	for folder := range lang.Folders(path.Dir(file)) {
		var names []string
		for name, project := range workspace.Projects {
			if path.Clean(project.Root) == folder {
				names = append(names, name)
			}
		}
		if len(names) > 0 {
			return []string{lang.ShellWord(slices.Min(names))}
		}
	}
	return nil
}

// packageManager has the words that run an installed program, and those that pass arguments to the script "test".
type packageManager struct {
	name       string
	marks      []string
	exec, test string
}

var packageManagers = []packageManager{
	{"pnpm", []string{"pnpm-lock.yaml", "pnpm-workspace.yaml"}, "pnpm exec", "pnpm test"},
	{"yarn", []string{"yarn.lock", ".yarnrc.yml"}, "yarn run", "yarn test"},
	{"bun", []string{"bun.lock", "bun.lockb"}, "bunx", "bun run test"},
	{"npm", []string{"package-lock.json"}, "npx", "npm test --"},
}

// managerOf goes by the nearest "packageManager" field or lock file. Without either, it is npm.
func managerOf(r lang.Reader, start string) packageManager {
	for folder := range lang.Folders(start) {
		declared := ""
		if m, ok := r.Config(path.Join(folder, "package.json"), testManifestFormat).(*testManifest); ok {
			declared, _, _ = strings.Cut(m.PackageManager, "@")
		}
		i := slices.IndexFunc(packageManagers, func(m packageManager) bool { return m.name == declared })
		if i < 0 {
			i = slices.IndexFunc(packageManagers, func(m packageManager) bool { return lang.HasFile(r, folder, m.marks...) })
		}
		if i >= 0 {
			return packageManagers[i]
		}
	}
	return packageManagers[len(packageManagers)-1]
}

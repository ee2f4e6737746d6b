package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// testCommand runs a test with pytest, unittest or Django's manage.py, in its project's folder and environment.
func testCommand(r lang.Reader, test lang.Test) string {
	selected, isCollected := selectTests(r, test)
	if !isCollected {
		return ""
	}
	project := testProjectOf(r, test.Path)
	file := lang.Relative(project.folder, test.Path)
	module := strings.TrimSuffix(file, ".py")
	labelParts := append(strings.Split(module, "/"), selected...)
	label := lang.ShellWord(strings.Join(labelParts, ".")) // tests.test_cart.CartTest.test_total
	// Only pytest collects plain functions, and files whose paths are no module's name.
	suitsUnittest := hasOnlyTestCases(test) && !strings.Contains(module, ".")

	roots := project.missingRoots(test.Path)
	var runner []string
	switch {
	case suitsUnittest && project.usesManagePy(test.Path):
		roots = nil
		runner = []string{"python", "manage.py", "test", label}
	case suitsUnittest && !project.usesPytest(test.Path):
		// Discovery puts the folder of the tests on the path, and they may count on that to find their helpers.
		if folder := path.Dir(test.Path); folder != project.folder && importsSibling(r, test) {
			roots = append(roots, lang.Relative(project.folder, folder))
		}
		runner = []string{"python", "-m", "unittest", label}
	default:
		nodeID := strings.Join(append([]string{file}, selected...), "::") // tests/test_cart.py::CartTest::test_total
		runner = []string{"pytest", lang.ShellWord(nodeID)}
		if project.needsOwnFolder(test.Path) {
			runner = append([]string{"python", "-m"}, runner...) // which adds the working directory to the path
		}
	}
	var environment []string
	if len(roots) > 0 {
		environment = []string{"PYTHONPATH=" + lang.Quote(strings.Join(roots, ":"))}
	}
	return lang.CommandIn(project.folder, slices.Concat(environment, project.manager, runner)...)
}

// selectTests returns the names that lead to the test or the class of tests around a declaration.
// There are none for the whole file. isCollected is false if the file only supports tests.
func selectTests(r lang.Reader, test lang.Test) (names []string, isCollected bool) {
	names = strings.Split(test.Name, ".")
	switch {
	case !isNamedAsTest(r, test.Path), test.File != nil && !hasTests(test):
		return nil, false
	case isTestFunction(test, names):
		return names, true
	case isTestClass(test, names[0]):
		return names[:1], true
	}
	return nil, true
}

func isNamedAsTest(r lang.Reader, file string) bool {
	name := path.Base(file)
	if name == "conftest.py" || path.Ext(name) != ".py" {
		return false
	}
	if strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test.py") || strings.HasSuffix(name, "_tests.py") {
		return true
	}
	for folder := range lang.Folders(path.Dir(file)) {
		for _, s := range readSettings(r, folder) {
			if s.hasPytest {
				return s.collects(lang.Relative(folder, file))
			}
		}
	}
	return false
}

func isTestFunction(test lang.Test, names []string) bool {
	if !strings.HasPrefix(names[len(names)-1], "test") {
		return false
	}
	if test.File == nil {
		return true
	}
	id := test.Declaration(strings.Join(names, "."))
	if id == 0 {
		return false
	}
	declaration := &test.File.Decls[id]
	isFixture := declaration.Is(facts.Supplier)
	if !declaration.Kind.IsCallable() || isFixture {
		return false
	}
	isTopLevel := len(names) == 1
	return isTopLevel || isTestClass(test, names[0])
}

// isTestClass reports a class that a runner collects: by its name, or as a subclass of TestCase that has tests.
func isTestClass(test lang.Test, name string) bool {
	if test.File == nil {
		return strings.Contains(name, "Test")
	}
	id := test.Declaration(name)
	if id == 0 || test.File.Decls[id].Kind != facts.KindClass || strings.HasSuffix(name, "Mixin") {
		return false
	}
	members := test.File.Entries(test.File.Detail(id).Members)
	hasOwnTests := slices.ContainsFunc(members, func(member facts.Entry) bool {
		return strings.HasPrefix(test.File.Text(member.Name), "test")
	})
	if hasOwnTests {
		return strings.HasPrefix(name, "Test") || hasBases(test.File, id)
	}
	// It may inherit its tests, unless it is itself meant as a base.
	hasMixin := len(test.File.ExprList(test.File.Detail(id).Bases)) > 1
	isBase := strings.Contains(name, "Base") || strings.HasSuffix(name, "TestCase") && !hasMixin
	return strings.Contains(name, "Test") && hasBases(test.File, id) && !isBase
}

func hasBases(f *lang.File, class facts.DeclID) bool {
	return len(f.ExprList(f.Detail(class).Bases)) > 0
}

// topLevelTests returns the test functions and the classes of tests of a file.
func topLevelTests(test lang.Test) (found []facts.DeclID) {
	for id := range test.File.Outline() {
		name, declaration := test.File.Name(id), &test.File.Decls[id]
		isCandidate := declaration.Parent == facts.Module && (strings.HasPrefix(name, "test") || declaration.Kind == facts.KindClass)
		if isCandidate && (isTestFunction(test, []string{name}) || isTestClass(test, name)) {
			found = append(found, id)
		}
	}
	return found
}

func hasTests(test lang.Test) bool { return len(topLevelTests(test)) > 0 }

// hasOnlyTestCases reports a file whose tests are all in classes that may derive from unittest.TestCase.
func hasOnlyTestCases(test lang.Test) bool {
	if test.File == nil || test.Imports("pytest") {
		return false
	}
	return !slices.ContainsFunc(topLevelTests(test), func(id facts.DeclID) bool { return !hasBases(test.File, id) })
}

func importsSibling(r lang.Reader, test lang.Test) bool {
	return slices.ContainsFunc(r.List(path.Dir(test.Path)), func(entry lang.Entry) bool {
		module, isModule := strings.CutSuffix(entry.Name, ".py")
		return isModule && test.Imports(module)
	})
}

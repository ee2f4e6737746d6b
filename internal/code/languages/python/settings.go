package python

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"

	"xfile/internal/code/lang"
)

// settings is what a project's packaging and pytest settings tell us.
type settings struct {
	roots []string
	// hasPytest is set if pytest would take this file as its own.
	hasPytest            bool
	testFiles, testPaths []string
	// pythonPath lists those of the roots that pytest adds by itself.
	pythonPath []string
}

// In the order in which pytest looks for its own.
var settingsFiles = []struct {
	name   string
	format *lang.Format
}{
	{"pytest.ini", iniFormat("pytest", true)},
	{"pyproject.toml", &lang.Format{Parse: parsePyproject}},
	{"tox.ini", iniFormat("pytest", false)},
	{"setup.cfg", iniFormat("tool:pytest", false)},
}

func readSettings(r lang.Reader, folder string) []*settings {
	var found []*settings
	for _, file := range settingsFiles {
		if s, ok := r.Config(path.Join(folder, file.name), file.format).(*settings); ok {
			found = append(found, s)
		}
	}
	return found
}

func declaredRoots(r lang.Reader, project string) []string {
	var roots []string
	for _, s := range readSettings(r, project) {
		roots = append(roots, s.roots...)
	}
	return roots
}

// maxPyproject is low because the decoder's time grows with the square of the keys.
const maxPyproject = 256 << 10

func decodePyproject(text []byte) (document map[string]any, err error) {
	if len(text) > maxPyproject {
		return nil, errors.New("it is over 256 KB")
	}
	err = toml.Unmarshal(text, &document)
	return document, err
}

func checkPyproject(text []byte) error {
	_, err := decodePyproject(text)
	return err
}

func parsePyproject(text []byte) any {
	document, err := decodePyproject(text)
	if err != nil {
		return nil
	}
	tool := document["tool"]
	pytest := dig(tool, "pytest", "ini_options")
	if pytest == nil { // pytest 9 also reads [tool.pytest] itself
		pytest = dig(tool, "pytest")
	}
	s := &settings{
		hasPytest:  pytest != nil,
		testFiles:  values(dig(pytest, "python_files")),
		testPaths:  values(dig(pytest, "testpaths")),
		pythonPath: values(dig(pytest, "pythonpath")),
	}
	for _, value := range []any{
		dig(tool, "setuptools", "package-dir", ""),
		dig(tool, "setuptools", "packages", "find", "where"),
		dig(tool, "poetry", "packages", "from"),
		dig(tool, "pdm", "build", "package-dir"),
		dig(tool, "maturin", "python-source"),
		dig(tool, "uv", "build-backend", "module-root"),
		dig(tool, "pyright", "extraPaths"),
		dig(pytest, "pythonpath"),
	} {
		s.roots = append(s.roots, values(value)...)
	}
	// Hatch names the packages, not the folder that holds them: packages = ["src/shop"].
	for _, folder := range values(dig(tool, "hatch", "build", "targets", "wheel", "packages")) {
		s.roots = append(s.roots, path.Dir(folder))
	}
	return s
}

// dig follows keys through tables, and through each table of an array.
func dig(value any, keys ...string) any {
	if len(keys) == 0 {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		return dig(value[keys[0]], keys[1:]...)
	case []any:
		var found []any
		for _, item := range value {
			found = append(found, dig(item, keys...))
		}
		return found
	}
	return nil
}

// values reads a list of strings, which pytest also lets one write as a single string.
func values(value any) []string {
	switch value := value.(type) {
	case string:
		return strings.Fields(value)
	case []any:
		var all []string
		for _, item := range value {
			if s, ok := item.(string); ok {
				all = append(all, s)
			}
		}
		return all
	}
	return nil
}

// iniFormat reads an INI file. alwaysPytest is for pytest.ini, which pytest takes as its own even if it is empty.
func iniFormat(pytestSection string, alwaysPytest bool) *lang.Format {
	return &lang.Format{Parse: func(text []byte) any {
		file, err := ini.LoadSources(ini.LoadOptions{
			AllowPythonMultilineValues: true, SkipUnrecognizableLines: true, SpaceBeforeInlineComment: true,
		}, text)
		if err != nil {
			return nil
		}
		s := &settings{hasPytest: alwaysPytest || file.HasSection(pytestSection)}
		read := func(section, key string) []string { return strings.Fields(file.Section(section).Key(key).Value()) }
		s.testFiles = read(pytestSection, "python_files")
		s.testPaths = read(pytestSection, "testpaths")
		s.pythonPath = read(pytestSection, "pythonpath")
		s.roots = slices.Concat(read("options.packages.find", "where"), s.pythonPath)
		// Each line maps a package to its folder. To setuptools, the one with no name is the root: =src.
		for mapping := range strings.Lines(file.Section("options").Key("package_dir").Value()) {
			if folder, isRoot := strings.CutPrefix(strings.TrimSpace(mapping), "="); isRoot {
				s.roots = append(s.roots, strings.TrimSpace(folder))
			}
		}
		return s
	}}
}

package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// IsTest implements lang.Tests.
func (Language) IsTest(r lang.Reader, file string) bool {
	name := path.Base(file)
	if name == "conftest.py" || strings.HasPrefix(name, "test") || strings.Contains("/"+file, "/tests/") {
		return true
	}
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		for _, s := range readSettings(r, folder) {
			if s.hasPytest {
				return s.collects(strings.TrimPrefix(file, folder+"/"))
			}
		}
	}
	return new(settings).collects(file)
}

// collects reports whether pytest would collect a file, given relative to its settings.
func (s *settings) collects(file string) bool {
	inTestPath := func(folder string) bool {
		return lang.Glob(path.Join(folder, "**"), file)
	}
	if len(s.testPaths) > 0 && !slices.ContainsFunc(s.testPaths, inTestPath) {
		return false
	}
	patterns := s.testFiles
	if len(patterns) == 0 {
		patterns = []string{"test_*.py", "*_test.py"}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return lang.Glob("**/"+pattern, file) })
}

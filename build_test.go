package xfile

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheBuildIDFollowsTheSource(t *testing.T) {
	id := func(code, test string) string {
		return fingerprint(fstest.MapFS{"a/a.go": {Data: []byte(code)}, "a/a_test.go": {Data: []byte(test)}})
	}
	if id("one", "") == id("two", "") || id("one", "") != id("one", "a test") {
		t.Error("it must change with code, and not with tests")
	}
}

func TestAllSourceIsInTheBuildID(t *testing.T) {
	for importPath := range imports(t) {
		folder := path.Join(".", strings.TrimPrefix(importPath, "xfile"))
		if folder == "e2e" || strings.HasPrefix(folder, "bench") {
			continue
		}
		entries, err := os.ReadDir(folder)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			if _, err := fs.Stat(source, file); err != nil && strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
				t.Errorf("%s is not embedded", file)
			}
		}
	}
}

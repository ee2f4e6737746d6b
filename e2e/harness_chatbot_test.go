package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"xfile/internal/fixture"
)

// newChatbot is newSandbox on the example project that the README shows.
func newChatbot(t *testing.T) *sandbox {
	t.Helper()
	example, files := os.DirFS(filepath.Join(fixture.Root(), "examples", "chatbot")), map[string]string{}
	must(t, fs.WalkDir(example, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".py" {
			return err
		}
		content, err := fs.ReadFile(example, name)
		files[name] = string(content)
		return err
	}))
	return sandboxOf(t, files)
}

package userconfig_test

import (
	"os"
	"path/filepath"
	"testing"

	"xfile/internal/base/userconfig"
)

func TestAMistakeIsWordedWithoutValuesOrGoTypes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yml")
	for content, want := range map[string]string{
		"executers: {}":                "line 1: field executers not found",
		"max_running_attempts: secret": "line 1: a whole number is expected",
		"container: {env: secret}":     "line 1: a list, as in [a, b], is expected",
		"postgres://me:secret@db/x: 1": "line 1: field postgres:…",
		"a\x00:\x00":                   "it is not text, or is UTF-16 without a byte order mark",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := userconfig.Read(path); err == nil || err.Error() != path+": "+want {
			t.Errorf("%q gave %v, want %s", content, err, want)
		}
	}
}

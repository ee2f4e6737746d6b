package settings_test

import (
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"xfile/internal/checkout/settings"
)

var missing = settings.File{Err: fs.ErrNotExist}

func TestEveryKey(t *testing.T) {
	s := settings.Parse(settings.File{Content: "\ufeff" + `enable_context_injection: no` + "\r\n" + `
Context_Token_Limit: "300"
cache_expiry_minutes: 2
ignore_patterns: generated/
source_roots: [src\app, ./lib/]
storage_format: JSON
warn_on_wildcards: true
suppress_warnings: [legacy/, "*_old.py"]
suppress_exec_eval_warnings: true
enable_injection_logging: false
enable_warning_logging:
`}, settings.File{Content: "- '*.gen.py'\n"})
	got := fmt.Sprint(s.ContextInjection, s.TokenLimit, s.Recency, s.IgnorePatterns, s.SourceRoots, s.StorageFormat, s.InjectionLogging, s.WarningLogging, s.Problems)
	if want := "false 300 2m0s [generated/ *.gen.py] [src/app lib]jsonfalse true []"; got != want {
		t.Errorf("got %s", got)
	}
	for _, c := range []struct {
		kind, file string
		want       bool
	}{
		{"wildcard", "a.py", true}, {"decorator", "a.py", true}, {"exec_eval", "a.py", false},
		{"decorator", "legacy/deep/a.py", false}, {"decorator", "x/a_old.py", false},
	} {
		if got := s.Warns(c.kind, c.file); got != c.want {
			t.Errorf("Warns(%s, %s) = %v", c.kind, c.file, got)
		}
	}
}

func TestAMistakeCostsOnlyItsKey(t *testing.T) {
	s := settings.Parse(settings.File{Content: `context_token_limit: lots
cache_expiry_minutes: 3
storage_fromat: json
source_roots: [../elsewhere]
cache_expiry_minutes: 4
warn_on_wildcards: [true]
`}, settings.File{Content: "ignore_patterns: [a\nb: c: d\n"})
	var got []string
	for _, problem := range s.Problems {
		got = append(got, problem.String())
	}
	const main = settings.FileName
	want := []string{
		main + `:1: context_token_limit must be a whole number from 1 to 10000, not "lots"; using the default`,
		main + `:3: unknown key "storage_fromat"; the nearest is storage_format`,
		main + `:4: source_roots must list folders inside the checkout, relative to its root, and "../elsewhere" is not one; using the default`,
		main + `:5: cache_expiry_minutes is already set on line 2; using that`,
		main + `:6: warn_on_wildcards must be true or false; using the default`,
		settings.IgnoreFileName + `:1: this is not valid YAML (did not find expected ',' or ']'); using the defaults`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if s.TokenLimit != 500 || s.Recency != 3*time.Minute || s.SourceRoots != nil {
		t.Errorf("got %+v", s)
	}
}

func TestDefaults(t *testing.T) {
	s := settings.Parse(missing, settings.File{Content: "# nothing yet\n"})
	if !s.ContextInjection || s.TokenLimit != 500 || s.StorageFormat != "sqlite" || s.Problems != nil || s.Warns("wildcard", "a.py") {
		t.Errorf("got %+v", s)
	}
}

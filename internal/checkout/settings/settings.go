// Package settings reads a checkout's settings file. A mistake in it costs one warning
// and that key's default, never the rest of the file.
package settings

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"xfile/internal/checkout/ignore"
)

// The files, in the checkout's root.
const (
	FileName       = ".cross_file_context_links.yml"
	IgnoreFileName = ".cross_file_context_links_ignore.yml"
)

// MaxTokenLimit leaves most of a result to the file itself.
const MaxTokenLimit = 10000

const minutesInYear = 365 * 24 * 60

// WarningKinds can each be turned off with suppress_<kind>_warnings.
var WarningKinds = []string{"dynamic_dispatch", "monkey_patching", "exec_eval", "decorator", "metaclass", "circular_import"}

// Settings is immutable.
type Settings struct {
	ContextInjection bool
	TokenLimit       int
	// Recency is how long an edit counts as recent.
	Recency                          time.Duration
	IgnorePatterns, SourceRoots      []string
	StorageFormat                    string
	InjectionLogging, WarningLogging bool
	// StopHook is whether an agent that leaves broken uses is sent back.
	StopHook bool
	Problems []Problem

	warnOnWildcards bool
	quietPaths      ignore.Rules
	quietKinds      map[string]bool
}

// Problem is a mistake in a settings file.
type Problem struct {
	File    string
	Line    int
	Message string
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

// Warns reports whether warnings of a kind are wanted in a file.
func (s *Settings) Warns(kind, file string) bool {
	if kind == "wildcard" && !s.warnOnWildcards {
		return false
	}
	return !s.quietKinds[kind] && !s.quietPaths.Covers(file)
}

// File is the outcome of reading one of the settings files.
type File struct {
	Content string
	Err     error
}

// Parse returns the settings that the two files give. Either may be missing.
func Parse(main, ignores File) *Settings {
	s := &Settings{ContextInjection: true, TokenLimit: 500, Recency: 10 * time.Minute, StorageFormat: "sqlite",
		InjectionLogging: true, WarningLogging: true, StopHook: true, quietKinds: map[string]bool{}}
	keys := s.keys()
	s.Problems = read(FileName, main, keys)
	ignoreKeys := map[string]setter{"ignore_patterns": keys["ignore_patterns"]}
	s.Problems = append(s.Problems, read(IgnoreFileName, ignores, ignoreKeys)...)
	return s
}

func (s *Settings) keys() map[string]setter {
	keys := map[string]setter{
		"enable_context_injection": boolean(func(on bool) { s.ContextInjection = on }),
		"enable_injection_logging": boolean(func(on bool) { s.InjectionLogging = on }),
		"enable_warning_logging":   boolean(func(on bool) { s.WarningLogging = on }),
		"enable_stop_hook":         boolean(func(on bool) { s.StopHook = on }),
		"warn_on_wildcards":        boolean(func(on bool) { s.warnOnWildcards = on }),
		"context_token_limit":      integer(1, MaxTokenLimit, func(n int) { s.TokenLimit = n }),
		"cache_expiry_minutes":     integer(0, minutesInYear, func(n int) { s.Recency = time.Duration(n) * time.Minute }),
		"storage_format":           s.setStorageFormat,
		"source_roots":             list(s.setSourceRoots),
		"ignore_patterns": list(func(patterns []string) error {
			s.IgnorePatterns = append(s.IgnorePatterns, patterns...)
			return nil
		}),
		"suppress_warnings": list(func(patterns []string) error {
			s.quietPaths = ignore.Parse(strings.Join(patterns, "\n"))
			return nil
		}),
	}
	for _, kind := range WarningKinds {
		keys["suppress_"+kind+"_warnings"] = boolean(func(on bool) { s.quietKinds[kind] = on })
	}
	return keys
}

func (s *Settings) setStorageFormat(n *yaml.Node) error {
	switch format := word(n); format {
	case "sqlite", "json", "memory":
		s.StorageFormat = format
	case "auto":
	default:
		return wrongValue(n, "auto, sqlite, json or memory")
	}
	return nil
}

func (s *Settings) setSourceRoots(roots []string) error {
	for i, root := range roots {
		roots[i] = path.Clean(strings.ReplaceAll(root, `\`, "/"))
		if !fs.ValidPath(roots[i]) {
			return fmt.Errorf("must list folders inside the checkout, relative to its root, and %q is not one", root)
		}
	}
	s.SourceRoots = roots
	return nil
}

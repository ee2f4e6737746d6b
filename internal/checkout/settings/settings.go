// Package settings reads a checkout's settings file. A mistake in it costs one warning
// and that key's default, never the rest of the file.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"xfile/internal/base/text"
	"xfile/internal/checkout/ignore"
)

// The files, in the checkout's root.
const (
	FileName       = ".cross_file_context_links.yml"
	IgnoreFileName = ".cross_file_context_links_ignore.yml"
)

// MaxTokenLimit leaves most of a result to the file itself.
const MaxTokenLimit = 10000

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
	return (kind != "wildcard" || s.warnOnWildcards) && !s.quietKinds[kind] && !s.quietPaths.Covers(file)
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
	s.read(FileName, main, keys)
	s.read(IgnoreFileName, ignores, map[string]setter{"ignore_patterns": keys["ignore_patterns"]})
	return s
}

type setter func(*yaml.Node) error

func (s *Settings) keys() map[string]setter {
	keys := map[string]setter{
		"enable_context_injection": boolean(func(on bool) { s.ContextInjection = on }),
		"enable_injection_logging": boolean(func(on bool) { s.InjectionLogging = on }),
		"enable_warning_logging":   boolean(func(on bool) { s.WarningLogging = on }),
		"enable_stop_hook":         boolean(func(on bool) { s.StopHook = on }),
		"warn_on_wildcards":        boolean(func(on bool) { s.warnOnWildcards = on }),
		"context_token_limit":      integer(1, MaxTokenLimit, func(n int) { s.TokenLimit = n }),
		"cache_expiry_minutes":     integer(0, 525600, func(n int) { s.Recency = time.Duration(n) * time.Minute }),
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

var lineInError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func (s *Settings) read(name string, file File, keys map[string]setter) {
	problem := func(line int, format string, args ...any) {
		s.Problems = append(s.Problems, Problem{name, max(line, 1), fmt.Sprintf(format, args...)})
	}
	content, err := text.Decode([]byte(file.Content), nil)
	if err = errors.Join(file.Err, err); err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			problem(1, "the file cannot be read (%v); using the defaults", err)
		}
		return
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		line := 1
		if match := lineInError.FindStringSubmatch(err.Error()); match != nil {
			line, _ = strconv.Atoi(match[1])
		}
		problem(line, "this is not valid YAML (%s); using the defaults", lineInError.ReplaceAllString(err.Error(), ""))
		return
	}
	if len(document.Content) == 0 || isNull(document.Content[0]) {
		return
	}
	top := document.Content[0]
	pairs := top.Content
	if top.Kind == yaml.SequenceNode && name == IgnoreFileName {
		pairs = []*yaml.Node{{Value: "ignore_patterns", Line: top.Line}, top}
	} else if top.Kind != yaml.MappingNode {
		problem(top.Line, "expected lines of `key: value`; using the defaults")
		return
	}
	seen := map[string]int{}
	for i := 0; i+1 < len(pairs); i += 2 {
		line, key, value := pairs[i].Line, strings.ReplaceAll(strings.ToLower(pairs[i].Value), "-", "_"), dealias(pairs[i+1])
		set, known := keys[key]
		switch {
		case !known:
			nearest, _ := text.Nearest(key, slices.Sorted(maps.Keys(keys)))
			problem(line, "unknown key %q; the nearest is %s", text.Shorten(pairs[i].Value, 80), nearest)
		case seen[key] != 0:
			problem(line, "%s is already set on line %d; using that", key, seen[key])
		case !isNull(value):
			if seen[key], err = line, set(value); err != nil {
				problem(line, "%s %v; using the default", key, err)
			}
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Tag == "!!null" }

func dealias(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

func wrongValue(n *yaml.Node, wanted string) error {
	if n.Kind != yaml.ScalarNode {
		return fmt.Errorf("must be %s", wanted)
	}
	return fmt.Errorf("must be %s, not %q", wanted, text.Shorten(n.Value, 80))
}

func word(n *yaml.Node) string { return strings.ToLower(strings.TrimSpace(n.Value)) }

func boolean(set func(bool)) setter {
	return func(n *yaml.Node) error {
		switch word(n) {
		case "true", "yes", "on":
			set(true)
		case "false", "no", "off":
			set(false)
		default:
			return wrongValue(n, "true or false")
		}
		return nil
	}
}

func integer(least, most int, set func(int)) setter {
	return func(n *yaml.Node) error {
		value, err := strconv.Atoi(strings.TrimSuffix(word(n), ".0"))
		if err != nil || value < least || value > most {
			return wrongValue(n, fmt.Sprintf("a whole number from %d to %d", least, most))
		}
		set(value)
		return nil
	}
}

// list also takes a single string.
func list(set func([]string) error) setter {
	return func(n *yaml.Node) error {
		items := []*yaml.Node{n}
		if n.Kind == yaml.SequenceNode {
			items = n.Content
		}
		var values []string
		for _, item := range items {
			if item = dealias(item); item.Kind != yaml.ScalarNode || n.Kind != yaml.SequenceNode && item.Tag != "!!str" {
				return wrongValue(n, "a list of strings")
			} else if !isNull(item) {
				values = append(values, item.Value)
			}
		}
		return set(values)
	}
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
		if roots[i] = path.Clean(strings.ReplaceAll(root, `\`, "/")); !fs.ValidPath(roots[i]) {
			return fmt.Errorf("must list folders inside the checkout, relative to its root, and %q is not one", root)
		}
	}
	s.SourceRoots = roots
	return nil
}

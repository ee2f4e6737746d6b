package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"xfile/internal/base/text"
)

// reader collects the mistakes in one file.
type reader struct {
	name     string
	problems []Problem
}

// read gives each value in a file to the setter of its key, and returns the mistakes.
func read(name string, file File, keys map[string]setter) []Problem {
	r := &reader{name: name}
	if top := r.parse(file); top != nil {
		r.apply(r.pairsOf(top), keys)
	}
	return r.problems
}

func (r *reader) report(line int, format string, args ...any) {
	r.problems = append(r.problems, Problem{r.name, max(line, 1), fmt.Sprintf(format, args...)})
}

var lineInError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// parse returns the file's top node. That is nil if the file is missing, empty or unreadable.
func (r *reader) parse(file File) *yaml.Node {
	if errors.Is(file.Err, fs.ErrNotExist) {
		return nil
	}
	content, undecodable := text.Decode([]byte(file.Content), nil)
	if err := errors.Join(file.Err, undecodable); err != nil {
		r.report(1, "the file cannot be read (%v); using the defaults", err)
		return nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		line := 1
		if match := lineInError.FindStringSubmatch(err.Error()); match != nil {
			line, _ = strconv.Atoi(match[1])
		}
		r.report(line, "this is not valid YAML (%s); using the defaults", lineInError.ReplaceAllString(err.Error(), ""))
		return nil
	}
	if len(document.Content) == 0 || isNull(document.Content[0]) {
		return nil
	}
	return document.Content[0]
}

// pairsOf returns keys and values in turn.
func (r *reader) pairsOf(top *yaml.Node) []*yaml.Node {
	switch {
	case top.Kind == yaml.MappingNode:
		return top.Content
	case top.Kind == yaml.SequenceNode && r.name == IgnoreFileName: // it may be a bare list of patterns
		return []*yaml.Node{{Value: "ignore_patterns", Line: top.Line}, top}
	}
	r.report(top.Line, "expected lines of `key: value`; using the defaults")
	return nil
}

func (r *reader) apply(pairs []*yaml.Node, keys map[string]setter) {
	setOnLine := map[string]int{}
	for pair := range slices.Chunk(pairs, 2) {
		written, value := pair[0], dealias(pair[1])
		key := strings.ReplaceAll(strings.ToLower(written.Value), "-", "_")
		set, isKnown := keys[key]
		switch {
		case !isKnown:
			nearest, _ := text.Nearest(key, slices.Sorted(maps.Keys(keys)))
			r.report(written.Line, "unknown key %q; the nearest is %s", text.Shorten(written.Value, 80), nearest)
		case setOnLine[key] != 0:
			r.report(written.Line, "%s is already set on line %d; using that", key, setOnLine[key])
		case !isNull(value):
			setOnLine[key] = written.Line
			if err := set(value); err != nil {
				r.report(written.Line, "%s %v; using the default", key, err)
			}
		}
	}
}

// Package ignore matches paths against rules in the syntax of .gitignore. It is our own
// because the libraries that we measured disagree with git on a quarter of hard cases.
package ignore

import (
	"regexp"
	"slices"
	"strings"
)

// Rules are the patterns of one file, in order.
type Rules []rule

type rule struct {
	negated, foldersOnly, anchored bool
	// A pattern without wildcards is compared as it is, and one like *.o as a suffix.
	literal  string
	isSuffix bool
	pattern  *regexp.Regexp
}

// maxPattern is the length of the longest path.
const maxPattern = 4096

func (r rule) matches(subject string) bool {
	if r.pattern != nil {
		return r.pattern.MatchString(asBytes(subject))
	}
	return r.literal == subject || r.isSuffix && strings.HasSuffix(subject, r.literal)
}

// Verdict is what rules say about a path.
type Verdict uint8

// A path is Unmentioned if no rule matches it, and Kept if the last that does starts with "!".
const (
	Unmentioned Verdict = iota
	Ignored
	Kept
)

// Parse reads patterns, one a line. Like git, it drops those that are malformed.
func Parse(text string) (rules Rules) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = trimEnd(strings.TrimRight(line, "\r\n"))
		if line == "" || line[0] == '#' || len(line) > maxPattern {
			continue
		}
		if r, isValid := parseRule(line); isValid {
			rules = append(rules, r)
		}
	}
	return rules
}

func parseRule(glob string) (r rule, isValid bool) {
	glob, r.negated = strings.CutPrefix(glob, "!")
	glob, r.foldersOnly = strings.CutSuffix(glob, "/")
	// A slash at the start or in the middle ties a rule to its folder. Any other matches a name at any depth.
	r.anchored = strings.Contains(glob, "/")
	glob = strings.TrimPrefix(glob, "/")
	switch {
	case isLiteral(glob):
		r.literal = glob
	case glob[0] == '*' && !r.anchored && isLiteral(glob[1:]):
		r.literal = glob[1:]
		r.isSuffix = true
	default:
		r.pattern = compile(glob)
		return r, r.pattern != nil
	}
	return r, true
}

func isLiteral(glob string) bool { return !strings.ContainsAny(glob, `*?[\`) }

// trimEnd drops trailing spaces, but not one after a backslash.
func trimEnd(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// Match judges one path, relative to the folder of the rules. It does not consider the
// folders above the path.
func (rules Rules) Match(path string, isFolder bool) Verdict {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for _, r := range slices.Backward(rules) {
		subject := name
		if r.anchored {
			subject = path
		}
		if r.foldersOnly && !isFolder || !r.matches(subject) {
			continue
		}
		if r.negated {
			return Kept
		}
		return Ignored
	}
	return Unmentioned
}

// Covers reports whether the rules ignore a file or a folder above it.
func (rules Rules) Covers(file string) bool {
	for i := range len(file) {
		if file[i] == '/' && rules.Match(file[:i], true) == Ignored {
			return true
		}
	}
	return rules.Match(file, false) == Ignored
}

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
		var r rule
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.foldersOnly = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		if line = strings.TrimPrefix(line, "/"); !strings.ContainsAny(line, `*?[\`) {
			r.literal = line
		} else if line[0] == '*' && !r.anchored && !strings.ContainsAny(line[1:], `*?[\`) {
			r.literal, r.isSuffix = line[1:], true
		} else if r.pattern = compile(line); r.pattern == nil {
			continue
		}
		rules = append(rules, r)
	}
	return rules
}

// trimEnd drops trailing spaces, but not one after a backslash.
func trimEnd(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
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
		switch {
		case r.foldersOnly && !isFolder, !r.matches(subject):
		case r.negated:
			return Kept
		default:
			return Ignored
		}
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

// asBytes makes each byte a character, since that is what git's wildcards match.
func asBytes(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= 0x80 }) {
		return s
	}
	runes := make([]rune, len(s))
	for i := range len(s) {
		runes[i] = rune(s[i])
	}
	return string(runes)
}

func compile(glob string) *regexp.Regexp {
	pattern := `(?s)\A`
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '*':
			start := i
			for i+1 < len(glob) && glob[i+1] == '*' {
				i++
			}
			switch wholePart := i > start && (start == 0 || glob[start-1] == '/'); {
			case wholePart && i+1 == len(glob):
				pattern += `.*`
			case wholePart && glob[i+1] == '/':
				pattern, i = pattern+`(?:.*/)?`, i+1
			default:
				pattern += `[^/]*`
			}
		case '?':
			pattern += `[^/]`
		case '[':
			class, length := bracket(glob[i:])
			if length == 0 {
				return nil
			}
			pattern, i = pattern+class, i+length-1
		case '\\':
			if i++; i == len(glob) {
				return nil
			}
			fallthrough
		default:
			pattern += regexp.QuoteMeta(string(rune(glob[i])))
		}
	}
	compiled, _ := regexp.Compile(pattern + `\z`)
	return compiled
}

var namedClass = regexp.MustCompile(`^\[:[a-z]+:\]`)

// bracket translates the character class that starts glob. Its length is 0 if it never ends.
func bracket(glob string) (class string, length int) {
	i := 1
	if class = "["; strings.HasPrefix(glob, "[!") || strings.HasPrefix(glob, "[^") {
		class, i = "[^/", 2
	}
	escape := func(c byte) string {
		const hex = "0123456789abcdef"
		return `\x` + string(hex[c>>4]) + string(hex[c&15])
	}
	for first := i; i < len(glob); i++ {
		if glob[i] == ']' && i > first {
			return class + "]", i + 1
		}
		if name := namedClass.FindString(glob[i:]); name != "" {
			class, i = class+name, i+len(name)-1
			continue
		}
		if glob[i] == '\\' && i+1 < len(glob) {
			i++
		}
		class += escape(glob[i])
		if i+2 < len(glob) && glob[i+1] == '-' && glob[i+2] != ']' {
			if glob[i+2] >= glob[i] {
				class += "-" + escape(glob[i+2])
			}
			i += 2
		}
	}
	return "", 0
}

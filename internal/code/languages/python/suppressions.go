package python

import (
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/syntax"
)

// This file finds the comments that tell checkers to overlook a fault.

// pylintFaults are pylint's names and numbers for what xfile reports too.
const pylintFaults = `all|no-member|no-name-in-module|import-error|undefined-variable|no-value-for-parameter|too-many-function-args|` +
	`unexpected-keyword-arg|missing-kwoa|abstract-class-instantiated|abstract-method|arguments-differ|E\d{4}`

var (
	silencesLine = regexp.MustCompile(`#\s*(?:(?:type|pyright|ty|pyrefly|zuban):\s*ignore|pytype:\s*disable|pyre-(?:ignore|fixme)|` +
		`noqa(?:\s*$|\s*#|:.*F82)|pylint:\s*disable(?:-next)?\s*=.*\b(?:` + pylintFaults + `)\b)`)
	silencesNextLine = regexp.MustCompile(`^#\s*(?:pyre-|pyrefly:|ty:|pylint:\s*disable-next)`)
	silencesFile     = regexp.MustCompile(`^#\s*(?:mypy:\s*ignore-errors|pytype:\s*skip-file|pyre-ignore-all-errors)`)
	// One of directiveHints is in every match of those, and is far cheaper to look for.
	directiveHints = []string{"ignore", "noqa", "disable", "fixme", "skip-file"}
)

// suppressions records the lines on which a comment silences checkers.
func (w *walker) suppressions(module node) {
	for _, comment := range w.Comments {
		directive := w.SourceOf(comment)
		if !slices.ContainsFunc(directiveHints, func(hint string) bool { return strings.Contains(directive, hint) }) {
			continue
		}
		if silencesLine.MatchString(directive) {
			w.Suppress(w.silencedBy(comment, module))
		} else if silencesFile.MatchString(directive) {
			w.Suppress(0, len(w.Source))
		}
	}
}

// silencedBy returns the stretch for which a directive about a line holds.
func (w *walker) silencedBy(comment syntax.Span, module node) (start, end int) {
	start = strings.LastIndexByte(w.Source[:comment.Start], '\n') + 1
	end = int(comment.End)
	var code []node
	for leaf := range module.TokensFrom(int32(start)) {
		if leaf.Start() >= comment.Start {
			break
		}
		code = append(code, leaf)
	}
	switch {
	case len(code) == 0 && silencesNextLine.MatchString(w.SourceOf(comment)):
		nextLine, _, _ := strings.Cut(strings.TrimLeft(w.Source[end:], "\n"), "\n")
		return start, end + len(nextLine) + 1
	case comment.Start < module.First().Start(): // above all code, it goes for the whole file
		return 0, len(w.Source)
	case len(code) == 0:
	case code[len(code)-1].Kind() == "(": // it goes for the names of an import that the line opens
		for leaf := range module.TokensFrom(comment.End) {
			if leaf.Kind() == ")" {
				return start, int(leaf.Start())
			}
		}
	case code[0].Kind() == ")": // or for the call that the line closes
		return w.lineThatOpens(start), end
	}
	return start, end
}

// lineThatOpens returns the start of the nearest earlier line that is indented no further than a given one.
func (w *walker) lineThatOpens(closing int) int {
	indentation := func(start int) int {
		return len(w.Source[start:]) - len(strings.TrimLeft(w.Source[start:], " \t"))
	}
	start := closing
	for start > 0 {
		start = strings.LastIndexByte(w.Source[:start-1], '\n') + 1
		if w.Source[start] != '\n' && indentation(start) <= indentation(closing) {
			break
		}
	}
	return start
}

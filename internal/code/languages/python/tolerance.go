package python

import (
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
)

// This file finds the places where code expects a failure, or tells checkers to overlook one.

// raisedOnFailure names the exceptions that each kind of expression raises if its name is
// missing or, for a call, if its arguments are refused.
var raisedOnFailure = map[facts.Op][]string{
	facts.OpImport: {"ImportError", "ModuleNotFoundError"}, facts.OpExport: {"ImportError"},
	facts.OpMember: {"AttributeError"}, facts.OpName: {"NameError"}, facts.OpCall: {"TypeError", "ValidationError"},
}

// tolerate marks the expressions from first on that would fail with one of some exceptions.
func (w *walker) tolerate(exceptions node, first int) {
	for op, raised := range raisedOnFailure {
		if slices.ContainsFunc(raised, func(name string) bool { return strings.Contains(exceptions.Text(), name) }) {
			w.tolerateAll(first, op)
		}
	}
}

func (w *walker) tolerateAll(first int, ops ...facts.Op) {
	for i := first; i < len(w.Exprs); i++ {
		if slices.Contains(ops, w.Exprs[i].Op) {
			w.Exprs[i].Flags |= facts.Tolerated
		}
	}
}

// tolerateCaught handles the body of a try statement.
func (w *walker) tolerateCaught(statement node, first int) {
	for clause := range statement.Children() {
		if !strings.HasPrefix(clause.Kind(), "except") {
			continue
		}
		caught := clause.First()
		if caught.Kind() == "as_pattern" {
			caught = caught.First()
		}
		// Catching everything is a usual way to make an import optional. Around other code it only hides a fault.
		if caught.Kind() == "block" || isAnyException(caught) {
			w.tolerateAll(first, facts.OpImport, facts.OpExport)
		} else {
			w.tolerate(caught, first)
		}
	}
}

func isAnyException(n node) bool { return n.Text() == "Exception" || n.Text() == "BaseException" }

// tolerateExpected handles what runs under pytest.raises(E), self.assertRaises(E) or suppress(E).
func (w *walker) tolerateExpected(call node, first int) {
	for call.Kind() == "as_pattern" || call.Kind() == "parenthesized_expression" {
		call = call.First()
	}
	name := lastName(call)
	if call.Kind() != "call" || name != "raises" && name != "suppress" && !strings.HasPrefix(name, "assertRaises") {
		return
	}
	arguments := call.Field("arguments")
	if isAnyException(arguments.First()) {
		w.tolerateAll(first, facts.OpImport, facts.OpExport, facts.OpMember, facts.OpName, facts.OpCall)
	} else {
		w.tolerate(arguments, first)
	}
}

// pylintFaults are pylint's names and numbers for what xfile reports too.
const pylintFaults = `all|no-member|no-name-in-module|import-error|undefined-variable|no-value-for-parameter|too-many-function-args|` +
	`unexpected-keyword-arg|missing-kwoa|abstract-class-instantiated|abstract-method|arguments-differ|E\d{4}`

var (
	silencesLine = regexp.MustCompile(`#\s*(?:(?:type|pyright|ty|pyrefly|zuban):\s*ignore|pytype:\s*disable|pyre-(?:ignore|fixme)|` +
		`noqa(?:\s*$|\s*#|:.*F82)|pylint:\s*disable(?:-next)?\s*=.*\b(?:` + pylintFaults + `)\b)`)
	silencesNextLine = regexp.MustCompile(`^#\s*(?:pyre-|pyrefly:|ty:|pylint:\s*disable-next)`)
	silencesFile     = regexp.MustCompile(`^#\s*(?:mypy:\s*ignore-errors|pytype:\s*skip-file|pyre-ignore-all-errors)`)
)

// suppressions records the lines on which a comment silences checkers.
func (w *walker) suppressions(root node) {
	hints := []string{"ignore", "noqa", "disable", "fixme", "skip-file"}
	if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(w.source, hint) }) {
		return
	}
	for n := range root.Descendants() {
		if n.Kind() == "comment" {
			w.suppression(n, n.Start() < root.First().Start())
		}
	}
}

func (w *walker) suppression(comment node, opensFile bool) {
	silences := silencesLine.MatchString(comment.Text())
	if !silences && !silencesFile.MatchString(comment.Text()) {
		return
	}
	start, end := strings.LastIndexByte(w.source[:comment.Start()], '\n')+1, int(comment.End())
	code := strings.TrimSpace(w.source[start:comment.Start()])
	switch {
	case code == "" && silences && silencesNextLine.MatchString(comment.Text()):
		nextLine, _, _ := strings.Cut(strings.TrimLeft(w.source[end:], "\r\n"), "\n")
		end += len(nextLine) + 1
	case !silences, opensFile:
		start, end = 0, len(w.source)
	case strings.HasSuffix(code, "("): // it goes for the names of an import that the line opens
		end += max(0, strings.IndexByte(w.source[end:], ')'))
	case strings.HasPrefix(code, ")"): // or for the call that the line closes
		start = w.lineThatOpens(start)
	}
	w.Suppress(start, end)
}

// lineThatOpens returns the start of the nearest earlier line that is indented no further than a given one.
func (w *walker) lineThatOpens(closing int) int {
	indentation := func(start int) int {
		return len(w.source[start:]) - len(strings.TrimLeft(w.source[start:], " \t"))
	}
	start := closing
	for start > 0 {
		start = strings.LastIndexByte(w.source[:start-1], '\n') + 1
		if w.source[start] != '\n' && indentation(start) <= indentation(closing) {
			break
		}
	}
	return start
}

package typescript

import (
	"regexp"
	"strings"

	"xfile/internal/code/facts"
)

// This file finds the places where a name that the source lacks is expected, is made at run time, or is to be overlooked.

func (w *walker) tolerate(reference exprID) {
	if w.Exprs[reference].Role != facts.NoRole {
		w.Exprs[reference].Flags |= facts.Tolerated
	}
}

// tolerateImports marks the require() and import() calls in the body of a try statement.
func (w *walker) tolerateImports(first int) {
	for i := first; i < len(w.Exprs); i++ {
		if w.Exprs[i].Op == facts.OpImport {
			w.tolerate(exprID(i))
		}
	}
}

// noteRuntimeNames looks at a call, which may copy members onto its first argument.
func (w *walker) noteRuntimeNames(function, arguments node) {
	if strings.HasPrefix(function.Text(), "Object.assign") || strings.HasPrefix(function.Text(), "Object.definePropert") {
		w.noteSetMember(arguments.First())
		return
	}
	for argument := range arguments.Children() {
		if w.isJavaScript && (w.isExports(argument) || argument.Field("property").Text() == "prototype") {
			w.noteSetMember(argument)
		}
	}
}

// noteSetMember records that an object is given members whose names are computed.
func (w *walker) noteSetMember(object node) {
	switch {
	case w.isExports(object):
		w.Flags |= facts.OpenExports
	case !w.isJavaScript: // the compiler knows only what is declared
	case object.Kind() == "this" && w.receiver.class != 0:
		w.Decls[w.receiver.class].Flags |= facts.Dynamic
	case object.Field("property").Text() == "prototype" && w.containerNamed(object.First()) != 0:
		w.Decls[w.containerNamed(object.First())].Flags |= facts.Dynamic
	default:
		w.Flags |= facts.SetsMembers
	}
}

var (
	// The directive holds for the next line that is neither blank nor a comment.
	silencesNextLine = regexp.MustCompile(`(?://|/\*)[/*\s]*(?:@ts-(?:ignore|expect-error)|\$Flow(?:FixMe|ExpectedError))` +
		`(?:.*\n\s*//)*.*\n\s*.*`)
	silencesFile = regexp.MustCompile(`(?m)^\s*///?\s*@ts-nocheck`)
)

// suppressions records the lines on which a comment silences the compiler.
func (w *walker) suppressions() {
	if w.isJavaScript { // nothing fails for a name in JSDoc
		for _, comment := range w.comments {
			w.Suppress(int(comment.start), int(comment.end))
		}
	}
	if !strings.Contains(w.text, "@ts-") && !strings.Contains(w.text, "$Flow") {
		return
	}
	if silencesFile.MatchString(w.text) {
		w.Suppress(0, len(w.text))
	}
	for _, match := range silencesNextLine.FindAllStringIndex(w.text, -1) {
		w.Suppress(match[0], match[1])
	}
}

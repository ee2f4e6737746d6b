package typescript

import (
	"regexp"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file finds the places where a name that the source lacks is expected, is made at run time, or is to be overlooked.

func (w *walker) tolerate(reference exprID) {
	if w.Exprs[reference].Role != facts.NoRole {
		w.Exprs[reference].Flags |= facts.Tolerated
	}
}

// tolerateImports marks the require() and import() calls in the body of a try statement.
func (w *walker) tolerateImports(mark exprID) {
	for e := mark; e < w.Mark(); e++ {
		if w.Exprs[e].Op == facts.OpImport {
			w.tolerate(e)
		}
	}
}

var copiesMembers = lang.Words("assign defineProperty defineProperties")

// noteRuntimeNames looks at a call, which may copy members onto an argument.
func (w *walker) noteRuntimeNames(function, arguments node) {
	if function.First().Text() == "Object" && copiesMembers(lastName(function)) {
		w.noteSetMember(arguments.First())
		return
	}
	if !w.isJavaScript {
		return
	}
	for argument := range arguments.Children() {
		if w.isExports(argument) || isPrototype(argument) {
			w.noteSetMember(argument)
		}
	}
}

// noteSetMember records that an object is given members whose names are computed.
func (w *walker) noteSetMember(object node) {
	if w.isExports(object) {
		w.Flags |= facts.OpenExports
		return
	}
	if !w.isJavaScript { // the compiler knows only what is declared
		return
	}
	var class declID
	if object.Kind() == "this" {
		class = w.receiver.class
	} else if isPrototype(object) {
		class = w.containerNamed(object.First())
	}
	if class != 0 {
		w.Decls[class].Flags |= facts.Dynamic
	} else {
		w.Flags |= facts.SetsMembers
	}
}

var (
	silencesNextLine = regexp.MustCompile(`(?://|/\*)[/*\s]*(?:@ts-(?:ignore|expect-error)|\$Flow(?:FixMe|ExpectedError))`)
	silencesFile     = regexp.MustCompile(`^///?\s*@ts-nocheck`)
	// nextLine reaches from a directive through the next line that is neither blank nor a comment.
	nextLine = regexp.MustCompile(`\A(?:.*\n\s*//)*.*\n\s*.*`)
)

// suppressions records the lines on which a comment silences the compiler.
func (w *walker) suppressions() {
	silencedTo := 0
	for _, comment := range w.Comments {
		start, text := int(comment.Start), w.SourceOf(comment)
		if w.isJavaScript && w.IsDocBlock(comment) { // nothing fails for a name in JSDoc
			w.Suppress(start, int(comment.End))
		}
		if !strings.Contains(text, "@ts-") && !strings.Contains(text, "$Flow") { // which spares the patterns
			continue
		}
		if silencesFile.MatchString(text) {
			w.Suppress(0, len(w.Source))
		}
		directive := silencesNextLine.FindStringIndex(text)
		if directive != nil && start >= silencedTo { // a run of directives is read once
			end := start + directive[1]
			silencedTo = end + len(nextLine.FindString(w.Source[end:]))
			w.Suppress(start+directive[0], silencedTo)
		}
	}
}

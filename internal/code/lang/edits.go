package lang

import (
	"slices"
	"strings"
)

// Certainty says how sure it is that a use fails.
type Certainty uint8

// The degrees of certainty.
const (
	// Unfounded means that there is nothing to say, as of a library's name.
	Unfounded Certainty = iota
	// Unseen means that something of the project's that xfile does not read may make it work.
	Unseen
	Probable
	Certain
)

// Lack is a language's judgement of a name or a module that was not found.
type Lack struct {
	Certainty
	// Supplier says what may supply it, if it is Unseen: "an ignored file".
	Supplier string
	// Candidates are what exists in its place, spelled as a use would.
	Candidates []string
}

// The suppliers that several languages have.
var (
	FromIgnoredFile = Lack{Certainty: Unseen, Supplier: "an ignored file"}
	FromBuildStep   = Lack{Certainty: Unseen, Supplier: "a build step"}
)

// Checkout is a Reader that also knows what the ignore rules leave out.
type Checkout interface {
	Reader
	// IsIgnored reports whether a file would be left out, whether or not it exists.
	IsIgnored(path string) bool
	// Unlisted returns the names in a folder that List leaves out.
	Unlisted(folder string) []string
}

// HasFolder reports a path that goes through a folder of one of some names.
func HasFolder(path string, isName func(string) bool) bool {
	parts := strings.Split(path, "/")
	return slices.ContainsFunc(parts[:len(parts)-1], isName)
}

// Stem returns a file's name up to its first dot.
func Stem(name string) string {
	stem, _, _ := strings.Cut(name, ".")
	return stem
}

// Words returns a test for the words of a list.
func Words(list string) func(string) bool {
	known := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		known[word] = true
	}
	return func(word string) bool { return known[word] }
}

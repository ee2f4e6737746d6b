package lang

import (
	"strings"
	"unicode"
)

// EditRules are what it takes to be sure that an edit has broken a use.
type EditRules struct {
	// Compiled reports a file that a compiler checks. In any other, a member may also come
	// from a subclass, or be set from outside.
	Compiled func(path string) bool
	// LooseCalls is set if a call may have any number of arguments, unless both ends are Compiled.
	LooseCalls bool
	// Fallbacks are the members and exports that can stand in for any that is missing.
	Fallbacks []string
	// Creator is a member that can take the making of an object away from its constructor.
	Creator string
	// Predefined reports a global name, or a member of every object, that the platform may supply.
	Predefined func(name string, isMember bool) bool
	// Transparent reports an external decorator that leaves the parameters as they are.
	Transparent func(external string) bool
	// RunnableTest returns what names a test to its runner, given the declaration around a use
	// in a test file. That is the whole file if the declaration is only a helper.
	RunnableTest func(path, qualifiedName string) string
}

// Words returns a test for the words of a list.
func Words(list string) func(string) bool {
	known := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		known[word] = true
	}
	return func(word string) bool { return known[word] }
}

// ShellWord quotes a word for a POSIX shell, if it needs that.
func ShellWord(word string) string {
	isPlain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:@+,", r)
	}
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	if strings.TrimFunc(word, isPlain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

package lang

import (
	"slices"
	"strings"
	"sync"
)

// This file has the helpers with which the languages test names and paths.

// Words returns a test for the words of a list. Keep the result in a variable: it builds a map
// on first use, which spares the start of a process the lists of languages that it never meets.
func Words(list string) func(string) bool {
	known := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return known()[word] }
}

// Stem returns a file's name up to its first dot.
func Stem(name string) string {
	stem, _, _ := strings.Cut(name, ".")
	return stem
}

// HasFolder reports a path that goes through a folder of one of some names.
func HasFolder(path string, isName func(string) bool) bool {
	parts := strings.Split(path, "/")
	folders := parts[:len(parts)-1]
	return slices.ContainsFunc(folders, isName)
}

// SpecifierWords splits an import's specifier at its dots and slashes.
func SpecifierWords(specifier string) []string {
	return strings.FieldsFunc(specifier, func(r rune) bool { return r == '/' || r == '.' })
}

// LastWord returns the last of some words, or "" if there is none.
func LastWord(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

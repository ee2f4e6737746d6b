// Package languages is the list of languages. Adding one is a line here.
package languages

import (
	"strings"

	"xfile/internal/code/checks"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages/golang"
	"xfile/internal/code/languages/python"
	"xfile/internal/code/languages/typescript"
)

// All holds every language that xfile analyses.
var All = []lang.Language{
	complete(python.Language{}),
	complete(golang.Language{}),
	complete(typescript.TypeScript),
	complete(typescript.JavaScript),
}

// complete has the compiler prove that a language has its policies, for which the engine and the checks ask it later.
func complete(language checks.Language) lang.Language { return language }

// For returns the language of a file and its extension in lower case, or nil.
func For(file string) (lang.Language, string) {
	lower := strings.ToLower(file)
	for _, language := range All {
		for _, extension := range language.Extensions() {
			if strings.HasSuffix(lower, extension) {
				return language, extension
			}
		}
	}
	return nil, ""
}

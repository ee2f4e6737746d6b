// Package languages is the list of languages. Adding one is a line here.
package languages

import (
	"strings"

	"xfile/internal/code/lang"
	"xfile/internal/code/languages/golang"
	"xfile/internal/code/languages/python"
	"xfile/internal/code/languages/typescript"
)

// All holds every language that xfile analyses.
var All = []lang.Language{
	python.Language{},
	golang.Language{},
	typescript.TypeScript,
	typescript.JavaScript,
}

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

// Package all is the list of languages. Adding one is a line here.
package all

import (
	"strings"

	"xfile/internal/lang"
	"xfile/internal/lang/golang"
	"xfile/internal/lang/python"
	"xfile/internal/lang/typescript"
)

// Languages holds every language that xfile analyses.
var Languages = []lang.Language{
	python.Language{},
	golang.Language{},
	typescript.TypeScript,
	typescript.JavaScript,
}

// For returns the language of a file and its extension in lower case, or nil.
func For(file string) (lang.Language, string) {
	lower := strings.ToLower(file)
	for _, language := range Languages {
		for _, extension := range language.Extensions() {
			if strings.HasSuffix(lower, extension) {
				return language, extension
			}
		}
	}
	return nil, ""
}

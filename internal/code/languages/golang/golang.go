// Package golang is everything that xfile knows about Go.
package golang

import (
	"embed"
	"go/token"
	"path"
	"strings"

	"xfile/internal/code/lang"
)

// Language implements lang.Language.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "go" }

var extensions = []string{".go"}

// Extensions implements lang.Language.
func (Language) Extensions() []string { return extensions }

// Encoding implements lang.Language.
func (Language) Encoding([]byte) string { return "" }

// IsTest implements lang.Language.
func (Language) IsTest(_ lang.Reader, file string) bool {
	return isTestFile(file) || strings.Contains("/"+file, "/testdata/")
}

func isTestFile(file string) bool { return strings.HasSuffix(file, "_test.go") }

// Rules implements lang.Language.
func (Language) Rules() *lang.Rules { return rules }

var rules = &lang.Rules{
	Stub: stub, StubExtension: ".go", Builtins: "builtin",
	Tuple: "_tuple", Variadic: "_slice", Index: "_index", Iterate: []string{"_range"},

	Order: lang.BreadthFirst, MethodsBesideType: true, IteratesFunctions: true, Spell: spell, Skim: skim,
	IsPrivate: func(member string) bool { return !token.IsExported(member) },
	Vendored: func(r lang.Reader, folder string) bool {
		return path.Base(folder) == "vendor" && r.Kind(folder+"/modules.txt") == lang.RegularFile
	},
	StarTakes: token.IsExported,
	Comment:   "//", Edits: editRules, TestCommand: testCommand,
}

//go:embed stubs/*.stub
var stubs embed.FS

func stub(module string) (name, text string) {
	content, _ := stubs.ReadFile("stubs/" + strings.ReplaceAll(module, "/", "_") + ".stub")
	return module, string(content)
}

// Package golang is everything that xfile knows about Go.
package golang

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Language implements lang.Language.
type Language struct{}

// Name implements lang.Syntax.
func (Language) Name() string { return "go" }

// Family implements lang.Syntax.
func (Language) Family() string { return "go" }

var extensions = []string{".go"}

// Extensions implements lang.Syntax.
func (Language) Extensions() []string { return extensions }

// Encoding implements lang.Syntax.
func (Language) Encoding([]byte) string { return "" }

// Skim implements lang.Skimmer.
func (Language) Skim(text string) (lang.Outline, bool) { return skim(text) }

// IsVendored implements lang.Vendorer.
func (Language) IsVendored(r lang.Reader, folder string) bool {
	return path.Base(folder) == "vendor" && r.Kind(folder+"/modules.txt") == lang.RegularFile
}

// ImportName implements lang.Modules. An import names a folder.
func (Language) ImportName(file string) string { return path.Base(path.Dir(file)) }

// NameInSpecifier implements lang.Modules.
func (Language) NameInSpecifier(specifier string) string {
	return lang.LastWord(lang.SpecifierWords(specifier))
}

// IsRelative implements lang.Modules.
func (Language) IsRelative(specifier string) bool { return strings.HasPrefix(specifier, ".") }

// IsDefaultExport implements lang.Modules.
func (Language) IsDefaultExport(string) bool { return false }

// ModulesAreValues implements lang.Modules.
func (Language) ModulesAreValues() bool { return false }

// Visibility implements lang.Declarations.
func (Language) Visibility(f *lang.File, id facts.DeclID) lang.Visibility {
	if id == facts.Module || token.IsExported(f.Name(id)) {
		return lang.Public
	}
	return lang.PackagePrivate
}

// IsConstructor implements lang.Declarations.
func (Language) IsConstructor(string) bool { return false }

// CanOverride implements lang.Declarations. An embedded type's method is only hidden, and its own callers still reach it.
func (Language) CanOverride(string) bool { return false }

// MergesDeclarations implements lang.Declarations.
func (Language) MergesDeclarations() bool { return false }

// IsMatchedByMembers implements lang.Declarations.
func (Language) IsMatchedByMembers(kind facts.Kind) bool { return kind == facts.KindInterface }

// HasImplicitInterfaces implements lang.Declarations.
func (Language) HasImplicitInterfaces() bool { return true }

// HasKeywordArguments implements lang.Declarations.
func (Language) HasKeywordArguments() bool { return false }

// IsTest implements lang.Tests.
func (Language) IsTest(_ lang.Reader, file string) bool {
	return isTestFile(file) || strings.Contains("/"+file, "/testdata/")
}

func isTestFile(file string) bool { return strings.HasSuffix(file, "_test.go") }

// IsSample implements lang.Tests. The go command passes over testdata, and over names that start with an underscore.
func (Language) IsSample(file string) bool {
	isPassedOver := func(name string) bool { return name == "testdata" || strings.HasPrefix(name, "_") }
	return slices.ContainsFunc(strings.Split(file, "/"), isPassedOver)
}

// TestCommand implements lang.Tests.
func (Language) TestCommand(r lang.Reader, test lang.Test) string { return testCommand(r, test) }

// CommentPrefix implements lang.Wording.
func (Language) CommentPrefix() string { return "//" }

// Construction implements lang.Wording.
func (Language) Construction(string, []string) string { return "" }

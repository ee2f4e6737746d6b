// Package python is everything that xfile knows about Python.
package python

import (
	"path"
	"regexp"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Language implements lang.Language.
type Language struct{}

// Names to which Python gives a meaning.
const (
	builtins        = "builtins"
	dictClass       = "dict"
	constructorName = "__init__"
	classMember     = "__class__"
)

// Name implements lang.Syntax.
func (Language) Name() string { return "python" }

// Family implements lang.Syntax.
func (Language) Family() string { return "python" }

// Extensions implements lang.Syntax.
func (Language) Extensions() []string { return extensions }

var extensions = []string{".py", ".pyi", ".pyw"}

// PEP 263 allows the declaration on the first line, or on the second after a comment.
var codingLine = regexp.MustCompile(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

// Encoding implements lang.Syntax.
func (Language) Encoding(head []byte) string {
	const maxSearched = 1024
	match := codingLine.FindSubmatch(head[:min(len(head), maxSearched)])
	if match == nil {
		return ""
	}
	return string(match[1])
}

// Package implements lang.Modules. Each file has its own names, also within a package.
func (Language) Package(*lang.File) (lang.Module, bool) { return lang.Module{}, false }

// ImportName implements lang.Modules. An __init__.py is imported by the name of its folder.
func (Language) ImportName(file string) string {
	stem := lang.Stem(path.Base(file))
	if stem == "__init__" {
		return path.Base(path.Dir(file))
	}
	return stem
}

// NameInSpecifier implements lang.Modules.
func (Language) NameInSpecifier(specifier string) string {
	return lang.LastWord(lang.SpecifierWords(specifier))
}

// IsRelative implements lang.Modules.
func (Language) IsRelative(specifier string) bool { return strings.HasPrefix(specifier, ".") }

// IsDefaultExport implements lang.Modules.
func (Language) IsDefaultExport(string) bool { return false }

// ModulesAreValues implements lang.Modules.
func (Language) ModulesAreValues() bool { return true }

// Visibility implements lang.Declarations. An underscore only asks others to keep away.
func (Language) Visibility(*lang.File, facts.DeclID) lang.Visibility { return lang.Public }

// IsConstructor implements lang.Declarations.
func (Language) IsConstructor(name string) bool { return name == constructorName }

// CanOverride implements lang.Declarations.
func (Language) CanOverride(name string) bool { return name != constructorName && !isMangled(name) }

// isMangled reports a name that Python prefixes with its class's.
func isMangled(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

// MergesDeclarations implements lang.Declarations.
func (Language) MergesDeclarations() bool { return false }

// IsMatchedByMembers implements lang.Declarations. Nothing enforces a protocol.
func (Language) IsMatchedByMembers(facts.Kind) bool { return false }

// HasImplicitInterfaces implements lang.Declarations.
func (Language) HasImplicitInterfaces() bool { return false }

// HasKeywordArguments implements lang.Declarations.
func (Language) HasKeywordArguments() bool { return true }

// IsSample implements lang.Tests. Braces mark a project template, as of Cookiecutter.
func (Language) IsSample(file string) bool {
	return lang.HasFolder(file, isSampleFolder) || strings.Contains(file, "{{")
}

var isSampleFolder = lang.Words("testdata")

// TestCommand implements lang.Tests.
func (Language) TestCommand(r lang.Reader, test lang.Test) string { return testCommand(r, test) }

// CommentPrefix implements lang.Wording.
func (Language) CommentPrefix() string { return "#" }

// Construction implements lang.Wording.
func (Language) Construction(class string, parameters []string) string {
	return "class " + class + "(" + strings.Join(parameters, ", ") + ")"
}

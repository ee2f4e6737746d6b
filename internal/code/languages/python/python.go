// Package python is everything that xfile knows about Python.
package python

import (
	"embed"
	"path"
	"regexp"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Language implements lang.Language.
type Language struct{}

// Name implements lang.Syntax.
func (Language) Name() string { return "python" }

// Extensions implements lang.Syntax.
func (Language) Extensions() []string { return extensions }

var extensions = []string{".py", ".pyi", ".pyw"}

// PEP 263 allows the declaration on the first line, or on the second after a comment.
var codingLine = regexp.MustCompile(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

// Encoding implements lang.Syntax.
func (Language) Encoding(head []byte) string {
	if match := codingLine.FindSubmatch(head[:min(len(head), 1024)]); match != nil {
		return string(match[1])
	}
	return ""
}

// isMangled reports a name that Python prefixes with its class's.
func isMangled(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

//go:embed stubs/*.pyi
var stubs embed.FS

var sameAs = map[string]string{"typing_extensions": "typing", "collections.abc": "typing"}

// Names to which Python gives a meaning.
const (
	builtins        = "builtins"
	dictClass       = "dict"
	constructorName = "__init__"
	classMember     = "__class__"
)

// Family implements lang.Syntax.
func (Language) Family() string { return "python" }

// Package implements lang.Modules. Each file has its own names, also within a package.
func (Language) Package(*lang.File) (lang.Module, bool) { return lang.Module{}, false }

// ImportName implements lang.Modules.
func (Language) ImportName(file string) string {
	if stem := lang.Stem(path.Base(file)); stem != "__init__" {
		return stem
	}
	return path.Base(path.Dir(file))
}

// IsDefaultExport implements lang.Modules.
func (Language) IsDefaultExport(string) bool { return false }

// ModulesAreValues implements lang.Modules.
func (Language) ModulesAreValues() bool { return true }

// Builtins implements lang.Library.
func (Language) Builtins() string { return builtins }

// Stub implements lang.Library.
func (Language) Stub(module string) lang.Stub {
	if same, ok := sameAs[module]; ok {
		module = same
	}
	content, _ := stubs.ReadFile("stubs/" + module + ".pyi")
	return lang.Stub{Module: module, Text: string(content), Extension: ".pyi"}
}

// Visibility implements lang.Declarations. An underscore only asks others to keep away.
func (Language) Visibility(*lang.File, facts.DeclID) lang.Visibility { return lang.Public }

// IsConstructor implements lang.Declarations.
func (Language) IsConstructor(name string) bool { return name == constructorName }

// CanOverride implements lang.Declarations.
func (Language) CanOverride(name string) bool { return name != constructorName && !isMangled(name) }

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
	return lang.HasFolder(file, lang.Words("testdata")) || strings.Contains(file, "{{")
}

// TestCommand implements lang.Tests.
func (Language) TestCommand(r lang.Reader, test lang.Test) string { return testCommand(r, test) }

// CommentPrefix implements lang.Wording.
func (Language) CommentPrefix() string { return "#" }

// Construction implements lang.Wording.
func (Language) Construction(class string, parameters []string) string {
	return "class " + class + "(" + strings.Join(parameters, ", ") + ")"
}

// Package typescript is everything that xfile knows about TypeScript and JavaScript.
package typescript

import (
	"embed"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Language implements lang.Language. Its two values differ only in name and extensions,
// and import each other freely.
type Language struct {
	name       string
	extensions []string
}

// The two languages.
var (
	TypeScript = &Language{"typescript", []string{".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", ".mts", ".cts"}}
	JavaScript = &Language{"javascript", []string{".js", ".jsx", ".mjs", ".cjs"}}
)

// Name implements lang.Syntax.
func (l *Language) Name() string { return l.name }

// Extensions implements lang.Syntax.
func (l *Language) Extensions() []string { return l.extensions }

// Encoding implements lang.Syntax.
func (*Language) Encoding([]byte) string { return "" }

var (
	testFolders = []string{"test", "tests", "__tests__", "__mocks__", "__fixtures__", "e2e", "cypress"}
	testMarks   = []string{"test", "spec", "test-d", "e2e", "e2e-spec", "cy"}
)

// IsTest implements lang.Tests, by the defaults of the common test runners.
func (*Language) IsTest(_ lang.Reader, file string) bool {
	folder, name := path.Split(file)
	for part := range strings.SplitSeq(folder, "/") {
		if slices.Contains(testFolders, part) {
			return true
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	return stem == "test" || slices.Contains(testMarks, strings.TrimPrefix(path.Ext(stem), ".")) ||
		strings.HasSuffix(stem, "-test") || strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, "-spec")
}

// Keys of members and exports that no identifier can spell.
const (
	callKey        = facts.CallKey
	constructorKey = "constructor()"
	newKey         = facts.NewKey
	indexKey       = "[]"
	computedKey    = facts.ComputedKey
	staticPrefix   = facts.StaticPrefix
	wholeExport    = facts.WholeKey
	// importsKey lists what a file imports. modulePrefix starts the name of a module that a
	// declaration file describes, and additionPrefix that of a platform type that a file adds to.
	importsKey     = "all imports"
	modulePrefix   = "module "
	additionPrefix = "more "
)

//go:embed stubs/*.stub
var stubs embed.FS

// Names to which JavaScript gives a meaning.
const (
	builtins        = "globalThis"
	defaultExport   = "default"
	constructorName = "constructor"
	prototypeMember = "prototype"
)

// Family implements lang.Syntax.
func (*Language) Family() string { return "ecmascript" }

// Package implements lang.Modules.
func (*Language) Package(*lang.File) (lang.Module, bool) { return lang.Module{}, false }

// ImportName implements lang.Modules.
func (*Language) ImportName(file string) string {
	if stem := lang.Stem(path.Base(file)); stem != "index" {
		return stem
	}
	return path.Base(path.Dir(file))
}

// IsDefaultExport implements lang.Modules.
func (*Language) IsDefaultExport(name string) bool { return name == defaultExport }

// ModulesAreValues implements lang.Modules.
func (*Language) ModulesAreValues() bool { return true }

// Builtins implements lang.Library.
func (*Language) Builtins() string { return builtins }

// Stub implements lang.Library. It takes a package's default export for the package, as bundlers do.
func (*Language) Stub(module string) lang.Stub {
	module = strings.TrimSuffix(module, ".default")
	content, _ := stubs.ReadFile("stubs/" + module + ".stub")
	return lang.Stub{Module: module, Text: string(content), Extension: ".ts"}
}

// Visibility implements lang.Declarations.
func (*Language) Visibility(f *lang.File, id facts.DeclID) lang.Visibility {
	isTopLevel := f.Decls[id].Parent == facts.Module
	isExportedByName := f.Lookup(facts.Module, f.Name(id)) != 0
	mayBeDefault := f.Flags&facts.OwnDefault != 0 || f.Lookup(facts.Module, defaultExport) != 0
	if isTopLevel && !isExportedByName && !mayBeDefault {
		return lang.FilePrivate
	}
	return lang.Public
}

// IsConstructor implements lang.Declarations.
func (*Language) IsConstructor(name string) bool { return name == constructorName }

// CanOverride implements lang.Declarations.
func (*Language) CanOverride(name string) bool {
	return name != constructorName && !strings.HasPrefix(name, "#")
}

// MergesDeclarations implements lang.Declarations.
func (*Language) MergesDeclarations() bool { return true }

// IsMatchedByMembers implements lang.Declarations.
func (*Language) IsMatchedByMembers(facts.Kind) bool { return true }

// HasImplicitInterfaces implements lang.Declarations.
func (*Language) HasImplicitInterfaces() bool { return false }

// HasKeywordArguments implements lang.Declarations.
func (*Language) HasKeywordArguments() bool { return false }

// IsSample implements lang.Tests.
func (*Language) IsSample(file string) bool { return lang.HasFolder(file, isSampleFolder) }

// TestCommand implements lang.Tests.
func (*Language) TestCommand(r lang.Reader, test lang.Test) string { return testCommand(r, test) }

// CommentPrefix implements lang.Wording.
func (*Language) CommentPrefix() string { return "//" }

// Construction implements lang.Wording.
func (*Language) Construction(class string, parameters []string) string {
	return "new " + class + "(" + strings.Join(parameters, ", ") + ")"
}

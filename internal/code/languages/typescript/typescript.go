// Package typescript is everything that xfile knows about TypeScript and JavaScript.
package typescript

import (
	"cmp"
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
	TypeScript = &Language{name: "typescript", extensions: []string{".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", ".mts", ".cts"}}
	JavaScript = &Language{name: "javascript", extensions: []string{".js", ".jsx", ".mjs", ".cjs"}}
)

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

// Names to which JavaScript gives a meaning.
const (
	builtins        = "globalThis"
	defaultExport   = "default"
	constructorName = "constructor"
	prototypeMember = "prototype"
)

// Name implements lang.Syntax.
func (l *Language) Name() string { return l.name }

// Family implements lang.Syntax.
func (*Language) Family() string { return "ecmascript" }

// Extensions implements lang.Syntax.
func (l *Language) Extensions() []string { return l.extensions }

// Encoding implements lang.Syntax.
func (*Language) Encoding([]byte) string { return "" }

// Package implements lang.Modules.
func (*Language) Package(*lang.File) (lang.Module, bool) { return lang.Module{}, false }

// ImportName implements lang.Modules. An index file is imported by the name of its folder.
func (*Language) ImportName(file string) string {
	stem := lang.Stem(path.Base(file))
	if stem == "index" {
		return path.Base(path.Dir(file))
	}
	return stem
}

// NameInSpecifier implements lang.Modules. "@shop/index.js" and "../shop" both name shop.
func (*Language) NameInSpecifier(specifier string) string {
	const aliasSigns = "@~#$"
	words := slices.DeleteFunc(lang.SpecifierWords(specifier), isOptionalInSpecifier)
	last := lang.LastWord(words)
	return cmp.Or(strings.TrimLeft(last, aliasSigns), last)
}

var isOptionalInSpecifier = lang.Words("js jsx ts tsx mjs cjs index")

// IsRelative implements lang.Modules.
func (*Language) IsRelative(specifier string) bool { return isRelative(specifier) }

// IsDefaultExport implements lang.Modules.
func (*Language) IsDefaultExport(name string) bool { return name == defaultExport }

// ModulesAreValues implements lang.Modules.
func (*Language) ModulesAreValues() bool { return true }

// Visibility implements lang.Declarations. A module keeps to itself what it does not export.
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

// CanOverride implements lang.Declarations. Each class has its own #private members.
func (*Language) CanOverride(name string) bool {
	return name != constructorName && !strings.HasPrefix(name, "#")
}

// MergesDeclarations implements lang.Declarations.
func (*Language) MergesDeclarations() bool { return true }

// IsMatchedByMembers implements lang.Declarations. That holds of classes too.
func (*Language) IsMatchedByMembers(facts.Kind) bool { return true }

// HasImplicitInterfaces implements lang.Declarations.
func (*Language) HasImplicitInterfaces() bool { return false }

// HasKeywordArguments implements lang.Declarations.
func (*Language) HasKeywordArguments() bool { return false }

// IsTest implements lang.Tests, by the defaults of the common test runners.
func (*Language) IsTest(_ lang.Reader, file string) bool {
	if lang.HasFolder(file, isTestFolder) {
		return true
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	mark := strings.TrimPrefix(path.Ext(stem), ".") // the spec of cart.spec.ts
	hasTestSuffix := strings.HasSuffix(stem, "-test") || strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, "-spec")
	return stem == "test" || slices.Contains(testMarks, mark) || hasTestSuffix
}

var (
	testFolders    = []string{"test", "tests", "__tests__", "__mocks__", "__fixtures__", "e2e", "cypress"}
	testMarks      = []string{"test", "spec", "test-d", "e2e", "e2e-spec", "cy"}
	isSampleFolder = lang.Words("testdata fixtures __fixtures__ __testfixtures__ template templates")
)

func isTestFolder(name string) bool { return slices.Contains(testFolders, name) }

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

// Package typescript is everything that xfile knows about TypeScript and JavaScript.
package typescript

import (
	"embed"
	"path"
	"slices"
	"strings"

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

// Name implements lang.Language.
func (l *Language) Name() string { return l.name }

// Extensions implements lang.Language.
func (l *Language) Extensions() []string { return l.extensions }

// Encoding implements lang.Language.
func (*Language) Encoding([]byte) string { return "" }

var (
	testFolders = []string{"test", "tests", "__tests__", "__mocks__", "__fixtures__", "e2e", "cypress"}
	testMarks   = []string{"test", "spec", "test-d", "e2e", "e2e-spec", "cy"}
)

// IsTest implements lang.Language, by the defaults of the common test runners.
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

// Rules implements lang.Language.
func (*Language) Rules() *lang.Rules { return rules }

// Keys of members and exports that no identifier can spell.
const (
	callKey        = "()"
	constructorKey = "constructor()"
	newKey         = "new()"
	indexKey       = "[]"
	computedKey    = "computed keys"
	staticPrefix   = "static "
	wholeExport    = "export="
	// importsKey lists what a file imports. modulePrefix starts the name of a module that a
	// declaration file describes, and additionPrefix that of a platform type that a file adds to.
	importsKey     = "all imports"
	modulePrefix   = "module "
	additionPrefix = "more "
)

var rules = &lang.Rules{
	Stub: stub, StubExtension: ".ts", Builtins: "globalThis",

	String: "String", Number: "Number", Boolean: "Boolean", Tuple: "_Tuple", Callable: "Function", Awaitable: "PromiseLike",

	Constructor: constructorKey, ClassOfInstance: "constructor", FunctionObject: "_Function",
	Call: callKey, New: newKey, Index: indexKey, Computed: computedKey,
	Iterate: []string{"[Symbol.iterator]", "_next"}, AsyncIterate: []string{"[Symbol.asyncIterator]", "_next"},
	StaticPrefix: staticPrefix, Prototype: "prototype", WholeExport: wholeExport, DefaultExport: "default",

	Described: described, Additions: additions,

	Structural: true, StarsOnlyExport: true,
	IsPrivate: func(member string) bool { return strings.HasPrefix(member, "#") },
	StarTakes: func(name string) bool { return name != "default" && name != wholeExport },
	Construction: func(class string, arguments []string) string {
		return "new " + class + "(" + strings.Join(arguments, ", ") + ")"
	},
	Comment: "//", Edits: editRules, TestCommand: testCommand,
}

//go:embed stubs/*.stub
var stubs embed.FS

// stub takes a package's default export for the package, as bundlers do.
func stub(module string) (name, text string) {
	module = strings.TrimSuffix(module, ".default")
	content, _ := stubs.ReadFile("stubs/" + module + ".stub")
	return module, string(content)
}

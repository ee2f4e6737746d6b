package typescript

import (
	"path"
	"strings"

	"xfile/internal/code/lang"
)

// Rules implements lang.Language.
func (*Language) Rules() *lang.Rules { return rules }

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

var editRules = lang.EditRules{
	Compiled:   func(file string) bool { return strings.Contains(strings.ToLower(path.Ext(file)), "ts") },
	LooseCalls: true,
	Fallbacks:  []string{indexKey},
	Predefined: func(name string, isMember bool) bool {
		return isMember && isOnEveryObject(name) || !isMember && isGlobal(name)
	},
	Promise:      "Promise",
	Then:         "then",
	OnAwaitable:  lang.Words("then catch finally"),
	OnClass:      lang.Words("apply bind call length name"),
	IsImplicit:   lang.Words("children key ref"),
	DefaultProps: "defaultProps",
	IsSample:     func(file string) bool { return lang.HasFolder(file, isSampleFolder) },
	ProjectFiles: map[string]func([]byte) error{
		"package.json": checkJSON, "tsconfig*.json": checkJSON, "jsconfig*.json": checkJSON, "pnpm-workspace.yaml": checkYAML,
	},
}

// stub takes a package's default export for the package, as bundlers do.
func stub(module string) (name, text string) {
	module = strings.TrimSuffix(module, ".default")
	content, _ := stubs.ReadFile("stubs/" + module + ".stub")
	return module, string(content)
}

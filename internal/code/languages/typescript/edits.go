package typescript

import (
	"path"
	"strings"

	"xfile/internal/code/lang"
)

var isOnEveryObject = lang.Words(`constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf prototype`)

// The globals of JavaScript, browsers, Node and test runners that a project is likely to have had its own version of.
var isGlobal = lang.Words(`AbortController AbortSignal AggregateError Array Awaited BigInt Blob Boolean Buffer Cache Comment CustomEvent Date Disposable Document
	Element Error Event EventTarget Exclude Extract File FormData Function Headers Image Iterable Iterator JSON Location Map Math NoInfer Node NonNullable
	Notification Number Object Omit Option Parameters Partial Pick Promise Proxy Range Readonly Record Reflect RegExp Request Required Response ReturnType
	Selection Set Storage String Symbol Text TextDecoder TextEncoder URL URLSearchParams WeakMap WeakRef WeakSet WebSocket Window Worker
	__dirname __filename afterAll afterEach alert assert atob beforeAll beforeEach btoa clearTimeout close confirm console crypto describe document escape event
	expect exports fetch focus global history isFinite isNaN it jest location module name navigator open origin parent parseFloat parseInt performance print
	process prompt queueMicrotask requestAnimationFrame require screen scroll self setImmediate setTimeout status stop structuredClone test top unescape vi window`)

var isSampleFolder = lang.Words("testdata fixtures __fixtures__ __testfixtures__ template templates")

var projectFiles = map[string]func([]byte) error{
	"package.json": checkJSON, "tsconfig*.json": checkJSON, "jsconfig*.json": checkJSON, "pnpm-workspace.yaml": checkYAML,
}

// isTypeScriptFile tells the files that the compiler checks from those in JavaScript.
func isTypeScriptFile(file string) bool {
	return strings.Contains(strings.ToLower(path.Ext(file)), "ts")
}

var isReactProp = lang.Words("children key ref")

// IsPredeclared implements lang.Library.
func (*Language) IsPredeclared(name string) bool { return isGlobal(name) }

// IsUniversalMember implements lang.Library.
func (*Language) IsUniversalMember(name string) bool { return isOnEveryObject(name) }

// IsCompiled implements lang.Strictness.
func (*Language) IsCompiled(file string) bool { return isTypeScriptFile(file) }

// ChecksCalls implements lang.Strictness. JavaScript takes any number of arguments.
func (*Language) ChecksCalls(file string) bool { return isTypeScriptFile(file) }

// ChecksReads implements lang.Strictness. In JavaScript, a missing member reads as undefined.
func (*Language) ChecksReads(file string) bool { return isTypeScriptFile(file) }

// IsFrameworkMember implements lang.Strictness.
func (*Language) IsFrameworkMember(name string) bool { return isReactProp(name) }

// MissingModule implements lang.Absences.
func (*Language) MissingModule(c lang.Checkout, from *lang.File, specifier string) lang.Lack {
	return missingModule(c, from, specifier)
}

// UnmappedModule implements lang.Absences.
func (*Language) UnmappedModule(r lang.Reader, from *lang.File, specifier string) lang.Certainty {
	return unmappedModule(r, from, specifier)
}

// MissingName implements lang.Absences.
func (*Language) MissingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Lack {
	return missingName(c, from, module, name)
}

// ProjectFiles implements lang.Absences.
func (*Language) ProjectFiles() map[string]func([]byte) error { return projectFiles }

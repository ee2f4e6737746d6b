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

var editRules = lang.EditRules{
	Compiled:   func(file string) bool { return strings.Contains(strings.ToLower(path.Ext(file)), "ts") },
	LooseCalls: true,
	Fallbacks:  []string{indexKey},
	Predefined: func(name string, isMember bool) bool {
		return isMember && isOnEveryObject(name) || !isMember && isGlobal(name)
	},
	Promise:       "Promise",
	Then:          "then",
	OnAwaitable:   lang.Words("then catch finally"),
	OnClass:       lang.Words("apply bind call length name"),
	IsImplicit:    lang.Words("children key ref"),
	DefaultProps:  "defaultProps",
	MissingModule: missingModule,
	MissingName:   missingName,
	IsSample:      func(file string) bool { return lang.HasFolder(file, isSampleFolder) },
	ProjectFiles: map[string]func([]byte) error{
		"package.json": checkJSON, "tsconfig*.json": checkJSON, "jsconfig*.json": checkJSON, "pnpm-workspace.yaml": checkYAML,
	},

	UnmappedModule: unmappedModule,
}

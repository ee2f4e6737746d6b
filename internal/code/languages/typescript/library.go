package typescript

import (
	"embed"
	"strings"

	"xfile/internal/code/lang"
)

// This file implements lang.Library: what a program can use without installing it.

// Builtins implements lang.Library.
func (*Language) Builtins() string { return builtins }

//go:embed stubs/*.stub
var stubs embed.FS

// Stub implements lang.Library. It takes a package's default export for the package, as bundlers do.
func (*Language) Stub(module string) lang.Stub {
	module = strings.TrimSuffix(module, ".default")
	content, _ := stubs.ReadFile("stubs/" + module + ".stub") // most modules have none
	return lang.Stub{Module: module, Text: string(content), Extension: ".ts"}
}

// IsPredeclared implements lang.Library.
func (*Language) IsPredeclared(name string) bool { return isGlobal(name) }

// isGlobal has the globals of JavaScript, browsers, Node and test runners that a project is likely to
// have had its own version of.
var isGlobal = lang.Words(`AbortController AbortSignal AggregateError Array Awaited BigInt Blob Boolean Buffer
	Cache Comment CustomEvent Date Disposable Document Element Error Event EventTarget Exclude Extract File FormData
	Function Headers Image Iterable Iterator JSON Location Map Math NoInfer Node NonNullable Notification Number
	Object Omit Option Parameters Partial Pick Promise Proxy Range Readonly Record Reflect RegExp Request Required
	Response ReturnType Selection Set Storage String Symbol Text TextDecoder TextEncoder URL URLSearchParams WeakMap
	WeakRef WeakSet WebSocket Window Worker __dirname __filename afterAll afterEach alert assert atob beforeAll
	beforeEach btoa clearTimeout close confirm console crypto describe document escape event expect exports fetch
	focus global history isFinite isNaN it jest location module name navigator open origin parent parseFloat parseInt
	performance print process prompt queueMicrotask requestAnimationFrame require screen scroll self setImmediate
	setTimeout status stop structuredClone test top unescape vi window`)

// IsUniversalMember implements lang.Library.
func (*Language) IsUniversalMember(name string) bool { return isOnEveryObject(name) }

var isOnEveryObject = lang.Words(`constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString
	toString valueOf prototype`)

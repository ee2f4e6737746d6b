// Package python is everything that xfile knows about Python.
package python

import (
	"embed"
	"regexp"
	"strings"

	"xfile/internal/code/lang"
)

// Language implements lang.Language.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "python" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return extensions }

var extensions = []string{".py", ".pyi", ".pyw"}

// PEP 263 allows the declaration on the first line, or on the second after a comment.
var codingLine = regexp.MustCompile(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

// Encoding implements lang.Language.
func (Language) Encoding(head []byte) string {
	if match := codingLine.FindSubmatch(head[:min(len(head), 1024)]); match != nil {
		return string(match[1])
	}
	return ""
}

// Rules implements lang.Language.
func (Language) Rules() *lang.Rules { return rules }

var rules = &lang.Rules{
	Stub: stub, StubExtension: ".pyi", Builtins: "builtins", Forms: forms,

	String: "str", Number: "int", Tuple: "tuple", Variadic: "tuple", Keywords: "dict", Callable: "_Callable",
	Awaitable: "Awaitable", Generator: "Iterator", AsyncGenerator: "AsyncIterator",

	Constructor: "__init__", Call: "__call__", Index: "__getitem__", Await: "_result", Descriptor: "__get__",
	Enter: "__enter__", AsyncEnter: "__aenter__", ClassOfInstance: "__class__",
	Iterate: []string{"__iter__", "__next__"}, AsyncIterate: []string{"__aiter__", "__anext__"},

	SupplierFiles: fixtureFiles, SupplierPrefix: fixturePrefix,

	Order:          lang.C3,
	IsPrivate:      isMangled,
	StarTakes:      func(name string) bool { return !strings.HasPrefix(name, "_") },
	Implementation: func(path string) string { return strings.TrimSuffix(path, "i") },
	Everyday:       isEveryday,
	Construction: func(class string, arguments []string) string {
		return "class " + class + "(" + strings.Join(arguments, ", ") + ")"
	},
	Comment: "#", Edits: editRules, TestCommand: testCommand,
}

// isMangled reports a name that Python prefixes with its class's.
func isMangled(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

var forms = map[string]lang.Form{
	"typing.Union": lang.FormUnion, "typing.Optional": lang.FormUnion,
	"typing.Annotated": lang.FormWrapper, "typing.ClassVar": lang.FormWrapper, "typing.Final": lang.FormWrapper,
	"typing.Required": lang.FormWrapper, "typing.NotRequired": lang.FormWrapper, "typing.ReadOnly": lang.FormWrapper,
	"dataclasses.InitVar": lang.FormWrapper,
	"typing.Callable":     lang.FormCallable,
	"typing.Type":         lang.FormClass, "builtins.type": lang.FormClass,
	"typing.Literal":   lang.FormLiteral,
	"typing.TypeGuard": lang.FormGuard, "typing.TypeIs": lang.FormGuard,
	"typing.cast":    lang.FormCast,
	"typing.Generic": lang.FormTypeParameters, "typing.Protocol": lang.FormTypeParameters,
	"builtins.object": lang.FormMarker, "abc.ABC": lang.FormMarker,
	"enum.Enum": lang.FormEnum, "enum.IntEnum": lang.FormEnum, "enum.StrEnum": lang.FormEnum,
	"typing.NamedTuple": lang.FormNamedTuple, "typing.TypedDict": lang.FormKeyedRecord, "pydantic.BaseModel": lang.FormModel,
	"typing.Any": lang.FormAnything,
	"enum.Flag":  lang.FormEnum, "enum.IntFlag": lang.FormEnum,
}

//go:embed stubs/*.pyi
var stubs embed.FS

var sameAs = map[string]string{"typing_extensions": "typing", "collections.abc": "typing"}

func stub(module string) (name, text string) {
	if same, ok := sameAs[module]; ok {
		module = same
	}
	content, _ := stubs.ReadFile("stubs/" + module + ".pyi")
	return module, string(content)
}

package python

import (
	"strings"

	"xfile/internal/code/lang"
)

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

var editRules = lang.EditRules{
	Compiled:  func(string) bool { return false },
	Fallbacks: []string{"__getattr__", "__getattribute__"},
	Creator:   "__new__",
	Predefined: func(name string, isMember bool) bool {
		isError := strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Warning")
		return isSpecial(name) || !isMember && (isBuiltin(name) || isError && isBuiltinError(name))
	},
	Transparent: lang.Words(`abc.abstractmethod functools.wraps functools.cache functools.lru_cache functools.total_ordering
		contextlib.contextmanager contextlib.asynccontextmanager typing.override typing.final typing.no_type_check
		typing.runtime_checkable typing.deprecated warnings.deprecated`),
	RunsWhenAwaited: true,
	OnAwaitable:     lang.Words("close send throw cr_await cr_code cr_frame cr_running"),
	OnClass:         lang.Words("mro register"),
	AbstractMembers: "__abstractmethods__",
	FillsFields:     lang.Words("pydantic.model_validator pydantic.root_validator"),
	IsSample: func(file string) bool {
		return lang.HasFolder(file, lang.Words("testdata")) || strings.Contains(file, "{{")
	},
	ProjectFiles: map[string]func([]byte) error{"pyproject.toml": checkPyproject},

	// It may be installed, or on a path that is set at run time.
	UnmappedModule: func(lang.Reader, *lang.File, string) lang.Certainty { return lang.Probable },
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

func stub(module string) (name, text string) {
	if same, ok := sameAs[module]; ok {
		module = same
	}
	content, _ := stubs.ReadFile("stubs/" + module + ".pyi")
	return module, string(content)
}

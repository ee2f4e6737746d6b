package python

import (
	"strings"

	"xfile/internal/code/lang"
)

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
	MissingModule:   missingModule,
	MissingName:     missingName,
	IsSample: func(file string) bool {
		return lang.HasFolder(file, lang.Words("testdata")) || strings.Contains(file, "{{")
	},
	ProjectFiles: map[string]func([]byte) error{"pyproject.toml": checkPyproject},

	// It may be installed, or on a path that is set at run time.
	UnmappedModule: func(lang.Reader, *lang.File, string) lang.Certainty { return lang.Probable },
}

// isSpecial reports a name such as __doc__, which Python may define by itself.
func isSpecial(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

func isPlaceholder(body node, decorated decoration) bool {
	first := body.First()
	if first.Kind() == "expression_statement" && first.First().Kind() == "string" {
		first = first.Next()
	}
	return first.Kind() == "raise_statement" || strings.Contains(decorated.shown, "abstractmethod")
}

var isBuiltin = lang.Words(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
	copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex
	id input int isinstance issubclass iter len license list locals map max memoryview min next object oct open ord pow print property
	quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip _
	BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup GeneratorExit KeyboardInterrupt NotImplemented
	StopAsyncIteration StopIteration SystemExit`)

var errorStems = lang.Words(`Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer Bytes ChildProcess Connection ConnectionAborted
	ConnectionRefused ConnectionReset Deprecation EOF Encoding Environment FileExists FileNotFound FloatingPoint Future IO Import Indentation
	Index Interrupted IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow PendingDeprecation Permission
	ProcessLookup PythonFinalization Recursion Reference Resource Runtime Syntax System Tab Timeout Type UnboundLocal Unicode UnicodeDecode
	UnicodeEncode UnicodeTranslate User Value Windows ZeroDivision`)

func isBuiltinError(name string) bool {
	return name == "Warning" || errorStems(strings.TrimSuffix(strings.TrimSuffix(name, "Error"), "Warning"))
}

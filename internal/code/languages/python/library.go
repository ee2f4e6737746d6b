package python

import (
	"embed"
	"strings"

	"xfile/internal/code/lang"
)

// This file implements lang.Library: what a Python program can use without installing it.

// Builtins implements lang.Library.
func (Language) Builtins() string { return builtins }

//go:embed stubs/*.pyi
var stubs embed.FS

// sameAs maps a module to another whose stub describes it too.
var sameAs = map[string]string{"typing_extensions": "typing", "collections.abc": "typing"}

// Stub implements lang.Library.
func (Language) Stub(module string) lang.Stub {
	if same, ok := sameAs[module]; ok {
		module = same
	}
	content, _ := stubs.ReadFile("stubs/" + module + ".pyi") // most modules have none
	return lang.Stub{Module: module, Text: string(content), Extension: ".pyi"}
}

// IsPredeclared implements lang.Library.
func (Language) IsPredeclared(name string) bool {
	return isSpecial(name) || isBuiltin(name) || isBuiltinError(name)
}

// IsUniversalMember implements lang.Library.
func (Language) IsUniversalMember(name string) bool { return isSpecial(name) }

// isSpecial reports a name such as __doc__, which Python may define by itself.
func isSpecial(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// isBuiltinError reports a built-in class whose name ends in Error or Warning.
func isBuiltinError(name string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(name, "Error"), "Warning")
	return name == "Warning" || stem != name && isErrorStem(stem)
}

var isBuiltin = lang.Words(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
	copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex
	id input int isinstance issubclass iter len license list locals map max memoryview min next object oct open ord pow print property
	quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip _
	BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup GeneratorExit KeyboardInterrupt NotImplemented
	StopAsyncIteration StopIteration SystemExit`)

var isErrorStem = lang.Words(`Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer Bytes ChildProcess Connection ConnectionAborted
	ConnectionRefused ConnectionReset Deprecation EOF Encoding Environment FileExists FileNotFound FloatingPoint Future IO Import Indentation
	Index Interrupted IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow PendingDeprecation Permission
	ProcessLookup PythonFinalization Recursion Reference Resource Runtime Syntax System Tab Timeout Type UnboundLocal Unicode UnicodeDecode
	UnicodeEncode UnicodeTranslate User Value Windows ZeroDivision`)

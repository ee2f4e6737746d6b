package python

import (
	"strings"

	"xfile/internal/code/lang"
)

// isSpecial reports a name such as __doc__, which Python may define by itself.
func isSpecial(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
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

var projectFiles = map[string]func([]byte) error{"pyproject.toml": checkPyproject}

// IsPredeclared implements lang.Library.
func (Language) IsPredeclared(name string) bool {
	isError := strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Warning")
	return isSpecial(name) || isBuiltin(name) || isError && isBuiltinError(name)
}

// IsUniversalMember implements lang.Library.
func (Language) IsUniversalMember(name string) bool { return isSpecial(name) }

// IsCompiled implements lang.Strictness.
func (Language) IsCompiled(string) bool { return false }

// ChecksCalls implements lang.Strictness.
func (Language) ChecksCalls(string) bool { return true }

// ChecksReads implements lang.Strictness.
func (Language) ChecksReads(string) bool { return true }

// IsFrameworkMember implements lang.Strictness.
func (Language) IsFrameworkMember(string) bool { return false }

// MissingModule implements lang.Absences.
func (Language) MissingModule(c lang.Checkout, from *lang.File, specifier string) lang.Lack {
	return missingModule(c, from, specifier)
}

// UnmappedModule implements lang.Absences. The module may be installed, or on a path that is set at run time.
func (Language) UnmappedModule(lang.Reader, *lang.File, string) lang.Certainty { return lang.Probable }

// MissingName implements lang.Absences.
func (Language) MissingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Lack {
	return missingName(c, from, module, name)
}

// ProjectFiles implements lang.Absences.
func (Language) ProjectFiles() map[string]func([]byte) error { return projectFiles }

package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/facts"
	"xfile/internal/lang"
)

var editRules = lang.EditRules{
	Compiled:  func(string) bool { return false },
	Fallbacks: []string{"__getattr__", "__getattribute__"},
	Creator:   "__new__",
	Predefined: func(name string, isMember bool) bool {
		isError := strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Warning")
		return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") || !isMember && (isBuiltin(name) || isError && isBuiltinError(name))
	},
	Transparent: lang.Words(`abc.abstractmethod functools.wraps functools.cache functools.lru_cache functools.total_ordering
		contextlib.contextmanager contextlib.asynccontextmanager typing.override typing.final typing.no_type_check
		typing.runtime_checkable typing.deprecated warnings.deprecated`),
	RunnableTest: func(file, name string) string {
		parts := strings.Split(name, ".")
		switch base := path.Base(file); {
		case strings.HasPrefix(parts[len(parts)-1], "test"):
			file += "::" + strings.Join(parts, "::")
		case !strings.HasPrefix(base, "test") && !strings.HasSuffix(base, "_test.py"):
			return ""
		case len(parts) > 1 && strings.Contains(parts[0], "Test"):
			file += "::" + parts[0]
		}
		return "pytest " + lang.ShellWord(file)
	},
}

func isPlaceholder(body node, decorated decoration) bool {
	first := body.First()
	if first.Kind() == "expression_statement" && first.First().Kind() == "string" {
		first = first.Next()
	}
	return first.Kind() == "raise_statement" || strings.Contains(decorated.shown, "abstractmethod")
}

// raisedIfMissing names the exceptions that each kind of reference raises.
var raisedIfMissing = map[facts.Op][]string{
	facts.OpImport: {"ImportError", "ModuleNotFoundError"}, facts.OpExport: {"ImportError"},
	facts.OpMember: {"AttributeError"}, facts.OpName: {"NameError"},
}

// tolerate marks the references from first on whose failure a try statement catches.
func (w *walker) tolerate(statement node, first int) {
	for clause := range statement.Children() {
		caught := clause.First()
		if !strings.HasPrefix(clause.Kind(), "except") || caught.Kind() == "block" {
			continue
		}
		for op, exceptions := range raisedIfMissing {
			if !slices.ContainsFunc(exceptions, func(name string) bool { return strings.Contains(caught.Text(), name) }) {
				continue
			}
			for i := first; i < len(w.Exprs); i++ {
				if w.Exprs[i].Op == op {
					w.Exprs[i].Flags |= facts.Tolerated
				}
			}
		}
	}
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

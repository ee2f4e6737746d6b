package typescript

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"xfile/internal/code/lang"
)

// This file says which mistakes make a program fail, and which habits its programmers have.

// IsCompiled implements lang.Strictness.
func (*Language) IsCompiled(file string) bool { return isTypeScriptFile(file) }

// isTypeScriptFile tells the files that the compiler checks from those in JavaScript.
func isTypeScriptFile(file string) bool {
	return strings.Contains(strings.ToLower(path.Ext(file)), "ts")
}

// ChecksCalls implements lang.Strictness. JavaScript takes any number of arguments.
func (*Language) ChecksCalls(file string) bool { return isTypeScriptFile(file) }

// ChecksReads implements lang.Strictness. In JavaScript, a missing member reads as undefined.
func (*Language) ChecksReads(file string) bool { return isTypeScriptFile(file) }

// IsFrameworkMember implements lang.Strictness.
func (*Language) IsFrameworkMember(name string) bool { return isReactProp(name) }

var isReactProp = lang.Words("children key ref")

// LooksUpByName implements lang.Conventions. Code writes object["name"] instead, which the facts record.
func (*Language) LooksUpByName(string) bool { return false }

// IsMixin implements lang.Conventions.
func (*Language) IsMixin(class string) bool { return strings.Contains(class, "Mixin") }

// IsInternal implements lang.Conventions. Runtimes and compilers use such names: __proto__, __esModule.
func (*Language) IsInternal(name string) bool { return strings.HasPrefix(name, "__") }

// IsUnlikelyGlobal implements lang.Conventions. The globals of libraries are nearly all single words
// or types, so a name in lower camel case is more likely the project's.
func (*Language) IsUnlikelyGlobal(function string) bool {
	first, _ := utf8.DecodeRuneInString(function)
	return unicode.IsLower(first) && strings.ContainsFunc(function, unicode.IsUpper)
}

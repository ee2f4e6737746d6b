package golang

import (
	"embed"
	"strings"

	"xfile/internal/code/lang"
)

// This file implements lang.Library: what a Go program can use without downloading it.

const builtins = "builtin"

// Builtins implements lang.Library.
func (Language) Builtins() string { return builtins }

//go:embed stubs/*.stub
var stubs embed.FS

// Stub implements lang.Library.
func (Language) Stub(module string) lang.Stub {
	name := strings.ReplaceAll(module, "/", "_")
	content, _ := stubs.ReadFile("stubs/" + name + ".stub") // most packages have none
	return lang.Stub{Module: module, Text: string(content), Extension: ".go"}
}

// IsPredeclared implements lang.Library.
func (Language) IsPredeclared(name string) bool { return isPredeclared(name) }

var isPredeclared = lang.Words(`any append bool byte cap clear close comparable complex complex64 complex128 copy
	delete error false float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil panic print
	println real recover rune string true uint uint8 uint16 uint32 uint64 uintptr`)

// IsUniversalMember implements lang.Library.
func (Language) IsUniversalMember(string) bool { return false }

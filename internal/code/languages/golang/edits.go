package golang

import (
	"xfile/internal/code/lang"
)

var isPredeclared = lang.Words(`any append bool byte cap clear close comparable complex complex64 complex128 copy delete error false float32 float64
	imag int int8 int16 int32 int64 iota len make max min new nil panic print println real recover rune string true uint uint8 uint16 uint32 uint64 uintptr`)

var projectFiles = map[string]func([]byte) error{"go.mod": checkGoMod, "go.work": checkGoWork}

// IsPredeclared implements lang.Library.
func (Language) IsPredeclared(name string) bool { return isPredeclared(name) }

// IsUniversalMember implements lang.Library.
func (Language) IsUniversalMember(string) bool { return false }

// IsCompiled implements lang.Strictness.
func (Language) IsCompiled(string) bool { return true }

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

// UnmappedModule implements lang.Absences.
func (Language) UnmappedModule(r lang.Reader, from *lang.File, specifier string) lang.Certainty {
	return unmappedModule(r, from, specifier)
}

// MissingName implements lang.Absences.
func (Language) MissingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Lack {
	return missingName(c, from, module, name)
}

// ProjectFiles implements lang.Absences.
func (Language) ProjectFiles() map[string]func([]byte) error { return projectFiles }

package golang

import (
	"xfile/internal/code/lang"
)

var isPredeclared = lang.Words(`any append bool byte cap clear close comparable complex complex64 complex128 copy delete error false float32 float64
	imag int int8 int16 int32 int64 iota len make max min new nil panic print println real recover rune string true uint uint8 uint16 uint32 uint64 uintptr`)

var editRules = lang.EditRules{
	Compiled:      func(string) bool { return true },
	Predefined:    func(name string, isMember bool) bool { return !isMember && isPredeclared(name) },
	CountsResults: true,
	MissingModule: missingModule,
	MissingName:   missingName,
	IsSample:      isSample,
	ProjectFiles:  map[string]func([]byte) error{"go.mod": checkGoMod, "go.work": checkGoWork},

	UnmappedModule: unmappedModule,
}

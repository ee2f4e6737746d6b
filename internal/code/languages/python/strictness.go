package python

import (
	"strings"

	"xfile/internal/code/lang"
)

// This file says which mistakes make a Python program fail, and which habits its programmers have.

// IsCompiled implements lang.Strictness.
func (Language) IsCompiled(string) bool { return false }

// ChecksCalls implements lang.Strictness. The wrong arguments raise a TypeError.
func (Language) ChecksCalls(string) bool { return true }

// ChecksReads implements lang.Strictness. A missing member raises an AttributeError.
func (Language) ChecksReads(string) bool { return true }

// IsFrameworkMember implements lang.Strictness.
func (Language) IsFrameworkMember(string) bool { return false }

// LooksUpByName implements lang.Conventions.
func (Language) LooksUpByName(function string) bool { return isReflectiveLookup(function) }

var isReflectiveLookup = lang.Words("getattr hasattr delattr attrgetter methodcaller")

// IsMixin implements lang.Conventions.
func (Language) IsMixin(class string) bool { return strings.Contains(class, "Mixin") }

// IsInternal implements lang.Conventions. Two underscores start the special names and the mangled ones.
func (Language) IsInternal(name string) bool { return strings.HasPrefix(name, "__") }

// IsUnlikelyGlobal implements lang.Conventions. Libraries are imported, and do not add to the built-in names.
func (Language) IsUnlikelyGlobal(string) bool { return true }

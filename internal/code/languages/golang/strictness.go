package golang

import "xfile/internal/code/lang"

// This file says which mistakes make a Go program fail, and which habits its programmers have.

// IsCompiled implements lang.Strictness.
func (Language) IsCompiled(string) bool { return true }

// ChecksCalls implements lang.Strictness.
func (Language) ChecksCalls(string) bool { return true }

// ChecksReads implements lang.Strictness.
func (Language) ChecksReads(string) bool { return true }

// IsFrameworkMember implements lang.Strictness.
func (Language) IsFrameworkMember(string) bool { return false }

// LooksUpByName implements lang.Conventions.
func (Language) LooksUpByName(function string) bool { return isReflectiveLookup(function) }

var isReflectiveLookup = lang.Words("MethodByName FieldByName")

// IsMixin implements lang.Conventions. An embedded type cannot reach the type around it.
func (Language) IsMixin(string) bool { return false }

// IsInternal implements lang.Conventions. What is not exported is still meant for its own package.
func (Language) IsInternal(string) bool { return false }

// IsUnlikelyGlobal implements lang.Conventions. No library can declare a global.
func (Language) IsUnlikelyGlobal(string) bool { return true }

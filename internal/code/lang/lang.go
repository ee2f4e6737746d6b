// Package lang is the contract between the graph and each language. The graph never asks
// which language a file is in. It asks the language the questions that are listed here.
//
// The questions about types are in package infer, as its Policies.
package lang

import "xfile/internal/code/facts"

// Language answers every question whose answer differs from one language to the next.
type Language interface {
	Syntax
	Modules
	Library
	Declarations
	Strictness
	Conventions
	Absences
	Tests
	Wording
}

// Syntax turns a file's text into facts.
type Syntax interface {
	// Name is the language's identifier, as in LSP.
	Name() string
	// Family is equal for languages that import each other's files and share a library.
	Family() string
	// Extensions lists the endings of its files, in lower case with the dot. The first that fits counts.
	Extensions() []string
	// Encoding returns the encoding that a file's first bytes declare, or "".
	Encoding(head []byte) string
	// Analyze returns the facts blob of a text. It depends on nothing else.
	Analyze(extension, text string) ([]byte, error)
}

// Modules says which files an import or a name leads to.
type Modules interface {
	// Import finds the module that a specifier means in a file.
	Import(r Reader, from *File, specifier string) Module
	// Providers returns the files of a module that may export a name, in order of
	// precedence. origin is the file being resolved, whose platform and tests count.
	Providers(r Reader, origin *File, module Module, name string) []string
	// Submodule finds the module that a name means as a member of another.
	Submodule(r Reader, from *File, module Module, name string) Module
	// Ambient returns the modules that supply the names which a file does not bind.
	Ambient(r Reader, from *File) []Module
	// Package returns the module with whose other files a file shares its top-level
	// names. It reports false for a file that is a module of its own.
	Package(f *File) (Module, bool)
	// ImportName returns the word by which an import names a file.
	ImportName(path string) string
	// NameInSpecifier returns the word by which a specifier names its module, as ImportName would
	// give it. It returns "" if the specifier has none, like "..".
	NameInSpecifier(specifier string) string
	// IsRelative reports a specifier whose meaning depends on the file that it stands in.
	IsRelative(specifier string) bool
	// IsDefaultExport reports a declaration's name that importers do not spell, since it stands for its module.
	IsDefaultExport(name string) bool
	// ModulesAreValues reports whether a variable or a parameter can hold a module.
	ModulesAreValues() bool
}

// Library describes what a program can use without declaring or installing it.
type Library interface {
	// Builtins is the name of the external module that holds the language's own types and functions.
	Builtins() string
	// Stub returns the built-in description of an external module.
	Stub(module string) Stub
	// IsPredeclared reports a name that any file can use without an import.
	IsPredeclared(name string) bool
	// IsUniversalMember reports a member that any object may have.
	IsUniversalMember(name string) bool
}

// Stub describes an external module, in the language itself.
type Stub struct {
	// Module is the module's usual name, which may not be the one that was asked for.
	Module string
	// Text is empty if there is no description. It is analysed as a file with that Extension.
	Text, Extension string
}

// Declarations says what a declaration means to the code that uses it.
type Declarations interface {
	// Visibility says how far from its file a declaration can be used.
	Visibility(f *File, id facts.DeclID) Visibility
	// IsConstructor reports the name of the method that runs when an object is made.
	IsConstructor(name string) bool
	// CanOverride reports whether a method of some name replaces a base's method of that name.
	CanOverride(name string) bool
	// MergesDeclarations reports whether two declarations of one name add up to one type or namespace.
	MergesDeclarations() bool
	// IsMatchedByMembers reports a kind of type for which anything with the same members may stand.
	IsMatchedByMembers(kind facts.Kind) bool
	// HasImplicitInterfaces reports whether a type implements an interface without saying so, and never says so.
	HasImplicitInterfaces() bool
	// HasKeywordArguments reports whether a call may name a parameter.
	HasKeywordArguments() bool
}

// Visibility is how far from its file a declaration can be used.
type Visibility uint8

// The visibilities.
const (
	Public Visibility = iota
	PackagePrivate
	FilePrivate
)

// Strictness says which mistakes make a program fail.
type Strictness interface {
	// IsCompiled reports a file that a compiler checks. In any other, a member may also
	// come from a subclass, or be set from outside.
	IsCompiled(path string) bool
	// ChecksCalls reports a file in which a call with the wrong number of arguments is an error.
	ChecksCalls(path string) bool
	// ChecksReads reports a file in which merely reading a member that does not exist is an error.
	ChecksReads(path string) bool
	// IsFrameworkMember reports a member that a framework may add to a type of the project.
	IsFrameworkMember(name string) bool
}

// Conventions knows the habits of a language's programmers. Nothing enforces them, so they never
// make a relationship. They only weigh whether a doubt is worth telling.
type Conventions interface {
	// LooksUpByName reports a function that finds a member by a string, as getattr does.
	LooksUpByName(function string) bool
	// IsMixin reports the name of a class that is meant to use the members of its subclasses.
	IsMixin(class string) bool
	// IsInternal reports a name that other code is not meant to use, and that is therefore never suggested.
	IsInternal(name string) bool
	// IsUnlikelyGlobal reports a function's name of a form that libraries seldom give their globals.
	IsUnlikelyGlobal(function string) bool
}

// Tests knows a language's conventions for tests.
type Tests interface {
	// IsTest reports whether a file is a test or supports tests.
	IsTest(r Reader, path string) bool
	// IsSample reports a file that is input for a test or a generator, and need not work where it lies.
	IsSample(path string) bool
	// TestCommand returns a shell command, for the checkout's root, that runs the tests around a
	// declaration, or "" for a file that only supports tests.
	TestCommand(r Reader, test Test) string
}

// Wording writes the text that is shown in a language's own manner.
type Wording interface {
	// CommentPrefix starts a comment that runs to the end of the line.
	CommentPrefix() string
	// Construction words a class as its callers see it, or returns "" if classes have no constructors.
	Construction(class string, parameters []string) string
}

// Skimmer is a language that can list a file's top-level names without parsing it. That
// pays where a name may be in any file of a package.
type Skimmer interface {
	// Skim reports false if something in the text is irregular. The outline shares no memory with the text.
	Skim(text string) (outline Outline, regular bool)
}

// Vendorer is a language whose projects may keep the source of their dependencies among their own.
type Vendorer interface {
	// IsVendored reports a folder of dependencies, which resolves on demand but is not indexed.
	IsVendored(r Reader, folder string) bool
}

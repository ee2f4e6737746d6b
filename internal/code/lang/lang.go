// Package lang is the contract between the graph and each language. The graph
// never asks which language it has: what differs comes from here.
package lang

import (
	"strings"

	"xfile/internal/code/facts"
)

// Language is all that is particular to one language.
type Language interface {
	// Name is the language's identifier, as in LSP.
	Name() string
	// Extensions lists the endings of its files, in lower case with the dot. The first that fits counts.
	Extensions() []string
	// Encoding returns the encoding that a file's first bytes declare, or "".
	Encoding(head []byte) string
	// Analyze returns the facts blob of a text. It depends on nothing else.
	Analyze(extension, text string) ([]byte, error)

	// Import finds the module that a specifier means in a file.
	Import(r Reader, from *File, specifier string) Module
	// Providers returns the files of a module that may export a name, in order of
	// precedence. origin is the file being resolved, whose platform and tests count.
	Providers(r Reader, origin *File, module Module, name string) []string
	// Submodule finds the module that a name means as a member of another.
	Submodule(r Reader, from *File, module Module, name string) Module
	// Ambient returns the modules that supply the names which a file does not bind.
	// With Rules.MethodsBesideType, the first is the one that the file is part of.
	Ambient(r Reader, from *File) []Module
	// IsTest reports whether a file is a test or supports tests.
	IsTest(r Reader, path string) bool
	// Rules gives inference the language's conventions.
	Rules() *Rules
}

// File is a source file's facts at a path.
type File struct {
	*facts.File
	// Path is relative to the checkout, with slashes. For a built-in file it is
	// the name of the module that it describes.
	Path     string
	Language Language
	// Builtin files describe the language's library, and are no part of the project.
	Builtin bool
}

// Module is a set of files that is imported as one. The zero Module is one that
// could not be found.
type Module struct {
	Files []string
	// Folders hold its submodules, or its files if Providers finds them by name.
	Folders []string
	// Package selects among the files of a folder that holds several modules.
	Package string
	// External is the name of a module that is not in the project.
	External string
}

// InProject reports whether the module was found in the checkout.
func (m Module) InProject() bool { return len(m.Files)+len(m.Folders) > 0 }

// Reader is the only way to look beyond a file. It records what was read, misses
// included, so that a result is recomputed exactly when one of its inputs changes.
// Paths are relative to the checkout, whose root is "."; nothing exists outside it.
type Reader interface {
	// Kind says what is at a path.
	Kind(path string) EntryKind
	// List returns a folder's entries, sorted. Prefer Kind, which depends on less.
	List(folder string) []Entry
	// Source returns a source file, or nil. The caller may look at its Header only.
	Source(path string) *File
	// Outlines skims source files that List has given, which costs far less than their Source.
	// It is for languages that have Rules.Skim.
	Outlines(paths []string) []Outline
	// Export returns what a file exports under a name, or 0. The caller may look
	// at everything reachable from it.
	Export(file *File, name string) facts.ExprID
	// Exports returns the names that a file exports.
	Exports(file *File) []string
	// Config returns a settings file as its format parses it, or nil.
	Config(path string, format *Format) any
	// Find returns the paths that a catalog of a folder lists under a name.
	Find(catalog *Catalog, folder, name string) []string
	// SourceRoots returns the import roots that the user has set.
	SourceRoots() []string
}

// Outline is what a file offers to the others of its module.
type Outline struct {
	Package, Constraint string
	// Exports has their names, each followed by a space.
	Exports string
}

// OutlineOf is for a file that could not be skimmed.
func OutlineOf(f *facts.File) Outline {
	var exports strings.Builder
	for _, export := range f.Entries(f.Detail(facts.Module).Members) {
		exports.WriteString(f.Text(export.Name) + " ")
	}
	return Outline{strings.Clone(f.Text(f.Package)), strings.Clone(f.Text(f.Constraint)), exports.String()}
}

// EntryKind is what a path names.
type EntryKind uint8

// The kinds of entry.
const (
	Missing EntryKind = iota
	RegularFile
	Folder
)

// Entry is one item of a folder.
type Entry struct {
	Name string
	Kind EntryKind
	// IsLink marks another name for something else in the checkout. A walk must not follow it.
	IsLink bool
}

// Format parses one kind of settings file. The result is cached with the file, and
// must not be changed.
type Format struct {
	Parse func(text []byte) any
}

// Catalog maps names to paths, for look-ups that would otherwise read many files or
// folders each time. It is built on first use and shared by all who ask.
type Catalog struct {
	Build func(r Reader, folder string) map[string][]string
}

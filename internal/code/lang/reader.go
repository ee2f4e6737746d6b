package lang

import (
	"strings"

	"xfile/internal/code/facts"
)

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
	// It is for a language that is a Skimmer.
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
	// Package and Constraint are the file's package clause and build constraint.
	Package, Constraint string
	// Exports has the exported names, each followed by a space. One string keeps outlines comparable.
	Exports string
}

// OutlineOf makes an outline from the facts of a file that could not be skimmed. It shares no memory with them.
func OutlineOf(f *facts.File) Outline {
	var exports strings.Builder
	for _, export := range f.Entries(f.Detail(facts.Module).Members) {
		exports.WriteString(f.Text(export.Name) + " ")
	}
	return Outline{
		Package:    strings.Clone(f.Text(f.Package)),
		Constraint: strings.Clone(f.Text(f.Constraint)),
		Exports:    exports.String(),
	}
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

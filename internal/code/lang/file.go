package lang

import (
	"slices"

	"xfile/internal/code/facts"
)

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

// SharePackage reports two files that see each other's top-level names without an import.
func SharePackage(a, b *File) bool {
	first, isShared := a.Language.Package(a)
	second, _ := b.Language.Package(b)
	return isShared && first.Package == second.Package && slices.Equal(first.Folders, second.Folders)
}

// HasPackage reports a file that shares its top-level names with others.
func (f *File) HasPackage() bool {
	_, isShared := f.Language.Package(f)
	return isShared
}

// IsCompiled reports a file that a compiler checks.
func (f *File) IsCompiled() bool { return f.Language.IsCompiled(f.Path) }

// IsSample reports a file that is input for a test or a generator, and need not work where it lies.
func (f *File) IsSample() bool { return f.Language.IsSample(f.Path) }

// Package facts defines what is known about one file without looking at any other.
//
// Facts are flat arrays of fixed-size records that refer to each other by index.
// They hold no tree, path or pointer, so one blob serves every copy of a file's
// content, and the garbage collector has nothing to trace in it. Index 0 of each
// array is an empty record that means "none".
package facts

import (
	"sort"
	"strings"
	"sync/atomic"
)

// Indexes into a File's arrays.
type (
	// Str is a string in the file's table.
	Str int32
	// DeclID is a declaration.
	DeclID int32
	// ExprID is an expression; 0 is one whose value is unknown.
	ExprID int32
	// List is a sequence of ExprIDs or of DeclIDs.
	List int32
	// Table maps names to expressions.
	Table int32
)

// Module is the declaration of the file itself. Its members are the file's exports.
const Module DeclID = 1

// File holds the facts of one file's content. It is immutable.
type File struct {
	Header
	Decls    []Decl
	Exprs    []Expr
	Warnings []Warning

	details []Detail
	lists   []int32
	lines   []int32
	wide    []wideRun
	offsets []int32
	strings string

	// shared caches what identity.go derives from the rest.
	shared atomic.Pointer[sharedNames]
}

// Header is what concerns the file as a whole.
type Header struct {
	Flags FileFlags
	// FirstError is the offset of the first syntax error, given Damaged.
	FirstError int32
	// Skipped says why the file was not analysed, if it was not.
	Skipped Str
	// Package and Constraint are the file's package clause and build constraint.
	Package, Constraint Str
	// Stars lists the modules whose names the file exports as its own, in source order.
	Stars List
	// Public lists the names that a star import of this file takes, given HasPublic.
	Public List
	// Unnamed lists the imports that bind whatever name their module gives itself.
	Unnamed List
	// Globals lists, as strings, the exports that other files see without an import.
	Globals List
	// Suppressed lists the start and the end of each stretch in which a comment silences checkers.
	Suppressed List
}

// FileFlags describe a file.
type FileFlags uint32

const (
	// Damaged files have syntax errors, so a name that is not found may exist.
	Damaged FileFlags = 1 << iota
	// HasPublic files say which names a star import takes.
	HasPublic
	// OpenPublic files may add names to Public in ways that we cannot follow.
	OpenPublic
	// ImportsRelatively marks a file that can only run as part of a package.
	ImportsRelatively
	// Stub files declare and never run.
	Stub
	// OwnDefault files are their own default export, unless they name another.
	OwnDefault
	// OpenExports files may make names at run time that their source does not spell.
	OpenExports
	// SetsMembers files give objects members whose names they compute.
	SetsMembers
	// ListsFallbacks files have a fallback for missing names that takes only those which their strings spell.
	ListsFallbacks
	// CommentTypes files write their types in comments, which nothing need check.
	CommentTypes
)

// Warning is a place where the code may do something that the graph cannot follow.
type Warning struct {
	Kind       WarningKind
	Start, End int32
	// Subject decides, once it is resolved, whether the warning stands. For
	// MonkeyPatching it is the member that is given Value.
	Subject, Value ExprID
	// Text names the culprit as the source spells it.
	Text Str
}

// WarningKind is the pattern behind a Warning.
type WarningKind int32

// The dynamic patterns.
const (
	DynamicDispatch WarningKind = iota
	MonkeyPatching
	ExecEval
	UnusualDecorator
	UnusualMetaclass
	WildcardImport
	DynamicImport
)

// Text returns a string from the table.
func (f *File) Text(s Str) string { return f.strings[f.offsets[s]:f.offsets[s+1]] }

// MayName reports, without a pass over the records, whether any of them could have a name.
func (f *File) MayName(name string) bool { return strings.Contains(f.strings, name) }

// Names returns the names of the declarations and of the expressions, each once.
func (f *File) Names() (names []string) {
	isListed := make([]bool, len(f.offsets))
	add := func(name Str) {
		if !isListed[name] {
			isListed[name] = true
			names = append(names, f.Text(name))
		}
	}
	for i := range f.Decls {
		add(f.Decls[i].Name)
	}
	for i := range f.Exprs {
		add(f.Exprs[i].Name)
	}
	return names
}

// IsSuppressed reports an offset at which a comment silences checkers.
func (f *File) IsSuppressed(offset int32) bool { return f.IsSuppressedWithin(offset, offset+1) }

// IsSuppressedWithin is IsSuppressed for any offset of a span.
func (f *File) IsSuppressedWithin(start, end int32) bool {
	bounds := f.items(int32(f.Suppressed))
	for i := 0; i < len(bounds); i += 2 {
		if bounds[i] < end && start < bounds[i+1] {
			return true
		}
	}
	return false
}

// Name returns a declaration's name.
func (f *File) Name(d DeclID) string { return f.Text(f.Decls[d].Name) }

// Detail returns the parts of a declaration that most do not have.
func (f *File) Detail(d DeclID) *Detail { return &f.details[f.Decls[d].detail] }

// ExprList returns the items of a list of expressions.
func (f *File) ExprList(l List) []ExprID { return cast[ExprID](f.items(int32(l))) }

// DeclList returns the items of a list of declarations.
func (f *File) DeclList(l List) []DeclID { return cast[DeclID](f.items(int32(l))) }

func (f *File) items(at int32) []int32 { return f.lists[at+1 : at+1+f.lists[at]] }

// Entry is one row of a Table.
type Entry struct {
	Name  Str
	Value ExprID
}

// Entries returns a table's rows, sorted by name.
func (f *File) Entries(t Table) []Entry { return cast[Entry](f.items(int32(t))) }

// Lookup returns the value of a member of d, or 0.
func (f *File) Lookup(d DeclID, name string) ExprID {
	entries := f.Entries(f.Detail(d).Members)
	i := sort.Search(len(entries), func(i int) bool { return f.Text(entries[i].Name) >= name })
	if i < len(entries) && f.Text(entries[i].Name) == name {
		return entries[i].Value
	}
	return 0
}

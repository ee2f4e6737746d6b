package lang

import (
	"slices"
	"strings"
)

// EditRules are what it takes to be sure that an edit has broken a use.
type EditRules struct {
	// Compiled reports a file that a compiler checks. In any other, a member may also come
	// from a subclass, or be set from outside.
	Compiled func(path string) bool
	// LooseCalls is set if a call may have any number of arguments, unless both ends are Compiled.
	LooseCalls bool
	// Fallbacks are the members and exports that can stand in for any that is missing.
	Fallbacks []string
	// Creator is a member that can take the making of an object away from its constructor.
	Creator string
	// Predefined reports a global name, or a member of every object, that the platform may supply.
	Predefined func(name string, isMember bool) bool
	// Transparent reports an external decorator that leaves the parameters as they are.
	Transparent func(external string) bool
	// CountsResults is set if a call must take exactly the results that its function has.
	CountsResults bool
	// RunsWhenAwaited is set if calling an asynchronous function does not start it.
	RunsWhenAwaited bool
	// Promise is the built-in class that makes a function asynchronous by being its result, and Then the
	// member by which anything else passes for one.
	Promise, Then string
	// OnAwaitable reports a member of what an asynchronous function returns, and OnClass one
	// that classes and other callable objects have without declaring it.
	OnAwaitable, OnClass func(member string) bool
	// IsImplicit reports a member that a framework may add to a type of the project.
	IsImplicit func(member string) bool
	// DefaultProps is the member in which a component keeps the defaults of its props, and
	// AbstractMembers the one in which a class keeps the names that it still lacks.
	DefaultProps, AbstractMembers string
	// FillsFields reports an external decorator whose method may supply the fields that a caller left out.
	FillsFields func(external string) bool
	// MissingModule judges an import that was not found in the project.
	MissingModule func(c Checkout, from *File, specifier string) Lack
	// UnmappedModule judges an import whose module is still there, but to which the project files no longer lead.
	UnmappedModule func(r Reader, from *File, specifier string) Certainty
	// MissingName judges a name that no analysed file of a module declares. For a method that is
	// declared beside its type, that is Type.method. The module is nil for a name that is not qualified
	// and that the file's own module cannot supply.
	MissingName func(c Checkout, from *File, module *Module, name string) Lack
	// IsSample reports a file that is input for a test or a generator, and need not work where it lies.
	IsSample func(path string) bool
	// ProjectFiles holds a syntax check for each of the files that imports depend on, by a pattern for its name.
	ProjectFiles map[string]func(text []byte) error
}

// Certainty says how sure it is that a use fails.
type Certainty uint8

// The degrees of certainty.
const (
	// Unfounded means that there is nothing to say, as of a library's name.
	Unfounded Certainty = iota
	// Unseen means that something of the project's that xfile does not read may make it work.
	Unseen
	Probable
	Certain
)

// Lack is a language's judgement of a name or a module that was not found.
type Lack struct {
	Certainty
	// Supplier says what may supply it, if it is Unseen: "an ignored file".
	Supplier string
	// Candidates are what exists in its place, spelled as a use would.
	Candidates []string
}

// The suppliers that several languages have.
var (
	FromIgnoredFile = Lack{Certainty: Unseen, Supplier: "an ignored file"}
	FromBuildStep   = Lack{Certainty: Unseen, Supplier: "a build step"}
)

// Checkout is a Reader that also knows what the ignore rules leave out.
type Checkout interface {
	Reader
	// IsIgnored reports whether a file would be left out, whether or not it exists.
	IsIgnored(path string) bool
	// Unlisted returns the names in a folder that List leaves out.
	Unlisted(folder string) []string
}

// HasFolder reports a path that goes through a folder of one of some names.
func HasFolder(path string, isName func(string) bool) bool {
	parts := strings.Split(path, "/")
	return slices.ContainsFunc(parts[:len(parts)-1], isName)
}

// Stem returns a file's name up to its first dot.
func Stem(name string) string {
	stem, _, _ := strings.Cut(name, ".")
	return stem
}

// Words returns a test for the words of a list.
func Words(list string) func(string) bool {
	known := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		known[word] = true
	}
	return func(word string) bool { return known[word] }
}

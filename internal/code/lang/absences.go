package lang

// Absences judges what was not found among the analysed files. A name that is not found may
// still exist: in a library, in an ignored file, or in a file that a build step writes.
type Absences interface {
	// MissingModule judges an import that was not found in the project.
	MissingModule(c Checkout, from *File, specifier string) Assessment
	// UnmappedModule judges an import whose module is still there, but to which the project files no longer lead.
	UnmappedModule(r Reader, from *File, specifier string) Certainty
	// MissingName judges a name that no analysed file of a module declares. For a member that
	// is declared away from its type, the name is its facts.ExtensionKey. The module is nil for
	// a name that is not qualified and that the file's own module cannot supply.
	MissingName(c Checkout, from *File, module *Module, name string) Assessment
	// ProjectFiles returns a syntax check for each of the files that imports depend on, by a pattern for its name.
	ProjectFiles() map[string]func(text []byte) error
}

// Certainty says how sure it is that a use fails. The degrees are ordered, so min gives the more cautious of two.
type Certainty uint8

// The degrees of certainty.
const (
	// Unfounded means that there is nothing to say, as of a library's name.
	Unfounded Certainty = iota
	// Unseen means that something of the project's that xfile does not read may make it work.
	Unseen
	// Probable means that it fails unless code that xfile cannot follow makes it work.
	Probable
	// Certain means that it fails.
	Certain
)

// Assessment is a language's judgement of a name or a module that was not found.
type Assessment struct {
	Certainty
	// Supplier says what may supply it, if it is Unseen: "an ignored file".
	Supplier string
	// Candidates are what exists in its place, spelled as a use would.
	Candidates []string
}

// The assessments that every language makes.
var (
	// NoFault is for what may well exist, such as a module of a library.
	NoFault         = Assessment{Certainty: Unfounded}
	FromIgnoredFile = Assessment{Certainty: Unseen, Supplier: "an ignored file"}
	FromBuildStep   = Assessment{Certainty: Unseen, Supplier: "a build step"}
)

// FromDamagedFile is the assessment of a name that a syntax error in some file may hide.
func FromDamagedFile(path string) Assessment {
	return Assessment{Certainty: Unseen, Supplier: path + ", which could not be read in full"}
}

// Checkout is a Reader that also knows what the ignore rules leave out.
type Checkout interface {
	Reader
	// IsIgnored reports whether a file would be left out, whether or not it exists.
	IsIgnored(path string) bool
	// Unlisted returns the names in a folder that List leaves out.
	Unlisted(folder string) []string
}

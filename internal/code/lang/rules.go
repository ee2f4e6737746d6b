package lang

// Rules are the conventions that inference needs. An empty name or nil function
// means that the language has no such thing.
type Rules struct {
	// Stub returns the built-in description of an external module, and the name
	// under which it is kept. It is written in the language itself.
	Stub func(module string) (name, text string)
	// StubExtension is the extension under which stubs are analysed.
	StubExtension string
	// Builtins is the external module that holds the classes named here and by OpBuiltin.
	Builtins string
	// Forms gives meaning to external names that no stub could describe.
	Forms map[string]Form

	// Built-in classes. Keywords has two type parameters, and the other generic ones have one.
	String, Number, Tuple, Variadic, Keywords, Callable, Awaitable, Generator, AsyncGenerator string

	// Structural is set if types are compared by their members, and can be computed from
	// other types. Type parameters are then lexically scoped, literals keep their values,
	// a variadic parameter is written with the type of the whole list, and Index names a
	// field that stands for every other key.
	Structural bool
	// Boolean is the built-in class of truth values, and FunctionObject has the members of
	// the function that is its type argument.
	Boolean, FunctionObject string
	// Computed is the key under which a type lists, as pairs of a key and a member, those
	// whose keys are constants from elsewhere.
	Computed string
	// New is the member that constructs an object, on something that is no class.
	New string
	// StaticPrefix starts the keys of the members that a class or function has itself, and
	// Prototype is the one that stands for its instances.
	StaticPrefix, Prototype string
	// WholeExport is the export that stands in for its module, and DefaultExport the one
	// that falls back to it.
	WholeExport, DefaultExport string
	// Described returns the global name of the project's own description of a module, or "".
	// found is what Import made of the specifier.
	Described func(r Reader, from *File, specifier string, found Module) string
	// Additions calls visit with each file that may add a member to an external type, and the
	// export that would hold it, until visit reports that it has.
	Additions func(r Reader, from *File, external, member string, visit func(file *File, export string) (found bool))
	// StarsOnlyExport is set if a file cannot use the names that it exports with a star.
	StarsOnlyExport bool

	// Members that the language calls by itself.
	Constructor, Call, Index, Await, Descriptor string
	Enter, AsyncEnter                           string
	// Iterate and AsyncIterate are called in turn to get an element.
	Iterate, AsyncIterate []string
	// ClassOfInstance is the member that gives an object's class.
	ClassOfInstance string

	// Order is the order in which base classes are searched.
	Order Order
	// MethodsBesideType is set if a method is exported by its module as Type.method,
	// from any of its files. Such methods promote through embedding, and override nothing.
	MethodsBesideType bool
	// Spell is set if a type implements every interface whose methods it has. It reads the
	// type of a method or an alias back from its signature, or returns nil.
	Spell func(name, signature string) *Term
	// IteratesFunctions is set if a loop can range over a function that takes a callback.
	IteratesFunctions bool
	// Skim finds a text's outline without parsing it, unless something in it is irregular.
	// The outline shares no memory with the text.
	Skim func(text string) (outline Outline, regular bool)
	// Vendored reports a folder of dependencies, which resolves on demand but is not indexed.
	Vendored func(r Reader, folder string) bool
	// SupplierFiles lists the other files in which a parameter's supplier may be, nearest first.
	// SupplierPrefix starts the key of one that goes by a name other than its function's.
	SupplierFiles  func(r Reader, from *File) []string
	SupplierPrefix string
	// IsPrivate reports a member that subclasses neither inherit nor override.
	IsPrivate func(member string) bool
	// StarTakes reports whether a star import takes a name from a file with no public list.
	StarTakes func(name string) bool
	// Implementation returns the file that a declaration-only file describes, or "".
	Implementation func(path string) string
	// Everyday reports an external decorator or metaclass that surprises nobody.
	Everyday func(external string) bool
	// Construction words a class as its callers see it.
	Construction func(class string, arguments []string) string
	// Comment starts a comment that runs to the end of the line.
	Comment string
	// TestCommand returns a shell command, for the checkout's root, that runs the tests around a
	// declaration, or "" for a file that only supports tests.
	TestCommand func(r Reader, test Test) string

	Edits EditRules
}

// Term is a type exactly as it is written, for comparing signatures. Facts keep only what
// tells a value's members, and so no pointers, lengths or basic types.
type Term struct {
	// Form says how the parts are put together, and is empty for a Name.
	Form  string
	Parts []*Term
	// Name is a type's, after that of its module if it has one.
	Name []string
}

// Order is a way to linearise base classes.
type Order uint8

const (
	// DepthFirst searches each base with its own bases before the next.
	DepthFirst Order = iota
	// C3 searches a class before its bases, and bases in the order written.
	C3
	// BreadthFirst searches all the bases at one depth before any deeper one.
	BreadthFirst
)

// Form is a special form of the type system.
type Form uint8

const (
	// FormUnion is any of its type arguments.
	FormUnion Form = iota + 1
	// FormWrapper means the same as its first type argument.
	FormWrapper
	// FormCallable is a function that returns its last type argument.
	FormCallable
	// FormClass is the class of its type argument or, when called, of its argument.
	FormClass
	// FormLiteral is one of the values that are its type arguments.
	FormLiteral
	// FormCast, when called, gives the type that is its first argument.
	FormCast
	// FormGuard is a truth value that says whether the first argument is its type argument.
	FormGuard
	// FormMarker is a base class that adds no members.
	FormMarker
	// FormTypeParameters is a FormMarker that lists the class's type parameters.
	FormTypeParameters
	// FormEnum is a base class that turns fields into instances.
	FormEnum
	// FormNamedTuple, FormKeyedRecord and FormModel are base classes that make a constructor from
	// fields: for a tuple, for a dictionary, and for an object that validates its keyword arguments.
	FormNamedTuple
	FormKeyedRecord
	FormModel
	// FormAnything is the type of every value.
	FormAnything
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
	MissingModule func(c Checkout, from *File, specifier string) Assessment
	// UnmappedModule judges an import whose module is still there, but to which the project files no longer lead.
	UnmappedModule func(r Reader, from *File, specifier string) Certainty
	// MissingName judges a name that no analysed file of a module declares. For a method that is
	// declared beside its type, that is Type.method. The module is nil for a name that is not qualified
	// and that the file's own module cannot supply.
	MissingName func(c Checkout, from *File, module *Module, name string) Assessment
	// IsSample reports a file that is input for a test or a generator, and need not work where it lies.
	IsSample func(path string) bool
	// ProjectFiles holds a syntax check for each of the files that imports depend on, by a pattern for its name.
	ProjectFiles map[string]func(text []byte) error
}

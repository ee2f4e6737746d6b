package facts

// A member or an export that has no plain name is kept under a key that no identifier can spell.
const (
	// CallKey holds the signatures with which an object can be called, and NewKey those with which it constructs.
	CallKey = "()"
	NewKey  = "new()"
	// ComputedKey holds, as pairs of a key and a member, those whose keys are constants from elsewhere.
	ComputedKey = "computed keys"
	// WholeKey holds the value that a module exports in place of itself.
	WholeKey = "export="
	// StaticPrefix starts the key of a member that a class or a function has itself, in a
	// language where its instances can have another of the same name.
	StaticPrefix = "static "
)

// ExtensionKey returns the name under which a file exports a member that it declares away
// from its type. Such a member has the type's name in Detail.Extends.
func ExtensionKey(typeName, member string) string { return typeName + "." + member }

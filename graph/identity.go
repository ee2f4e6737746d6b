package graph

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Identity says which symbol a declaration belongs to. It is comparable, and holds no
// position, so it is the same for all the declarations that make up one symbol, and in
// every version of a file that has that symbol.
type Identity struct {
	Path string
	// QualifiedName is the names of the owners, and then the symbol's own.
	QualifiedName string
	Namespace     Namespace
	// Parameters tells one overload from the others. It is empty for a function as a whole.
	Parameters string
}

// Namespace tells apart the symbols of a file that have one qualified name.
type Namespace string

// The namespaces. Only a language that lets two symbols share a name has TypeNamespace and StaticNamespace.
const (
	ValueNamespace    Namespace = "value"
	TypeNamespace     Namespace = "type"
	InstanceNamespace Namespace = "instance"
	StaticNamespace   Namespace = "static"
)

// namespaceMark stands between a name and its namespace. No shell gives it a meaning there.
const namespaceMark = "@"

// SplitName parts a name such as Client.open@static. The namespace is empty if the name has none.
func SplitName(name string) (qualifiedName string, namespace Namespace) {
	mark := strings.LastIndex(name, namespaceMark)
	if mark <= 0 {
		return name, ""
	}
	suffix := name[mark+len(namespaceMark):]
	if _, isNamespace := facts.ParseNamespace(suffix); !isNamespace {
		return name, ""
	}
	return name[:mark], Namespace(suffix)
}

// JoinName is the inverse of SplitName.
func JoinName(qualifiedName string, namespace Namespace) string {
	if namespace == "" {
		return qualifiedName
	}
	return qualifiedName + namespaceMark + string(namespace)
}

func namespaceOf(f *lang.File, id facts.DeclID) Namespace { return Namespace(f.Namespace(id).String()) }

func uniqueName(f *lang.File, id facts.DeclID) string {
	if f.IsAmbiguous(id) {
		return JoinName(f.QualifiedName(id), namespaceOf(f, id))
	}
	return f.QualifiedName(id)
}

// Identity returns what the symbol is known by.
func (s *Symbol) Identity() Identity {
	identity := Identity{Path: s.Path, QualifiedName: s.QualifiedName, Namespace: s.Namespace()}
	if s.isOverload {
		identity.Parameters = s.file.ParameterKey(s.id)
	}
	return identity
}

// Namespace returns the symbol's namespace, whether or not another symbol has its name.
func (s *Symbol) Namespace() Namespace {
	if s.file == nil {
		return ValueNamespace
	}
	return namespaceOf(s.file, s.id)
}

// IsAmbiguous reports whether another symbol of the file has the same qualified name.
func (s *Symbol) IsAmbiguous() bool { return s.file != nil && s.file.IsAmbiguous(s.id) }

// UniqueName returns the name by which Query.Lookup finds just this symbol. It is the qualified
// name, followed by the namespace if that is ambiguous: Client.open@static, User@type.
func (s *Symbol) UniqueName() string {
	if s.IsAmbiguous() {
		return JoinName(s.QualifiedName, s.Namespace())
	}
	return s.QualifiedName
}

// IsNamed reports whether a name, with or without a namespace, can mean the symbol.
func (s *Symbol) IsNamed(name string) bool {
	return name == s.QualifiedName || name == JoinName(s.QualifiedName, s.Namespace())
}

// IsWithin reports whether a name, with or without a namespace, can mean the symbol or one of its owners.
func (s *Symbol) IsWithin(name string) bool {
	if s.IsNamed(name) {
		return true
	}
	qualifiedName, namespace := SplitName(name)
	if !strings.HasPrefix(s.QualifiedName, qualifiedName+".") {
		return false
	}
	if namespace == "" || s.file == nil {
		return true
	}
	for id := s.decl().Parent; id > facts.Module; id = s.file.Decls[id].Parent {
		if s.file.Decls[id].Name != 0 && s.file.QualifiedName(id) == qualifiedName {
			return namespaceOf(s.file, id) == namespace
		}
	}
	return true
}

// OwnerName returns the unique name of the declaration that a member belongs to, or "".
func (s *Symbol) OwnerName() string {
	owner := s.decl().Parent
	for owner > facts.Module && s.file.Decls[owner].Name == 0 { // an object literal goes by its variable
		owner = s.file.Decls[owner].Parent
	}
	if owner > facts.Module {
		return uniqueName(s.file, owner)
	}
	return s.ownerName() // it may be declared away from its type
}

// isDeclaredBy reports whether a declaration, in any version of the symbol's file, belongs to the symbol.
func (s *Symbol) isDeclaredBy(f *lang.File, id facts.DeclID) bool {
	if f.Name(id) != s.Name || f.QualifiedName(id) != s.QualifiedName {
		return false
	}
	// A symbol that has its name to itself stays the same if, say, it is made static.
	isOnlyMeaning := !s.IsAmbiguous() && !f.IsAmbiguous(id) && !s.Local
	return isOnlyMeaning || namespaceOf(f, id) == s.Namespace()
}

// IsSameAs reports whether another symbol is this one, perhaps in another version of the file.
// Unlike a comparison of identities, it follows a symbol that has changed its namespace, as
// an interface does that becomes a class, provided that it has no namesake in either version.
func (s *Symbol) IsSameAs(other *Symbol) bool {
	return other != nil && s.Path == other.Path && s.isDeclaredBy(other.file, other.id)
}

// Overloads returns the signatures of an overloaded function, in order, or nil.
func (s *Symbol) Overloads() []*Symbol {
	var overloads []*Symbol
	for _, id := range s.file.Overloads(s.id) {
		overloads = append(overloads, newOverload(s.file, id))
	}
	return overloads
}

// OverloadNumber returns which of its function's signatures the declaration is, counting from 1,
// and how many there are. The number is 0 for an implementation, and both are 0 without overloads.
func (s *Symbol) OverloadNumber() (number, count int) {
	if !s.file.Decls[s.decl().First].Is(facts.Overload) {
		return 0, 0
	}
	overloads := s.file.Overloads(s.id)
	return slices.Index(overloads, s.id) + 1, len(overloads)
}

// Implementation returns the declaration that has the body of an overloaded function, or nil.
func (s *Symbol) Implementation() *Symbol {
	overloads := s.file.Overloads(s.id)
	if len(overloads) == 0 {
		return nil
	}
	for id := overloads[len(overloads)-1] + 1; int(id) < len(s.file.Decls); id++ {
		if s.file.Decls[id].First == s.decl().First {
			return newSymbol(s.file, id)
		}
	}
	return nil
}

func newOverload(f *lang.File, id facts.DeclID) *Symbol {
	overload := newSymbol(f, id)
	overload.isOverload = true
	return overload
}

// Namesakes returns every symbol of the file that has this one's qualified name, in order. It is among them.
func (s *Symbol) Namesakes() []*Symbol {
	if !s.IsAmbiguous() {
		return []*Symbol{s}
	}
	var all []*Symbol
	for id := range s.file.Outline() {
		if s.file.Name(id) != s.Name || s.file.QualifiedName(id) != s.QualifiedName {
			continue
		}
		namespace := namespaceOf(s.file, id)
		switch {
		case slices.ContainsFunc(all, func(earlier *Symbol) bool { return earlier.Namespace() == namespace }):
		case namespace == s.Namespace():
			all = append(all, s)
		default:
			all = append(all, newSymbol(s.file, id))
		}
	}
	return all
}

// namesakeIn returns nil if the symbol is nil, or its name means nothing in the namespace.
func (s *Symbol) namesakeIn(namespace Namespace) *Symbol {
	if s == nil {
		return nil
	}
	for _, namesake := range s.Namesakes() {
		if namesake.Namespace() == namespace {
			return namesake
		}
	}
	return nil
}

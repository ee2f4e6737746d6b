package facts

import (
	"fmt"
	"slices"
	"strings"
)

// A symbol is what a name means. Several declarations can make up one symbol (overloads,
// a getter and its setter, a variable that is bound again), and one qualified name can
// mean several symbols (a static and an instance method). Within a file, declarations
// belong to the same symbol if they agree on their QualifiedName and their Namespace.

// Namespace tells apart the symbols of a file that have one qualified name.
type Namespace uint8

const (
	// ValueNamespace has the functions, variables and classes, and all that no other namespace has.
	ValueNamespace Namespace = iota
	// TypeNamespace has the names that only a type can use, and their members.
	TypeNamespace
	// InstanceNamespace has the members of a class, except those in StaticNamespace.
	InstanceNamespace
	// StaticNamespace has the members that a class keeps apart from those of its instances.
	// A Python static method is not among them: an instance method of its name replaces it.
	StaticNamespace
)

var namespaceNames = [...]string{
	ValueNamespace:    "value",
	TypeNamespace:     "type",
	InstanceNamespace: "instance",
	StaticNamespace:   "static",
}

func (n Namespace) String() string { return namespaceNames[n] }

// ParseNamespace is the inverse of Namespace.String.
func ParseNamespace(name string) (n Namespace, ok bool) {
	i := slices.Index(namespaceNames[:], name)
	return Namespace(max(i, 0)), i >= 0
}

// Namespace returns the namespace of a declaration.
func (f *File) Namespace(d DeclID) Namespace { return f.namespace(d, f.sharedNames()) }

// IsAmbiguous reports whether a declaration's qualified name also means another symbol of the file.
func (f *File) IsAmbiguous(d DeclID) bool { return f.sharedNames().ambiguous[d] }

// Overloads returns the signatures of the function that d declares, in order, or nil if it is not overloaded.
func (f *File) Overloads(d DeclID) []DeclID {
	var overloads []DeclID
	first := f.Decls[d].First
	for id := first; int(id) < len(f.Decls); id++ {
		if f.Decls[id].First == first && f.Decls[id].Is(Overload) {
			overloads = append(overloads, id)
		}
	}
	return overloads
}

// ParameterKey tells an overload from the others of its function. It depends on the
// parameters' written types and on how they take arguments, so it survives a reordering
// of the overloads and a renaming of their parameters.
func (f *File) ParameterKey(d DeclID) string {
	const passing = Variadic | KeywordRest | KeywordOnly | Optional
	var keys []string
	for _, id := range f.DeclList(f.Detail(d).Params) {
		parameter := &f.Decls[id]
		keys = append(keys, fmt.Sprintf("%x:%x", parameter.Spelling, parameter.Flags&passing))
	}
	return "(" + strings.Join(keys, ",") + ")"
}

// namespace takes that of the innermost declaration that is no plain value, so that
// what lies inside a type or a static member stays apart from its namesakes too.
func (f *File) namespace(d DeclID, shared *sharedNames) Namespace {
	if shared.joinsType[d] {
		return TypeNamespace
	}
	for ; d > Module; d = f.Decls[d].Parent {
		switch {
		case f.isOnlyType(d, shared):
			return TypeNamespace
		case f.isStaticMember(d):
			return StaticNamespace
		case f.isInstanceMember(d) && !f.isOnlyType(f.Decls[d].Parent, shared):
			return InstanceNamespace
		}
	}
	return ValueNamespace
}

func (f *File) isOnlyType(d DeclID, shared *sharedNames) bool {
	return f.Decls[d].Space == TypeSpace && !shared.joinsClass[d]
}

// isStaticMember asks the owner's table, since the Static flag only says that a method takes no receiver.
func (f *File) isStaticMember(d DeclID) bool {
	decl := &f.Decls[d]
	if decl.Parent <= Module || f.Detail(decl.Parent).Members == 0 {
		return false
	}
	isStatic := false
	f.Reaching(f.Lookup(decl.Parent, StaticPrefix+f.Name(d)), func(member DeclID) {
		isStatic = isStatic || f.Decls[member].First == decl.First
	})
	return isStatic
}

func (f *File) isInstanceMember(d DeclID) bool {
	if f.Detail(d).Extends != 0 {
		return true
	}
	decl := &f.Decls[d]
	owner := &f.Decls[decl.Parent]
	if owner.Name == 0 { // an object literal has no instances
		return false
	}
	// A JavaScript function serves as a class: F.prototype.run = function () {}
	isMember := decl.Kind == KindMethod || decl.Kind == KindField
	return owner.Kind.HasInstances() || owner.Kind == KindFunction && isMember
}

// sharedNames describes the declarations whose qualified name another has too.
type sharedNames struct {
	// joinsClass has the interfaces that merge into a class, and so are no types of their own.
	joinsClass map[DeclID]bool
	// joinsType has the namespace blocks that merge with a type, there being no value of their name.
	joinsType map[DeclID]bool
	ambiguous map[DeclID]bool
}

// noSharedNames serves the many files in which no name is repeated.
var noSharedNames = &sharedNames{}

// sharedNames is worked out on first use. Two goroutines may both do so, with equal results.
func (f *File) sharedNames() *sharedNames {
	shared := f.shared.Load()
	if shared == nil {
		shared = f.findSharedNames()
		f.shared.Store(shared)
	}
	return shared
}

func (f *File) findSharedNames() *sharedNames {
	groups := f.namesakeGroups()
	if len(groups) == 0 {
		return noSharedNames
	}
	shared := &sharedNames{joinsClass: map[DeclID]bool{}, joinsType: map[DeclID]bool{}, ambiguous: map[DeclID]bool{}}
	for _, group := range groups {
		f.noteMergers(group, shared)
	}
	// A member's namespace depends on its owner's mergers, so this needs them all.
	for _, group := range groups {
		first := f.namespace(group[0], shared)
		differs := func(d DeclID) bool { return f.namespace(d, shared) != first }
		if slices.ContainsFunc(group[1:], differs) {
			for _, d := range group {
				shared.ambiguous[d] = true
			}
		}
	}
	return shared
}

// namesakeGroups returns the sets of two or more declarations that other files know by one qualified name.
func (f *File) namesakeGroups() [][]DeclID {
	isVisible := func(d *Decl) bool { return d.Name != 0 && d.Kind != KindImport && !d.Is(Local) }
	// Counting the plain names first spares most declarations the building of a qualified one.
	counts := make([]int32, len(f.offsets))
	for i := range f.Decls {
		if isVisible(&f.Decls[i]) {
			counts[f.Decls[i].Name]++
		}
	}
	byName := map[string][]DeclID{}
	for i := range f.Decls {
		if isVisible(&f.Decls[i]) && counts[f.Decls[i].Name] > 1 {
			name := f.QualifiedName(DeclID(i))
			byName[name] = append(byName[name], DeclID(i))
		}
	}
	var groups [][]DeclID
	for _, group := range byName {
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

// noteMergers records the declarations of one name that add to another, as in
//
//	class A {}      interface A {}
//	interface B {}  namespace B {}
func (f *File) noteMergers(group []DeclID, shared *sharedNames) {
	var hasClass, hasType, hasValue bool
	for _, d := range group {
		decl := &f.Decls[d]
		switch {
		case decl.Space == TypeSpace:
			hasType = true
		case decl.Kind != KindNamespace:
			hasValue = true
			// `const A = class {}` declares only a value, into which nothing merges.
			hasClass = hasClass || decl.Kind == KindClass && decl.Space == AnySpace
		}
	}
	for _, d := range group {
		switch kind := f.Decls[d].Kind; {
		case kind == KindInterface && hasClass:
			shared.joinsClass[d] = true
		case kind == KindNamespace && hasType && !hasValue:
			shared.joinsType[d] = true
		}
	}
}

package graph

import (
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Lookup returns the symbol that a qualified name means in a file, or nil. It may be one
// that the file imports, or that a class inherits. The name may end in a namespace, as
// Symbol.UniqueName gives it. If it has none and means several symbols, Lookup returns
// one of them, and LookupAll returns all.
func (q *Query) Lookup(path, name string) *Symbol {
	f := q.reader.whole(path)
	if f == nil || name == "" {
		return nil
	}
	qualifiedName, namespace := SplitName(name)
	if namespace != "" && declarationNamed(f, name) != nil { // a quoted name can itself end like that
		return declarationNamed(f, name)
	}
	symbol := q.meaningOf(f, qualifiedName)
	if symbol == nil || namespace == "" || namespace == symbol.Namespace() {
		return symbol
	}
	if member := q.inheritedMember(f, qualifiedName, namespace); member != nil {
		return member
	}
	return symbol.namesakeIn(namespace)
}

// LookupAll returns every symbol that a name means in a file, in the order of their declarations.
func (q *Query) LookupAll(path, name string) []*Symbol {
	symbol := q.Lookup(path, name)
	if symbol == nil {
		return nil
	}
	if _, namespace := SplitName(name); namespace != "" {
		return []*Symbol{symbol}
	}
	return symbol.Namesakes()
}

// LookupByEnding returns each symbol of a file whose qualified name ends in a name, as Client.send does in send.
func (q *Query) LookupByEnding(path, name string) []*Symbol {
	ending, namespace := SplitName(name)
	var found []*Symbol
	for _, symbol := range q.Symbols(path) {
		matches := strings.HasSuffix(symbol.QualifiedName, "."+ending) && (namespace == "" || namespace == symbol.Namespace())
		if matches && !slices.ContainsFunc(found, symbol.IsSameAs) {
			found = append(found, symbol)
		}
	}
	return found
}

// Counterpart returns the query's own version of a symbol from another snapshot, or nil
// if the symbol's file no longer declares it.
func (q *Query) Counterpart(symbol *Symbol) *Symbol {
	if symbol.QualifiedName == "" {
		return q.Module(symbol.Path)
	}
	candidates := q.LookupAll(symbol.Path, symbol.QualifiedName)
	if i := slices.IndexFunc(candidates, symbol.IsSameAs); i >= 0 {
		return candidates[i]
	}
	return nil
}

// meaningOf resolves a name as an importer would, and else takes the file's own declaration of it.
func (q *Query) meaningOf(f *lang.File, qualifiedName string) *Symbol {
	var resolved *Symbol
	q.withEngine(func(e *infer.Engine) {
		file, id := e.Qualified(f, strings.Split(qualifiedName, "."))
		if file != nil {
			resolved = newSymbol(file, id)
		}
	})
	if resolved != nil && resolved.Path == f.Path && resolved.QualifiedName == qualifiedName {
		return resolved
	}
	own := declarationNamed(f, qualifiedName)
	if own == nil {
		return resolved
	}
	// A class's own instance member comes before a static one that it inherits, and the other way round.
	isOwnSymbol := !own.Local && !own.decl().Is(facts.Forwarding|facts.Exporting)
	if resolved == nil || isOwnSymbol && resolved.Namespace() != own.Namespace() {
		return own
	}
	return resolved
}

func declarationNamed(f *lang.File, qualifiedName string) *Symbol {
	for i := range f.Decls {
		id := facts.DeclID(i)
		mayMatch := f.Decls[id].Kind != facts.KindImport && strings.HasSuffix(qualifiedName, f.Name(id)) && f.Decls[id].Name != 0
		if mayMatch && f.QualifiedName(id) == qualifiedName {
			return newSymbol(f, id)
		}
	}
	return nil
}

// inheritedMember searches a class and its bases, nearest first, for a member in one namespace.
// It is needed where a member of another namespace is found first.
func (q *Query) inheritedMember(f *lang.File, qualifiedName string, namespace Namespace) *Symbol {
	dot := strings.LastIndexByte(qualifiedName, '.')
	if dot < 0 {
		return nil
	}
	classes := q.LookupAll(f.Path, qualifiedName[:dot])
	for i := 0; i < len(classes) && i < maxSubclasses; i++ {
		class := classes[i]
		member := declarationNamed(class.file, class.QualifiedName+qualifiedName[dot:]).namesakeIn(namespace)
		if member != nil {
			return member
		}
		for _, base := range q.Bases(class) {
			if !slices.ContainsFunc(classes, base.IsSameAs) {
				classes = append(classes, base)
			}
		}
	}
	return nil
}

// Bases returns the types that a class or an interface says it extends, implements or embeds.
func (q *Query) Bases(class *Symbol) []*Symbol {
	var bases []*Symbol
	name := class.UniqueName()
	// Not only its own lines, since the declarations that merge with it may have bases too.
	for _, use := range q.Uses(class.Path) {
		if use.Type == Inheritance && use.UniqueFrom == name {
			bases = append(bases, use.Target)
		}
	}
	return bases
}

package graph

import "slices"

// Users is the one definition of who uses a symbol. Each question about users is a method of it,
// so that no two answers disagree on what counts.
type Users struct {
	Symbol *Symbol
	// Direct has the uses that name the symbol, those of its own file included, but not its declaration.
	// For a module, it has other files' uses of anything in it.
	Direct []Relationship
	// Indirect has the uses that may reach a method through an interface or a base class.
	// The Target of each is the method that it names there.
	Indirect []Relationship
}

// UsersOf returns all that uses a symbol.
func (x *Index) UsersOf(symbol *Symbol) Users { return x.usersAmong(symbol, x.Users(symbol)) }

func (x *Index) usersAmong(symbol *Symbol, direct []Relationship) Users {
	// The first assignment to a field both declares it and refers to it.
	isDeclaration := func(use Relationship) bool { return use.Path == use.Target.Path && use.Range == use.Target.NameRange }
	return Users{Symbol: symbol, Direct: slices.DeleteFunc(direct, isDeclaration), Indirect: x.IndirectUsers(symbol)}
}

// All returns the direct uses, and then the indirect ones.
func (u Users) All() []Relationship { return slices.Concat(u.Direct, u.Indirect) }

// InOtherFiles leaves out the uses in the symbol's own file.
func (u Users) InOtherFiles() []Relationship {
	return slices.DeleteFunc(u.All(), func(use Relationship) bool { return use.Path == u.Symbol.Path })
}

// Outside returns the uses by other code: neither imports, which do nothing with the symbol, nor its uses of itself.
func (u Users) Outside() []Relationship {
	return slices.DeleteFunc(u.All(), func(use Relationship) bool {
		return use.Type == Import || u.Symbol.Spans(use.Path, use.Range.Start.Line)
	})
}

// Callers returns the direct uses that call, read or extend the symbol.
func (u Users) Callers() []Relationship { return u.OfType(Call, Reference, Inheritance) }

// OfType returns the direct uses of some types.
func (u Users) OfType(types ...RelationshipType) []Relationship {
	return slices.DeleteFunc(slices.Clone(u.Direct), func(use Relationship) bool { return !slices.Contains(types, use.Type) })
}

// References returns the places that spell the symbol's name, as an editor lists them. An override
// declares another symbol, and the uses of what a module holds do not name the module.
func (u Users) References() []Relationship {
	if u.Symbol.IsModule() {
		return u.OfType(Import)
	}
	return slices.DeleteFunc(u.All(), func(use Relationship) bool { return use.Type == Override })
}

// NeedsIndex reports whether a symbol's references may lie outside its own file.
func (s *Symbol) NeedsIndex() bool { return !s.Local || s.MayBeKeyword() }

// References is Users.References for any symbol, Local ones too. The index may be nil unless the symbol NeedsIndex.
func (q *Query) References(index *Index, symbol *Symbol) []Relationship {
	if !symbol.Local {
		return index.UsersOf(symbol).References()
	}
	uses := q.LocalUses(symbol)
	if symbol.MayBeKeyword() {
		uses = append(uses, index.Users(symbol)...)
	}
	return uses
}

package infer

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Ref is a declaration in a file.
type Ref struct {
	File *lang.File
	ID   facts.DeclID
}

// Decl returns the declaration's record.
func (r Ref) Decl() *facts.Decl { return &r.File.Decls[r.ID] }

// Detail returns the parts of the record that most declarations do not have.
func (r Ref) Detail() *facts.Detail { return r.File.Detail(r.ID) }

// Name returns the declaration's own name.
func (r Ref) Name() string { return r.File.Name(r.ID) }

// QualifiedName returns its name with those of the declarations around it.
func (r Ref) QualifiedName() string { return r.File.QualifiedName(r.ID) }

// Parent returns the declaration around it.
func (r Ref) Parent() Ref { return Ref{r.File, r.Decl().Parent} }

// Params returns all of a function's parameters, its receiver included.
func (r Ref) Params() []facts.DeclID { return r.File.DeclList(r.Detail().Params) }

// Decorators returns the expressions that decorate the declaration, in source order.
func (r Ref) Decorators() []facts.ExprID { return r.File.ExprList(r.Detail().Decorators) }

// OwnMembers returns the table of the members that a type's own body declares.
func (r Ref) OwnMembers() []facts.Entry { return r.File.Entries(r.Detail().Members) }

// Declares reports whether a type's own body has a member.
func (r Ref) Declares(key string) bool { return r.File.Lookup(r.ID, key) != 0 }

// DeclaredParameters returns the type parameters that a declaration lists, as variables.
func (r Ref) DeclaredParameters() (parameters []*Type) {
	for _, id := range r.File.DeclList(r.Detail().TypeParams) {
		parameters = append(parameters, &Type{Kind: Variable, Ref: Ref{r.File, id}})
	}
	return parameters
}

// FirstDeclaration returns the first declaration behind one of a type's OwnMembers. Its ID is 0 if there is none.
func (r Ref) FirstDeclaration(member facts.Entry) (first Ref) {
	r.File.Reaching(member.Value, func(id facts.DeclID) {
		if first.ID == 0 {
			first = Ref{r.File, id}
		}
	})
	return first
}

// sharesName reports two declarations of one name in one scope, such as the overloads of a function.
func (r Ref) sharesName(other Ref) bool {
	return r.File == other.File && r.Decl().First == other.Decl().First
}

// isInScopeOf reports whether a declaration can mention a type variable.
func (r Ref) isInScopeOf(variable Ref) bool {
	owner := variable.ID // the type of a receiver belongs to its class
	if d := variable.Decl(); d.Kind == facts.KindTypeParameter {
		owner = d.Parent
	}
	// One that stands on its own, as in Python's T = TypeVar("T"), can be imported anywhere.
	if owner == facts.Module {
		return true
	}
	if r.File != variable.File {
		return false
	}
	id := r.ID
	for id > owner {
		id = r.File.Decls[id].Parent
	}
	return id == owner
}

func (r Ref) slot(q question) slot { return slot{r.File, int32(r.ID), q} }

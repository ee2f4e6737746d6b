package golang

import (
	"go/token"
	"path"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// methodSets compares the methods of a type with those of an interface.
type methodSets struct{}

// Implements implements infer.ImplicitInterfaces. An interface without methods, or with some
// that we cannot see, is implemented by nothing.
func (methodSets) Implements(e *infer.Engine, concrete, abstract infer.Ref) (methods map[string]infer.Ref, ok bool) {
	wanted, isComplete := methodsOfInterface(e, abstract)
	if !isComplete || len(wanted) == 0 {
		return nil, false
	}
	// Finding the names first is far cheaper than comparing any signature.
	var supplied []infer.Meaning
	for _, method := range wanted {
		found := e.Member(&infer.Type{Ref: concrete}, method.Name())
		if len(found) != 1 || !found[0].IsKind(facts.KindMethod) {
			return nil, false
		}
		// Unexported names from two packages are different names.
		if !token.IsExported(method.Name()) && path.Dir(found[0].File.Path) != path.Dir(method.File.Path) {
			return nil, false
		}
		supplied = append(supplied, found[0])
	}
	methods = map[string]infer.Ref{}
	typeArguments := map[infer.Ref]*exactType{}
	for i, method := range supplied {
		if !exactMethodType(e, wanted[i], abstract).matches(exactMethodType(e, method, concrete), typeArguments) {
			return nil, false
		}
		if method.IsInProject() && method.Owner.Decl().Kind != facts.KindInterface {
			methods[method.Name()] = method.Ref
		}
	}
	return methods, true
}

// MayImplement implements infer.ImplicitInterfaces.
func (methodSets) MayImplement(e *infer.Engine, concrete, abstract infer.Ref) bool {
	return firstMismatch(e, &infer.Type{Ref: concrete}, abstract) == nil
}

// methodsOfInterface lists an interface's methods, each with its Owner, and reports whether we could see all that it embeds.
func methodsOfInterface(e *infer.Engine, abstract infer.Ref) (methods []infer.Meaning, isComplete bool) {
	isComplete = true
	for _, part := range e.Ancestors(abstract) {
		if part.Kind != infer.Instance || part.Decl().Kind != facts.KindInterface {
			isComplete = false
			continue
		}
		for _, entry := range part.OwnMembers() {
			methods = append(methods, infer.Meaning{Ref: part.FirstDeclaration(entry), Owner: part})
		}
	}
	return methods, isComplete
}

// methodMismatch is a method of an interface that a type certainly does not have.
type methodMismatch struct {
	wanted infer.Ref
	// isMissing is false if the type has the method, with another signature.
	isMissing bool
}

func firstMismatch(e *infer.Engine, object *infer.Type, abstract infer.Ref) *methodMismatch {
	methods, _ := methodsOfInterface(e, abstract)
	for _, wanted := range methods {
		found := e.Member(object, wanted.Name())
		if len(found) == 0 {
			if e.IsClosed(object) {
				return &methodMismatch{wanted: wanted.Ref, isMissing: true}
			}
			continue
		}
		supplied := found[0]
		isComparable := supplied.IsInProject() && supplied.IsKind(facts.KindMethod) && supplied.Owner != nil
		if isComparable && exactMethodType(e, wanted, abstract).differs(exactMethodType(e, supplied, object.Ref)) {
			return &methodMismatch{wanted: wanted.Ref}
		}
	}
	return nil
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Meaning is one thing that a name may denote: a declaration, or else something that has none in
// the project, such as a module or an External.
type Meaning struct {
	Ref
	// Other is set if Ref is not.
	Other *Type
	// For a member, Owner is the ancestor that has it, and Receiver the object that it was read from.
	Owner, Receiver *Type
	// asDeclared asks for the declaration's written type, whatever it was assigned.
	asDeclared bool
	// mappedTo, given isMapped, replaces the type of the declaration.
	isMapped bool
	mappedTo *Type
}

// IsDeclaration reports a meaning that has a Ref.
func (m Meaning) IsDeclaration() bool { return m.ID != 0 }

// IsKind reports a declaration of some kind.
func (m Meaning) IsKind(kind facts.Kind) bool { return m.IsDeclaration() && m.Decl().Kind == kind }

// Has reports a declaration with any of some flags.
func (m Meaning) Has(flags facts.DeclFlags) bool { return m.IsDeclaration() && m.Decl().Is(flags) }

// IsInProject reports a declaration that is not from a stub.
func (m Meaning) IsInProject() bool { return m.IsDeclaration() && !m.File.Builtin }

// IsNamespace reports a namespace, which may share its name with a function or a class.
func (m Meaning) IsNamespace() bool { return m.IsKind(facts.KindNamespace) }

func (m Meaning) isOptional() bool { return m.Has(facts.Optional) }

// isForwarding reports a declaration that only passes on what its Value names.
func (m Meaning) isForwarding() bool { return m.Has(facts.Forwarding | facts.Exporting) }

// isKnownToExist is false of an External that merely stands for a name which someone used.
func (m Meaning) isKnownToExist() bool { return m.IsDeclaration() || m.Other.Module != nil }

// MeaningsOf follows an expression through imports and re-exports to what it denotes. The result must not be changed.
func (e *Engine) MeaningsOf(f *lang.File, id facts.ExprID) []Meaning {
	if id == 0 {
		return nil
	}
	// All the reads of one binding share its entry in the memo.
	if x := &f.Exprs[id]; x.Op == facts.OpName && x.A != 0 {
		return inSpace(x.Space(), e.MeaningsOf(f, facts.ExprID(x.A)))
	}
	return e.meanings.get(e, slot{file: f, id: int32(id)}, func() (found []Meaning) {
		f.Alternatives(id, func(_ facts.ExprID, alternative *facts.Expr) {
			found = addMeanings(found, e.meaningsOfAlternative(f, alternative))
		})
		return found
	})
}

func addMeanings(found, more []Meaning) []Meaning {
	if found == nil {
		return slices.Clip(more) // it may belong to a memo, so an append must copy it
	}
	if len(found) >= maxAlternatives {
		return found
	}
	for _, m := range more {
		if !slices.Contains(found, m) {
			found = append(found, m)
		}
	}
	return found
}

// inSpace keeps the meanings that can be a value, or those that can be a type.
func inSpace(space facts.Space, all []Meaning) []Meaning {
	if space == facts.AnySpace {
		return all
	}
	return Without(all, func(m Meaning) bool { return m.IsDeclaration() && !space.Admits(m.Decl().Space) })
}

// Without leaves out some meanings, and does not change the list that it is given.
func Without(all []Meaning, isUnwanted func(Meaning) bool) []Meaning {
	if !slices.ContainsFunc(all, isUnwanted) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), isUnwanted)
}

func (e *Engine) meaningsOfAlternative(f *lang.File, x *facts.Expr) []Meaning {
	operand, name := facts.ExprID(x.A), f.Text(x.Name)
	switch x.Op {
	case facts.OpBinding, facts.OpDeclared:
		bound := Ref{f, facts.DeclID(x.A)}
		if bound.Decl().Kind == facts.KindImport {
			return e.MeaningsOf(f, bound.Decl().Value)
		}
		return []Meaning{{Ref: bound, asDeclared: x.Op == facts.OpDeclared}}
	case facts.OpName:
		return inSpace(x.Space(), e.Unbound(f, name))
	case facts.OpImport:
		return e.policies.Exports.Imported(e, f, name)
	case facts.OpExport:
		return e.importedName(f, operand, name)
	case facts.OpMember:
		return inSpace(x.Space(), e.MemberOrIndexed(f, e.Value(f, operand), name))
	case facts.OpWhole:
		return e.WholeOf(e.MeaningsOf(f, operand))
	case facts.OpSupplied:
		return e.policies.Injection.Suppliers(e, f, x)
	case facts.OpKey:
		return e.literalKey(f, x)
	case facts.OpKeyword:
		return e.keywordTargets(f, x)
	case facts.OpStar:
		if found := e.throughStar(f, operand, name); e.endsSearch(found) {
			return found
		}
		return e.MeaningsOf(f, facts.ExprID(x.B))
	}
	return nil
}

// literalKey tells a field's name, as in Point{x: 1}, from a constant that indexes a map or an array.
func (e *Engine) literalKey(f *lang.File, key *facts.Expr) []Meaning {
	literal := e.Value(f, facts.ExprID(key.A))
	if e.isIndexable(literal) {
		return e.MeaningsOf(f, facts.ExprID(key.B))
	}
	return e.memberFrom(f, literal, f.Text(key.Name))
}

// NamesCode reports an expression that names one function or class, and not a variable that holds one.
func (e *Engine) NamesCode(f *lang.File, id facts.ExprID) bool {
	found := e.MeaningsOf(f, id)
	return len(found) == 1 && found[0].IsDeclaration() && isCode(found[0].Decl())
}

func isCode(d *facts.Decl) bool { return d.Kind.IsCallable() || d.Kind == facts.KindClass }

// maxForwards stops exports that pass each other on.
const maxForwards = 8

// forwarded follows a field that only passes on a declaration, as in `module.exports = { send }`.
func (e *Engine) forwarded(m Meaning) Meaning {
	for range maxForwards {
		if !m.isForwarding() {
			break
		}
		found := e.MeaningsOf(m.File, m.Decl().Value)
		if len(found) == 0 || !found[0].IsInProject() {
			break
		}
		// An ordinary object's field is a declaration of its own, unless it holds a function or a class.
		holdsCode := found[0].IsKind(facts.KindFunction) || found[0].IsKind(facts.KindClass)
		if !holdsCode && !m.Has(facts.Exporting) {
			break
		}
		m = found[0]
	}
	return m
}

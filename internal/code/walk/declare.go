package walk

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// Declaration starts the Decl of a name, covering the node whole.
func (r *Recorder) Declaration(kind facts.Kind, name, whole syntax.Node) facts.Decl {
	return r.DeclarationAt(kind, name.Span(), whole.Span())
}

// DeclarationAt is Declaration for a name that has no node of its own.
func (r *Recorder) DeclarationAt(kind facts.Kind, name, whole syntax.Span) facts.Decl {
	return facts.Decl{Kind: kind, Name: r.Str(r.SourceOf(name)), NameStart: name.Start, Start: whole.Start, End: whole.End}
}

// DeclareNameless declares a function, object or type that is spelled out in place.
func (r *Recorder) DeclareNameless(kind facts.Kind, parent facts.DeclID, whole syntax.Span) facts.DeclID {
	return r.Declare(facts.Decl{Kind: kind, Flags: facts.Local, Parent: parent, NameStart: whole.Start, Start: whole.Start, End: whole.End})
}

// The setters take finished values. In `r.Decls[id].Type = walk()`, the walk could move the declarations.

// SetType sets a declaration's written type.
func (r *Recorder) SetType(id facts.DeclID, written facts.ExprID) { r.Decls[id].Type = written }

// SetValue sets what a declaration is given.
func (r *Recorder) SetValue(id facts.DeclID, value facts.ExprID) { r.Decls[id].Value = value }

// SetParams sets a function's parameters.
func (r *Recorder) SetParams(id facts.DeclID, params []facts.DeclID) {
	r.Detail(id).Params = facts.NewList(r.Builder, params...)
}

// SetTypeParams sets a declaration's type parameters.
func (r *Recorder) SetTypeParams(id facts.DeclID, params []facts.DeclID) {
	if len(params) > 0 {
		r.Detail(id).TypeParams = facts.NewList(r.Builder, params...)
	}
}

// SetBases sets what a type extends or embeds.
func (r *Recorder) SetBases(id facts.DeclID, bases ...facts.ExprID) {
	r.Detail(id).Bases = r.List(bases...)
}

// SetMembers sets the members of a type, or the exports of the module.
func (r *Recorder) SetMembers(id facts.DeclID, members []facts.Entry) {
	r.Detail(id).Members = r.NewTable(members)
}

// Spelling returns the hash of the type that is written at a span, whatever comments stand in it.
func (r *Recorder) Spelling(written syntax.Span) facts.Spelling {
	return facts.SpellingOf(r.withoutComments(written))
}

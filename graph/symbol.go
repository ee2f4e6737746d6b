package graph

import (
	"sort"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// Position is a place in a file's decoded text.
type Position struct {
	// Line counts from 1.
	Line int
	// Column counts bytes of UTF-8 from 0, and ColumnUTF16 counts UTF-16 units.
	Column, ColumnUTF16 int
}

// Range runs from Start up to, and not including, End.
type Range struct{ Start, End Position }

func rangeIn(f *lang.File, start, end int32) Range {
	position := func(offset int32) (p Position) {
		p.Line, p.Column, p.ColumnUTF16 = f.Position(offset)
		return p
	}
	return Range{position(start), position(end)}
}

// Symbol is a declaration, or a whole file as a module.
type Symbol struct {
	Path string
	// QualifiedName includes the enclosing declarations, as in Client.send. Both
	// names are empty for a module.
	Name, QualifiedName string
	// Kind is module, class, interface, type, function, method, variable, field,
	// parameter or type parameter.
	Kind           string
	Signature, Doc string
	// NameRange is where the name stands, and Range the whole declaration.
	NameRange, Range Range
	// Local symbols belong to a function.
	Local bool

	file *lang.File
	id   facts.DeclID
	// isOverload is set if the symbol stands for one signature, and not for its whole function.
	isOverload bool
}

// String returns the symbol as tools take it: its path, and its UniqueName after "::".
func (s *Symbol) String() string {
	if s.QualifiedName == "" {
		return s.Path
	}
	return s.Path + "::" + s.UniqueName()
}

// CommentPrefix returns what starts a comment in the symbol's language.
func (s *Symbol) CommentPrefix() string { return s.file.Language.CommentPrefix() }

func newSymbol(f *lang.File, id facts.DeclID) *Symbol {
	d, detail := &f.Decls[id], f.Detail(id)
	s := &Symbol{
		Path: f.Path, Name: f.Name(id), QualifiedName: f.QualifiedName(id), Kind: d.Kind.String(),
		Signature: f.Text(detail.Signature), Doc: f.Text(detail.Doc), Local: d.Is(facts.Local),
		Range: rangeIn(f, d.Start, d.End), file: f, id: id,
	}
	s.NameRange = rangeIn(f, d.NameStart, min(d.NameStart+int32(len(s.Name)), f.Decls[facts.Module].End))
	return s
}

// RelationshipType says how one place uses a symbol.
type RelationshipType string

// The types of relationship. A Mention is a string that spells a symbol's dotted
// path; only Index.Mentions gives those.
const (
	Import      RelationshipType = "import"
	Call        RelationshipType = "call"
	Inheritance RelationshipType = "inheritance"
	Override    RelationshipType = "override"
	Reference   RelationshipType = "reference"
	Mention     RelationshipType = "mention"
)

// Relationship is one use of a symbol.
type Relationship struct {
	Type RelationshipType
	// Path and Range locate the name that is used or, for an Override, the overriding method's.
	Path  string
	Range Range
	// From is the qualified name of the function or class around the use, if any.
	// UniqueFrom is its Symbol.UniqueName.
	From, UniqueFrom string
	Target           *Symbol
	// Overload is the signature of Target that a call chose. It is nil unless that is certain.
	Overload *Symbol
	// Implicit marks the call of a constructor by way of its class's name.
	Implicit bool
}

// MayBeKeyword reports a Local symbol that other files can name all the same: a parameter
// that calls may pass by keyword, or a prop in a type that is spelled out in a signature.
func (s *Symbol) MayBeKeyword() bool {
	return s.Local && (s.Kind == "parameter" && s.file.Language.HasKeywordArguments() || s.Kind == "field")
}

func (s *Symbol) decl() *facts.Decl { return &s.file.Decls[s.id] }

func (s *Symbol) declaration() infer.Ref { return infer.Ref{File: s.file, ID: s.id} }

// ownerName returns the qualified name of the type that a member belongs to, or "".
func (s *Symbol) ownerName() string {
	if owner, isMember := strings.CutSuffix(s.QualifiedName, "."+s.Name); isMember {
		return owner
	}
	return ""
}

func relationshipType(f *lang.File, e edge) RelationshipType {
	if e.link == infer.Overrides {
		return Override
	}
	switch f.Exprs[e.from].Role {
	case facts.Called:
		return Call
	case facts.Extended:
		return Inheritance
	case facts.Imported, facts.ImportedModule, facts.ImportPrefix:
		return Import
	}
	return Reference
}

// describer turns one file's edges into Relationships.
type describer struct {
	*result
	file    *lang.File
	symbols map[edge]*Symbol
	scopes  []facts.DeclID // the file's functions and classes, by start
}

// describe returns nil for a file that does not exist.
func describe(r *result) *describer {
	if len(r.dependencies) == 0 || r.dependencies[0].in.file == nil {
		return nil
	}
	return &describer{result: r, file: r.dependencies[0].in.file}
}

func (r *result) targetFile(e edge) *lang.File { return r.dependencies[e.target].in.file }

func (d *describer) target(e edge) *Symbol {
	key := edge{target: e.target, decl: e.decl}
	if d.symbols[key] == nil {
		if d.symbols == nil {
			d.symbols = map[edge]*Symbol{}
		}
		d.symbols[key] = newSymbol(d.targetFile(e), e.decl)
	}
	return d.symbols[key]
}

// span returns where the name behind an edge stands.
func (d *describer) span(e edge) (start, end int32) {
	if e.link == infer.Overrides {
		start = d.file.Decls[e.from].NameStart
		return start, start + int32(len(d.file.Name(facts.DeclID(e.from))))
	}
	return d.file.Span(facts.ExprID(e.from))
}

func (d *describer) relationship(e edge) Relationship {
	start, end := d.span(e)
	use := d.use(relationshipType(d.file, e), start, end, d.target(e))
	use.Implicit = e.link == infer.Constructs
	if overload := e.overload.id(); overload != 0 {
		use.Overload = newOverload(d.targetFile(e), overload)
	}
	return use
}

// use describes the use of a symbol by a span of the file.
func (d *describer) use(kind RelationshipType, start, end int32, target *Symbol) Relationship {
	scope := d.scopeAt(start)
	use := Relationship{Type: kind, Path: d.file.Path, Range: rangeIn(d.file, start, end), Target: target}
	use.From = d.file.QualifiedName(scope)
	use.UniqueFrom = use.From
	if d.file.IsAmbiguous(scope) {
		use.UniqueFrom = uniqueName(d.file, scope)
	}
	return use
}

// isStepping reports an edge to a module that only leads to something more exact: the
// a and b of `from a.b import c`, or the a of a.f(). A keyword argument's edge to its
// parameter likewise says nothing beside that of its call.
func (d *describer) isStepping(i int) bool {
	e := d.edges[i]
	if e.link == infer.Names && d.file.Exprs[e.from].Op == facts.OpKeyword {
		return d.targetFile(e).Decls[e.decl].Kind == facts.KindParameter
	}
	if e.link != infer.Names || e.decl != facts.Module {
		return false
	}
	if d.file.Exprs[e.from].Role == facts.ImportPrefix {
		return true
	}
	for _, next := range d.edges[i+1:] {
		if next.from == e.from {
			continue
		}
		if next.link != infer.Names || d.file.Exprs[next.from].A != e.from {
			break
		}
		// A name that is only re-exported leaves the module that was named a dependency too.
		if x := &d.file.Exprs[next.from]; x.Op == facts.OpMember && d.file.Exprs[e.from].Role != facts.ImportedModule ||
			next.target == e.target || next.decl == facts.Module {
			return true
		}
	}
	return false
}

// named returns the references that have an edge.
func (d *describer) named() map[facts.ExprID]bool {
	named := map[facts.ExprID]bool{}
	for _, e := range d.edges {
		if e.link == infer.Names {
			named[facts.ExprID(e.from)] = true
		}
	}
	return named
}

func (d *describer) enclosing(offset int32) string { return d.file.QualifiedName(d.scopeAt(offset)) }

// scopeAt returns the innermost function or class around an offset that other files can name, or the module.
func (d *describer) scopeAt(offset int32) facts.DeclID {
	f := d.file
	if d.scopes == nil {
		d.scopes = []facts.DeclID{facts.Module}
		for i := range f.Decls {
			if decl := &f.Decls[i]; !decl.Is(facts.Local) && (decl.Kind.IsCallable() || decl.Kind.HasInstances()) {
				d.scopes = append(d.scopes, facts.DeclID(i))
			}
		}
		sort.SliceStable(d.scopes, func(i, j int) bool { return f.Decls[d.scopes[i]].Start < f.Decls[d.scopes[j]].Start })
	}
	id := d.scopes[sort.Search(len(d.scopes), func(i int) bool { return f.Decls[d.scopes[i]].Start > offset })-1]
	for id > facts.Module && f.Decls[id].End <= offset {
		id = f.Decls[id].Parent
	}
	return id
}

package graph

import (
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
	return Range{positionIn(f, start), positionIn(f, end)}
}

func positionIn(f *lang.File, offset int32) Position {
	line, column, columnUTF16 := f.Position(offset)
	return Position{Line: line, Column: column, ColumnUTF16: columnUTF16}
}

// Symbol is a declaration, or a whole file as a module.
type Symbol struct {
	Path string
	// QualifiedName includes the enclosing declarations, as in Client.send. Both
	// names are empty for a module. Two symbols of a file may share them: see UniqueName.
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
	decl, detail := &f.Decls[id], f.Detail(id)
	name := f.Name(id)
	// A name that the source does not spell, such as that of a default export, may be longer than what is left of the file.
	nameEnd := min(decl.NameStart+int32(len(name)), f.Decls[facts.Module].End)
	return &Symbol{
		Path:          f.Path,
		Name:          name,
		QualifiedName: f.QualifiedName(id),
		Kind:          decl.Kind.String(),
		Signature:     f.Text(detail.Signature),
		Doc:           f.Text(detail.Doc),
		NameRange:     rangeIn(f, decl.NameStart, nameEnd),
		Range:         rangeIn(f, decl.Start, decl.End),
		Local:         decl.Is(facts.Local),
		file:          f,
		id:            id,
	}
}

// IsModule reports a symbol that stands for a whole file.
func (s *Symbol) IsModule() bool { return s.id == facts.Module }

// Spans reports whether a line of a file lies within the symbol's declaration.
func (s *Symbol) Spans(path string, line int) bool {
	return path == s.Path && s.Range.Start.Line <= line && line <= s.Range.End.Line
}

// MayBeKeyword reports a Local symbol that other files can name all the same: a parameter
// that calls may pass by keyword, or a prop in a type that is spelled out in a signature.
func (s *Symbol) MayBeKeyword() bool {
	isKeywordParameter := s.Kind == "parameter" && s.file.Language.HasKeywordArguments()
	return s.Local && (isKeywordParameter || s.Kind == "field")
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

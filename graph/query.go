package graph

import (
	"cmp"
	"math"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// Query answers questions about single files, and remembers which files and folders
// its answers rest on. It is not safe for concurrent use.
//
// A path that is missing, or in no language that xfile analyses, gets empty answers.
type Query struct {
	reader  *reader
	results map[*result]bool
}

// Query starts a set of questions about the snapshot.
func (s *Snapshot) Query() *Query { return &Query{reader: newReader(s), results: map[*result]bool{}} }

// Changed checks what the answers so far rest on against the source. If it returns
// any changes, apply them with Snapshot.With and ask again.
func (q *Query) Changed() []Change {
	read := sourceInputs{seen: map[*input]bool{}}
	read.addAll(q.reader.dependencies)
	for r := range q.results {
		read.addAll(r.dependencies)
	}
	return q.reader.snapshot.changedAmong(read.inputs)
}

// sourceInputs collects the files and folders of the Source that lie behind some dependencies.
type sourceInputs struct {
	inputs []*input
	seen   map[*input]bool
}

func (s *sourceInputs) addAll(dependencies []dependency) {
	for _, d := range dependencies {
		in := cmp.Or(d.in.under, d.in) // a folder that edits alter still rests on the source's
		if s.seen[in] || in.edited {
			continue
		}
		s.seen[in] = true
		if in.kind == catalogInput {
			s.addAll(in.built.dependencies)
		} else {
			s.inputs = append(s.inputs, in)
		}
	}
}

// resolved has the edges of a whole file. It returns nil if there is no such file.
func (q *Query) resolved(path string) *describer {
	if q.reader.whole(path) == nil {
		return nil
	}
	return q.describe(q.reader.snapshot.resolve(path))
}

// resolvedWithin has at least the edges of a span of a file.
func (q *Query) resolvedWithin(f *lang.File, start, end int32) *describer {
	return q.describe(q.reader.snapshot.resolveWithin(f.Path, start, end))
}

func (q *Query) describe(r *result) *describer {
	q.results[r] = true
	return describe(r)
}

func (q *Query) withEngine(ask func(*infer.Engine)) {
	engine := infer.New(q.reader)
	ask(engine)
	engine.Close()
}

// FileInfo says how far a file could be analysed.
type FileInfo struct {
	// Language is empty for a file that is missing or in another language.
	Language string
	// Skipped says why the file was not analysed, if it was not.
	Skipped string
	// SyntaxErrorLine is the line of the first syntax error, or 0.
	SyntaxErrorLine int
}

// File describes a file. It knows of a failure to resolve it only once that has been tried.
func (q *Query) File(path string) FileInfo {
	f := q.reader.whole(path)
	if f == nil {
		return FileInfo{}
	}
	info := FileInfo{Language: f.Language.Name(), Skipped: f.Text(f.Skipped)}
	if info.Skipped == "" {
		info.Skipped = q.reader.snapshot.resolutionFailure(path)
	}
	if info.Skipped == "" && f.Flags&facts.Damaged != 0 {
		info.SyntaxErrorLine = f.Line(f.FirstError)
	}
	return info
}

// IsTest reports whether a file is a test or supports tests, by its language's conventions.
func (q *Query) IsTest(path string) bool { return isTest(q.reader, path) }

// Module returns a file as a symbol, or nil.
func (q *Query) Module(path string) *Symbol {
	if f := q.reader.whole(path); f != nil {
		return newSymbol(f, facts.Module)
	}
	return nil
}

// Symbols lists the declarations of a file that other files can name, in order.
func (q *Query) Symbols(path string) (symbols []*Symbol) {
	if f := q.reader.whole(path); f != nil {
		for id := range f.Outline() {
			symbols = append(symbols, newSymbol(f, id))
		}
	}
	return symbols
}

// Uses lists what a file uses, from itself and from other files, in source order.
// Reads of local variables are left out.
func (q *Query) Uses(path string) []Relationship { return q.UsesOnLines(path, 1, math.MaxInt32) }

// UsesOnLines is Uses for some lines, both ends included. It reads only the files that those need.
func (q *Query) UsesOnLines(path string, first, last int) []Relationship {
	f := q.reader.whole(path)
	if f == nil {
		return nil
	}
	start, end, exist := spanOfLines(f, first, last)
	if !exist {
		return nil
	}
	var uses []Relationship
	d := q.resolvedWithin(f, start, end)
	for i, e := range d.edges {
		at, _ := d.span(e)
		if start <= at && at < end && !d.isStepping(i) {
			uses = append(uses, d.relationship(e))
		}
	}
	sortByPlace(uses)
	return uses
}

// spanOfLines returns the offsets of some lines. If they reach the end of the file, end is endOfFile.
func spanOfLines(f *lang.File, first, last int) (start, end int32, exist bool) {
	start = f.Offset(max(first, 1), 0)
	if start < 0 || last < first {
		return 0, 0, false
	}
	nextLine := min(last, math.MaxInt32-1) + 1
	end = f.Offset(nextLine, 0)
	if end < 0 || end == f.Decls[facts.Module].End {
		end = endOfFile
	}
	return start, end, true
}

// Construction returns a class's signature as a caller sees it, with its constructor's
// parameters. It returns "" if the symbol is no class, or nobody wrote them.
func (q *Query) Construction(class *Symbol) (signature string) {
	f := q.reader.whole(class.Path)
	isCurrent := f != nil && f.File == class.file.File
	if !isCurrent || class.decl().Kind != facts.KindClass {
		return ""
	}
	q.withEngine(func(e *infer.Engine) {
		if arguments, ok := e.ConstructorArguments(f, class.id); ok {
			signature = f.Language.Construction(class.QualifiedName, arguments)
		}
	})
	return signature
}

// ConstructionBy is Query.Construction for one overload of the class's constructor, which it may have inherited.
func (s *Symbol) ConstructionBy(constructor *Symbol) string {
	f := constructor.file
	arguments := f.Text(f.Detail(constructor.id).Arguments)
	return s.file.Language.Construction(s.QualifiedName, []string{arguments})
}

func isTest(r lang.Reader, path string) bool {
	language, _ := languages.For(path)
	return language != nil && language.IsTest(r, path)
}

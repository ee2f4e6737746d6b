package graph

import (
	"cmp"
	"math"
	"slices"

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
func (s *Snapshot) Query() *Query { return &Query{newReader(s), map[*result]bool{}} }

// Changed checks what the answers so far rest on against the source. If it returns
// any changes, apply them with Snapshot.With and ask again.
func (q *Query) Changed() []Change {
	var inputs []*input
	seen := map[*input]bool{}
	var collect func([]dependency)
	collect = func(dependencies []dependency) {
		for _, d := range dependencies {
			in := cmp.Or(d.in.under, d.in)
			if seen[in] || in.edited {
				continue
			}
			if seen[in] = true; in.built != nil {
				collect(in.built.dependencies)
			} else {
				inputs = append(inputs, in)
			}
		}
	}
	collect(q.reader.dependencies)
	for r := range q.results {
		collect(r.dependencies)
	}
	return q.reader.snapshot.changedAmong(inputs)
}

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
	if s := q.reader.snapshot; info.Skipped == "" {
		if r := s.results.get(s.id(inputKey{kind: sourceInput, path: path})); r != nil {
			info.Skipped = r.failure
		}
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
func (q *Query) UsesOnLines(path string, first, last int) (uses []Relationship) {
	f := q.reader.whole(path)
	if f == nil {
		return nil
	}
	start, end := f.Offset(max(first, 1), 0), f.Offset(min(last, math.MaxInt32-1)+1, 0)
	if start < 0 || last < first {
		return nil
	}
	if end < 0 || end == f.Decls[facts.Module].End {
		end = math.MaxInt32
	}
	d := q.resolvedWithin(f, start, end)
	for i, e := range d.edges {
		if at, _ := d.span(e); start <= at && at < end && !d.isStepping(i) {
			uses = append(uses, d.relationship(e))
		}
	}
	sortByPlace(uses)
	return uses
}

func sortByPlace(uses []Relationship) {
	slices.SortStableFunc(uses, func(a, b Relationship) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Column-b.Range.Start.Column)
	})
}

// Construction returns a class's signature as a caller sees it, with its constructor's
// parameters. It returns "" if the symbol is no class, or nobody wrote them.
func (q *Query) Construction(class *Symbol) (signature string) {
	f := q.reader.whole(class.Path)
	if f == nil || f.File != class.file.File || f.Decls[class.id].Kind != facts.KindClass {
		return ""
	}
	q.withEngine(func(e *infer.Engine) {
		if arguments, ok := e.ConstructorArguments(f, class.id); ok {
			signature = f.Language.Construction(class.QualifiedName, arguments)
		}
	})
	return signature
}

func isTest(r lang.Reader, path string) bool {
	language, _ := languages.For(path)
	return language != nil && language.IsTest(r, path)
}

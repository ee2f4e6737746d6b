package graph

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// endOfFile is the end of a span that has none.
const endOfFile = math.MaxInt32

// resolve returns the edges of a file, which need not exist, for someone who is waiting for just that.
func (s *Snapshot) resolve(path string) *result {
	return s.resolveByID(path, s.id(sourceKey(path)), true)
}

func (s *Snapshot) resolveByID(path string, id int32, urgent bool) *result {
	return s.memoised(id, func() *result {
		r := s.infer(path, 0, endOfFile, urgent)
		if d := describe(r); d != nil {
			s.resolved.Add(1)
			d.summarise()
		}
		return r
	})
}

// resolutionFailure says why a file has no edges, if resolving it has been tried and has failed.
func (s *Snapshot) resolutionFailure(path string) string {
	if r := s.results.get(s.id(sourceKey(path))); r != nil {
		return r.failure
	}
	return ""
}

// resolveWithin returns a result with at least the edges of a span. They are the same whether or not the
// whole file has been resolved before: where a cycle or a limit might make them differ, it resolves the whole.
func (s *Snapshot) resolveWithin(path string, start, end int32) *result {
	if start <= 0 && end == endOfFile {
		return s.resolve(path)
	}
	whole := s.known(s.id(sourceKey(path)))
	if whole != nil && !whole.exhausted && whole.failure == "" {
		return whole
	}
	part := s.infer(path, start, end, true)
	if part.doubtful {
		return s.resolve(path)
	}
	return part
}

// maxWaves bounds the repeats of inference along a long chain of imports.
const maxWaves = 6

// infer learns of one file that it needs at a time. So if it is urgent, it first goes on
// without those that are not parsed yet, then parses them all at once and starts again.
func (s *Snapshot) infer(path string, start, end int32, urgent bool) *result {
	for wave := 0; ; wave++ {
		r := newReader(s)
		r.skipsUnparsed = urgent && wave < maxWaves
		out := inferWith(r, path, start, end)
		if len(r.skipped) == 0 {
			return out
		}
		needed := slices.Sorted(maps.Keys(r.skipped))
		inParallel(len(needed), 1, func(i int) { s.input(sourceKey(needed[i])).parse(s.lineage) })
		// Once a wave finds only a file or two, starting again costs more than parsing side by side saves.
		urgent = wave == 0 || len(needed) > 2
	}
}

// isParsed reads nothing.
func (s *Snapshot) isParsed(key inputKey) bool {
	in := s.edits[key.path]
	if in == nil {
		in = s.read.get(s.id(key))
	}
	if in == nil || !in.loaded.Load() {
		return false
	}
	hasNothingToParse := in.language == nil
	return hasNothingToParse || in.isParsed.Load()
}

// inferWith runs the engine once. A panic costs this file its edges, and nothing else.
func inferWith(r *reader, path string, start, end int32) (out *result) {
	out = &result{}
	defer func() {
		if cause := recover(); cause != nil {
			out = &result{failure: fmt.Sprintf("resolving it failed: %v", cause), doubtful: true}
		}
		// A result is kept for long, so it sheds the spare room of its slices.
		out.dependencies = slices.Clone(r.dependencies)
		out.edges = slices.Clone(out.edges)
	}()
	file := r.whole(path)
	if file == nil {
		return out
	}
	engine := infer.New(r)
	engine.Edges(file, start, end, func(e infer.Edge) {
		target := int32(r.byFile[e.File])
		out.edges = append(out.edges, edge{from: e.From, decl: e.Decl, target: target, link: e.Kind, overload: packDecl(e.Overload)})
	})
	out.doubtful = engine.Doubtful()
	out.exhausted = engine.Exhausted()
	engine.Close()
	return out
}

// summarise fills in the parts of a result that an index reads in place of all its edges.
func (d *describer) summarise() {
	isListed := make([]bool, len(d.dependencies))
	for i, e := range d.edges {
		if !isListed[e.target] {
			isListed[e.target] = true
			d.targets = append(d.targets, target{id: d.dependencies[e.target].id, dependency: e.target})
		}
		if d.loadsModule(i) {
			d.imports = append(d.imports, int32(i))
		}
	}
	for i := range d.file.Exprs {
		if d.file.Exprs[i].Role == facts.Mentioned {
			d.mentions = append(d.mentions, facts.ExprID(i))
		}
	}
}

package graph

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// resolve returns the edges of a file, which need not exist, for someone who is waiting for just that.
func (s *Snapshot) resolve(path string) *result {
	return s.resolveByID(path, s.id(inputKey{kind: sourceInput, path: path}), true)
}

func (s *Snapshot) resolveByID(path string, id int32, urgent bool) *result {
	return s.memoised(id, func() *result {
		r := s.infer(path, 0, math.MaxInt32, urgent)
		if d := describe(r); d != nil {
			s.resolved.Add(1)
			d.summarise()
		}
		return r
	})
}

// resolveWithin returns a result with at least the edges of a span. They are the same whether or
// not the whole file has been resolved before: where they might differ, it always takes the same way.
func (s *Snapshot) resolveWithin(path string, start, end int32) *result {
	if start > 0 || end < math.MaxInt32 {
		if whole := s.known(s.id(inputKey{kind: sourceInput, path: path})); whole != nil && !whole.exhausted && whole.failure == "" {
			return whole
		}
		if part := s.infer(path, start, end, true); !part.doubtful {
			return part
		}
	}
	return s.resolve(path)
}

// maxWaves bounds the repeats of inference along a long chain of imports.
const maxWaves = 6

// infer learns of one file that it needs at a time. So if it is urgent, it first goes on
// without those that are not parsed yet, then parses them all at once and starts again.
func (s *Snapshot) infer(path string, start, end int32, urgent bool) *result {
	for wave := 0; ; wave++ {
		r := newReader(s)
		r.hasty = urgent && wave < maxWaves
		out := inferWith(r, path, start, end)
		if len(r.skipped) == 0 {
			return out
		}
		needed := slices.Sorted(maps.Keys(r.skipped))
		inParallel(len(needed), 1, func(i int) { s.input(inputKey{kind: sourceInput, path: needed[i]}).parse(s.lineage) })
		urgent = wave == 0 || len(needed) > 2
	}
}

// isParsed reads nothing.
func (s *Snapshot) isParsed(key inputKey) bool {
	in := s.edits[key.path]
	if in == nil {
		in = s.read.get(s.id(key))
	}
	return in != nil && in.loaded.Load() && (in.language == nil || in.isParsed.Load())
}

func inferWith(r *reader, path string, start, end int32) (out *result) {
	out = &result{}
	defer func() {
		if cause := recover(); cause != nil {
			out = &result{failure: fmt.Sprintf("resolving it failed: %v", cause), doubtful: true}
		}
		out.dependencies, out.edges = slices.Clone(r.dependencies), slices.Clone(out.edges)
	}()
	if file := r.whole(path); file != nil {
		engine := infer.New(r)
		engine.Edges(file, start, end, func(e infer.Edge) {
			out.edges = append(out.edges, edge{from: e.From, decl: e.Decl, target: int32(r.byFile[e.File]), link: e.Kind, overload: packDecl(e.Overload)})
		})
		out.doubtful, out.exhausted = engine.Doubtful(), engine.Exhausted()
		engine.Close()
	}
	return out
}

func (d *describer) summarise() {
	used := make([]bool, len(d.dependencies))
	for i, e := range d.edges {
		if !used[e.target] {
			used[e.target], d.targets = true, append(d.targets, target{d.dependencies[e.target].id, e.target})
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

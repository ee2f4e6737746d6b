package graph

import (
	"fmt"
	"slices"

	"xfile/graph/internal/infer"
	"xfile/internal/facts"
)

// result is a file's edges or a catalog, with all that it rests on. It is immutable.
//
// Nothing is ever invalidated. A snapshot takes the latest result from its lineage
// and checks the dependencies, so the order of edits and queries cannot matter.
type result struct {
	// dependencies starts with the file itself, for edges.
	dependencies []dependency
	edges        []edge
	catalog      map[string][]string
	// failure says why a file has no edges.
	failure string
	// edited is set if some dependency is an edit.
	edited bool
}

type edge struct {
	from int32
	decl facts.DeclID
	// target indexes the result's dependencies.
	target int32
	link   infer.Link
}

// candidates keeps the results of edited snapshots apart, so that typing in an editor
// does not cost agents theirs.
type candidates struct{ clean, edited *result }

func (l *lineage) forgetResult(id int32) {
	l.memoMu.Lock()
	defer l.memoMu.Unlock()
	delete(l.memo, id)
}

func (s *Snapshot) memoised(id int32, compute func() *result) *result {
	s.mu.RLock()
	r := s.results[id]
	s.mu.RUnlock()
	if r != nil {
		return r
	}
	s.memoMu.Lock()
	known := s.memo[id]
	s.memoMu.Unlock()
	if len(s.edits) > 0 {
		r = s.carryOver(known.edited)
	}
	if r == nil {
		r = s.carryOver(known.clean)
	}
	if r == nil {
		r = compute()
		r.noteEdits()
	}

	s.memoMu.Lock()
	if known = s.memo[id]; r.edited {
		known.edited = r
	} else {
		known.clean = r
	}
	s.memo[id] = known
	s.memoMu.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.results[id] == nil {
		s.results[id] = r
	}
	return s.results[id]
}

func (r *result) noteEdits() {
	r.edited = slices.ContainsFunc(r.dependencies, func(d dependency) bool {
		return d.in.edited || d.in.built != nil && d.in.built.edited
	})
}

// carryOver returns a result restated in terms of this snapshot's inputs, or nil if
// something that it rests on has changed.
func (s *Snapshot) carryOver(old *result) *result {
	if old == nil {
		return nil
	}
	r := old
	for i, d := range old.dependencies {
		now := s.current(d.in)
		if now == d.in || now.built != nil && now.built == d.in.built {
			continue
		}
		renumbered, holds := d.holdsIn(now)
		if !holds {
			return nil
		}
		if r == old {
			r = new(*old)
			r.dependencies, r.edges = slices.Clone(old.dependencies), slices.Clone(old.edges)
		}
		r.dependencies[i].in = now
		if renumbered != nil && !r.renumber(int32(i), renumbered) {
			return nil
		}
	}
	if r != old {
		r.noteEdits()
	}
	return r
}

// holdsIn reports whether another version of an input agrees on all that was read.
// If a file's declarations have moved, it also maps the old ones to the new.
func (d dependency) holdsIn(now *input) (renumbered map[facts.DeclID]facts.DeclID, holds bool) {
	old := d.in
	differs := func(name string) bool { return old.kindOf(name) != now.kindOf(name) }
	switch {
	case old.kind == catalogInput:
		differs = func(name string) bool { return !slices.Equal(old.built.catalog[name], now.built.catalog[name]) }
	case old.kind == folderInput && d.whole:
		return nil, slices.Equal(old.entries, now.entries)
	case old.kind == folderInput:
	case old.version == now.version:
		return nil, true
	case d.whole || old.file == nil || now.file == nil:
		return nil, false
	default:
		renumbered = map[facts.DeclID]facts.DeclID{}
		differs = func(name string) bool {
			before, after := old.shape(name), now.shape(name)
			for i := 0; before.Hash == after.Hash && i < len(before.Decls); i++ {
				renumbered[before.Decls[i]] = after.Decls[i]
			}
			return before.Hash != after.Hash
		}
		if differs(facts.HeaderShape) {
			return nil, false
		}
	}
	return renumbered, !slices.ContainsFunc(d.names, differs)
}

func (r *result) renumber(target int32, to map[facts.DeclID]facts.DeclID) bool {
	for i := range r.edges {
		if e := &r.edges[i]; e.target == target {
			if e.decl = to[e.decl]; e.decl == 0 {
				return false
			}
		}
	}
	return true
}

func (s *Snapshot) catalog(key inputKey, id int32) *result {
	return s.memoised(id, func() *result {
		r := newReader(s)
		catalog := key.catalog.Build(r, key.path)
		return &result{dependencies: r.dependencies, catalog: catalog}
	})
}

// resolve returns the edges of a file, which need not exist.
func (s *Snapshot) resolve(path string) *result {
	return s.memoised(s.id(inputKey{kind: sourceInput, path: path}), func() (out *result) {
		r := newReader(s)
		out = &result{}
		defer func() {
			if cause := recover(); cause != nil {
				out = &result{failure: fmt.Sprintf("resolving it failed: %v", cause)}
			}
			out.dependencies, out.edges = slices.Clone(r.dependencies), slices.Clone(out.edges)
		}()
		if file := r.whole(path); file != nil {
			s.resolved.Add(1)
			engine := infer.New(r)
			engine.Edges(file, func(e infer.Edge) {
				out.edges = append(out.edges, edge{e.From, e.Decl, int32(r.byFile[e.File]), e.Link})
			})
			engine.Close()
		}
		return out
	})
}

package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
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
	// These spare an index a pass over every edge and expression. imports has the edges that
	// load a module at import time.
	targets  []target
	imports  []int32
	mentions []facts.ExprID
	// doubtful is set if inference met a cycle or a limit, and exhausted if that was the file's own limit.
	doubtful, exhausted bool
	// failure says why a file has no edges.
	failure string
	// edited is set if some dependency is an edit.
	edited bool
}

// target is a file that edges lead to: its id in the lineage, and its place among the dependencies.
type target struct{ id, dependency int32 }

// edge is an infer.Edge as a result keeps it. It leads from a place in the result's file to a declaration.
type edge struct {
	// from is an expression or, for an override, a declaration.
	from int32
	decl facts.DeclID
	// target is the file that has decl, as an index into the result's dependencies.
	target int32
	link   infer.EdgeKind
	// overload is the signature of decl that a call chose, or 0.
	overload packedDecl
}

// ownFile is the target of the edges that stay within their file.
const ownFile = 0

// packedDecl is a DeclID in three bytes, which would otherwise be an edge's padding.
// Edges are most of an index's memory, and no file that is analysed has 2²⁴ declarations.
type packedDecl [3]byte

func packDecl(id facts.DeclID) packedDecl { return packedDecl{byte(id), byte(id >> 8), byte(id >> 16)} }

func (p packedDecl) id() facts.DeclID {
	return facts.DeclID(p[0]) | facts.DeclID(p[1])<<8 | facts.DeclID(p[2])<<16
}

// known returns a result that holds in this snapshot without being computed, or nil.
func (s *Snapshot) known(id int32) *result {
	r := s.results.get(id)
	if r != nil {
		return r
	}
	if len(s.edits) > 0 {
		r = s.carryOver(s.editedMemo.get(id))
	}
	if r == nil {
		r = s.carryOver(s.cleanMemo.get(id))
	}
	if r == nil {
		return nil
	}
	return s.remember(id, r)
}

// remember offers a result to later snapshots, and returns the one that stands in this.
func (s *Snapshot) remember(id int32, r *result) *result {
	if r.edited {
		s.editedMemo.set(id, r)
	} else {
		s.cleanMemo.set(id, r)
	}
	return s.results.settle(id, r)
}

func (s *Snapshot) memoised(id int32, compute func() *result) *result {
	if r := s.known(id); r != nil {
		return r
	}
	r := compute()
	r.noteEdits()
	return s.remember(id, r)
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
	r := old // copied at the first input that differs
	for i := range old.dependencies {
		d := &old.dependencies[i]
		now := s.current(d)
		if now == d.in { // nearly all are, and reading an input would cost a cache miss
			continue
		}
		if isSameCatalog := now.built != nil && now.built == d.in.built; isSameCatalog {
			continue
		}
		renumbered, holds := d.holdsIn(s.lineage, now)
		if !holds {
			return nil
		}
		if r == old {
			r = new(*old)
			r.dependencies = slices.Clone(old.dependencies)
		}
		r.dependencies[i].in = now
		if d.parsed {
			now.parse(s.lineage) // edges may lead into it
		}
		if renumbered != nil && !r.renumber(int32(i), renumbered) {
			return nil
		}
	}
	if r != old {
		r.noteEdits()
	}
	return r
}

// renumbering maps the declarations of one version of a file to those of another.
type renumbering map[facts.DeclID]facts.DeclID

// holdsIn reports whether another version of an input agrees on all that was read.
// If a file's declarations may have moved, it also says where to.
func (d *dependency) holdsIn(l *lineage, now *input) (renumbered renumbering, holds bool) {
	old := d.in
	switch old.kind {
	case catalogInput:
		differs := func(key string) bool { return !slices.Equal(old.built.catalog[key], now.built.catalog[key]) }
		return nil, !slices.ContainsFunc(d.names, differs)
	case folderInput:
		if d.whole {
			return nil, slices.Equal(old.entries, now.entries)
		}
		differs := func(name string) bool { return old.kindOf(name) != now.kindOf(name) }
		return nil, !slices.ContainsFunc(d.names, differs)
	}
	return d.holdsInFile(l, now)
}

func (d *dependency) holdsInFile(l *lineage, now *input) (renumbered renumbering, holds bool) {
	old := d.in
	switch {
	case old.version == now.version:
		return nil, true
	case d.skimmed && old.outline != now.outline:
		return nil, false
	case d.skimmed && !d.parsed:
		return nil, true
	case d.whole || old.parse(l) == nil || now.parse(l) == nil:
		return nil, false
	}
	renumbered = renumbering{}
	if !renumbered.match(old.shape(facts.HeaderShape), now.shape(facts.HeaderShape)) {
		return nil, false
	}
	for _, export := range d.names {
		if !renumbered.match(old.shape(export), now.shape(export)) {
			return nil, false
		}
	}
	return renumbered, true
}

// match reports whether two shapes are equal, and if so pairs their declarations.
func (to renumbering) match(before, after facts.Shape) bool {
	if before.Hash != after.Hash {
		return false
	}
	for i, old := range before.Decls {
		to[old] = after.Decls[i]
	}
	return true
}

// renumber points the edges into one file at its new version, and reports whether all had a place there.
// The edges stay shared with the earlier result, unless one changes.
func (r *result) renumber(target int32, to renumbering) bool {
	shared := true
	for i, e := range r.edges {
		if e.target != target {
			continue
		}
		moved := e
		moved.decl = to[e.decl]
		moved.overload = packDecl(to[e.overload.id()])
		if moved == e {
			continue
		}
		lostOverload := e.overload.id() != 0 && moved.overload.id() == 0
		if moved.decl == 0 || lostOverload {
			return false
		}
		if shared {
			r.edges = slices.Clone(r.edges)
			shared = false
		}
		r.edges[i] = moved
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

package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// Cycle is a ring of files that import each other at import time. Imports inside
// functions, and those only for type checking, do not count.
type Cycle struct {
	// Files each import the next, and the last imports the first.
	Files []string
	// Range is where the first file imports the second.
	Range Range
	// Tangle is equal for the cycles among files that can all reach each other.
	Tangle int
}

// importGraph is indexed by position in Index.files.
type importGraph struct {
	imports [][]importArc
	// component is equal for files that can reach each other.
	component []int32
	covering  []Cycle
}

type importArc struct {
	to   int32
	expr facts.ExprID
}

func (x *Index) buildImportGraph() *importGraph {
	g := &importGraph{imports: make([][]importArc, len(x.files))}
	for from, r := range x.results {
		for _, i := range r.imports {
			if to, ok := slices.BinarySearch(x.files, r.targetFile(r.edges[i]).Path); ok {
				g.imports[from] = append(g.imports[from], importArc{int32(to), facts.ExprID(r.edges[i].from)})
			}
		}
	}
	g.findComponents()
	covered := map[string]bool{}
	for i, file := range x.files {
		if covered[file] {
			continue
		}
		if cycle := x.shortestCycle(g, int32(i)); cycle != nil {
			g.covering = append(g.covering, *cycle)
			for _, member := range cycle.Files {
				covered[member] = true
			}
		}
	}
	return g
}

// loadsModule reports an edge that makes another file run while this one is imported.
func (d *describer) loadsModule(i int) bool {
	e := d.edges[i]
	if e.link != infer.Names || e.decl != facts.Module || e.target == 0 {
		return false
	}
	expr := &d.file.Exprs[e.from]
	return expr.Flags&facts.Deferred == 0 && (expr.Role == facts.Imported || expr.Role == facts.ImportedModule) && !d.onlyLeadsToSubmodules(i)
}

// onlyLeadsToSubmodules reports `from package import module`, which works while the
// package is still being imported.
func (d *describer) onlyLeadsToSubmodules(i int) bool {
	module, found := d.edges[i].from, false
	for _, next := range d.edges[i+1:] {
		if next.link != infer.Names || d.file.Exprs[next.from].Op != facts.OpExport || d.file.Exprs[next.from].A != module {
			break
		}
		if found = true; next.decl != facts.Module {
			return false
		}
	}
	return found
}

// findComponents is Tarjan's algorithm.
func (g *importGraph) findComponents() {
	count := len(g.imports)
	order, lowest := make([]int32, count), make([]int32, count)
	g.component = make([]int32, count)
	var open []int32
	var clock int32
	var visit func(file int32)
	visit = func(file int32) {
		clock++
		order[file], lowest[file] = clock, clock
		base := len(open)
		open = append(open, file)
		for _, arc := range g.imports[file] {
			if order[arc.to] == 0 {
				visit(arc.to)
			}
			if g.component[arc.to] == 0 {
				lowest[file] = min(lowest[file], lowest[arc.to])
			}
		}
		if lowest[file] == order[file] {
			for _, member := range open[base:] {
				g.component[member] = order[file]
			}
			open = open[:base]
		}
	}
	for file := range int32(count) {
		if order[file] == 0 {
			visit(file)
		}
	}
}

func (x *Index) shortestCycle(g *importGraph, start int32) *Cycle {
	type step struct {
		from int32
		expr facts.ExprID
	}
	reached := map[int32]step{}
	for queue := []int32{start}; len(queue) > 0 && reached[start].expr == 0; queue = queue[1:] {
		for _, arc := range g.imports[queue[0]] {
			if _, seen := reached[arc.to]; !seen && g.component[arc.to] == g.component[start] {
				reached[arc.to], queue = step{queue[0], arc.expr}, append(queue, arc.to)
			}
		}
	}
	if len(reached) == 0 {
		return nil
	}
	cycle := &Cycle{Tangle: int(g.component[start])}
	last := reached[start]
	for ; last.from != start; last = reached[last.from] {
		cycle.Files = append(cycle.Files, x.files[last.from])
	}
	cycle.Files = append(cycle.Files, x.files[start])
	slices.Reverse(cycle.Files)
	file := describe(x.results[start]).file
	begin, end := file.Span(last.expr)
	cycle.Range = rangeIn(file, begin, end)
	return cycle
}

// Cycles returns short import cycles, each once, that together hold every file which
// is in any. Listing all of them could take exponential time.
func (x *Index) Cycles() []Cycle { return slices.Clone(x.cycles().covering) }

// CycleThrough returns the shortest import cycle that starts at a file, or nil.
func (x *Index) CycleThrough(path string) *Cycle {
	if i, ok := slices.BinarySearch(x.files, path); ok {
		return x.shortestCycle(x.cycles(), int32(i))
	}
	return nil
}

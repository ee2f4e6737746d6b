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
			e := r.edges[i]
			if to, isIndexed := slices.BinarySearch(x.files, r.targetFile(e).Path); isIndexed {
				g.imports[from] = append(g.imports[from], importArc{to: int32(to), expr: facts.ExprID(e.from)})
			}
		}
	}
	g.findComponents()
	g.covering = x.coveringCycles(g)
	return g
}

// coveringCycles takes the shortest cycle through each file that is in none so far.
func (x *Index) coveringCycles(g *importGraph) []Cycle {
	var cycles []Cycle
	isCovered := map[string]bool{}
	for i, file := range x.files {
		if isCovered[file] {
			continue
		}
		cycle := x.shortestCycle(g, int32(i))
		if cycle == nil {
			continue
		}
		cycles = append(cycles, *cycle)
		for _, member := range cycle.Files {
			isCovered[member] = true
		}
	}
	return cycles
}

// loadsModule reports an edge that makes another file run while this one is imported.
func (d *describer) loadsModule(i int) bool {
	e := d.edges[i]
	if e.link != infer.Names || e.decl != facts.Module || e.target == ownFile {
		return false
	}
	expr := &d.file.Exprs[e.from]
	isImport := expr.Role == facts.Imported || expr.Role == facts.ImportedModule
	return isImport && expr.Flags&facts.Deferred == 0 && !d.onlyLeadsToSubmodules(i)
}

// onlyLeadsToSubmodules reports `from package import module`, which works while the
// package is still being imported.
func (d *describer) onlyLeadsToSubmodules(i int) bool {
	module := d.edges[i].from
	submodules := 0
	// The edges of the names that are taken from a module follow its own.
	for _, next := range d.edges[i+1:] {
		if next.link != infer.Names {
			break
		}
		name := &d.file.Exprs[next.from]
		if name.Op != facts.OpExport || name.A != module {
			break
		}
		if next.decl != facts.Module {
			return false
		}
		submodules++
	}
	return submodules > 0
}

// findComponents is Tarjan's algorithm for strongly connected components.
func (g *importGraph) findComponents() {
	count := len(g.imports)
	g.component = make([]int32, count)
	// order says when a file was first visited, counting from 1. lowest is the least order of an open file that it reaches.
	order := make([]int32, count)
	lowest := make([]int32, count)
	// open has the files that are visited and in no component yet.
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
		if lowest[file] == order[file] { // nothing from here leads further back, so the component is complete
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

// importStep is the import by which a search first reached a file.
type importStep struct {
	from int32
	expr facts.ExprID
}

// searchBackTo goes breadth first from a file, within its component, until it comes back to that file.
func (g *importGraph) searchBackTo(start int32) (reached map[int32]importStep, isInCycle bool) {
	reached = map[int32]importStep{}
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, arc := range g.imports[from] {
			_, isReached := reached[arc.to]
			if isReached || g.component[arc.to] != g.component[start] {
				continue
			}
			reached[arc.to] = importStep{from: from, expr: arc.expr}
			if arc.to == start {
				return reached, true
			}
			queue = append(queue, arc.to)
		}
	}
	return nil, false
}

func (x *Index) shortestCycle(g *importGraph, start int32) *Cycle {
	reached, isInCycle := g.searchBackTo(start)
	if !isInCycle {
		return nil
	}
	// The steps lead backwards, and end with the import that the first file makes.
	var files []string
	step := reached[start]
	for step.from != start {
		files = append(files, x.files[step.from])
		step = reached[step.from]
	}
	files = append(files, x.files[start])
	slices.Reverse(files)

	first := describe(x.results[start]).file
	begin, end := first.Span(step.expr)
	return &Cycle{Files: files, Range: rangeIn(first, begin, end), Tangle: int(g.component[start])}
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

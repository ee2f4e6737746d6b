package tasks

import (
	"slices"
)

// Two sides that each have no cycle may have one together.

// edgeKind is one relation between tasks that must have no cycle.
type edgeKind struct {
	// role is what a note calls the target.
	role string
	// stored gives the targets of a task in the database, and targets those of one in memory.
	stored  edges
	targets func(*Task) []int
	drop    func(t *Task, target int)
}

func (tx *transaction) parentEdges() edgeKind {
	return edgeKind{
		role:    "parent",
		stored:  tx.parentOf,
		targets: func(t *Task) []int { return slices.DeleteFunc([]int{t.ParentID}, isZero) },
		drop:    func(t *Task, _ int) { t.ParentID = 0 },
	}
}

func (tx *transaction) dependencyEdges() edgeKind {
	return edgeKind{
		role:    "dependency",
		stored:  tx.dependenciesOf,
		targets: func(t *Task) []int { return t.DependsOn },
		drop:    (*Task).dropDependency,
	}
}

// breakCycles drops, from each cycle of one kind of edge, an edge that the archive has brought.
func (m *merger) breakCycles(incoming []*incomingTask, kind edgeKind) {
	byID := byKey(incoming, func(in *incomingTask) int { return in.task.ID })
	targetsOf := func(id int) []int {
		if in := byID[id]; in != nil {
			return kind.targets(&in.task)
		}
		return kind.stored(id)
	}
	finder := cycleFinder{targetsOf: targetsOf, acyclic: map[int]bool{}}
	for _, start := range incoming {
		for {
			cycle := finder.from(start.task.ID)
			if !m.dropLastNewEdge(cycle, byID, kind) {
				break
			}
		}
	}
}

// dropLastNewEdge reports whether the cycle, which may be nil, had an edge that the project lacks.
func (m *merger) dropLastNewEdge(cycle []int, byID map[int]*incomingTask, kind edgeKind) bool {
	for i := len(cycle) - 2; i >= 0; i-- {
		source, target := cycle[i], cycle[i+1]
		in := byID[source]
		if in == nil || slices.Contains(kind.targets(&in.old), target) {
			continue
		}
		kind.drop(&in.task, target)
		m.note("task #%d lost its %s #%d, which made a cycle", source, kind.role, target)
		return true
	}
	return false
}

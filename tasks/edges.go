package tasks

import (
	"slices"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// checkMove refuses to start or finish a task before its dependencies.
func (tx *transaction) checkMove(from Status, t Task) error {
	if from == t.Status || !t.Status.needsDependencies() {
		return nil
	}
	if waiting := tx.unfinished(t.DependsOn); len(waiting) > 0 {
		return fault.New(fault.DependencyIncomplete, "task #%d cannot be %s before #%s is done", t.ID, t.Status, join(waiting, " and #")).
			With("field", "status").With("task_id", t.ID).With("incomplete", waiting).
			Suggest("Finish those first, or take them out of depends_on.")
	}
	return nil
}

// An edges lists the tasks that one points at. Those of deleted tasks count, so that
// restoring a task cannot close a cycle.
type edges func(id int) []int

func (tx *transaction) parentOf(id int) []int {
	return database.Column[int](tx.Tx, "SELECT parent_id FROM tasks WHERE project = {project} AND id = ? AND parent_id + 0 <> 0", id)
}

func (tx *transaction) dependenciesOf(id int) []int {
	const needs = "SELECT needs_id FROM dependencies WHERE project = {project} AND task_id = ? ORDER BY needs_id"
	return database.Column[int](tx.Tx, needs, id)
}

// checkEdges checks the parent and the dependencies that a task has gained.
func (tx *transaction) checkEdges(old, t Task) error {
	check := func(field string, target int, targetsOf edges) error {
		if _, err := tx.liveTask(field, target); err != nil {
			return err
		}
		if path := targetsOf.shortestPath(target, t.ID); path != nil {
			cycle := append([]int{t.ID}, path...)
			return invalid(field, "would make a cycle: #%s", join(cycle, " → #")).
				With("cycle", cycle).Suggest("Leave #%d out, or remove another step of the cycle first.", target)
		}
		return nil
	}
	if t.ParentID != 0 && t.ParentID != old.ParentID {
		if err := check("parent_task_id", t.ParentID, tx.parentOf); err != nil {
			return err
		}
	}
	dependencies := edges(tx.dependenciesOf).memoized()
	for _, id := range t.DependsOn {
		if !slices.Contains(old.DependsOn, id) {
			if err := check("depends_on", id, dependencies); err != nil {
				return err
			}
		}
	}
	return nil
}

func (targetsOf edges) memoized() edges {
	known := map[int][]int{}
	return func(id int) []int {
		if _, asked := known[id]; !asked {
			known[id] = targetsOf(id)
		}
		return known[id]
	}
}

// shortestPath returns the shortest path between two tasks, with both ends, or nil.
func (targetsOf edges) shortestPath(from, to int) []int {
	cameFrom := map[int]int{from: 0}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == to {
			var path []int
			for id := to; id != 0; id = cameFrom[id] {
				path = append(path, id)
			}
			slices.Reverse(path)
			return path
		}
		for _, id := range targetsOf(queue[0]) {
			if _, seen := cameFrom[id]; !seen {
				cameFrom[id] = queue[0]
				queue = append(queue, id)
			}
		}
	}
	return nil
}

// cycleFinder searches a graph whose edges may be taken away between searches.
type cycleFinder struct {
	targetsOf edges
	acyclic   map[int]bool
}

// from returns a cycle that can be reached from a task, with its first task also at its end, or nil.
func (f cycleFinder) from(start int) []int {
	var path []int
	onPath := map[int]bool{}
	var visit func(id int) []int
	visit = func(id int) []int {
		if onPath[id] {
			return append(path[slices.Index(path, id):], id)
		}
		if f.acyclic[id] {
			return nil
		}
		path = append(path, id)
		onPath[id] = true
		for _, target := range f.targetsOf(id) {
			if cycle := visit(target); cycle != nil {
				return cycle
			}
		}
		path = path[:len(path)-1]
		onPath[id] = false
		f.acyclic[id] = true
		return nil
	}
	return visit(start)
}

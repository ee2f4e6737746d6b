package tasks

import (
	"context"
	"slices"

	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
)

// Clues select the links that have an anchor with any of the paths, names or fingerprints.
type Clues struct{ Paths, Names, Fingerprints []string }

// OpenLinks returns the links of open tasks that match some clues, by task.
func (p *Project) OpenLinks(ctx context.Context, clues Clues) ([]TaskLink, error) {
	return read(ctx, p, func(tx *transaction) ([]TaskLink, error) {
		keys := slices.Concat(
			tx.linksWithAnchor("path", clues.Paths),
			tx.linksWithAnchor("name", clues.Names),
			tx.linksWithAnchor("fingerprint", clues.Fingerprints),
		)
		matched := map[linkKey]bool{}
		var taskIDs, entityIDs []int
		for _, k := range keys {
			matched[k] = true
			if k.TaskID != 0 {
				taskIDs = append(taskIDs, k.TaskID)
			} else {
				entityIDs = append(entityIDs, k.EntityID)
			}
		}
		links := tx.openLinks(lists.Distinct(taskIDs), lists.Distinct(entityIDs))
		return slices.DeleteFunc(links, func(l TaskLink) bool { return !matched[l.key()] }), nil
	})
}

// linksWithAnchor returns a link once for each of its anchors that has one of the values in a column.
func (tx *transaction) linksWithAnchor(column string, values []string) []linkKey {
	return inChunks(values, func(marks string, args []any) []linkKey {
		return database.Select(tx.Tx, func(scan database.Scan) (k linkKey) {
			scan(&k.TaskID, &k.EntityID, &k.reference)
			return k
		}, "SELECT task_id, entity_id, reference FROM anchors WHERE project = {project} AND "+column+" IN ("+marks+")", args...)
	})
}

// openLinks returns the links of some tasks and entities, once for each open task that has them.
func (tx *transaction) openLinks(taskIDs, entityIDs []int) (found []TaskLink) {
	entityLinks := inChunks(entityIDs, func(marks string, args []any) []EntityLink {
		return entityLinkRows.all(tx, "AND t.entity_id IN ("+marks+") AND t.deleted_at = 0", args...)
	})
	candidates := slices.Clone(taskIDs)
	for _, l := range entityLinks {
		candidates = append(candidates, l.TaskID)
	}
	open := tx.openTasks(lists.Distinct(candidates))

	taskIDs = slices.DeleteFunc(taskIDs, func(id int) bool { return open[id].ID == 0 })
	ofTasks := inChunks(taskIDs, func(marks string, args []any) []Link {
		return tx.links("AND task_id IN ("+marks+")", args...)
	})
	for _, l := range ofTasks {
		found = append(found, TaskLink{open[l.TaskID], l})
	}

	ofEntities := inChunks(entityIDs, func(marks string, args []any) []Link {
		return tx.links("AND task_id = 0 AND entity_id IN ("+marks+")", args...)
	})
	byEntity := byKey(ofEntities, func(l Link) int { return l.EntityID })
	for _, l := range entityLinks {
		if t, isOpen := open[l.TaskID]; isOpen {
			found = append(found, TaskLink{t, byEntity[l.EntityID]})
		}
	}
	slices.SortStableFunc(found, func(a, b TaskLink) int { return a.Task.ID - b.Task.ID })
	return found
}

// openTasks returns those of some tasks that are open, by id.
func (tx *transaction) openTasks(ids []int) map[int]Task {
	// The sum and the NOT keep the planner on the primary key.
	const isOpen = "t.deleted_at + 0 = 0 AND t.status NOT IN ('done', 'cancelled', 'to_be_deleted')"
	open := inChunks(ids, func(marks string, args []any) []Task {
		return taskRows.all(tx, "AND t.id IN ("+marks+") AND "+isOpen, args...)
	})
	return byKey(open, func(t Task) int { return t.ID })
}

// LinkedPaths counts the anchors at each path.
func (p *Project) LinkedPaths(ctx context.Context) (map[string]int, error) {
	return read(ctx, p, func(tx *transaction) (map[string]int, error) {
		counts := map[string]int{}
		database.Select(tx.Tx, func(scan database.Scan) (count int) {
			var path string
			scan(&path, &count)
			counts[path] = count
			return count
		}, "SELECT path, count(*) FROM anchors WHERE project = {project} GROUP BY path")
		return counts, nil
	})
}

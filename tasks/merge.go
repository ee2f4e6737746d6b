package tasks

import (
	"context"
	"fmt"
)

// merger brings an archive into a project.
type merger struct {
	*transaction
	from   *archive
	report Report
	// taskIDs and entityIDs lead from the archive's ids to the project's.
	taskIDs, entityIDs map[int]int
	wasEmpty           bool
	// purgedByUID holds the project's tombstones, by uid.
	purgedByUID map[string]tombstone
}

// incomingTask is a task of the archive, in the project's ids.
type incomingTask struct {
	// old is the project's version, and is empty if it has none. task is what will be stored.
	old, task Task
	// label is what the archive calls the task.
	label     string
	wasPurged bool
	// newEntries are the entries that the project lacks.
	newEntries []Entry
}

func (in *incomingTask) isNew() bool { return in.old.ID == 0 }

func (p *Project) merge(ctx context.Context, a *archive) (Report, error) {
	return write(ctx, p, importer, func(tx *transaction) (Report, error) { return tx.merge(ctx, a) })
}

func (tx *transaction) merge(ctx context.Context, a *archive) (Report, error) {
	m := &merger{
		transaction: tx,
		from:        a,
		report:      newReport(a.Format, a.Name, a.notes),
		wasEmpty:    tx.last == counters{},
		purgedByUID: byKey(tombstones.all(tx, ""), func(t tombstone) string { return t.UID }),
	}
	incoming := m.planTasks()
	m.breakCycles(incoming, tx.parentEdges())
	m.breakCycles(incoming, tx.dependencyEdges())

	m.addEntries(incoming)
	m.addTasks(ctx, incoming)
	for _, in := range incoming {
		if ctx.Err() != nil {
			return Report{}, ctx.Err()
		}
		if !in.isNew() {
			m.updateTask(in)
		}
	}
	m.mergeEntities()
	m.mergeEntityLinks()
	m.mergeLinks(incoming)
	m.mergeSnippets()
	m.mergeTombstones()
	if m.last.highest() > maxID {
		return Report{}, badImport("the ids would pass the limit of %d", maxID)
	}
	return m.report, nil
}

func byKey[Key comparable, T any](all []T, key func(T) Key) map[Key]T {
	found := make(map[Key]T, len(all))
	for _, item := range all {
		found[key(item)] = item
	}
	return found
}

func isZero(id int) bool { return id == 0 }

func (m *merger) note(format string, args ...any) {
	m.report.Notes = append(m.report.Notes, fmt.Sprintf(format, args...))
}

// assignIDs leaves each id that the project has never given out, and replaces the others.
// counter is the project's, and archiveCounter the archive's.
func assignIDs(ids []*int, counter *int, archiveCounter int) {
	lastUsed := *counter
	kept := map[int]bool{}
	var taken []*int
	for _, id := range ids {
		if *id <= lastUsed || *id > maxID || kept[*id] {
			taken = append(taken, id)
			continue
		}
		kept[*id] = true
		*counter = max(*counter, *id)
	}
	*counter = max(*counter, archiveCounter)
	for _, id := range taken {
		*id = next(counter)
	}
}

// takeTombstone returns what is left of something that was purged, and forgets that it was. Its number
// may be in use, if the tombstone came from an export that was edited.
func (m *merger) takeTombstone(uid string) *tombstone {
	found, wasPurged := m.purgedByUID[uid]
	if !wasPurged {
		return nil
	}
	m.Exec("DELETE FROM purged WHERE project = {project} AND uid = ?", uid)
	delete(m.purgedByUID, uid)
	return &found
}

package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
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
	// old is the project's version, and is empty if it has none.
	old, task Task
	label     string
	wasPurged bool
	// newEntries are the entries that the project lacks.
	newEntries []Entry
}

func (p *Project) merge(ctx context.Context, a *archive) (Report, error) {
	return write(ctx, p, importer, func(tx *transaction) (Report, error) { return tx.merge(ctx, a) })
}

func (tx *transaction) merge(ctx context.Context, a *archive) (Report, error) {
	m := &merger{transaction: tx, from: a, wasEmpty: tx.last == counters{},
		report: Report{Format: a.Format, ProjectName: a.Name, Renumbered: map[string]int{}, Notes: append([]string{}, a.notes...)}}
	m.purgedByUID = byKey(tombstones.all(tx, ""), func(t tombstone) string { return t.UID })
	incoming := m.incoming()
	m.breakCycles(incoming, "parent", tx.parentOf, func(t *Task) []int { return slices.DeleteFunc([]int{t.ParentID}, isZero) },
		func(t *Task, _ int) { t.ParentID = 0 })
	m.breakCycles(incoming, "dependency", tx.dependenciesOf, func(t *Task) []int { return t.DependsOn },
		func(t *Task, id int) {
			t.DependsOn = slices.DeleteFunc(slices.Clone(t.DependsOn), func(other int) bool { return other == id })
		})
	m.addEntries(incoming)
	m.addTasks(ctx, incoming)
	for _, arrived := range incoming {
		if ctx.Err() != nil {
			return Report{}, ctx.Err()
		} else if arrived.old.ID != 0 {
			m.updateTask(arrived)
		}
	}
	m.mergeEntities()
	m.mergeEntityLinks()
	m.mergeLinks(incoming)
	m.mergeRest()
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
// highest is the archive's own counter.
func assignIDs(ids []*int, counter *int, highest int) {
	var taken []*int
	used, kept := *counter, map[int]bool{}
	for _, id := range ids {
		if *id <= used || *id > maxID || kept[*id] {
			taken = append(taken, id)
		} else {
			kept[*id], *counter = true, max(*counter, *id)
		}
	}
	*counter = max(*counter, highest)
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

// known returns those of the archive's tasks that the project has, by uid, and their entries, by task.
func (m *merger) known() (map[string]Task, map[int][]Entry) {
	if m.wasEmpty {
		return nil, nil
	}
	var uids []string
	for _, t := range m.from.tasks {
		uids = append(uids, t.UID)
	}
	found := inChunks(uids, func(marks string, args []any) []Task {
		return taskRows.all(m.transaction, "AND t.uid IN ("+marks+")", args...)
	})
	var ids []int
	for _, t := range found {
		ids = append(ids, t.ID)
	}
	entries := map[int][]Entry{}
	for _, e := range inChunks(ids, func(marks string, args []any) []Entry {
		return entryRows.all(m.transaction, "AND t.task_id IN ("+marks+")", args...)
	}) {
		entries[e.TaskID] = append(entries[e.TaskID], e)
	}
	return byKey(found, func(t Task) string { return t.UID }), entries
}

func (m *merger) incoming() []*incomingTask {
	ourTasks, ourEntries := m.known()
	incoming := make([]*incomingTask, len(m.from.tasks))
	var needIDs []*int
	revived := map[int]bool{}
	for i, t := range m.from.tasks {
		a := &incomingTask{task: t, label: cmp.Or(m.from.labels[t.ID], "#"+strconv.Itoa(t.ID))}
		if incoming[i] = a; m.from.labels != nil {
			a.task.ID = 0
		}
		if known, isKnown := ourTasks[t.UID]; isKnown {
			a.old, a.task.ID = known, known.ID
		} else if purged := m.takeTombstone(t.UID); purged != nil {
			if a.task.ID, a.task.DeletedAt = purged.ID, purged.DeletedAt; purged.ID > m.last.Task || revived[purged.ID] || m.anyTask(purged.ID) != nil {
				needIDs = append(needIDs, &a.task.ID)
			}
			a.wasPurged, revived[purged.ID] = true, true
		} else {
			needIDs = append(needIDs, &a.task.ID)
		}
	}
	assignIDs(needIDs, &m.last.Task, m.from.Last.Task)
	m.taskIDs = map[int]int{}
	for i, t := range m.from.tasks {
		m.taskIDs[t.ID] = incoming[i].task.ID
	}
	entries := map[int][]Entry{}
	for _, e := range m.from.entries {
		if m.taskIDs[e.TaskID] == 0 {
			m.note("a %s entry was left out: its task #%d is not in the file", e.Kind, e.TaskID)
		}
		entries[e.TaskID] = append(entries[e.TaskID], m.translateEntry(e))
	}
	for i, a := range incoming {
		theirs := m.from.tasks[i].ID
		if a.wasPurged {
			a.newEntries = []Entry{{UID: newUID(), TaskID: a.task.ID, Kind: History, Author: importer, At: m.now, Subject: "deleted_at", Text: timeText(a.task.DeletedAt)}}
			m.note("%s was purged here, so it came back as the deleted task #%d", a.label, a.task.ID)
		}
		if m.translateTask(a); a.old.ID != 0 {
			m.reconcile(a, ourEntries[a.old.ID], entries[theirs])
		} else if a.newEntries = append(a.newEntries, entries[theirs]...); a.task.ID != theirs || m.from.labels != nil {
			m.report.Renumbered[cmp.Or(m.from.labels[theirs], strconv.Itoa(theirs))] = a.task.ID
		}
	}
	return incoming
}

func (m *merger) translateTask(a *incomingTask) {
	translate := func(role string, id int) int {
		if id != 0 && m.taskIDs[id] == 0 {
			m.note("%s lost its %s #%d, which is not in the file", a.label, role, id)
		}
		return m.taskIDs[id]
	}
	t := &a.task
	t.ParentID, t.SpawnedBy, t.DependsOn = translate("parent", t.ParentID), m.taskIDs[t.SpawnedBy], slices.Clone(t.DependsOn)
	for i, id := range t.DependsOn {
		t.DependsOn[i] = translate("dependency", id)
	}
	t.DependsOn = slices.DeleteFunc(t.DependsOn, isZero)
}

// translateEntry also renumbers the tasks that a history speaks of.
func (m *merger) translateEntry(e Entry) Entry {
	e.TaskID = m.taskIDs[e.TaskID]
	for _, value := range []*string{&e.Old, &e.Text} {
		var ids []int
		if id, _ := strconv.Atoi(*value); e.Kind == History && e.Subject == "parent_task_id" && m.taskIDs[id] != 0 {
			*value = idText(m.taskIDs[id])
		} else if e.Kind == History && e.Subject == "depends_on" && json.Unmarshal([]byte(*value), &ids) == nil {
			for i, id := range ids {
				ids[i] = cmp.Or(m.taskIDs[id], id)
			}
			*value = listText(ids)
		}
	}
	return e
}

// lastChanges returns when each subject of some history last changed.
func lastChanges(entries []Entry, counts func(Entry) bool) map[string]time.Time {
	last := map[string]time.Time{}
	for _, e := range entries {
		if e.Kind == History && e.At.After(last[e.Subject]) && counts(e) {
			last[e.Subject] = e.At
		}
	}
	return last
}

// reconcile gives each field of a task the value of the side that changed it last. Other
// programs' exports have no history, so there a field that was edited here always stays.
func (m *merger) reconcile(a *incomingTask, ours, theirs []Entry) {
	known := map[string]bool{}
	for _, e := range ours {
		known[e.UID] = true
	}
	a.newEntries = slices.DeleteFunc(theirs, func(e Entry) bool { return known[e.UID] })
	always := func(Entry) bool { return true }
	here, there := lastChanges(ours, always), lastChanges(a.newEntries, always)
	editedHere := lastChanges(ours, func(e Entry) bool { return e.Author != importer })
	isForeignUpdate := m.from.Format != formatName && !there[imported].IsZero() && !there[imported].Before(here[imported])

	incoming := a.task
	a.task = a.old
	for _, f := range fields {
		switch {
		case f.text(&a.old) == f.text(&incoming):
		case there[f.name].After(here[f.name]), isForeignUpdate && editedHere[f.name].IsZero():
			f.take(&a.task, &incoming)
		case isForeignUpdate || !there[f.name].IsZero():
			m.note("task #%d keeps the %s that it was given here", a.old.ID, f.name)
		}
	}
	if a.task.Status == Blocked && a.task.BlockerReason == "" {
		a.task.BlockerReason = cmp.Or(incoming.BlockerReason, a.old.BlockerReason)
	}
	if incoming.UpdatedAt.After(a.task.UpdatedAt) {
		a.task.UpdatedAt = incoming.UpdatedAt
	}
}

// breakCycles drops, from each cycle of one kind of edge, an edge that the archive has brought.
func (m *merger) breakCycles(incoming []*incomingTask, role string, stored edges, targets func(*Task) []int, drop func(*Task, int)) {
	byID := map[int]*incomingTask{}
	for _, a := range incoming {
		byID[a.task.ID] = a
	}
	finder := cycleFinder{acyclic: map[int]bool{}, targetsOf: func(id int) []int {
		if a := byID[id]; a != nil {
			return targets(&a.task)
		}
		return stored(id)
	}}
	for _, start := range incoming {
		for dropped := true; dropped; {
			cycle := finder.from(start.task.ID)
			dropped = false
			for i := len(cycle) - 2; i >= 0 && !dropped; i-- {
				if a := byID[cycle[i]]; a != nil && !slices.Contains(targets(&a.old), cycle[i+1]) {
					drop(&a.task, cycle[i+1])
					m.note("task #%d lost its %s #%d, which made a cycle", cycle[i], role, cycle[i+1])
					dropped = true
				}
			}
		}
	}
}

package tasks

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"
)

// The steps here work out what becomes of an archive's tasks. Those in mergestore.go write it.

// storedTasks returns those of the archive's tasks that the project has, by uid, and their entries, by task.
func (m *merger) storedTasks() (map[string]Task, map[int][]Entry) {
	if m.wasEmpty {
		return nil, nil
	}
	var uids []string
	for _, t := range m.from.tasks {
		uids = append(uids, t.UID)
	}
	found := whereIn(m.transaction, taskRows, "uid", uids)
	var ids []int
	for _, t := range found {
		ids = append(ids, t.ID)
	}
	entries := map[int][]Entry{}
	for _, e := range whereIn(m.transaction, entryRows, "task_id", ids) {
		entries[e.TaskID] = append(entries[e.TaskID], e)
	}
	return byKey(found, func(t Task) string { return t.UID }), entries
}

// planTasks works out what each of the archive's tasks becomes, in the archive's order.
func (m *merger) planTasks() []*incomingTask {
	ourTasks, ourEntries := m.storedTasks()
	incoming := m.numberTasks(ourTasks)
	theirEntries := m.entriesByTask()
	for i, in := range incoming {
		theirID := m.from.tasks[i].ID
		if in.wasPurged {
			m.recordReturnAsDeleted(in)
		}
		m.translateTask(in)
		if !in.isNew() {
			m.mergeFields(in, ourEntries[in.old.ID], theirEntries[theirID])
			continue
		}
		in.newEntries = append(in.newEntries, theirEntries[theirID]...)
		if in.task.ID != theirID || m.from.hasTextIDs() {
			name := cmp.Or(m.from.labels[theirID], strconv.Itoa(theirID))
			m.report.Renumbered[name] = in.task.ID
		}
	}
	return incoming
}

// numberTasks gives each of the archive's tasks its id in the project, and fills taskIDs.
func (m *merger) numberTasks(ourTasks map[string]Task) []*incomingTask {
	incoming := make([]*incomingTask, len(m.from.tasks))
	var needIDs []*int
	revived := map[int]bool{}
	for i, t := range m.from.tasks {
		in := &incomingTask{task: t, label: cmp.Or(m.from.labels[t.ID], "#"+strconv.Itoa(t.ID))}
		incoming[i] = in
		if m.from.hasTextIDs() {
			in.task.ID = 0 // the reader made the number up, so it is not worth keeping
		}
		if ours, isKnown := ourTasks[t.UID]; isKnown {
			in.old = ours
			in.task.ID = ours.ID
			continue
		}
		purged := m.takeTombstone(t.UID)
		if purged == nil {
			needIDs = append(needIDs, &in.task.ID)
			continue
		}
		in.wasPurged = true
		in.task.ID = purged.ID
		in.task.DeletedAt = purged.DeletedAt
		canReuseID := purged.ID <= m.last.Task && !revived[purged.ID] && m.anyTask(purged.ID) == nil
		if !canReuseID {
			needIDs = append(needIDs, &in.task.ID)
		}
		revived[purged.ID] = true
	}
	assignIDs(needIDs, &m.last.Task, m.from.Last.Task)

	m.taskIDs = map[int]int{}
	for i, t := range m.from.tasks {
		m.taskIDs[t.ID] = incoming[i].task.ID
	}
	return incoming
}

// entriesByTask returns the archive's entries in the project's ids, keyed by the archive's id of their task.
func (m *merger) entriesByTask() map[int][]Entry {
	entries := map[int][]Entry{}
	for _, e := range m.from.entries {
		if m.taskIDs[e.TaskID] == 0 {
			m.note("a %s entry was left out: its task #%d is not in the file", e.Kind, e.TaskID)
		}
		entries[e.TaskID] = append(entries[e.TaskID], m.translateEntry(e))
	}
	return entries
}

// recordReturnAsDeleted dates the deletion now, so that a second import of the same archive does not undo it.
func (m *merger) recordReturnAsDeleted(in *incomingTask) {
	in.newEntries = []Entry{{
		UID:     newUID(),
		TaskID:  in.task.ID,
		Kind:    History,
		Author:  importer,
		At:      m.now,
		Subject: "deleted_at",
		Text:    timeText(in.task.DeletedAt),
	}}
	m.note("%s was purged here, so it came back as the deleted task #%d", in.label, in.task.ID)
}

// translateTask renumbers the tasks that a task points at.
func (m *merger) translateTask(in *incomingTask) {
	translate := func(role string, id int) int {
		if id != 0 && m.taskIDs[id] == 0 {
			m.note("%s lost its %s #%d, which is not in the file", in.label, role, id)
		}
		return m.taskIDs[id]
	}
	t := &in.task
	t.ParentID = translate("parent", t.ParentID)
	t.SpawnedBy = m.taskIDs[t.SpawnedBy]
	t.DependsOn = slices.Clone(t.DependsOn)
	for i, id := range t.DependsOn {
		t.DependsOn[i] = translate("dependency", id)
	}
	t.DependsOn = slices.DeleteFunc(t.DependsOn, isZero)
}

// translateEntry also renumbers the tasks that a history speaks of.
func (m *merger) translateEntry(e Entry) Entry {
	e.TaskID = m.taskIDs[e.TaskID]
	if e.Kind != History {
		return e
	}
	switch e.Subject {
	case "parent_task_id":
		e.Old = m.translateIDText(e.Old)
		e.Text = m.translateIDText(e.Text)
	case "depends_on":
		e.Old = m.translateListText(e.Old)
		e.Text = m.translateListText(e.Text)
	}
	return e
}

// translateIDText leaves an id that is not in the archive as it is.
func (m *merger) translateIDText(value string) string {
	id, _ := strconv.Atoi(value)
	if m.taskIDs[id] == 0 {
		return value
	}
	return idText(m.taskIDs[id])
}

func (m *merger) translateListText(value string) string {
	var ids []int
	if json.Unmarshal([]byte(value), &ids) != nil {
		return value
	}
	for i, id := range ids {
		ids[i] = cmp.Or(m.taskIDs[id], id)
	}
	return listText(ids)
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

// mergeFields gives each field of a task the value of the side that changed it last. Other
// programs' exports have no history, so there a field that was edited here always stays.
func (m *merger) mergeFields(in *incomingTask, ourEntries, theirEntries []Entry) {
	known := map[string]bool{}
	for _, e := range ourEntries {
		known[e.UID] = true
	}
	in.newEntries = slices.DeleteFunc(theirEntries, func(e Entry) bool { return known[e.UID] })

	always := func(Entry) bool { return true }
	here := lastChanges(ourEntries, always)
	there := lastChanges(in.newEntries, always)
	editedHere := lastChanges(ourEntries, func(e Entry) bool { return e.Author != importer })
	hasNewerImport := !there[imported].IsZero() && !there[imported].Before(here[imported])
	isForeignUpdate := m.from.isForeign() && hasNewerImport

	theirs := in.task
	in.task = in.old
	for _, f := range fields {
		if f.text(&in.old) == f.text(&theirs) {
			continue
		}
		isNewerThere := there[f.name].After(here[f.name])
		wasEditedHere := !editedHere[f.name].IsZero()
		switch {
		case isNewerThere, isForeignUpdate && !wasEditedHere:
			f.take(&in.task, &theirs)
		case isForeignUpdate, !there[f.name].IsZero():
			m.note("task #%d keeps the %s that it was given here", in.old.ID, f.name)
		}
	}
	// The status may have come from one side and the reason from the other.
	if in.task.Status == Blocked && in.task.BlockerReason == "" {
		in.task.BlockerReason = cmp.Or(theirs.BlockerReason, in.old.BlockerReason)
	}
	if theirs.UpdatedAt.After(in.task.UpdatedAt) {
		in.task.UpdatedAt = theirs.UpdatedAt
	}
}

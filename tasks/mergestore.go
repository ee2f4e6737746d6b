package tasks

import (
	"context"
	"slices"
)

// The steps here write what a merger has worked out.

func (m *merger) addEntries(incoming []*incomingTask) {
	var ids []*int
	for _, a := range incoming {
		for i := range a.newEntries {
			ids = append(ids, &a.newEntries[i].ID)
		}
	}
	assignIDs(ids, &m.last.Entry, m.from.Last.Entry)
	for _, a := range incoming {
		for _, e := range a.newEntries {
			if entryRows.add(m.transaction, &e); e.Kind == Comment {
				m.report.Comments++
			}
		}
	}
}

type linkKey struct {
	Owner
	reference string
}

func (l Link) key() linkKey { return linkKey{l.Owner, l.Reference} }

// addTasks inserts those that the project lacks. They wait for the others as those are now,
// since updating one also updates what waits for it.
func (m *merger) addTasks(ctx context.Context, incoming []*incomingTask) {
	blocksDependents := make(map[int]bool, len(incoming))
	for _, a := range incoming {
		blocksDependents[a.task.ID] = a.old.ID == 0 && a.task.blocksDependents() || a.old.ID != 0 && a.old.blocksDependents()
	}
	type kind struct {
		status   Status
		priority Priority
		assignee string
	}
	links, tallies := byKey(m.from.links, Link.key), map[kind]int{}
	for i, a := range incoming {
		t := &a.task
		if a.old.ID != 0 || ctx.Err() != nil {
			continue
		}
		t.Version, t.Waiting = max(t.Version, 1), 0
		for _, id := range t.DependsOn {
			if blocksDependents[id] {
				t.Waiting++
			}
		}
		m.insert(t, func(reference string) []Anchor {
			if anchors := links[linkKey{Owner{TaskID: m.from.tasks[i].ID}, reference}].Anchors; len(anchors) > 0 {
				return anchors
			}
			return m.firstAnchors(reference, nil)
		})
		if m.report.Added++; !t.isDeleted() {
			tallies[kind{t.Status, t.Priority, t.Assignee}]++
		}
	}
	for k, count := range tallies {
		m.tally(&Task{Status: k.status, Priority: k.priority, Assignee: k.assignee}, count)
	}
}

func (m *merger) updateTask(a *incomingTask) {
	switch differs := slices.ContainsFunc(fields, func(f field) bool { return f.text(&a.old) != f.text(&a.task) }); {
	case !differs:
		m.report.Unchanged++
	case m.from.Format != formatName:
		m.report.Updated++
		m.save(a.old, &a.task, nil)
	default: // its history has come with it
		m.report.Updated++
		a.task.Version++
		m.store(a.old, &a.task, nil)
	}
}

// mergeLinks gives the links of entities and of older tasks what the archive knows of their code, and the project does not.
func (m *merger) mergeLinks(incoming []*incomingTask) {
	byID := byKey(incoming, func(a *incomingTask) int { return a.task.ID })
	var stored map[linkKey]Link
	for _, l := range m.from.links {
		l.TaskID, l.EntityID = m.taskIDs[l.TaskID], m.entityIDs[l.EntityID]
		if len(l.Anchors) == 0 || l.TaskID != 0 && byID[l.TaskID].old.ID == 0 {
			continue
		}
		if stored == nil {
			stored = byKey(m.links(""), Link.key)
		}
		switch ours := stored[l.key()].Anchors; {
		case len(ours) == 0 || slices.Equal(ours, l.Anchors):
		case ours[0].Fingerprint == "":
			m.putLink(l)
		default:
			l.Anchors = anchorsAfter(ours, l.Anchors)
			m.addAnchors(l)
		}
	}
}

// anchorsAfter returns those of theirs that are newer than all that we share. Older ones may have been dropped here on purpose.
func anchorsAfter(ours, theirs []Anchor) []Anchor {
	for i, anchor := range slices.Backward(theirs) {
		if slices.Contains(ours, anchor) {
			return theirs[i+1:]
		}
	}
	return theirs
}

// mergeRest brings in snippets and tombstones.
func (m *merger) mergeRest() {
	for _, s := range m.from.snippets {
		if ours := snippetRows.one(m.transaction, "AND t.name = ?", s.Name); ours == nil || s.UpdatedAt.After(ours.UpdatedAt) {
			snippetRows.put(m.transaction, &s)
		}
	}
	// A tombstone holds a number, which means the same only in a project that starts from this archive.
	if m.wasEmpty {
		tasks, entities := byKey(m.from.tasks, func(t Task) string { return t.UID }), byKey(m.from.entities, func(e Entity) string { return e.UID })
		for _, t := range m.from.tombstones {
			if t.ID <= max(m.last.Task, m.last.Entity) && tasks[t.UID].ID == 0 && entities[t.UID].ID == 0 {
				tombstones.put(m.transaction, &t)
			}
		}
	}
}

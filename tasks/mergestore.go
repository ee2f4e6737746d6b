package tasks

import (
	"context"
	"slices"
)

// The steps here write what a merger has worked out.

func (m *merger) addEntries(incoming []*incomingTask) {
	var ids []*int
	for _, in := range incoming {
		for i := range in.newEntries {
			ids = append(ids, &in.newEntries[i].ID)
		}
	}
	assignIDs(ids, &m.last.Entry, m.from.Last.Entry)
	for _, in := range incoming {
		for _, e := range in.newEntries {
			entryRows.add(m.transaction, &e)
			if e.Kind == Comment {
				m.report.Comments++
			}
		}
	}
}

// addTasks inserts those that the project lacks. They wait for the others as those are now,
// since updating one also updates what waits for it.
func (m *merger) addTasks(ctx context.Context, incoming []*incomingTask) {
	blocks := make(map[int]bool, len(incoming))
	for _, in := range incoming {
		current := &in.old
		if in.isNew() {
			current = &in.task
		}
		blocks[in.task.ID] = current.blocksDependents()
	}
	links := byKey(m.from.links, Link.key)
	tallies := map[tallyKey]int{}
	for i, in := range incoming {
		if !in.isNew() || ctx.Err() != nil {
			continue
		}
		t := &in.task
		t.Version = max(t.Version, 1)
		t.Waiting = 0
		for _, id := range t.DependsOn {
			if blocks[id] {
				t.Waiting++
			}
		}
		ownerInArchive := Owner{TaskID: m.from.tasks[i].ID}
		m.insert(t, func(reference string) []Anchor {
			if anchors := links[linkKey{ownerInArchive, reference}].Anchors; len(anchors) > 0 {
				return anchors
			}
			return m.firstAnchors(reference, nil)
		})
		m.report.Added++
		if !t.isDeleted() {
			tallies[t.tallyKey()]++
		}
	}
	for key, count := range tallies {
		m.addToTally(key, count)
	}
}

func (m *merger) updateTask(in *incomingTask) {
	differs := slices.ContainsFunc(fields, func(f field) bool { return f.text(&in.old) != f.text(&in.task) })
	switch {
	case !differs:
		m.report.Unchanged++
	case m.from.isForeign():
		m.report.Updated++
		m.save(in.old, &in.task, nil)
	default: // its history has come with it
		m.report.Updated++
		in.task.Version++
		m.store(in.old, &in.task, nil)
	}
}

// mergeLinks gives the links of entities and of older tasks what the archive knows of their code, and the project does not.
func (m *merger) mergeLinks(incoming []*incomingTask) {
	byID := byKey(incoming, func(in *incomingTask) int { return in.task.ID })
	var stored map[linkKey]Link
	for _, l := range m.from.links {
		l.TaskID = m.taskIDs[l.TaskID]
		l.EntityID = m.entityIDs[l.EntityID]
		wasAddedWithTask := l.TaskID != 0 && byID[l.TaskID].isNew()
		if len(l.Anchors) == 0 || wasAddedWithTask {
			continue
		}
		if stored == nil {
			stored = byKey(m.links(""), Link.key)
		}
		ours := stored[l.key()].Anchors
		switch {
		case len(ours) == 0: // the project does not have the reference
		case slices.Equal(ours, l.Anchors):
		case ours[0].Fingerprint == "": // the code was never seen here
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

func (m *merger) mergeSnippets() {
	for _, s := range m.from.snippets {
		ours := snippetRows.one(m.transaction, "AND t.name = ?", s.Name)
		if ours == nil || s.UpdatedAt.After(ours.UpdatedAt) {
			snippetRows.put(m.transaction, &s)
		}
	}
}

func (m *merger) mergeTombstones() {
	// A tombstone holds a number, which means the same only in a project that starts from this archive.
	if !m.wasEmpty {
		return
	}
	tasks := byKey(m.from.tasks, func(t Task) string { return t.UID })
	entities := byKey(m.from.entities, func(e Entity) string { return e.UID })
	for _, t := range m.from.tombstones {
		wasGivenOut := t.ID <= max(m.last.Task, m.last.Entity)
		isAlsoPresent := tasks[t.UID].ID != 0 || entities[t.UID].ID != 0
		if wasGivenOut && !isAlsoPresent {
			tombstones.put(m.transaction, &t)
		}
	}
}

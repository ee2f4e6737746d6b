package tasks

import (
	"cmp"
	"slices"
	"time"
)

// mergeEntities keeps, of each entity, the version that changed last.
func (m *merger) mergeEntities() {
	incoming, olds := slices.Clone(m.from.entities), make([]Entity, len(m.from.entities))
	var fresh []*int
	revived := map[int]bool{}
	for i := range incoming {
		e := &incoming[i]
		unnumbered := *e
		unnumbered.ID = 0
		if known := entityRows.one(m.transaction, "AND t.uid = ?", e.UID); known != nil {
			olds[i], e.ID = *known, known.ID
		} else if purged := m.exhume(e.UID); purged != nil {
			e.ID, e.DeletedAt, e.UpdatedAt = purged.ID, purged.DeletedAt, purged.DeletedAt
			if e.ID > m.last.Entity || revived[e.ID] || entityRows.one(m.transaction, "AND t.id = ?", e.ID) != nil {
				fresh = append(fresh, &e.ID)
			}
			revived[e.ID] = true
		} else if rival := m.rivalOf(&unnumbered); rival != nil {
			m.note("the entity %q was taken for entity %d, which has its identifier and keeps its own fields", e.Name, rival.ID)
			olds[i], *e = *rival, *rival
		} else {
			fresh = append(fresh, &e.ID)
		}
	}
	number(fresh, &m.last.Entity, m.from.Last.Entity)
	m.entityIDs = map[int]int{}
	for i, e := range incoming {
		if m.entityIDs[m.from.entities[i].ID] = e.ID; olds[i].ID == 0 {
			m.report.Entities++
		} else if !e.UpdatedAt.After(olds[i].UpdatedAt) {
			continue
		}
		if rival := m.rivalOf(&e); rival != nil {
			m.note("entity %d lost its identifier %q, which entity %d has", e.ID, e.Identifier, rival.ID)
			e.Identifier = ""
		}
		m.storeEntity(olds[i], &e, nil)
	}
}

func (l *EntityLink) changedAt() time.Time {
	if l.DeletedAt.After(l.CreatedAt) {
		return l.DeletedAt
	}
	return l.CreatedAt
}

func (m *merger) mergeEntityLinks() {
	var wanted []*EntityLink
	var fresh []*int
	// Of several between the same two, as a link that was made again leaves in Task MCP, the latest counts.
	latest, seen := slices.Clone(m.from.entityLinks), map[[2]int]bool{}
	slices.SortStableFunc(latest, func(a, b EntityLink) int { return b.changedAt().Compare(a.changedAt()) })
	for _, l := range latest {
		if m.taskIDs[l.TaskID] == 0 || m.entityIDs[l.EntityID] == 0 {
			m.note("the link between task #%d and entity %d was left out: one of them is not in the file", l.TaskID, l.EntityID)
			continue
		}
		l.TaskID, l.EntityID = m.taskIDs[l.TaskID], m.entityIDs[l.EntityID]
		if seen[[2]int{l.TaskID, l.EntityID}] {
			continue
		}
		seen[[2]int{l.TaskID, l.EntityID}] = true
		switch ours := entityLinkRows.one(m.transaction, "AND t.task_id = ? AND t.entity_id = ?", l.TaskID, l.EntityID); {
		case ours == nil:
			wanted, fresh = append(wanted, &l), append(fresh, &l.ID)
		case l.changedAt().After(ours.changedAt()):
			l.ID, wanted = ours.ID, append(wanted, &l)
		}
	}
	slices.SortStableFunc(fresh, func(a, b *int) int { return cmp.Compare(*a, *b) })
	number(fresh, &m.last.Link, m.from.Last.Link)
	for _, l := range wanted {
		entityLinkRows.put(m.transaction, l)
	}
}

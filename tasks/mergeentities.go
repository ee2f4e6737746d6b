package tasks

import (
	"cmp"
	"slices"
	"time"
)

// mergeEntities keeps, of each entity, the version that changed last. Those that the project
// has come first, since they may give up an identifier that a new one takes.
func (m *merger) mergeEntities() {
	m.entityIDs = map[int]int{}
	var updated, unknown []Entity
	for _, e := range m.from.entities {
		known := entityRows.one(m.transaction, "AND t.uid = ?", e.UID)
		if known == nil {
			unknown = append(unknown, e)
			continue
		}
		if m.entityIDs[e.ID], e.ID = known.ID, known.ID; e.UpdatedAt.After(known.UpdatedAt) {
			m.storeEntity(*known, &e, nil)
			updated = append(updated, e)
		}
	}
	for _, e := range updated {
		if settled := m.withoutTakenIdentifier(e); settled != e {
			m.storeEntity(e, &settled, nil)
		}
	}
	m.addEntities(unknown)
}

// withoutTakenIdentifier returns an entity without its identifier, if another has that.
func (m *merger) withoutTakenIdentifier(e Entity) Entity {
	if duplicate := m.duplicateOf(&e); duplicate != nil {
		m.note("entity %d lost its identifier %q, which entity %d has", e.ID, e.Identifier, duplicate.ID)
		e.Identifier = ""
	}
	return e
}

func (m *merger) addEntities(unknown []Entity) {
	added := make([]*Entity, len(unknown))
	var needIDs []*int
	revived := map[int]bool{}
	for i, e := range unknown {
		unnumbered := e
		unnumbered.ID = 0
		if purged := m.takeTombstone(e.UID); purged != nil {
			e.ID, e.DeletedAt, e.UpdatedAt = purged.ID, purged.DeletedAt, purged.DeletedAt
			if e.ID > m.last.Entity || revived[e.ID] || entityRows.one(m.transaction, "AND t.id = ?", e.ID) != nil {
				needIDs = append(needIDs, &e.ID)
			}
			added[i], revived[e.ID] = &e, true
		} else if duplicate := m.duplicateOf(&unnumbered); duplicate != nil {
			m.note("the entity %q was taken for entity %d, which has its identifier and keeps its own fields", e.Name, duplicate.ID)
			m.entityIDs[e.ID] = duplicate.ID
		} else {
			added[i], needIDs = &e, append(needIDs, &e.ID)
		}
	}
	assignIDs(needIDs, &m.last.Entity, m.from.Last.Entity)
	for i, e := range added {
		if e != nil {
			m.entityIDs[unknown[i].ID] = e.ID
			m.storeEntity(Entity{}, new(m.withoutTakenIdentifier(*e)), nil)
			m.report.Entities++
		}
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
	var needIDs []*int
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
			wanted, needIDs = append(wanted, &l), append(needIDs, &l.ID)
		case l.changedAt().After(ours.changedAt()):
			l.ID, wanted = ours.ID, append(wanted, &l)
		}
	}
	slices.SortStableFunc(needIDs, func(a, b *int) int { return cmp.Compare(*a, *b) })
	assignIDs(needIDs, &m.last.Link, m.from.Last.Link)
	for _, l := range wanted {
		entityLinkRows.put(m.transaction, l)
	}
}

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
		m.entityIDs[e.ID] = known.ID
		e.ID = known.ID
		if e.UpdatedAt.After(known.UpdatedAt) {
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
	added := make([]*Entity, len(unknown)) // nil for one that is taken for an entity of the project's
	var needIDs []*int
	revived := map[int]bool{}
	for i, e := range unknown {
		if purged := m.takeTombstone(e.UID); purged != nil {
			e.ID = purged.ID
			e.DeletedAt = purged.DeletedAt
			e.UpdatedAt = purged.DeletedAt
			canReuseID := e.ID <= m.last.Entity && !revived[e.ID] && entityRows.one(m.transaction, "AND t.id = ?", e.ID) == nil
			if !canReuseID {
				needIDs = append(needIDs, &e.ID)
			}
			revived[e.ID] = true
			added[i] = &e
			continue
		}
		// Its id is the archive's, and must not rule out the project's entity with that number.
		unnumbered := e
		unnumbered.ID = 0
		if duplicate := m.duplicateOf(&unnumbered); duplicate != nil {
			m.note("the entity %q was taken for entity %d, which has its identifier and keeps its own fields", e.Name, duplicate.ID)
			m.entityIDs[e.ID] = duplicate.ID
			continue
		}
		needIDs = append(needIDs, &e.ID)
		added[i] = &e
	}
	assignIDs(needIDs, &m.last.Entity, m.from.Last.Entity)
	for i, e := range added {
		if e == nil {
			continue
		}
		m.entityIDs[unknown[i].ID] = e.ID
		entity := m.withoutTakenIdentifier(*e)
		m.storeEntity(Entity{}, &entity, nil)
		m.report.Entities++
	}
}

func (l EntityLink) changedAt() time.Time {
	if l.DeletedAt.After(l.CreatedAt) {
		return l.DeletedAt
	}
	return l.CreatedAt
}

func (m *merger) mergeEntityLinks() {
	var wanted []*EntityLink
	var needIDs []*int
	// Of several between the same two, as a link that was made again leaves in Task MCP, the latest counts.
	latest := slices.Clone(m.from.entityLinks)
	slices.SortStableFunc(latest, func(a, b EntityLink) int { return b.changedAt().Compare(a.changedAt()) })
	seen := map[[2]int]bool{}
	for _, l := range latest {
		if m.taskIDs[l.TaskID] == 0 || m.entityIDs[l.EntityID] == 0 {
			m.note("the link between task #%d and entity %d was left out: one of them is not in the file", l.TaskID, l.EntityID)
			continue
		}
		l.TaskID = m.taskIDs[l.TaskID]
		l.EntityID = m.entityIDs[l.EntityID]
		if seen[l.ends()] {
			continue
		}
		seen[l.ends()] = true
		ours := entityLinkRows.one(m.transaction, "AND t.task_id = ? AND t.entity_id = ?", l.TaskID, l.EntityID)
		switch {
		case ours == nil:
			needIDs = append(needIDs, &l.ID)
			wanted = append(wanted, &l)
		case l.changedAt().After(ours.changedAt()):
			l.ID = ours.ID
			wanted = append(wanted, &l)
		}
	}
	slices.SortStableFunc(needIDs, func(a, b *int) int { return cmp.Compare(*a, *b) })
	assignIDs(needIDs, &m.last.Link, m.from.Last.Link)
	for _, l := range wanted {
		entityLinkRows.put(m.transaction, l)
	}
}

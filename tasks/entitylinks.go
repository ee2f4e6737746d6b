package tasks

import (
	"context"
	"time"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// EntityLink ties an entity to a task.
type EntityLink struct {
	ID        int       `json:"id"`
	TaskID    int       `json:"task_id"`
	EntityID  int       `json:"entity_id"`
	CreatedBy string    `json:"created_by,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	DeletedAt time.Time `json:"deleted_at,omitzero"`
}

// ends identifies a link: a task and an entity have at most one.
func (l EntityLink) ends() [2]int { return [2]int{l.TaskID, l.EntityID} }

var entityLinkRows = newTable(tableSpec{
	name:    "entity_links",
	key:     "task_id entity_id",
	columns: "id task_id entity_id created_by created_at deleted_at",
}, func(l *EntityLink) []any {
	return []any{&l.ID, &l.TaskID, &l.EntityID, &l.CreatedBy, timeColumn{&l.CreatedAt}, timeColumn{&l.DeletedAt}}
})

// Linked is a task or an entity, with the link by which it was found.
type Linked[T any] struct {
	Item T
	Link EntityLink
}

// liveLink returns nil if both ends exist but are not linked.
func (tx *transaction) liveLink(taskID, entityID int) (*EntityLink, error) {
	if _, err := tx.liveTask("task_id", taskID); err != nil {
		return nil, err
	}
	if _, err := tx.liveEntity(entityID); err != nil {
		return nil, err
	}
	return entityLinkRows.one(tx, "AND t.task_id = ? AND t.entity_id = ? AND t.deleted_at = 0", taskID, entityID), nil
}

// LinkEntity ties an entity to a task.
func (p *Project) LinkEntity(ctx context.Context, author string, taskID, entityID int) (EntityLink, error) {
	return write(ctx, p, author, func(tx *transaction) (EntityLink, error) {
		existing, err := tx.liveLink(taskID, entityID)
		if err != nil {
			return EntityLink{}, err
		}
		if existing != nil {
			return *existing, fault.New(fault.Conflict, "entity %d is already linked to task #%d", entityID, taskID).
				With("link_id", existing.ID).Suggest("There is nothing more to do.")
		}
		link := EntityLink{ID: next(&tx.last.Link), TaskID: taskID, EntityID: entityID, CreatedBy: author, CreatedAt: tx.now}
		entityLinkRows.put(tx, &link)
		return link, nil
	})
}

// UnlinkEntity undoes LinkEntity.
func (p *Project) UnlinkEntity(ctx context.Context, taskID, entityID int) (EntityLink, error) {
	return write(ctx, p, "", func(tx *transaction) (EntityLink, error) {
		link, err := tx.liveLink(taskID, entityID)
		if err == nil && link == nil {
			err = fault.New(fault.NotFound, "entity %d is not linked to task #%d", entityID, taskID).Suggest("List the task's entities.")
		}
		if err != nil {
			return EntityLink{}, err
		}
		link.DeletedAt = tx.now
		entityLinkRows.put(tx, link)
		return *link, nil
	})
}

// linked returns the rows of t that a join with the links l selects, the latest link first.
func linked[T any](tx *transaction, rows table[T], w Window, from query) Page[Linked[T]] {
	from.and("l.project = {project} AND t.project = {project} AND l.deleted_at = 0")
	readRow := func(scan database.Scan) (found Linked[T]) {
		scan(append(rows.fields(&found.Item), entityLinkRows.fields(&found.Link)...)...)
		return found
	}
	columns := rows.columns + ", l.id, l.task_id, l.entity_id, l.created_by, l.created_at, l.deleted_at"
	const order = " ORDER BY l.created_at DESC, l.id DESC"
	items := database.Select(tx.Tx, readRow, "SELECT "+columns+from.text+order+w.clause(), from.args...)
	count := func() int { return database.Value[int](tx.Tx, "SELECT count(*)"+from.text, from.args...) }
	return Page[Linked[T]]{items, w.total(len(items), count)}
}

// EntitiesOf returns the entities of a task, the latest to be linked first.
func (p *Project) EntitiesOf(ctx context.Context, taskID int, window Window) (Page[Linked[Entity]], error) {
	return read(ctx, p, func(tx *transaction) (Page[Linked[Entity]], error) {
		_, err := tx.liveTask("task_id", taskID)
		from := query{text: " FROM entity_links l CROSS JOIN entities t WHERE t.id = l.entity_id"}
		from.and("l.task_id = ?", taskID)
		from.and(isLive)
		return linked(tx, entityRows, window, from), err
	})
}

// TasksOf returns the tasks of an entity, the latest to be linked first. It ignores the filter's Text and Order.
func (p *Project) TasksOf(ctx context.Context, entityID int, filter Filter) (Page[Linked[Task]], error) {
	if err := filter.check(); err != nil {
		return Page[Linked[Task]]{}, err
	}
	return read(ctx, p, func(tx *transaction) (Page[Linked[Task]], error) {
		_, err := tx.liveEntity(entityID)
		from := query{text: " FROM entity_links l CROSS JOIN tasks t WHERE t.id = l.task_id"}
		from.and("l.entity_id = ?", entityID)
		from.add(filter.conditions())
		return linked(tx, taskRows, filter.Window, from), err
	})
}

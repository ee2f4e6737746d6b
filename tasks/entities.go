package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// EntityType says what an entity is.
type EntityType string

// The Identifier of a FileEntity is a reference to code, and links the entity's tasks to it.
const (
	FileEntity  EntityType = "file"
	OtherEntity EntityType = "other"
)

// Entity is something that tasks are about, such as a file or a vendor.
type Entity struct {
	ID   int        `json:"id"`
	UID  string     `json:"uid"`
	Type EntityType `json:"entity_type"`
	Name string     `json:"name"`
	// Identifier, unless it is empty, is unique among the live entities of a type.
	Identifier  string `json:"identifier,omitempty"`
	Description string `json:"description,omitempty"`
	// Metadata is any JSON, or empty.
	Metadata  string    `json:"metadata,omitempty"`
	Tags      string    `json:"tags,omitempty"`
	CreatedBy string    `json:"created_by,omitempty"`
	UpdatedBy string    `json:"updated_by,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	DeletedAt time.Time `json:"deleted_at,omitzero"`
}

// EntityChange sets the fields that are not nil.
type EntityChange struct {
	Type                                          *EntityType
	Name, Identifier, Description, Metadata, Tags *string
	// Anchors is as in a Change.
	Anchors map[string]Anchor
}

var entityRows = newTable(tableSpec{
	name: "entities",
	key:  "id",
	columns: `id uid entity_type name identifier description metadata tags created_by updated_by
		created_at updated_at deleted_at`,
	derived: "folded_text",
}, func(e *Entity) []any {
	return []any{
		&e.ID, &e.UID, &e.Type, &e.Name, &e.Identifier, &e.Description, &e.Metadata, &e.Tags, &e.CreatedBy, &e.UpdatedBy,
		timeColumn{&e.CreatedAt}, timeColumn{&e.UpdatedAt}, timeColumn{&e.DeletedAt},
	}
})

func (e *Entity) check() error {
	err := cmp.Or(
		checkChoice("entity_type", e.Type, []EntityType{FileEntity, OtherEntity}),
		checkRequired("name", e.Name, maxTitle),
		checkText("identifier", e.Identifier, maxReference),
		checkText("description", e.Description, maxDescription),
		checkText("metadata", e.Metadata, maxMetadata),
		checkTags(e.Tags),
		checkText("created_by", e.CreatedBy, maxName),
		checkText("updated_by", e.UpdatedBy, maxName),
	)
	if err == nil && e.Metadata != "" && !json.Valid([]byte(e.Metadata)) {
		return invalid("metadata", "is not valid JSON").Suggest("Pass an object, a list, or the JSON text of one.")
	}
	return err
}

func (e *Entity) references() []string {
	if e.Type != FileEntity || e.Identifier == "" {
		return nil
	}
	return []string{e.Identifier}
}

func (tx *transaction) storeEntity(old Entity, e *Entity, anchors map[string]Anchor) {
	entityRows.put(tx, e, fold(e.Name+"\x1f"+e.Identifier))
	tx.setReferences(Owner{EntityID: e.ID}, old.references(), e.references(), anchors)
}

func (tx *transaction) liveEntity(id int) (Entity, error) {
	if e := entityRows.one(tx, "AND t.id = ? AND t.deleted_at = 0", id); e != nil {
		return *e, nil
	}
	return Entity{}, fault.New(fault.NotFound, "there is no entity %d in this project", id).
		With("field", "entity_id").With("entity_id", id).Suggest("List or search the entities to find its id.")
}

// duplicateOf returns another live entity with the same type and identifier, or nil.
func (tx *transaction) duplicateOf(e *Entity) *Entity {
	if e.Identifier == "" || !e.DeletedAt.IsZero() {
		return nil
	}
	return entityRows.one(tx, "AND t.identifier = ? AND t.entity_type = ? AND t.deleted_at = 0 AND t.id <> ?", e.Identifier, e.Type, e.ID)
}

func (tx *transaction) changeEntity(old Entity, c EntityChange) (Entity, error) {
	e := old
	set(&e.Type, c.Type)
	set(&e.Name, c.Name)
	set(&e.Identifier, c.Identifier)
	set(&e.Description, c.Description)
	set(&e.Metadata, c.Metadata)
	set(&e.Tags, c.Tags)
	e.Name = strings.TrimSpace(e.Name)
	e.Identifier = strings.TrimSpace(e.Identifier)
	e.Tags = cleanTags(e.Tags)
	if err := e.check(); err != nil {
		return e, err
	}
	if e == old {
		return e, nil
	}
	if duplicate := tx.duplicateOf(&e); duplicate != nil {
		return e, fault.New(fault.Conflict, "entity %d of type %s already has the identifier %q", duplicate.ID, e.Type, e.Identifier).
			With("field", "identifier").With("entity_id", duplicate.ID).Suggest("Use that entity, or choose another identifier.")
	}
	e.UpdatedAt = tx.now
	e.UpdatedBy = tx.author
	tx.storeEntity(old, &e, c.Anchors)
	return e, nil
}

// CreateEntity adds an entity. The change must have a type and a name.
func (p *Project) CreateEntity(ctx context.Context, author string, change EntityChange) (Entity, error) {
	return write(ctx, p, author, func(tx *transaction) (Entity, error) {
		blank := Entity{ID: next(&tx.last.Entity), UID: newUID(), CreatedBy: author, CreatedAt: tx.now}
		return tx.changeEntity(blank, p.portableEntity(change))
	})
}

// UpdateEntity changes an entity.
func (p *Project) UpdateEntity(ctx context.Context, author string, id int, change EntityChange) (Entity, error) {
	return write(ctx, p, author, func(tx *transaction) (Entity, error) {
		old, err := tx.liveEntity(id)
		if err != nil {
			return old, err
		}
		return tx.changeEntity(old, p.portableEntity(change))
	})
}

// DeleteEntity hides an entity and its links to tasks, and returns how many links it had.
func (p *Project) DeleteEntity(ctx context.Context, author string, id int) (int, error) {
	return write(ctx, p, author, func(tx *transaction) (int, error) {
		old, err := tx.liveEntity(id)
		if err != nil {
			return 0, err
		}
		e := old
		e.DeletedAt = tx.now
		e.UpdatedAt = tx.now
		e.UpdatedBy = author
		tx.storeEntity(old, &e, nil)
		hiddenLinks := database.Column[int](tx.Tx, `UPDATE entity_links SET deleted_at = ?
			WHERE project = {project} AND entity_id = ? AND deleted_at = 0 RETURNING id`, millis(tx.now), id)
		return len(hiddenLinks), nil
	})
}

// Entity returns an entity that is not deleted.
func (p *Project) Entity(ctx context.Context, id int) (Entity, error) {
	return read(ctx, p, func(tx *transaction) (Entity, error) { return tx.liveEntity(id) })
}

// EntityFilter selects entities. The zero value selects all that are not deleted.
type EntityFilter struct {
	Type EntityType
	// Tags matches an entity that has any of them, whole or as a part of a tag.
	Tags string
	// Text must be in the name or the identifier.
	Text string
	// Deleted selects the deleted entities instead.
	Deleted bool
	Window
}

// Entities returns a page of entities, newest first.
func (p *Project) Entities(ctx context.Context, f EntityFilter) (Page[Entity], error) {
	if err := (Filter{Tags: f.Tags, Text: f.Text}).check(); err != nil {
		return Page[Entity]{}, err
	}
	q := Filter{Deleted: f.Deleted}.conditions()
	if f.Type != "" {
		q.and("t.entity_type = ?", f.Type)
	}
	if f.Text != "" {
		q.and("t.folded_text"+database.Like, database.Containing(fold(f.Text)))
	}
	var likes []string
	var patterns []any
	for tag := range strings.FieldsSeq(cleanTags(f.Tags)) {
		likes = append(likes, "t.tags"+database.Like)
		patterns = append(patterns, database.Containing(tag))
	}
	if len(likes) > 0 {
		q.and("("+strings.Join(likes, " OR ")+")", patterns...)
	}
	return read(ctx, p, func(tx *transaction) (Page[Entity], error) {
		return entityRows.page(tx, f.Window, q.text, "t.created_at DESC, t.id DESC", q.args...), nil
	})
}

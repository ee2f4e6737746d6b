package ops

import (
	"cmp"
	"context"
	"strings"

	"xfile/tasks"
)

// EntityRecord is an entity as results show it. A summary has no EntityDetails.
type EntityRecord struct {
	ID         int              `json:"id"`
	Type       tasks.EntityType `json:"entity_type"`
	Name       string           `json:"name"`
	Identifier *string          `json:"identifier"`
	Tags       string           `json:"tags"`
	CreatedAt  *string          `json:"created_at"`
	*EntityDetails
	*LinkedBy
}

// EntityDetails is the rest of an entity.
type EntityDetails struct {
	Description *string `json:"description"`
	// Metadata is JSON text.
	Metadata  *string `json:"metadata"`
	CreatedBy *string `json:"created_by"`
	UpdatedBy *string `json:"updated_by"`
	UpdatedAt *string `json:"updated_at"`
	DeletedAt *string `json:"deleted_at"`
}

var inDetail = withMode{"details"}

func (in withMode) entity(e tasks.Entity) EntityRecord {
	r := EntityRecord{ID: e.ID, Type: e.Type, Name: e.Name, Identifier: orNull(e.Identifier), Tags: e.Tags, CreatedAt: stamp(e.CreatedAt)}
	if in == inDetail {
		r.EntityDetails = &EntityDetails{orNull(e.Description), orNull(e.Metadata), orNull(e.CreatedBy), orNull(e.UpdatedBy), stamp(e.UpdatedAt), stamp(e.DeletedAt)}
	}
	return r
}

func (in withMode) linkedEntity(found tasks.Linked[tasks.Entity]) EntityRecord {
	r := in.entity(found.Item)
	r.LinkedBy = linkedByOf(found.Link)
	return r
}

type entityID struct {
	EntityID int `arg:"entity_id" required:""`
}

type onEntity struct {
	entityID
	inProject
}

type entityFields struct {
	Identifier  *string   `arg:"identifier" help:"Unique for its type. A file's is a link to code, as in file_references."`
	Description *string   `arg:"description" prose:""`
	Metadata    *jsonText `arg:"metadata" help:"Any JSON. It comes back as text."`
	Tags        *words    `arg:"tags" prose:"" help:"Separated by spaces."`
}

// entityChange surveys the code of a file entity, if that is new.
func (c *projectCall) entityChange(ctx context.Context, old tasks.Entity, kind *tasks.EntityType, name *string, in entityFields) (change tasks.EntityChange, err error) {
	change = tasks.EntityChange{Type: kind, Name: name, Identifier: in.Identifier, Description: in.Description, Metadata: (*string)(in.Metadata), Tags: (*string)(in.Tags)}
	identifier := strings.TrimSpace(*cmp.Or(in.Identifier, &old.Identifier))
	if *cmp.Or(kind, &old.Type) == tasks.FileEntity && identifier != "" && (old.Type != tasks.FileEntity || identifier != old.Identifier) {
		change.Anchors, _, err = c.survey(ctx, []string{identifier})
	}
	return change, err
}

type createEntityInput struct {
	Type tasks.EntityType `arg:"entity_type" required:"" enum:"file,other"`
	Name string           `arg:"name" required:""`
	entityFields
	CreatedBy string `arg:"created_by"`
	inProject
}

var createEntity = defineInProject(Operation{
	Name: "create_entity", Set: "entities", Effect: Writes, Description: "Create something that tasks are about, such as a file or a vendor.",
}, func(ctx context.Context, c *projectCall, in createEntityInput) (EntityRecord, error) {
	change, err := c.entityChange(ctx, tasks.Entity{}, &in.Type, &in.Name, in.entityFields)
	if err != nil {
		return EntityRecord{}, err
	}
	e, err := c.CreateEntity(ctx, cmp.Or(in.CreatedBy, c.Author), change)
	return inDetail.entity(e), err
})

type updateEntityInput struct {
	entityID
	Type *tasks.EntityType `arg:"entity_type" enum:"file,other"`
	Name *string           `arg:"name"`
	entityFields
	inProject
}

var updateEntity = defineInProject(Operation{
	Name: "update_entity", Set: "entities", Effect: Destroys, Description: "Change the fields that you pass. An empty string clears one.",
}, func(ctx context.Context, c *projectCall, in updateEntityInput) (EntityRecord, error) {
	old, err := c.Entity(ctx, in.EntityID)
	if err != nil {
		return EntityRecord{}, err
	}
	change, err := c.entityChange(ctx, old, in.Type, in.Name, in.entityFields)
	if err != nil {
		return EntityRecord{}, err
	}
	e, err := c.UpdateEntity(ctx, c.Author, in.EntityID, change)
	return inDetail.entity(e), err
})

var getEntity = defineInProject(Operation{
	Name: "get_entity", Set: "entities", Description: "Get an entity.",
}, func(ctx context.Context, c *projectCall, in onEntity) (EntityRecord, error) {
	e, err := c.Entity(ctx, in.EntityID)
	return inDetail.entity(e), err
})

type typeFilter struct {
	Type tasks.EntityType `arg:"entity_type" enum:"file,other" code:"INVALID_FILTER"`
}

func (c *projectCall) entities(ctx context.Context, in listing, filter tasks.EntityFilter) (Page[EntityRecord], error) {
	filter.Window = in.window()
	page, err := c.Entities(ctx, filter)
	return pageOf(page, filter.Window, in.entity), err
}

type listEntitiesInput struct {
	typeFilter
	Tags words `arg:"tags" code:"INVALID_FILTER" help:"Entities with any of these, also as a part of a tag."`
	listing
}

var listEntities = defineInProject(Operation{
	Name: "list_entities", Set: "entities", Description: "List entities, newest first.",
}, func(ctx context.Context, c *projectCall, in listEntitiesInput) (Page[EntityRecord], error) {
	return c.entities(ctx, in.listing, tasks.EntityFilter{Type: in.Type, Tags: string(in.Tags)})
})

type searchEntitiesInput struct {
	searchInput
	typeFilter
}

var searchEntities = defineInProject(Operation{
	Name: "search_entities", Set: "entities", Description: "Find entities whose name or identifier contains a text.",
}, func(ctx context.Context, c *projectCall, in searchEntitiesInput) (Page[EntityRecord], error) {
	term, err := in.term()
	if err != nil {
		return Page[EntityRecord]{}, err
	}
	return c.entities(ctx, in.listing, tasks.EntityFilter{Type: in.Type, Text: term})
})

var deleteEntity = defineInProject(Operation{
	Name: "delete_entity", Set: "entities", Effect: Destroys, Description: "Delete an entity, and its links to tasks.",
}, func(ctx context.Context, c *projectCall, in onEntity) (map[string]any, error) {
	links, err := c.DeleteEntity(ctx, c.Author, in.EntityID)
	return map[string]any{"success": true, "entity_id": in.EntityID, "deleted_links": links}, err
})

type pairInput struct {
	taskID
	onEntity
}

type linkEntityInput struct {
	pairInput
	CreatedBy string `arg:"created_by"`
}

var linkEntityToTask = defineInProject(Operation{
	Name: "link_entity_to_task", Set: "entities", Effect: Writes, Description: "Link an entity to a task. A file entity links the task to its code.",
}, func(ctx context.Context, c *projectCall, in linkEntityInput) (map[string]any, error) {
	l, err := c.LinkEntity(ctx, cmp.Or(in.CreatedBy, c.Author), in.ID, in.EntityID)
	return map[string]any{"link_id": l.ID, "task_id": l.TaskID, "entity_id": l.EntityID, "created_by": l.CreatedBy, "created_at": stamp(l.CreatedAt)}, err
})

var unlinkEntityFromTask = defineInProject(Operation{
	Name: "unlink_entity_from_task", Set: "entities", Effect: Destroys, Description: "Remove the link between an entity and a task.",
}, func(ctx context.Context, c *projectCall, in pairInput) (map[string]any, error) {
	l, err := c.UnlinkEntity(ctx, in.ID, in.EntityID)
	return map[string]any{"success": true, "link_id": l.ID, "task_id": l.TaskID, "entity_id": l.EntityID}, err
})

type taskEntitiesInput struct {
	taskID
	listing
}

var getTaskEntities = defineInProject(Operation{
	Name: "get_task_entities", Set: "entities", Description: "List a task's entities, the latest to be linked first.",
}, func(ctx context.Context, c *projectCall, in taskEntitiesInput) (Page[EntityRecord], error) {
	page, err := c.EntitiesOf(ctx, in.ID, in.window())
	return pageOf(page, in.window(), in.linkedEntity), err
})

type entityTasksInput struct {
	entityID
	statusFilter
	listing
}

var getEntityTasks = defineInProject(Operation{
	Name: "get_entity_tasks", Set: "entities", Description: "List an entity's tasks, the latest to be linked first.",
}, func(ctx context.Context, c *projectCall, in entityTasksInput) (Page[TaskRecord], error) {
	filter := in.filter()
	filter.Window = in.window()
	page, err := c.TasksOf(ctx, in.EntityID, filter)
	return pageOf(page, filter.Window, func(found tasks.Linked[tasks.Task]) TaskRecord {
		r := in.task(found.Item)
		r.LinkedBy = linkedByOf(found.Link)
		return r
	}), err
})

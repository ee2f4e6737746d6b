package ops

import (
	"cmp"
	"context"

	"xfile/internal/work/taskedit"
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

func entitySummaryOf(e tasks.Entity) EntityRecord {
	return EntityRecord{ID: e.ID, Type: e.Type, Name: e.Name, Identifier: orNull(e.Identifier), Tags: e.Tags, CreatedAt: stamp(e.CreatedAt)}
}

func entityDetailsOf(e tasks.Entity) EntityRecord {
	r := entitySummaryOf(e)
	r.EntityDetails = &EntityDetails{
		Description: orNull(e.Description),
		Metadata:    orNull(e.Metadata),
		CreatedBy:   orNull(e.CreatedBy),
		UpdatedBy:   orNull(e.UpdatedBy),
		UpdatedAt:   stamp(e.UpdatedAt),
		DeletedAt:   stamp(e.DeletedAt),
	}
	return r
}

func (in withMode) entity(e tasks.Entity) EntityRecord {
	if in.wantsDetails() {
		return entityDetailsOf(e)
	}
	return entitySummaryOf(e)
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

func (in entityFields) change(entityType *tasks.EntityType, name *string) tasks.EntityChange {
	return tasks.EntityChange{
		Type:        entityType,
		Name:        name,
		Identifier:  in.Identifier,
		Description: in.Description,
		Metadata:    (*string)(in.Metadata),
		Tags:        (*string)(in.Tags),
	}
}

type createEntityInput struct {
	Type tasks.EntityType `arg:"entity_type" required:"" enum:"$entity"`
	Name string           `arg:"name" required:""`
	entityFields
	CreatedBy string `arg:"created_by"`
	inProject
}

var createEntity = defineInProject(Operation{
	Name: "create_entity", Set: "entities", Effect: Writes,
	Description: "Create something that tasks are about, such as a file or a vendor.",
}, func(ctx context.Context, c projectCall, in createEntityInput) (EntityRecord, error) {
	e, err := taskedit.CreateEntity(ctx, c.project, in.CreatedBy, in.change(&in.Type, &in.Name))
	return entityDetailsOf(e), err
})

type updateEntityInput struct {
	entityID
	Type *tasks.EntityType `arg:"entity_type" enum:"$entity"`
	Name *string           `arg:"name"`
	entityFields
	inProject
}

var updateEntity = defineInProject(Operation{
	Name: "update_entity", Set: "entities", Effect: Destroys,
	Description: "Change the fields that you pass. An empty string clears one.",
}, func(ctx context.Context, c projectCall, in updateEntityInput) (EntityRecord, error) {
	e, err := taskedit.UpdateEntity(ctx, c.project, in.EntityID, in.change(in.Type, in.Name))
	return entityDetailsOf(e), err
})

var getEntity = defineInProject(Operation{
	Name: "get_entity", Set: "entities",
	Description: "Get an entity.",
}, func(ctx context.Context, c projectCall, in onEntity) (EntityRecord, error) {
	e, err := c.project.Entity(ctx, in.EntityID)
	return entityDetailsOf(e), err
})

type typeFilter struct {
	Type tasks.EntityType `arg:"entity_type" enum:"$entity" code:"INVALID_FILTER"`
}

func (c projectCall) listEntities(ctx context.Context, in listing, filter tasks.EntityFilter) (Page[EntityRecord], error) {
	filter.Window = in.window()
	page, err := c.project.Entities(ctx, filter)
	return pageOf(page, filter.Window, in.entity), err
}

type listEntitiesInput struct {
	typeFilter
	Tags words `arg:"tags" code:"INVALID_FILTER" help:"Entities with any of these, also as a part of a tag."`
	listing
}

var listEntities = defineInProject(Operation{
	Name: "list_entities", Set: "entities",
	Description: "List entities, newest first.",
}, func(ctx context.Context, c projectCall, in listEntitiesInput) (Page[EntityRecord], error) {
	return c.listEntities(ctx, in.listing, tasks.EntityFilter{Type: in.Type, Tags: string(in.Tags)})
})

type searchEntitiesInput struct {
	searchInput
	typeFilter
}

var searchEntities = defineInProject(Operation{
	Name: "search_entities", Set: "entities",
	Description: "Find entities whose name or identifier contains a text.",
}, func(ctx context.Context, c projectCall, in searchEntitiesInput) (Page[EntityRecord], error) {
	term, err := in.term()
	if err != nil {
		return Page[EntityRecord]{}, err
	}
	return c.listEntities(ctx, in.listing, tasks.EntityFilter{Type: in.Type, Text: term})
})

var deleteEntity = defineInProject(Operation{
	Name: "delete_entity", Set: "entities", Effect: Destroys,
	Description: "Delete an entity, and its links to tasks.",
}, func(ctx context.Context, c projectCall, in onEntity) (object, error) {
	links, err := c.project.DeleteEntity(ctx, c.Author, in.EntityID)
	return object{"success": true, "entity_id": in.EntityID, "deleted_links": links}, err
})

type onTaskAndEntity struct {
	taskID
	onEntity
}

type linkEntityInput struct {
	onTaskAndEntity
	CreatedBy string `arg:"created_by"`
}

var linkEntityToTask = defineInProject(Operation{
	Name: "link_entity_to_task", Set: "entities", Effect: Writes,
	Description: "Link an entity to a task. A file entity links the task to its code.",
}, func(ctx context.Context, c projectCall, in linkEntityInput) (object, error) {
	link, err := c.project.LinkEntity(ctx, cmp.Or(in.CreatedBy, c.Author), in.ID, in.EntityID)
	return object{
		"link_id":    link.ID,
		"task_id":    link.TaskID,
		"entity_id":  link.EntityID,
		"created_by": link.CreatedBy,
		"created_at": stamp(link.CreatedAt),
	}, err
})

var unlinkEntityFromTask = defineInProject(Operation{
	Name: "unlink_entity_from_task", Set: "entities", Effect: Destroys,
	Description: "Remove the link between an entity and a task.",
}, func(ctx context.Context, c projectCall, in onTaskAndEntity) (object, error) {
	link, err := c.project.UnlinkEntity(ctx, in.ID, in.EntityID)
	return object{"success": true, "link_id": link.ID, "task_id": link.TaskID, "entity_id": link.EntityID}, err
})

type taskEntitiesInput struct {
	taskID
	listing
}

var getTaskEntities = defineInProject(Operation{
	Name: "get_task_entities", Set: "entities",
	Description: "List a task's entities, the latest to be linked first.",
}, func(ctx context.Context, c projectCall, in taskEntitiesInput) (Page[EntityRecord], error) {
	page, err := c.project.EntitiesOf(ctx, in.ID, in.window())
	return pageOf(page, in.window(), in.linkedEntity), err
})

type entityTasksInput struct {
	entityID
	statusFilter
	listing
}

var getEntityTasks = defineInProject(Operation{
	Name: "get_entity_tasks", Set: "entities",
	Description: "List an entity's tasks, the latest to be linked first.",
}, func(ctx context.Context, c projectCall, in entityTasksInput) (Page[TaskRecord], error) {
	filter := in.filter()
	filter.Window = in.window()
	page, err := c.project.TasksOf(ctx, in.EntityID, filter)
	return pageOf(page, filter.Window, func(found tasks.Linked[tasks.Task]) TaskRecord {
		r := in.task(found.Item)
		r.LinkedBy = linkedByOf(found.Link)
		return r
	}), err
})

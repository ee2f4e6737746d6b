package taskedit

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/work/projects"
	"xfile/tasks"
)

// CreateEntity adds an entity. createdBy defaults to the caller.
func CreateEntity(ctx context.Context, p *projects.Project, createdBy string, change tasks.EntityChange) (tasks.Entity, error) {
	if err := anchorNewFile(ctx, p, &change, tasks.Entity{}); err != nil {
		return tasks.Entity{}, err
	}
	return p.CreateEntity(ctx, cmp.Or(createdBy, p.Caller.Author), change)
}

// UpdateEntity changes an entity.
func UpdateEntity(ctx context.Context, p *projects.Project, id int, change tasks.EntityChange) (tasks.Entity, error) {
	old, err := p.Entity(ctx, id)
	if err != nil {
		return tasks.Entity{}, err
	}
	if err := anchorNewFile(ctx, p, &change, old); err != nil {
		return tasks.Entity{}, err
	}
	return p.UpdateEntity(ctx, p.Caller.Author, id, change)
}

// anchorNewFile gives a change the anchor of a file entity's identifier, which is a link to code, if that link is new.
func anchorNewFile(ctx context.Context, p *projects.Project, change *tasks.EntityChange, old tasks.Entity) (err error) {
	entityType := *cmp.Or(change.Type, &old.Type)
	identifier := strings.TrimSpace(*cmp.Or(change.Identifier, &old.Identifier))
	isLink := entityType == tasks.FileEntity && identifier != ""
	isAnchored := old.Type == tasks.FileEntity && identifier == old.Identifier
	if isLink && !isAnchored {
		change.Anchors, _, err = p.Code().Survey(ctx, []string{identifier}, ".", p.Root.Scope)
	}
	return err
}

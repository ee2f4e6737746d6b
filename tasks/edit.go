package tasks

import (
	"context"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
)

// Create adds a task. The change must have a title.
func (p *Project) Create(ctx context.Context, origin Origin, change Change) (Task, error) {
	change = p.portableChange(change)
	return write(ctx, p, origin.CreatedBy, func(tx *transaction) (Task, error) {
		blank := Task{
			ID:        next(&tx.last.Task),
			UID:       newUID(),
			Status:    Todo,
			Priority:  Medium,
			Origin:    origin,
			CreatedAt: tx.now,
			UpdatedAt: tx.now,
			Version:   1,
		}
		t, err := tx.changed(blank, change)
		if err != nil {
			return t, err
		}
		if err := tx.checkMove(blank.Status, t); err != nil {
			return t, err
		}
		t.Waiting = len(tx.unfinished(t.DependsOn))
		tx.insert(&t, func(reference string) []Anchor { return tx.firstAnchors(reference, change.Anchors) })
		tx.tally(&t, 1)
		tx.record(Entry{TaskID: t.ID, Kind: History, Subject: created, Text: t.Title})
		return t, nil
	})
}

// Update changes a task, on behalf of author.
func (p *Project) Update(ctx context.Context, author string, id int, change Change) (Task, error) {
	updated, err := p.UpdateAll(ctx, author, []int{id}, change)
	if err != nil {
		return Task{}, err
	}
	return updated[0], nil
}

// UpdateAll makes one change to several tasks, or to none of them. A task may be
// finished together with those that it depends on.
func (p *Project) UpdateAll(ctx context.Context, author string, ids []int, change Change) ([]Task, error) {
	change = p.portableChange(change)
	return write(ctx, p, author, func(tx *transaction) ([]Task, error) {
		before := map[int]Status{}
		for _, id := range lists.Distinct(ids) {
			old, err := tx.liveTask("task_id", id)
			if err != nil {
				return nil, err
			}
			t, err := tx.changed(old, change)
			if err != nil {
				return nil, err
			}
			before[id] = old.Status
			tx.save(old, &t, change.Anchors)
		}
		updated := tx.tasksByID(lists.Distinct(ids))
		for _, t := range updated {
			if err := tx.checkMove(before[t.ID], t); err != nil {
				return nil, err
			}
		}
		return updated, nil
	})
}

// Claim assigns a task and starts it. With the id 0 it takes the next one that is ready
// and unassigned. Of any number of claims on a task, one succeeds.
func (p *Project) Claim(ctx context.Context, assignee string, id int) (Task, error) {
	if err := checkRequired("assignee", assignee, maxName); err != nil {
		return Task{}, err
	}
	assignee = strings.TrimSpace(assignee)
	return write(ctx, p, assignee, func(tx *transaction) (Task, error) {
		if id == 0 {
			id = tx.nextReady()
			if id == 0 {
				return Task{}, fault.New(fault.NotFound, "no unassigned task is ready").Suggest("Look at the blocked tasks, or create one.")
			}
		}
		old, err := tx.liveTask("task_id", id)
		if err != nil {
			return old, err
		}
		isSomeoneElses := old.Assignee != "" && old.Assignee != assignee
		if old.Status != Todo || isSomeoneElses {
			return old, cannotClaim(old)
		}
		t := old
		t.Status = InProgress
		t.Assignee = assignee
		t.Claimed = true
		if err := tx.checkMove(old.Status, t); err != nil {
			return t, err
		}
		tx.save(old, &t, nil)
		return t, nil
	})
}

// nextReady returns the id of the first unassigned task that is ready, or 0. A list would also
// count all that are ready, while every other writer waits.
func (tx *transaction) nextReady() int {
	ready := Filter{Ready: true, Assignee: new(""), Order: ByPriority}
	where := ready.conditions()
	statement := "SELECT t.id FROM tasks t" + tx.Using("tasks_by_readiness") + " WHERE t.project = {project}" + where.text +
		" ORDER BY " + ready.ordering().text + " LIMIT 1"
	return database.Value[int](tx.Tx, statement, where.args...)
}

func cannotClaim(t Task) error {
	state := string(t.Status)
	if t.Assignee != "" {
		state += " and assigned to " + t.Assignee
	}
	return fault.New(fault.Conflict, "task #%d cannot be claimed: it is %s", t.ID, state).
		With("task_id", t.ID).With("status", t.Status).With("assignee", t.Assignee).
		Suggest("Claim without a task id to get the next ready one.")
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// changed returns a task after a change, if that breaks no rule but that of checkMove.
func (tx *transaction) changed(old Task, c Change) (t Task, err error) {
	if c.IfVersion != 0 && c.IfVersion != old.Version {
		return old, fault.New(fault.Conflict, "task #%d has changed since version %d, and is now at %d", old.ID, c.IfVersion, old.Version).
			With("task_id", old.ID).With("version", old.Version).Suggest("Read it again, and redo your change.")
	}
	t = old
	if c.Status != nil && *c.Status != t.Status {
		t.moveTo(*c.Status, tx.now)
	}
	t.apply(c)
	if c.Description != nil && *c.Description != old.Description {
		t.Description, err = tx.expand(*c.Description)
		if err != nil {
			return t, err
		}
	}
	t.clean()
	if t.Assignee != old.Assignee {
		t.Claimed = false // the new one was assigned, and stays when the task returns to Todo
	}
	if err := t.check(); err != nil {
		return t, err
	}
	return t, tx.checkEdges(old, t)
}

// apply sets the fields that have no rules of their own.
func (t *Task) apply(c Change) {
	set(&t.Title, c.Title)
	set(&t.Tags, c.Tags)
	set(&t.BlockerReason, c.BlockerReason)
	set(&t.Assignee, c.Assignee)
	set(&t.Priority, c.Priority)
	set(&t.ParentID, c.ParentID)
	set(&t.DependsOn, c.DependsOn)
	set(&t.References, c.References)
}

func (t *Task) moveTo(status Status, now time.Time) {
	if t.Status == Blocked {
		t.BlockerReason = ""
	}
	t.Status = status
	t.CompletedAt = time.Time{}
	if status == Done {
		t.CompletedAt = now
	}
	if status == Todo && t.Claimed {
		t.Assignee = ""
		t.Claimed = false
	}
}

// clean puts the fields into the form in which they are stored.
func (t *Task) clean() {
	t.Title = strings.TrimSpace(t.Title)
	t.BlockerReason = strings.TrimSpace(t.BlockerReason)
	t.Assignee = strings.TrimSpace(t.Assignee)
	if t.Assignee == "" {
		t.Claimed = false
	}
	t.Tags = cleanTags(t.Tags)
	t.DependsOn = lists.Distinct(t.DependsOn)
	t.References = slices.Clone(t.References)
	for i, reference := range t.References {
		t.References[i] = strings.TrimSpace(reference)
	}
	t.References = lists.Distinct(t.References)
}

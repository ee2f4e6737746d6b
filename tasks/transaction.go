package tasks

import (
	"context"
	"time"

	"github.com/google/uuid"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// transaction is where the rules run.
type transaction struct {
	*database.Tx
	// The rest is set only for a write. now is later than that of every earlier write.
	*state
	now    time.Time
	author string
}

func newUID() string { return uuid.NewString() }

func read[T any](ctx context.Context, p *Project, work func(*transaction) (T, error)) (result T, err error) {
	run := p.db.Read
	if p.failsFast {
		run = p.db.ReadFailFast
	}
	err = run(ctx, p.key, func(inner *database.Tx) (err error) {
		result, err = work(&transaction{Tx: inner})
		return err
	})
	return result, err
}

func write[T any](ctx context.Context, p *Project, author string, work func(*transaction) (T, error)) (result T, err error) {
	if err := checkText("created_by", author, maxName); err != nil {
		return result, err
	}
	err = p.db.Write(ctx, p.key, func(inner *database.Tx) (err error) {
		tx := &transaction{Tx: inner, author: author}
		tx.state = states.one(tx, "")
		if p.Team != "" {
			tx.state = p.recordClone(tx.state)
		}
		if tx.state == nil {
			return fault.New(fault.NotFound, "the project %s has just been deleted", p.Info.ID).Suggest("Call again to start it anew.")
		}
		tx.advanceClock()
		result, err = work(tx)
		if err != nil {
			return err
		}
		tx.saveState()
		return nil
	})
	if err == nil {
		p.changed()
	}
	return result, err
}

// saveState ends a write.
func (tx *transaction) saveState() {
	tx.revision++
	tx.clock = tx.now
	states.put(tx, tx.state)
}

func (tx *transaction) advanceClock() {
	tx.now = tx.Now().UTC().Truncate(time.Millisecond)
	if !tx.now.After(tx.clock) {
		tx.now = tx.clock.Add(time.Millisecond)
	}
}

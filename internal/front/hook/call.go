package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/ops"
	"xfile/internal/query/hookanswer"
)

// call is an operation that another process is running.
type call[Result any] struct {
	done   chan struct{}
	result Result
	err    error
}

// start begins an operation that has one argument.
func start[Result any](a *answerer, root workspace.Root, operation, argument string, value any) *call[Result] {
	c := &call[Result]{done: make(chan struct{})}
	arguments := []byte(ops.Encode(fields{argument: value}))
	go func() {
		defer close(c.done)
		defer func() {
			if cause := recover(); cause != nil { // clients take the exit code of a panic for a veto
				c.err = fmt.Errorf("%s failed: %v", operation, cause)
			}
		}()
		var result string
		result, c.err = a.Call(root, operation, arguments)
		if c.err == nil {
			c.err = json.Unmarshal([]byte(result), &c.result)
		}
	}()
	return c
}

func (a *answerer) ask(root workspace.Root, event hookanswer.Event) *call[hookanswer.Answer] {
	return start[hookanswer.Answer](a, root, "answer_hook", "event", event)
}

// wait prefers a result that has come to a ctx that has ended.
func (c *call[Result]) wait(ctx context.Context) (result Result, err error) {
	select {
	case <-c.done:
	case <-ctx.Done():
	}
	select {
	case <-c.done:
		return c.result, c.err
	default:
		return result, ctx.Err()
	}
}

// isUnfinished reports a call that ran out of time or lost its process, and that may well succeed later.
func isUnfinished(err error) bool {
	if err == nil {
		return false
	}
	code := fault.From(err).Code
	return errors.Is(err, context.DeadlineExceeded) || code == fault.Interrupted || code == fault.Cancelled
}

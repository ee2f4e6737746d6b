package ops

import (
	"context"

	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/hookanswer"
	"xfile/internal/query/read"
	"xfile/internal/query/related"
	"xfile/internal/work/pins"
)

type hookInput struct {
	Event hookanswer.Event `arg:"event"`
}

var answerHook = define(Operation{
	Name: "answer_hook",
}, func(ctx context.Context, c *Call, in hookInput) (hookanswer.Answer, error) {
	tokens.Preload()
	if in.Event.Read == "" {
		return hookanswer.AfterEdits(ctx, c.Access, c.Background, in.Event)
	}
	file, err := c.locator().File(in.Event.Read)
	if err != nil {
		return hookanswer.Answer{}, err
	}
	defer file.Release()
	index := read.IndexFor(file)
	return hookanswer.AfterRead(ctx, c.Access, file, in.Event, func(view *workspace.View) related.Request {
		open := c.TasksIn(ctx, pins.Code{Checkout: file.Checkout}, file.Path)
		return related.Request{Path: file.Path, Index: index, Budget: read.Budget(view, nil), Tasks: pins.ForContext(open)}
	})
})

// turnInput is about the client's first checkout.
type turnInput struct {
	Turn hookanswer.Turn `arg:"turn"`
}

var beginTurn = define(Operation{
	Name: "begin_turn",
}, func(_ context.Context, c *Call, in turnInput) (done struct{}, err error) {
	roots, err := c.Access.Roots()
	if err != nil {
		return done, err
	}
	return done, in.Turn.Begin(roots[0].Checkout)
})

var checkTurn = define(Operation{
	Name: "check_turn",
}, func(ctx context.Context, c *Call, in turnInput) (hookanswer.TurnResult, error) {
	roots, err := c.Access.Roots()
	if err != nil {
		return hookanswer.TurnResult{}, err
	}
	return in.Turn.Check(ctx, roots[0].Checkout, c.Background)
})

package ops

import (
	"context"
	"maps"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/base/logs"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/query/contextlog"
	"xfile/internal/query/related"
	"xfile/internal/work/pins"
)

// MaxHookBytes is under the 10,000 characters at which clients cut what a hook adds.
const MaxHookBytes = 9500

// HookEvent is what an agent has done with its own tools. With no read and no edits it
// only opens the checkout, which starts its index.
type HookEvent struct {
	// Read is the path of the file that was read, and Lines those that the agent got.
	Read  string
	Lines related.Lines
	// Earlier has the edited files of the client's first checkout, as they were before.
	Earlier changes.Texts
	// Agent is for the log, and Call is the client's id of the tool call, if it has one.
	Agent, Call string
	Told        Told
}

// Told is what one agent has been told, by a hash of the subject.
type Told map[string]Telling

// Telling is a hash of what was said, and when.
type Telling struct {
	Content string
	Time    time.Time
}

// HookAnswer is the result of answer_hook. Told holds only once the rest has been delivered.
type HookAnswer struct {
	// Text is the context of a read, and Breaks has a line for each use that the edits broke.
	// Doubts has those that they probably broke.
	Text           string
	Breaks, Doubts []string
	Told           Told
}

func (t Told) has(checkout *workspace.Checkout, s related.Statement) bool {
	telling, ok := t[home.ShortName(checkout.Root, s.Subject)]
	return ok && telling.Content == home.ShortName(s.Content)
}

func (t Told) add(checkout *workspace.Checkout, statements ...related.Statement) {
	for _, s := range statements {
		t[home.ShortName(checkout.Root, s.Subject)] = Telling{home.ShortName(s.Content), time.Now()}
	}
}

// expire also drops what lies in the future, as after a change of the clock.
func (t Told) expire(recency time.Duration) {
	maps.DeleteFunc(t, func(_ string, telling Telling) bool {
		age := time.Since(telling.Time)
		return age < 0 || age >= recency
	})
}

type hookInput struct {
	Event HookEvent `arg:"event"`
}

var answerHook = define(Operation{Name: "answer_hook"}, func(ctx context.Context, call *Call, in hookInput) (answer HookAnswer, err error) {
	tokens.Preload()
	event := in.Event
	if event.Told == nil {
		event.Told = Told{}
	}
	if answer.Told = event.Told; event.Read != "" {
		answer.Text, err = call.afterRead(ctx, event)
	} else {
		answer.Breaks, answer.Doubts, err = call.afterEdits(ctx, event)
	}
	return answer, err
})

func (c *Call) afterRead(ctx context.Context, event HookEvent) (added string, err error) {
	start := time.Now()
	place, err := c.locateFile(event.Read)
	if err != nil {
		return "", err
	}
	defer place.Release()
	record, index := contextlog.Begin(c.Access, place, contextlog.Request{Kind: logs.Read, Via: contextlog.ViaHook, Agent: event.Agent, Start: start}), indexFor(place)
	defer func() { record.Write(ctx, added) }()

	// Reads run side by side, so the block has to say which one it is for.
	title := "xfile, on the lines just read from " + place.Path + ":\n"
	var block related.Context
	err = place.Ask(ctx, nil, func(view *workspace.View) error {
		event.Told.expire(view.Settings.Recency)
		request := related.Request{Path: place.Path, Lines: event.Lines, Index: index, Budget: max(0, budget(view, readInput{})-tokens.Count(title)),
			Tasks: pins.ForContext(c.TasksIn(ctx, pins.Code{Checkout: place.Checkout}, place.Path)),
			Known: func(s related.Statement) bool { return event.Told.has(place.Checkout, s) }}
		block = related.Compose(view, request)
		for len(title+block.Text) > MaxHookBytes && request.Budget > 0 {
			spent := min(request.Budget, tokens.Count(block.Text))
			// Tokens differ in length, so the budget shrinks a tenth more than the bytes must.
			request.Budget = spent * MaxHookBytes / len(title+block.Text) * 9 / 10
			block = related.Compose(view, request)
		}
		record.NoteBlock(view, request, block)
		return nil
	})
	if err != nil || len(block.Statements) == 0 {
		return "", err
	}
	event.Told.add(place.Checkout, block.Statements...)
	return title + block.Text, nil
}

package hookanswer

import (
	"context"

	"xfile/internal/base/logs"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// AfterRead returns the context of the lines that an agent has read from a file, less what it has been told.
// asTool gives the request that the read tool would make for that file.
func AfterRead(
	ctx context.Context, access *workspace.Access, file workspace.Place, event Event, asTool func(*workspace.View) related.Request,
) (answer Answer, err error) {
	record := event.beginRecord(access, file, logs.Read)
	defer func() { record.Write(ctx, answer.Text) }()
	told := event.Told.recent(file.Checkout)

	// Reads run side by side, so the block has to say which one it is for.
	title := "xfile, on the lines just read from " + file.Path + ":\n"
	var block related.Context
	err = file.Ask(ctx, nil, func(view *workspace.View) error {
		request := asTool(view)
		request.Lines = event.Lines
		request.Budget = max(0, request.Budget-tokens.Count(title))
		request.Known = func(s related.Statement) bool { return told.has(file.Checkout, s) }
		block = composeToFit(view, request, len(title))
		record.NoteBlock(view, request, block)
		return nil
	})
	if err != nil || len(block.Statements) == 0 {
		return Answer{Told: told}, err
	}
	told.add(file.Checkout, block.Statements...)
	return Answer{Text: title + block.Text, Told: told}, nil
}

// composeToFit lowers the budget, which is in tokens, until the block and its title are within MaxBytes.
func composeToFit(view *workspace.View, request related.Request, titleBytes int) related.Context {
	for {
		block := related.Compose(view, request)
		size := titleBytes + len(block.Text)
		if size <= MaxBytes || request.Budget == 0 {
			return block
		}
		spent := min(request.Budget, tokens.Count(block.Text))
		// Tokens differ in length, so the budget shrinks a tenth more than the bytes must.
		request.Budget = spent * MaxBytes / size * 9 / 10
	}
}

package ops

import (
	"context"

	"xfile/internal/query/relationships"
)

type relationshipsInput struct {
	Filepath  string `arg:"filepath,file_path" help:"A file, or path::Qualified.name."`
	Symbol    string `arg:"symbol" help:"path::Qualified.name, a name in filepath, or a unique name."`
	Direction string `arg:"direction" enum:"both=all,uses=out=outgoing=dependencies=callees,used_by=in=incoming=dependents=callers=users" help:"Default both."`
	Depth     int    `arg:"depth" min:"1" max:"10" help:"Steps to follow. Default 1."`
	Offset    int    `arg:"offset" min:"0" help:"Entries to skip, to continue a long result."`
}

var queryRelationships = define(Operation{
	Name: "query_relationships", Set: "code",
	Description: "List what a file or declaration uses and what uses it: imports, calls, inheritance, overrides and " +
		"references, with lines, tests marked, strings that mention it, and import cycles. It follows imports and types, " +
		"so unlike grep it finds aliased uses and no namesakes. `unseen` lists what could hide a user. " +
		"Call it before changing a signature.",
}, func(ctx context.Context, c *Call, in relationshipsInput) (answer relationships.Answer, err error) {
	target, err := c.locator().Either(ctx, in.Filepath, in.Symbol)
	if err != nil {
		return answer, err
	}
	defer target.Release()
	view, err := target.AskIndex(ctx, nil, c.Progress)
	if err != nil {
		return answer, err
	}
	symbols, err := target.Symbols(view)
	if err != nil {
		return answer, err
	}
	request := relationships.Request{Uses: in.Direction != "used_by", UsedBy: in.Direction != "uses", Depth: in.Depth}
	answer = relationships.Of(view, symbols, request)
	remaining := max(0, answer.Entries()-in.Offset)
	fitting := c.largestThatFits(remaining, func(count int) any { return answer.Page(in.Offset, count) })
	return answer.Page(in.Offset, fitting), nil
})

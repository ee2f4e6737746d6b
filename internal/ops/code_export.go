package ops

import (
	"cmp"
	"context"

	"xfile/graph"
	"xfile/internal/query/export"
)

type exportInput struct {
	Format   string `arg:"format" enum:"json,dot=graphviz,mermaid" help:"Default json."`
	Filepath string `arg:"filepath,file_path" help:"Export only what this file uses and what uses it."`
}

var exportGraph = define(Operation{
	Name: "export_graph", Set: "code",
	Description: "Export the relationships between files, whole or around one file. " +
		"A graph too large for a result is written to a file, whose path is returned.",
}, func(ctx context.Context, c *Call, in exportInput) (string, error) {
	exported, err := export.Open(ctx, c.locator(), in.Filepath, cmp.Or(graph.Format(in.Format), graph.JSON))
	if err != nil {
		return "", err
	}
	if !c.isFromAgent() {
		return "", exported.Write(c.Output)
	}
	const mostBytesInToken = 8
	text, isSmall := exported.Text(mostBytesInToken * MaxResultTokens)
	if isSmall && c.fits(text) {
		return text, nil
	}
	saved, err := exported.Save(c.Access.Workspace)
	if err != nil {
		return "", err
	}
	return Encode(saved), nil
})

package ops

import (
	"cmp"
	"context"
	"strings"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/query/search"
	"xfile/internal/work/codemap"
)

type mapInput struct {
	Filepath string `arg:"filepath,file_path" required:"" help:"Relative to the checkout."`
	inProject
}

var mapFile = defineInProject(Operation{
	Name:        "map_file",
	Description: "Get the files that a file uses and those that use it, with their open tasks.",
}, func(ctx context.Context, c projectCall, in mapInput) (codemap.FileMap, error) {
	m, err := codemap.Open(ctx, c.project)
	if err != nil {
		return codemap.FileMap{}, err
	}
	return m.Around(ctx, in.Filepath)
})

type findCodeInput struct {
	Query string `arg:"query" help:"Words in a path, or a declaration's name. Without it, the files with open tasks and those most used."`
	Limit int    `arg:"limit" min:"1" max:"200" help:"Default 30."`
	inProject
}

// FoundCode is the result of find_code.
type FoundCode struct {
	Files   []codemap.MappedFile `json:"files"`
	Total   int                  `json:"total_count"`
	Symbols []search.Declaration `json:"symbols"`
	Notes   []string             `json:"notes"`
}

var findCode = defineInProject(Operation{
	Name:        "find_code",
	Description: "Find source files and declarations.",
}, func(ctx context.Context, c projectCall, in findCodeInput) (FoundCode, error) {
	m, err := codemap.Open(ctx, c.project)
	if err != nil {
		return FoundCode{}, err
	}
	limit := cmp.Or(in.Limit, 30)
	files, notes := m.Files(ctx, in.Query)
	var matches []graph.Match
	if strings.TrimSpace(in.Query) != "" {
		matches, _ = m.View.Index.Find(in.Query, ".", limit)
	}
	symbols := lists.Map(matches, func(match graph.Match) search.Declaration { return search.DeclarationOf(m.View, match.Symbol) })
	return FoundCode{Files: lists.First(files, limit), Total: len(files), Symbols: symbols, Notes: notes}, nil
})

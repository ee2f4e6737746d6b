package ops

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/query/search"
)

type findInput struct {
	Query    string `arg:"query" required:"" help:"A name, part of one, some of its words, or Class.method."`
	Filepath string `arg:"filepath,file_path" help:"Search only this file, folder or worktree."`
	Limit    int    `arg:"limit" min:"1" max:"200" help:"Default 20."`
}

// Found is the result of find_symbol.
type Found struct {
	Symbols []search.Declaration `json:"symbols"`
	Total   int                  `json:"total"`
	Note    string               `json:"note,omitempty"`
}

func (f Found) cutTo(count int) Found {
	f.Symbols = f.Symbols[:count]
	if count < f.Total {
		f.Note = "More match. Narrow the query, pass filepath, or raise limit."
	}
	return f
}

var findSymbol = define(Operation{
	Name: "find_symbol", Set: "code",
	Description: "Find declarations by name, best match first, with signatures and first and last lines. " +
		"Unlike grep, it skips uses, comments and strings.",
}, func(ctx context.Context, c *Call, in findInput) (Found, error) {
	if strings.TrimSpace(in.Query) == "" {
		return Found{}, fault.New(fault.InvalidArgument, "query is blank").With("field", "query").Suggest("Pass a name or a part of one.")
	}
	request := search.Request{Query: in.Query, Within: in.Filepath, Limit: cmp.Or(in.Limit, 20), Progress: c.Progress}
	matches, total, err := search.Find(ctx, c.Access, request)
	if err != nil {
		return Found{}, err
	}
	found := Found{Symbols: lists.Map(matches, search.Match.Declaration), Total: total}
	fitting := c.largestThatFits(len(matches), func(count int) any { return found.cutTo(count) })
	return found.cutTo(fitting), nil
})

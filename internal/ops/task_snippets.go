package ops

import (
	"context"

	"xfile/tasks"
)

type snippetRecord struct {
	Name      string  `json:"name"`
	Content   string  `json:"content"`
	UpdatedAt *string `json:"updated_at"`
}

func snippetOf(s tasks.Snippet) snippetRecord {
	return snippetRecord{Name: s.Name, Content: s.Content, UpdatedAt: stamp(s.UpdatedAt)}
}

type snippetInput struct {
	Name    string  `arg:"name" required:""`
	Content *string `arg:"content" required:"" prose:"" help:"Empty to remove it."`
	inProject
}

var setSnippet = defineInProject(Operation{
	Name: "set_snippet", Set: "planning", Effect: Destroys,
	Description: "Set the text that @name expands to in the descriptions written from now on.",
}, func(ctx context.Context, c projectCall, in snippetInput) (snippetRecord, error) {
	s, err := c.project.SetSnippet(ctx, in.Name, *in.Content)
	return snippetOf(s), err
})

type pagedInput struct {
	paged
	inProject
}

var listSnippets = defineInProject(Operation{
	Name: "list_snippets", Set: "planning",
	Description: "List the snippets.",
}, func(ctx context.Context, c projectCall, in pagedInput) (namedList, error) {
	page, err := c.project.Snippets(ctx, tasks.Window(in.paged))
	return namedListOf("snippets", page, snippetOf), err
})

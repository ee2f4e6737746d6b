package lspserver

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

const maxUsersListed = 15

func codeLenses(ctx context.Context, r *request, params *protocol.CodeLensParams) (any, error) {
	link := params.TextDocument.URI
	return r.withAnyFile(link, func(f file) (any, error) {
		lenses := []protocol.CodeLens{}
		if !r.options.has("codeLens") {
			return lenses, nil
		}
		users, err := f.userLenses(ctx, link)
		return append(append(lenses, f.taskLenses(ctx, link)...), users...), err
	})
}

func (f file) userLenses(ctx context.Context, link uri.URI) (lenses []protocol.CodeLens, err error) {
	if analysis.Language(f.Path) == "" || !f.options.has("usedBy") {
		return nil, nil
	}
	index := f.LatestIndex()
	if index == nil {
		return nil, nil // a refresh follows the index
	}
	usage := index.Usage(f.Path)
	_, err = f.ask(ctx, func(view *workspace.View) any {
		lenses = nil
		add := func(at graph.Range, name, prefix string) {
			if users := len(usage[name]); users > 0 {
				title := prefix + "used by " + text.Count(users, "file")
				lenses = append(lenses, protocol.CodeLens{Range: f.rangeOf(at), Command: command(title, showUsersCommand, link, name)})
			}
		}
		if module := view.Module(f.Path); module != nil {
			add(module.NameRange, "", "file ")
		}
		for _, symbol := range view.Symbols(f.Path) {
			if symbol.Kind != "field" {
				add(symbol.NameRange, symbol.UniqueName(), "")
			}
		}
		return nil
	})
	return lenses, err
}

// showUsers lists them in a message, which every editor can show.
func (f file) showUsers(ctx context.Context, a commandArguments) (any, error) {
	name, _ := a.at(0).(string)
	return f.askIndex(ctx, func(view *workspace.View) any {
		symbol := related.SymbolOrModule(view, f.Path, name)
		if symbol == nil {
			return nil
		}
		uses := view.Index.UsersOf(symbol).InOtherFiles()
		locations := []protocol.Location{}
		for _, use := range uses {
			locations = append(locations, f.location(use.Path, use.Range))
		}
		if !f.client.ownViews {
			f.say(usersMessage(symbol, uses) + unseenMessage(view, symbol))
		}
		return locations
	})
}

func unseenMessage(view *workspace.View, symbol *graph.Symbol) (message string) {
	for _, group := range related.GroupUnseen(view.Index.Unseen(symbol), view.IsTest) {
		message += " Unseen: " + group.String() + "."
	}
	return message
}

// usersMessage gives one place in each file: a real use rather than its import.
func usersMessage(symbol *graph.Symbol, uses []graph.Relationship) string {
	var places []string
	for len(uses) > 0 {
		count := 1
		for count < len(uses) && uses[count].Path == uses[0].Path {
			count++
		}
		use := uses[max(0, slices.IndexFunc(uses[:count], func(use graph.Relationship) bool { return use.Type != graph.Import }))]
		places = append(places, related.PlaceOfUse(use, symbol))
		uses = uses[count:]
	}
	if len(places) == 0 {
		return fmt.Sprintf("No other file uses %s.", symbol)
	}
	if len(places) > maxUsersListed {
		places = append(places[:maxUsersListed], fmt.Sprintf("and %d more", len(places)-maxUsersListed))
	}
	return fmt.Sprintf("%s is used by %s.", symbol, strings.Join(places, ", "))
}

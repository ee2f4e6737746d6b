package lspserver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/graph"
	"xfile/internal/related"
	"xfile/internal/text"
	"xfile/internal/workspace"
)

// showUsersCommand takes a file's URI and a qualified name, which is empty for the whole file.
const showUsersCommand = "xfile.showUsers"

const maxUsersListed = 15

func codeLenses(ctx context.Context, r *request, params *protocol.CodeLensParams) (any, error) {
	return r.withFile(params.TextDocument.URI, func(f file) (any, error) {
		lenses := []protocol.CodeLens{}
		index := f.LatestIndex()
		if index == nil || !r.options.has("codeLens") {
			return lenses, nil // a refresh follows the index
		}
		usage := index.Usage(f.Path)
		return f.ask(ctx, func(view *workspace.View) any {
			lenses = lenses[:0]
			add := func(at graph.Range, name, prefix string) {
				if users := len(usage[name]); users > 0 {
					lenses = append(lenses, protocol.CodeLens{Range: r.rangeOf(at), Command: protocol.Command{
						Title: prefix + "used by " + text.Count(users, "file"), Command: showUsersCommand,
						Arguments: []protocol.LSPAny{asJSON(string(params.TextDocument.URI)), asJSON(name)}}})
				}
			}
			if module := view.Module(f.Path); module != nil {
				add(module.NameRange, "", "file ")
			}
			for _, symbol := range view.Symbols(f.Path) {
				if symbol.Kind != "field" {
					add(symbol.NameRange, symbol.QualifiedName, "")
				}
			}
			return lenses
		})
	})
}

func asJSON(value string) protocol.LSPAny {
	encoded, _ := json.Marshal(value) // a string always encodes
	return encoded
}

// executeCommand lists the users in a message, which every editor can show.
func executeCommand(ctx context.Context, r *request, params *protocol.ExecuteCommandParams) (any, error) {
	var link, name string
	if params.Command != showUsersCommand || len(params.Arguments) != 2 ||
		json.Unmarshal(params.Arguments[0], &link) != nil || json.Unmarshal(params.Arguments[1], &name) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the only command is %s, with a URI and a qualified name", showUsersCommand)
	}
	return r.withFile(uri.URI(link), func(f file) (any, error) {
		return f.askIndex(ctx, func(view *workspace.View) any {
			symbol := related.SymbolOrModule(view, f.Path, name)
			if symbol == nil {
				return nil
			}
			uses := slices.DeleteFunc(view.Index.Users(symbol), func(use graph.Relationship) bool { return use.Path == symbol.Path })
			locations := []protocol.Location{}
			for _, use := range uses {
				locations = append(locations, f.location(use.Path, use.Range))
			}
			r.notify("window/showMessage", &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: usersMessage(symbol, uses)})
			return locations
		})
	})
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
		places, uses = append(places, fmt.Sprintf("%s:%d", use.Path, use.Range.Start.Line)), uses[count:]
	}
	if len(places) == 0 {
		return plain(fmt.Sprintf("No other file uses %s.", symbol))
	}
	if len(places) > maxUsersListed {
		places = append(places[:maxUsersListed], fmt.Sprintf("and %d more", len(places)-maxUsersListed))
	}
	return plain(fmt.Sprintf("%s is used by %s.", symbol, strings.Join(places, ", ")))
}

// plain keeps a message from holding a link, which VS Code would let run a command.
func plain(message string) string { return strings.ReplaceAll(message, "](", "] (") }

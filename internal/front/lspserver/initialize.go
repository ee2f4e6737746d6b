package lspserver

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// initializeParams is the little that we need. The library's type refuses what Lua
// clients send for an empty table, and this one just leaves such a member unset.
type initializeParams struct {
	RootURI          string `json:"rootUri"`
	RootPath         string
	WorkspaceFolders []struct{ URI string }
	Capabilities     struct {
		General struct{ PositionEncodings []string }
		Window  struct {
			WorkDoneProgress bool
			ShowDocument     struct{ Support bool }
		}
		Workspace struct {
			CodeLens struct{ RefreshSupport bool }
		}
		TextDocument struct {
			Hover          struct{ ContentFormat []string }
			DocumentSymbol struct{ HierarchicalDocumentSymbolSupport bool }
		}
	}
	InitializationOptions struct {
		options
		// OwnViews is set by a client that shows tasks and users itself. It hears of changes
		// by xfile/changed, and gets no message that repeats a command's result.
		OwnViews bool
	}
}

func parseInitialize(raw []byte) (params initializeParams) {
	_ = json.Unmarshal(raw, &params) // it skips members of the wrong type and goes on
	return params
}

// folderURIs returns the folders that the editor has open.
func (p initializeParams) folderURIs() (uris []string) {
	for _, folder := range p.WorkspaceFolders {
		uris = append(uris, folder.URI)
	}
	switch {
	case len(uris) > 0:
	case p.RootURI != "":
		uris = []string{p.RootURI}
	case p.RootPath != "":
		uris = []string{string(uri.File(p.RootPath))}
	}
	return uris
}

// FirstFolder returns the folder that the parameters of initialize name first, or "".
func FirstFolder(params []byte) string {
	for _, folder := range parseInitialize(params).folderURIs() {
		if path := pathOf(folder); path != "" {
			return path
		}
	}
	return ""
}

type clientFeatures struct {
	// utf8 is set if columns count bytes, and not UTF-16 units.
	utf8, markdown, nestedSymbols, progress, lensRefresh, showDocument, ownViews bool
}

func (p initializeParams) features() clientFeatures {
	c := p.Capabilities
	formats := c.TextDocument.Hover.ContentFormat
	return clientFeatures{
		utf8:          slices.Contains(c.General.PositionEncodings, "utf-8"),
		markdown:      len(formats) == 0 || slices.Contains(formats, "markdown"),
		nestedSymbols: c.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport,
		progress:      c.Window.WorkDoneProgress,
		showDocument:  c.Window.ShowDocument.Support,
		lensRefresh:   c.Workspace.CodeLens.RefreshSupport,
		ownViews:      p.InitializationOptions.OwnViews,
	}
}

func (s *server) initialize(raw []byte) (any, error) {
	if len(raw) > 0 && raw[0] != '{' && string(raw) != "null" {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the parameters of initialize must be an object")
	}
	params := parseInitialize(raw)
	s.initialized, s.client = true, params.features()
	s.options.Store(&params.InitializationOptions.options)
	s.registrable = s.options.Load().registrable(raw)
	for _, folder := range params.folderURIs() {
		s.addFolder(folder)
	}
	capabilities := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true)},
		HoverProvider:           protocol.Boolean(s.options.has("hover")),
		DefinitionProvider:      s.offersAtStart("textDocument/definition"),
		ReferencesProvider:      s.offersAtStart("textDocument/references"),
		ImplementationProvider:  s.offersAtStart("textDocument/implementation"),
		CallHierarchyProvider:   s.offersAtStart("textDocument/prepareCallHierarchy"),
		TypeHierarchyProvider:   s.offersAtStart("textDocument/prepareTypeHierarchy"),
		DocumentSymbolProvider:  s.offersAtStart("textDocument/documentSymbol"),
		WorkspaceSymbolProvider: s.offersAtStart("workspace/symbol"),
		ExecuteCommandProvider:  protocol.ExecuteCommandOptions{Commands: commandNames()},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported: new(true), ChangeNotifications: protocol.Boolean(true)}},
	}
	if s.client.utf8 {
		capabilities.PositionEncoding = protocol.PositionEncodingKindUTF8
	}
	if s.options.has("codeLens") {
		capabilities.CodeLensProvider = &protocol.CodeLensOptions{ResolveProvider: new(false)}
	}
	if s.options.has("tasks") && s.options.has("codeAction") {
		kinds := []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, taskActionKind}
		capabilities.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: kinds}
	}
	return &protocol.InitializeResult{Capabilities: capabilities,
		ServerInfo: protocol.ServerInfo{Name: "xfile", Version: protocol.NewOptional(s.version)}}, nil
}

package lspserver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

// document is one version of a buffer. It is immutable.
type document struct {
	// Place has no Checkout for a buffer that is not a file in an open folder.
	workspace.Place
	uri     string
	version int32
	text    string
	edit    graph.Change
	// original has the text from when it was opened. It is nil if the buffer is as the disk has always been.
	original *graph.Change
	// isLost is set once a message about it was too large to read. Later edits cannot be placed, so the
	// file gets no answers, and others see it as it is on disk.
	isLost bool
}

func (d *document) isSource() bool {
	return d.Checkout != nil && analysis.Language(d.Path) != "" && !d.isLost
}

func (s *server) openDocuments() []*document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.documents))
}

func (s *server) document(link uri.URI) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[string(link)]
}

func (s *server) store(doc document, unsaved bool) {
	doc.edit = graph.Edit(doc.Path, doc.text)
	s.mu.Lock()
	s.documents[doc.uri] = &doc
	s.mu.Unlock()
	if unsaved && doc.Checkout != nil {
		doc.NoteUnsaved(s, doc.Path, doc.text)
	}
	s.pusher.wake()
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	s.open(string(params.TextDocument.URI), params.TextDocument.Version, params.TextDocument.Text)
}

func (s *server) open(link string, version int32, text string) {
	if old := s.document(uri.URI(link)); old != nil {
		s.forget(old)
	}
	place, found := s.locate(link)
	doc := document{Place: place, uri: link, version: version, text: text}
	if found && !place.MatchesDisk(place.Path, text) {
		doc.original = new(graph.Remove(place.Path))
		if saved := (file{&request{server: s}, place}).text(); saved != "" {
			doc.original = new(graph.Edit(place.Path, saved))
		}
	}
	s.store(doc, doc.original != nil)
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	if old := s.document(params.TextDocument.URI); old != nil && !old.isLost {
		doc := *old
		doc.original = cmp.Or(old.original, new(old.edit))
		doc.version, doc.text = params.TextDocument.Version, applyChanges(old.text, params.ContentChanges, s.client.utf8)
		s.store(doc, true)
	}
}

func (s *server) didLose(params *protocol.TextDocumentIdentifier) {
	if old := s.document(params.URI); old != nil {
		s.forget(old)
	}
	place, _ := s.locate(string(params.URI))
	s.store(document{Place: place, uri: string(params.URI), isLost: true}, false)
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	if doc := s.document(params.TextDocument.URI); doc != nil && doc.Checkout != nil {
		doc.ForgetUnsaved(s, doc.Path)
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	if doc := s.document(params.TextDocument.URI); doc != nil {
		s.forget(doc)
		s.pusher.wake()
	}
}

func (s *server) forget(doc *document) {
	s.mu.Lock()
	delete(s.documents, doc.uri)
	s.mu.Unlock()
	if doc.Checkout != nil {
		doc.ForgetUnsaved(s, doc.Path)
		doc.Release()
	}
}

// request is the server with the buffers as they were when a request arrived.
type request struct {
	*server
	documents []*document
}

func (r *request) edits(checkout *workspace.Checkout) (edits []graph.Change) {
	for _, doc := range r.documents {
		if doc.Checkout == checkout && doc.isSource() {
			edits = append(edits, doc.edit)
		}
	}
	return edits
}

// file is one that a request is about, open in the editor or not.
type file struct {
	*request
	workspace.Place
}

// withFile gives no answer for what is not a source file in an open folder.
func (r *request) withFile(link uri.URI, answer func(file) (any, error)) (any, error) {
	return r.withAnyFile(link, func(f file) (any, error) {
		if analysis.Language(f.Path) == "" {
			return nil, nil
		}
		return answer(f)
	})
}

// withAnyFile is withFile for what does not need the file to be source.
func (r *request) withAnyFile(link uri.URI, answer func(file) (any, error)) (any, error) {
	if slices.ContainsFunc(r.documents, func(doc *document) bool { return doc.isLost && doc.uri == string(link) }) {
		return nil, nil
	}
	place, ok := r.locate(string(link))
	if !ok {
		return nil, nil
	}
	defer place.Release()
	return answer(file{r, place})
}

// ask answers from the disk under this editor's buffers.
func (f file) ask(ctx context.Context, answer func(*workspace.View) any) (result any, err error) {
	err = f.Ask(ctx, f.edits(f.Checkout), func(view *workspace.View) error {
		result = answer(view)
		return nil
	})
	return result, err
}

// askIndex is ask for questions about the whole checkout.
func (f file) askIndex(ctx context.Context, answer func(*workspace.View) any) (any, error) {
	view, err := f.AskIndex(ctx, f.edits(f.Checkout), nil)
	if err != nil {
		return nil, err
	}
	return answer(view), nil
}

// at returns what the name at a position means, or nil.
func (f file) at(view *workspace.View, position protocol.Position) *graph.Occurrence {
	view.File(f.Path) // before the text, so that a write in between is noticed
	text := f.text()
	line := strings.TrimPrefix(text[lineStart(text, position.Line):], "\ufeff")
	return view.At(f.Path, int(position.Line)+1, byteColumn(line, position.Character, f.client.utf8))
}

func (f file) text() string {
	for _, doc := range f.documents {
		if doc.Place == f.Place && !doc.isLost {
			return doc.text
		}
	}
	content, _ := f.Tree.ReadFile(f.Path) // what cannot be read has no text
	text, _ := workspace.Decode(f.Path, content)
	return text
}

func (s *server) rangeOf(r graph.Range) protocol.Range {
	position := func(p graph.Position) protocol.Position {
		if s.client.utf8 {
			p.ColumnUTF16 = p.Column
		}
		return protocol.Position{Line: uint32(p.Line - 1), Character: uint32(p.ColumnUTF16)}
	}
	return protocol.Range{Start: position(r.Start), End: position(r.End)}
}

func (f file) location(path string, r graph.Range) protocol.Location {
	return protocol.Location{URI: f.uriOf(f.Checkout, path), Range: f.rangeOf(r)}
}

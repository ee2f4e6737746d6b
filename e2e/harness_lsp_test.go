package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

// editor is an LSP client. It names files relative to the sandbox's project, and writes
// places as path:line, with lines from 1.
type editor struct {
	*peer
	s *sandbox
	// capabilities are the server's.
	capabilities object
	buffers      map[string]string
	version      int
}

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string
	Range span
}

// editor starts xfile-lsp on the project. overrides replace members of initialize's parameters.
func (s *sandbox) editor(overrides ...object) *editor {
	s.t.Helper()
	params := object{"processId": nil, "rootUri": s.uri("."), "capabilities": object{
		"window":       object{"workDoneProgress": true},
		"workspace":    object{"codeLens": object{"refreshSupport": true}},
		"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}},
	}}
	for _, override := range overrides {
		maps.Copy(params, override)
	}
	e := &editor{peer: s.startPeer("xfile-lsp", "--stdio"), s: s, buffers: map[string]string{}}
	e.capabilities = decode[struct{ Capabilities object }](s.t, e.result("initialize", params)).Capabilities
	e.notify("initialized", object{})
	return e
}

// withOptions is an override that sets the initializationOptions.
func withOptions(options object) object { return object{"initializationOptions": options} }

func (s *sandbox) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(s.path(name))}).String()
}

// nameOf is the inverse of uri.
func (s *sandbox) nameOf(uri string) string {
	s.t.Helper()
	parsed, err := url.Parse(uri)
	must(s.t, err)
	name, err := filepath.Rel(s.root, filepath.FromSlash(parsed.Path))
	must(s.t, err)
	return filepath.ToSlash(name)
}

// document returns the parameters that name a file.
func (e *editor) document(name string) object {
	return object{"textDocument": object{"uri": e.s.uri(name)}}
}

func (e *editor) text(name string) string {
	e.t.Helper()
	if text, open := e.buffers[name]; open {
		return text
	}
	return e.s.read(name)
}

func (e *editor) open(name string) {
	e.t.Helper()
	e.openWith(name, e.s.read(name))
}

func (e *editor) openWith(name, text string) {
	e.t.Helper()
	e.buffers[name] = text
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.s.uri(name), "languageId": "", "version": e.version, "text": text}})
}

// replace edits the first occurrence of a text in an open buffer, as an incremental change.
func (e *editor) replace(name, old, replacement string) {
	e.t.Helper()
	start := e.offset(name, old)
	change := object{"range": span{e.position(name, start), e.position(name, start+len(old))}, "text": replacement}
	e.buffers[name], e.version = strings.Replace(e.buffers[name], old, replacement, 1), e.version+1
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.s.uri(name), "version": e.version}, "contentChanges": []object{change}})
}

func (e *editor) save(name string) {
	e.t.Helper()
	e.s.write(name, e.buffers[name])
	e.notify("textDocument/didSave", e.document(name))
}

func (e *editor) closeFile(name string) {
	e.t.Helper()
	delete(e.buffers, name)
	e.notify("textDocument/didClose", e.document(name))
}

// settle returns once the server has dealt with every notification so far.
func (e *editor) settle() {
	e.t.Helper()
	e.request("$/settle", nil)
}

func (e *editor) offset(name, part string) int {
	e.t.Helper()
	offset := strings.Index(e.text(name), part)
	if offset < 0 {
		e.t.Fatalf("%s has no %q", name, part)
	}
	return offset
}

// position converts an offset in bytes to the encoding that was agreed on.
func (e *editor) position(name string, offset int) position {
	before := e.text(name)[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	at := position{strings.Count(before, "\n"), len(line)}
	if e.capabilities["positionEncoding"] != "utf-8" {
		at.Character = len(utf16.Encode([]rune(line)))
	}
	return at
}

// at returns the parameters for a cursor on the first occurrence of a text: at its start,
// or where it has a ^, as in "self.^send".
func (e *editor) at(name, text string) object {
	e.t.Helper()
	offset := e.offset(name, strings.Replace(text, "^", "", 1)) + max(0, strings.Index(text, "^"))
	return object{"textDocument": object{"uri": e.s.uri(name)}, "position": e.position(name, offset)}
}

func (e *editor) place(l location) string {
	return fmt.Sprintf("%s:%d", e.s.nameOf(l.URI), l.Range.Start.Line+1)
}

// places sends a request whose result is a list of locations.
func (e *editor) places(method string, params object) (places []string) {
	e.t.Helper()
	for _, l := range decode[[]location](e.t, e.result(method, params)) {
		places = append(places, e.place(l))
	}
	return places
}

func (e *editor) definition(name, text string) []string {
	e.t.Helper()
	return e.places("textDocument/definition", e.at(name, text))
}

// hover returns "" for no answer.
func (e *editor) hover(name, text string) string {
	e.t.Helper()
	type hover struct{ Contents struct{ Value string } }
	return decode[hover](e.t, e.result("textDocument/hover", e.at(name, text))).Contents.Value
}

type lens struct {
	Range   span
	Command struct {
		Title, Command string
		Arguments      []json.RawMessage
	}
}

func (e *editor) lenses(name string) []lens {
	e.t.Helper()
	return decode[[]lens](e.t, e.result("textDocument/codeLens", e.document(name)))
}

// lensTitles returns each lens as "line: title".
func (e *editor) lensTitles(name string) (titles []string) {
	e.t.Helper()
	for _, l := range e.lenses(name) {
		titles = append(titles, fmt.Sprintf("%d: %s", l.Range.Start.Line+1, l.Command.Title))
	}
	return titles
}

// click runs a lens's command.
func (e *editor) click(l lens) json.RawMessage {
	e.t.Helper()
	return e.result("workspace/executeCommand", object{"command": l.Command.Command, "arguments": l.Command.Arguments})
}

type diagnostic struct {
	Range         span
	Severity      int
	Code, Message string
}

// diagnostics returns those last published for a file.
func (e *editor) diagnostics(name string) (latest []diagnostic) {
	e.t.Helper()
	type params struct {
		URI         string
		Diagnostics []diagnostic
	}
	for _, m := range e.heard("textDocument/publishDiagnostics") {
		if published := decode[params](e.t, m.Params); e.s.nameOf(published.URI) == name {
			latest = published.Diagnostics
		}
	}
	return latest
}

// awaitDiagnostics waits until a file has just these, each as "line: code".
func (e *editor) awaitDiagnostics(name string, want ...string) {
	e.t.Helper()
	eventually(e.t, want, func() (got []string) {
		for _, d := range e.diagnostics(name) {
			got = append(got, fmt.Sprintf("%d: %s", d.Range.Start.Line+1, d.Code))
		}
		return got
	})
}

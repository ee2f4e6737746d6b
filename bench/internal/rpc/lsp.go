package rpc

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"xfile/internal/front/wire"
)

// StartLSP starts a language server for the command's folder, and greets it.
func StartLSP(server *exec.Cmd) (*Client, error) { return Options{}.StartLSP(server) }

// StartLSP is the function of that name, with options.
func (o Options) StartLSP(server *exec.Cmd) (*Client, error) {
	root := uri(server.Dir, ".")
	params := Object{
		"processId":        os.Getpid(),
		"rootUri":          root,
		"workspaceFolders": []Object{{"uri": root, "name": "folder"}},
		// While its project loads, typescript-language-server would answer from one file's syntax.
		"initializationOptions": Object{"disableAutomaticTypingAcquisition": true, "tsserver": Object{"useSyntaxServer": "never"}},
	}
	return o.start(server, handshake{wire.Headers, params, "initialized"})
}

func uri(root, file string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(root), file)}).String()
}

// Document identifies a file of the server's folder.
func (c *Client) Document(file string) Object { return Object{"uri": uri(c.server.Dir, file)} }

// Open gives a language server a file's text, as its version 1.
func (c *Client) Open(file, language, text string) {
	document := Object{"uri": uri(c.server.Dir, file), "languageId": language, "version": 1, "text": text}
	c.Notify("textDocument/didOpen", Object{"textDocument": document})
}

// Position returns the parameters for a request about a line, counting from 1, and a column, counting from 0.
func (c *Client) Position(file string, line, column int) Object {
	return Object{"textDocument": c.Document(file), "position": Object{"line": line - 1, "character": column}}
}

// RequestAt asks a language server about a Position.
func (c *Client) RequestAt(method, file string, line, column int) (json.RawMessage, error) {
	return c.Request(method, c.Position(file, line, column))
}

// Location is where a range starts. Line counts from 1, and Column from 0.
type Location struct {
	// File is relative to the server's folder, and "" for a file outside it.
	File         string
	Line, Column int
}

// Locations makes a request whose result is a location, a list of them, or a list of links.
func (c *Client) Locations(method string, params Object) ([]Location, error) {
	result, err := c.Request(method, params)
	if err != nil || len(result) == 0 {
		return nil, err
	}
	if result[0] == '{' {
		result = json.RawMessage("[" + string(result) + "]")
	}
	type span struct{ Start struct{ Line, Character int } }
	var targets []struct {
		URI, TargetURI              string
		Range, TargetSelectionRange span
	}
	if err := json.Unmarshal(result, &targets); err != nil {
		return nil, err
	}
	var locations []Location
	for _, target := range targets {
		if target.TargetURI != "" { // a link
			target.URI = target.TargetURI
			target.Range = target.TargetSelectionRange
		}
		start := target.Range.Start
		locations = append(locations, Location{File: c.fileOf(target.URI), Line: start.Line + 1, Column: start.Character})
	}
	return locations, nil
}

// fileOf is the inverse of uri. It returns "" for anything outside the server's folder.
func (c *Client) fileOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil {
		return ""
	}
	root := path.Join("/", filepath.ToSlash(c.server.Dir))
	file, isInside := strings.CutPrefix(parsed.Path, root+"/")
	if !isInside {
		return ""
	}
	return file
}

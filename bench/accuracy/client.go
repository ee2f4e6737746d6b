package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"xfile/internal/wire"
)

type object = map[string]any

// place is a line of a file. The file is "" outside the folder.
type place struct {
	file string
	line int
}

// answer is what a server said about one site.
type answer []place

// maxSilence allows for a server that loads a large project before its first answer.
const maxSilence = 10 * time.Minute

// client speaks to a language server, one request at a time.
type client struct {
	root     string
	stream   *wire.Stream
	messages chan []byte
	lastID   int
	watchdog *time.Timer
}

// definitions starts a server in a folder, and asks it about each site.
func definitions(command, root string, sites []site) ([]answer, error) {
	words := strings.Fields(command)
	if len(words) == 0 {
		return nil, errors.New("a server's command is empty")
	}
	if strings.ContainsRune(words[0], filepath.Separator) {
		words[0], _ = filepath.Abs(words[0]) // if that fails, so does starting it
	}
	server := exec.Command(words[0], words[1:]...)
	server.Dir, server.Env = root, append(os.Environ(), "XFILE_NO_DAEMON=1")
	in, _ := server.StdinPipe() // these fail only on a command that has started
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("starting %q: %w", command, err)
	}
	kill := func() { _ = server.Process.Kill() }
	c := &client{root: root, stream: wire.NewStream(wire.Headers, out, in), watchdog: time.AfterFunc(maxSilence, kill)}
	c.messages = make(chan []byte, 1024)
	go c.receive()
	answers, err := c.ask(sites)
	_ = in.Close()
	c.watchdog.Reset(3 * time.Second)
	_ = server.Wait() // its answers count, however it ends
	if c.watchdog.Stop(); err != nil {
		return nil, fmt.Errorf("%q stopped answering: %w", command, err)
	}
	return answers, nil
}

func (c *client) uri(file string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(c.root), file)}).String()
}

func (c *client) ask(sites []site) (answers []answer, err error) {
	if _, err := c.request("initialize", object{
		"processId": os.Getpid(), "rootUri": c.uri("."), "workspaceFolders": []object{{"uri": c.uri("."), "name": "folder"}},
		"capabilities": object{"textDocument": object{"publishDiagnostics": object{}}},
		// While its project loads, typescript-language-server would answer from one file's syntax.
		"initializationOptions": object{"disableAutomaticTypingAcquisition": true, "tsserver": object{"useSyntaxServer": "never"}},
	}); err != nil {
		return nil, err
	}
	c.notify("initialized", object{})
	for i, s := range sites {
		document := object{"uri": c.uri(s.file)}
		if i == 0 || sites[i-1].file != s.file {
			text, err := readSource(c.root, s.file)
			if err != nil {
				return nil, err
			}
			c.notify("textDocument/didOpen", object{"textDocument": object{
				"uri": document["uri"], "languageId": families[familyOf(s.file)].ids[path.Ext(s.file)], "version": 1, "text": text}})
			if i > 0 { // closing the last open file first would make a server drop its project
				c.notify("textDocument/didClose", object{"textDocument": object{"uri": c.uri(sites[i-1].file)}})
			}
		}
		result, err := c.request("textDocument/definition", object{"textDocument": document, "position": object{"line": s.line - 1, "character": s.column}})
		if err != nil {
			return nil, err
		}
		answers = append(answers, c.places(result))
	}
	return answers, nil
}

// notify leaves a failure to the next request to find.
func (c *client) notify(method string, params any) {
	_ = c.send(object{"method": method, "params": params})
}

func (c *client) send(message object) error {
	message["jsonrpc"] = "2.0"
	encoded, _ := json.Marshal(message) // plain data
	return c.stream.Write(encoded)
}

// request returns nothing for an error response, which is a server's way to have no answer.
func (c *client) request(method string, params any) (json.RawMessage, error) {
	c.lastID++
	c.watchdog.Reset(maxSilence)
	if err := c.send(object{"id": c.lastID, "method": method, "params": params}); err != nil {
		return nil, err
	}
	for message := range c.messages {
		switch envelope := wire.Open(message); {
		case envelope.IsRequest():
			var asked struct{ Items []any }
			_ = json.Unmarshal(envelope.Params, &asked) // only workspace/configuration wants more than null
			var result any
			if len(asked.Items) > 0 {
				result = make([]any, len(asked.Items))
			}
			_ = c.stream.Write(wire.Response(envelope.ID, "result", result))
		case string(envelope.ID) == fmt.Sprint(c.lastID):
			var response struct{ Result json.RawMessage }
			err := json.Unmarshal(message, &response)
			return response.Result, err
		}
	}
	return nil, errors.New("it closed its output")
}

// receive drops notifications as they come, since a server may not read on until they are read.
func (c *client) receive() {
	defer close(c.messages)
	for {
		message, err := c.stream.Read()
		if err != nil {
			return
		}
		if wire.Open(message).ID != nil {
			c.messages <- message
		}
	}
}

// places reads a location, a list of them, or a list of links.
func (c *client) places(result json.RawMessage) (found answer) {
	type span struct{ Start, End struct{ Line, Character int } }
	var locations []struct {
		URI, TargetURI              string
		Range, TargetSelectionRange span
	}
	if strings.HasPrefix(string(result), "{") {
		result = json.RawMessage("[" + string(result) + "]")
	}
	_ = json.Unmarshal(result, &locations) // anything else is no answer
	for _, l := range locations {
		if l.TargetURI != "" {
			l.URI, l.Range = l.TargetURI, l.TargetSelectionRange
		}
		var p place
		if parsed, err := url.Parse(l.URI); err == nil {
			if file, inside := strings.CutPrefix(parsed.Path, path.Join("/", filepath.ToSlash(c.root))+"/"); inside && !strings.Contains(file, "node_modules/") {
				p = place{file, l.Range.Start.Line + 1}
			}
		}
		if p.line == 1 && l.Range.Start.Character == 0 {
			p.line = wholeFile
		}
		found = append(found, p)
	}
	return found
}

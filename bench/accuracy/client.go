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
	// open is the one file that the server has been given.
	open     string
	watchdog *time.Timer
}

// definitions starts a server in a folder, and asks it about each site. A reference is
// given the answers that it is to judge.
func definitions(command, root string, sites []site, judged []answer) ([]answer, error) {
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
	answers, err := c.ask(sites, judged)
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

func (c *client) ask(sites []site, judged []answer) (answers []answer, err error) {
	if _, err := c.request("initialize", object{
		"processId": os.Getpid(), "rootUri": c.uri("."), "workspaceFolders": []object{{"uri": c.uri("."), "name": "folder"}},
		"capabilities": object{},
		// While its project loads, typescript-language-server would answer from one file's syntax.
		"initializationOptions": object{"disableAutomaticTypingAcquisition": true, "tsserver": object{"useSyntaxServer": "never"}},
	}); err != nil {
		return nil, err
	}
	c.notify("initialized", object{})
	for i, s := range sites {
		found, err := c.definition(s)
		if err != nil {
			return nil, err
		}
		// One server shows the overload that a call selects, and another the function's body.
		// Asked about its own answer, the first says whether the two are one function.
		if len(found) > 0 && judged != nil && len(judged[i]) > 0 && found[0].isBeside(judged[i][0]) {
			further, err := c.definition(found[0])
			if err != nil {
				return nil, err
			}
			found = append(found, further...)
		}
		var places answer
		for _, target := range found {
			places = append(places, target.place)
		}
		answers = append(answers, places)
	}
	return answers, nil
}

func (p place) isBeside(other place) bool {
	return p.file == other.file && p.line != other.line && p.line > 0 && familyOf(p.file) >= 0
}

func (c *client) definition(s site) ([]site, error) {
	if s.file != c.open {
		text, err := readSource(c.root, s.file)
		if err != nil {
			return nil, err
		}
		c.notify("textDocument/didOpen", object{"textDocument": object{
			"uri": c.uri(s.file), "languageId": families[familyOf(s.file)].ids[path.Ext(s.file)], "version": 1, "text": text}})
		if c.open != "" { // closing the last open file first would make a server drop its project
			c.notify("textDocument/didClose", object{"textDocument": object{"uri": c.uri(c.open)}})
		}
		c.open = s.file
	}
	result, err := c.request("textDocument/definition", object{
		"textDocument": object{"uri": c.uri(s.file)}, "position": object{"line": s.line - 1, "character": s.column}})
	return c.targets(result), err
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

// targets reads a location, a list of them, or a list of links.
func (c *client) targets(result json.RawMessage) (found []site) {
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
		found = append(found, site{place: p, column: l.Range.Start.Character})
	}
	return found
}

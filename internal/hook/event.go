// Package hook speaks the hook protocols of agent clients, and remembers what each agent
// was told. It tells the clients apart by what they send, since some run the hooks of others.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/disk"
	"xfile/internal/home"
	"xfile/internal/ops"
	"xfile/internal/related"
	"xfile/internal/text"
	"xfile/internal/undo"
)

const maxInput = 64 << 20

// fields is a JSON object. What is missing from it, or of another type, reads as empty.
type fields map[string]any

func (f fields) text(names ...string) string {
	for _, name := range names {
		if value, _ := f[name].(string); value != "" {
			return value
		}
	}
	return ""
}

// number also takes digits in a string, which models write.
func (f fields) number(names ...string) int {
	for _, name := range names {
		value, isNumber := f[name].(float64)
		if !isNumber {
			value, _ = strconv.ParseFloat(f.text(name), 64)
		}
		if value >= 1 {
			return int(min(value, math.MaxInt32))
		}
	}
	return 0
}

// object also takes one that is written in a string.
func (f fields) object(name string) fields {
	value, isObject := f[name].(map[string]any)
	if !isObject {
		_ = json.Unmarshal([]byte(f.text(name)), &value)
	}
	return value
}

func (f fields) list(name string) []any {
	value, _ := f[name].([]any)
	return value
}

// Event is one message from a client.
type Event struct {
	ops.HookEvent
	// Folder is in the project that the event is about.
	Folder string

	name, session, subagent string
	// starts is set at the start of a session, and forgets once its agent may have lost what it was told.
	starts, forgets bool
}

// Parse reads an event.
func Parse(input io.Reader) (*Event, error) {
	decoded, err := text.NewReader(io.LimitReader(input, maxInput), nil) // PowerShell adds a byte order mark
	if err != nil {
		return nil, err
	}
	var message fields
	if err := json.NewDecoder(decoded).Decode(&message); err != nil {
		return nil, errors.New("the input is not a JSON object: " + err.Error())
	}
	e := &Event{name: cmp.Or(message.text("hook_event_name", "hookEventName"), "PostToolUse"),
		session: message.text("conversation_id", "session_id", "sessionId"), subagent: message.text("agent_id")}
	if e.Call = message.text("tool_use_id"); e.session != "" {
		e.Agent = home.ShortName(e.session, e.subagent)
	}
	// Where a subagent's tool calls look like its parent's, the memory ends on both sides of it.
	e.forgets = message.text("tool_name") == "invoke_agent"
	switch strings.ToLower(e.name) {
	case "posttooluse", "aftertool":
		e.parseTool(message.text("tool_name"), message.object("tool_input"), message.object("tool_response"))
	case "sessionstart":
		e.starts, e.forgets = true, message.text("source") != "resume"
	case "precompact", "postcompact", "precompress", "subagentstart", "subagentstop":
		e.forgets = true
	}
	e.place(message)
	return e, nil
}

var (
	pathNames = []string{"file_path", "filePath", "path", "absolute_path"}
	// The tools of Claude Code and Cursor come first, then those of Gemini CLI, OpenCode and VS Code.
	readTools = []string{"Read", "ReadFile", "read_file", "read"}
	editTools = []string{"Edit", "MultiEdit", "Write", "StrReplace", "replace", "write_file", "edit", "write", "replace_string_in_file", "multi_replace_string_in_file"}
)

func (e *Event) parseTool(tool string, input, response fields) {
	switch {
	case response["error"] != nil:
	case slices.Contains(readTools, tool):
		e.Read, e.Lines = input.text(pathNames...), linesRead(input, response.object("file"))
	case tool == "apply_patch":
		e.Edits = undo.Patch(input.text("command", "input", "patchText"))
	case slices.Contains(editTools, tool):
		e.parseEdits(input, response)
	}
}

// pageLines is how many lines the clients give for a read without a limit.
const pageLines = 2000

func linesRead(input, returned fields) related.Lines {
	first := cmp.Or(returned.number("startLine"), input.number("offset", "start_line", "startLine"), 1)
	if count := cmp.Or(returned.number("numLines"), input.number("limit")); count > 0 {
		return related.Lines{First: first, Last: min(first+count-1, math.MaxInt32)}
	}
	return related.Lines{First: first, Last: cmp.Or(input.number("end_line", "endLine"), min(first+pageLines-1, math.MaxInt32))}
}

func (e *Event) parseEdits(input, response fields) {
	path := input.text(pathNames...)
	if original := cmp.Or(response.text("originalFile"), response.object("returnDisplay").text("originalContent")); original != "" {
		e.Edits = []undo.Edit{{Path: path, Original: &original}}
		return
	}
	for _, item := range slices.Concat([]any{map[string]any(input)}, input.list("edits"), input.list("replacements")) {
		step, _ := item.(map[string]any)
		r := undo.Replacement{Old: fields(step).text("old_string", "oldString"), New: fields(step).text("new_string", "newString")}
		if r.Old == "" {
			continue
		}
		file := cmp.Or(fields(step).text(pathNames...), path)
		i := slices.IndexFunc(e.Edits, func(edit undo.Edit) bool { return edit.Path == file })
		if i < 0 {
			i, e.Edits = len(e.Edits), append(e.Edits, undo.Edit{Path: file})
		}
		e.Edits[i].Replacements = append(e.Edits[i].Replacements, r)
	}
}

// place makes the paths absolute, and finds the folder. An agent may have changed its own
// to one below or beside the project.
func (e *Event) place(message fields) {
	var projects []string
	for _, root := range message.list("workspace_roots") {
		if root, ok := root.(string); ok {
			projects = append(projects, root)
		}
	}
	if e.Folder = message.text("cwd"); e.Folder == "" {
		e.Folder = cmp.Or(append(projects, ".")...)
	}
	e.Folder, _ = filepath.Abs(e.Folder)
	paths := []*string{&e.Read}
	for i := range e.Edits {
		paths = append(paths, &e.Edits[i].Path, &e.Edits[i].MovedTo)
	}
	paths = slices.DeleteFunc(paths, func(path *string) bool { return *path == "" })
	for _, path := range paths {
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(e.Folder, *path)
		}
	}
	for _, project := range append(projects, os.Getenv("CLAUDE_PROJECT_DIR")) {
		if len(paths) > 0 && filepath.IsAbs(project) && !home.IsTooBroad(project) {
			if _, inside := disk.Inside(project, *paths[0]); inside {
				e.Folder = project
				return
			}
		}
	}
}

// reply words a text for the client that sent the event.
func (e *Event) reply(added string) string {
	if e.name == "postToolUse" { // Cursor
		return ops.Encode(fields{"additional_context": added})
	}
	return ops.Encode(fields{"hookSpecificOutput": fields{"hookEventName": e.name, "additionalContext": added}})
}

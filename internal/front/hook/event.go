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

	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/front/hook/preedit"
	"xfile/internal/query/related"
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
	// Folder is in the project that the event is about, and WorkingFolder is the agent's own.
	Folder, WorkingFolder string

	kind kind
	// name is the client's word for the event, and call its id of the tool call, if it has one.
	name, session, subagent, call string
	// forgets is set once the agent may have lost what it was told.
	forgets bool
	// read is the path of the file that was read, and lines those that the agent got.
	read  string
	lines related.Lines
	edits []preedit.Edit
	stop  stopDetails
}

// kind is what an event means, whatever its client calls it.
type kind int

const (
	otherEvent kind = iota
	afterTool
	sessionStart
	prompt
	stop
)

// stopDetails is what a client says when an agent is about to stop.
type stopDetails struct {
	// isFirst and isRepeat say whether a hook has sent the agent back in this turn. Both are unset if the client does not tell.
	isFirst, isRepeat bool
	// hasBackgroundWork is set while subagents may still be editing.
	hasBackgroundWork bool
	// wantsNestedDecision is set for VS Code, which looks for it in a place that Codex refuses.
	wantsNestedDecision bool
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
	e.call = message.text("tool_use_id")
	// Where a subagent's tool calls look like its parent's, the memory ends on both sides of it.
	e.forgets = message.text("tool_name") == "invoke_agent"
	switch strings.ToLower(e.name) {
	case "posttooluse", "aftertool":
		e.kind = afterTool
		e.parseTool(message.text("tool_name"), message.object("tool_input"), message.object("tool_response"))
	case "sessionstart":
		e.forgets = message.text("source") != "resume"
		if message.text("source") != "compact" { // that comes in the middle of a turn
			e.kind = sessionStart
		}
	case "userpromptsubmit", "beforeagent", "beforesubmitprompt":
		e.kind = prompt
	case "stop", "afteragent":
		e.parseStop(message)
	case "subagentstop":
		// The clients that name a subagent's transcript also tell its tool calls from its parent's.
		_, isToldApart := message["agent_transcript_path"]
		e.forgets = !isToldApart
		if e.subagent != "" {
			e.parseStop(message)
		}
	case "precompact", "postcompact", "precompress", "subagentstart":
		e.forgets = true
	}
	e.place(message)
	return e, nil
}

func (e *Event) parseStop(message fields) {
	if status := message.text("status"); status == "aborted" || status == "error" {
		return // Cursor's user has stopped the agent, or it cannot go on
	}
	e.kind = stop
	e.stop.isRepeat = message["stop_hook_active"] == true || message.number("loop_count") > 0
	e.stop.isFirst = !e.stop.isRepeat && (message["stop_hook_active"] == false || message["loop_count"] != nil)
	e.stop.hasBackgroundWork = len(message.list("background_tasks")) > 0
	e.stop.wantsNestedDecision = e.name == "Stop" && message["timestamp"] != nil
}

var (
	pathNames = []string{"file_path", "filePath", "path", "absolute_path"}
	// The tools of Claude Code and Cursor come first, then those of Gemini CLI, OpenCode and VS Code.
	readTools  = []string{"Read", "ReadFile", "read_file", "read"}
	editTools  = []string{"Edit", "MultiEdit", "StrReplace", "replace", "edit", "replace_string_in_file", "multi_replace_string_in_file"}
	writeTools = []string{"Write", "write_file", "write", "create_file"}
)

func (e *Event) parseTool(tool string, input, response fields) {
	switch {
	case response["error"] != nil:
	case slices.Contains(readTools, tool):
		e.read, e.lines = input.text(pathNames...), linesRead(input, response.object("file"))
	case tool == "apply_patch":
		e.edits = preedit.Patch(input.text("command", "input", "patchText"))
	case slices.Contains(editTools, tool), slices.Contains(writeTools, tool):
		e.parseEdits(tool, input, response)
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

func (e *Event) parseEdits(tool string, input, response fields) {
	path := input.text(pathNames...)
	if original := cmp.Or(response.text("originalFile"), response.object("returnDisplay").text("originalContent")); original != "" {
		e.edits = []preedit.Edit{{Path: path, Original: &original}}
		return
	}
	for _, item := range slices.Concat([]any{map[string]any(input)}, input.list("edits"), input.list("replacements")) {
		step, _ := item.(map[string]any)
		r := preedit.Replacement{Old: fields(step).text("old_string", "oldString"), New: fields(step).text("new_string", "newString")}
		if r.Old == "" {
			continue
		}
		file := cmp.Or(fields(step).text(pathNames...), path)
		i := slices.IndexFunc(e.edits, func(edit preedit.Edit) bool { return edit.Path == file })
		if i < 0 {
			i, e.edits = len(e.edits), append(e.edits, preedit.Edit{Path: file})
		}
		e.edits[i].Replacements = append(e.edits[i].Replacements, r)
	}
	if len(e.edits) > 0 {
		return
	}
	// Replacing the empty text is another way to write a file.
	isWhole := slices.Contains(writeTools, tool) || input["old_string"] == "" || input["oldString"] == ""
	e.edits = []preedit.Edit{{
		Path:    path,
		IsWhole: isWhole && response.text("type") != "update",
		IsNew:   response.text("type") == "create" || response.object("returnDisplay")["isNewFile"] == true,
	}}
	if response["originalFile"] == "" && !e.edits[0].IsNew {
		e.edits[0].Original = new("")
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
	e.WorkingFolder = e.Folder
	paths := []*string{&e.read}
	for i := range e.edits {
		paths = append(paths, &e.edits[i].Path, &e.edits[i].MovedTo)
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

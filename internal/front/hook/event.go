// Package hook speaks the hook protocols of agent clients, and remembers what each agent
// was told. It tells the clients apart by what they send, since some run the hooks of others.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/front/hook/preedit"
	"xfile/internal/query/related"
)

const maxInput = 64 << 20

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
	e := &Event{
		name:     cmp.Or(message.text("hook_event_name", "hookEventName"), "PostToolUse"),
		session:  message.text("conversation_id", "session_id", "sessionId"),
		subagent: message.text("agent_id"),
		call:     message.text("tool_use_id"),
	}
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
	e.findFolders(message)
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

// findFolders makes the paths absolute, and finds the project's folder. An agent may have changed its own
// to one below or beside the project.
func (e *Event) findFolders(message fields) {
	var projects []string
	for _, root := range message.list("workspace_roots") {
		if root, ok := root.(string); ok {
			projects = append(projects, root)
		}
	}
	e.WorkingFolder, _ = filepath.Abs(cmp.Or(message.text("cwd"), cmp.Or(projects...), "."))
	e.read = e.absolute(e.read)
	firstFile := e.read
	for i := range e.edits {
		edit := &e.edits[i]
		edit.Path = e.absolute(edit.Path)
		edit.MovedTo = e.absolute(edit.MovedTo)
		firstFile = cmp.Or(firstFile, edit.Path, edit.MovedTo)
	}
	projects = append(projects, os.Getenv("CLAUDE_PROJECT_DIR"))
	e.Folder = cmp.Or(projectWith(firstFile, projects), e.WorkingFolder)
}

// absolute leaves "" as it is.
func (e *Event) absolute(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.WorkingFolder, path)
}

// projectWith returns the first of some folders that holds a file, or "".
func projectWith(file string, projects []string) string {
	for _, project := range projects {
		if file == "" || !filepath.IsAbs(project) || home.IsTooBroad(project) {
			continue
		}
		if _, isInside := disk.Inside(project, file); isInside {
			return project
		}
	}
	return ""
}

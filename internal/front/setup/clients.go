package setup

import (
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Client is a program that runs agents.
type Client struct {
	// Name is for the command line, and Title for people.
	Name, Title string
	// Next is what the user still has to do. Trust is theirs to give.
	Next string

	parts func(Options) []part
}

// Clients are those that can be set up.
var Clients = []*Client{
	{"claude", "Claude Code", "Start claude in this folder, and approve the xfile server when it asks.", claude},
	{"codex", "Codex", "Start codex in this folder, trust the folder, and approve xfile's hooks with /hooks.", codex},
	{"gemini", "Gemini CLI", "Start gemini in this folder, and trust the folder if it asks.", gemini},
	{"cursor", "Cursor", "Open this folder in Cursor, and turn xfile on in its MCP settings.", cursor},
	{"opencode", "OpenCode", "Start opencode in this folder.", opencode},
	{"vscode", "VS Code", "Open this folder in VS Code, and trust the xfile server when it asks.", vscode},
}

// hooksFlag tells the server that the client's own reads get context.
const hooksFlag = "--hooks"

// These timeouts, in seconds, are only backstops: the hook keeps shorter ones itself.
const (
	hookTimeout = 10
	stopTimeout = 30
)

// workspaceFolder is how editors name the project.
const workspaceFolder = "${workspaceFolder}"

func (o Options) serverLine(root string, flags ...string) []string {
	return slices.Concat(o.Server, []string{"--root", root}, flags)
}

func claude(o Options) []part {
	handler, atStop := commandHandler(o, hookTimeout), commandHandler(o, stopTimeout)
	return []part{
		jsonServer(".mcp.json", "mcpServers", o.serverLine(o.Project, hooksFlag), member{"type", "stdio"}),
		jsonHooks(".claude/settings.json", o, nil,
			grouped("PostToolUse", "Read|Edit|MultiEdit|Write", handler), grouped("SessionStart", "", handler),
			grouped("PreCompact", "", handler),
			grouped("UserPromptSubmit", "", handler), grouped("Stop", "", atStop), grouped("SubagentStop", "", atStop)),
	}
}

// Codex reads files through the shell, so its hooks see no reads.
func codex(o Options) []part {
	handler, atStop := commandHandler(o, hookTimeout), commandHandler(o, stopTimeout)
	return []part{
		tomlServer(".codex/config.toml", o.serverLine(o.Project)),
		jsonHooks(".codex/hooks.json", o, nil, grouped("PostToolUse", "apply_patch", handler), grouped("SessionStart", "", handler),
			grouped("UserPromptSubmit", "", handler), grouped("Stop", "", atStop), grouped("SubagentStop", "", atStop)),
	}
}

// Gemini CLI gives a subagent no id, so the memory ends on both sides of one. Its automatic
// PreCompress comes before every turn, whether or not anything is compressed.
func gemini(o Options) []part {
	const path = ".gemini/settings.json"
	handler := append(object{{"name", name}}, commandHandler(o, 1000*hookTimeout)...)
	atStop := append(object{{"name", name}}, commandHandler(o, 1000*stopTimeout)...)
	return []part{both(
		jsonServer(path, "mcpServers", o.serverLine(o.Project, hooksFlag)),
		jsonHooks(path, o, nil, grouped("AfterTool", "^(read_file|replace|write_file|invoke_agent)$", handler),
			grouped("BeforeTool", "^invoke_agent$", handler), grouped("SessionStart", "", handler),
			grouped("PreCompress", "manual", handler), grouped("BeforeAgent", "", handler), grouped("AfterAgent", "", atStop)),
	)}
}

func cursor(o Options) []part {
	handler := commandHandler(o, hookTimeout)
	return []part{
		jsonServer(".cursor/mcp.json", "mcpServers", o.serverLine(workspaceFolder, hooksFlag), member{"type", "stdio"}),
		jsonHooks(".cursor/hooks.json", o, object{{"version", 1}},
			member{"postToolUse", append(object{{"matcher", "Read|Write"}}, handler...)}, member{"sessionStart", handler},
			member{"preCompact", handler}, member{"beforeSubmitPrompt", handler}, member{"stop", commandHandler(o, stopTimeout)}),
	}
}

// VS Code has no matchers, and gives a subagent's tool calls no id.
func vscode(o Options) []part {
	var events []member
	for _, event := range []string{"PostToolUse", "SessionStart", "PreCompact", "SubagentStart", "SubagentStop", "UserPromptSubmit"} {
		events = append(events, member{event, commandHandler(o, hookTimeout)})
	}
	events = append(events, member{"Stop", commandHandler(o, stopTimeout)})
	return []part{
		jsonServer(".vscode/mcp.json", "servers", o.serverLine(workspaceFolder, hooksFlag), member{"type", "stdio"}),
		jsonHooks(".github/hooks/xfile.json", o, nil, events...),
	}
}

//go:embed opencode.js
var opencodePlugin string

// OpenCode's hooks are a plugin. That adds hooksFlag itself, since OpenCode 2 does not run it.
func opencode(o Options) []part {
	config := "opencode.json"
	if _, err := os.Stat(filepath.Join(o.Project, "opencode.jsonc")); err == nil {
		config = "opencode.jsonc"
	}
	heading, _, _ := strings.Cut(opencodePlugin, ".")
	replaceWith := func(replacement string) func(string) (string, error) {
		return func(content string) (string, error) {
			if content != "" && !strings.HasPrefix(content, heading) {
				return "", errNotOurs
			}
			return replacement, nil
		}
	}
	plugin := strings.Replace(opencodePlugin, `"XFILE"`, encode(o.Xfile, ""), 1)
	return []part{opencodeServer(config, o.serverLine(o.Project)), {".opencode/plugins/xfile.js", replaceWith(plugin), replaceWith("")}}
}

// both joins two parts of one file.
func both(first, second part) part {
	then := func(one, other func(string) (string, error)) func(string) (string, error) {
		return func(content string) (string, error) {
			content, err := one(content)
			if err != nil {
				return "", err
			}
			return other(content)
		}
	}
	return part{first.path, then(first.add, second.add), then(second.remove, first.remove)}
}

func commandHandler(o Options, timeout int) object {
	return object{{"type", "command"}, {"command", hookCommand(o)}, {"timeout", timeout}}
}

func grouped(event, matcher string, handler object) member {
	group := object{{"hooks", []object{handler}}}
	if matcher != "" {
		group = append(object{{"matcher", matcher}}, group...)
	}
	return member{event, group}
}

var (
	plainWord = regexp.MustCompile(`^[\w/.:+@-]+$`)
	// ourHook matches a hookCommand of any installation, and no longer script that has one in it.
	ourHook = regexp.MustCompile(`^(?:(?:\S*[/\\])?xfile[\w.-]*|['"][^;|]*[/\\]xfile[\w.-]*['"]) hook$`)
)

// hookCommand is for a shell.
func hookCommand(o Options) string {
	switch program := filepath.ToSlash(o.Xfile); {
	case plainWord.MatchString(program):
		return program + " hook"
	case runtime.GOOS == "windows":
		return `"` + program + `" hook`
	default:
		return "'" + strings.ReplaceAll(program, "'", `'\''`) + "' hook"
	}
}

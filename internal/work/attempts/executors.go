package attempts

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/base/userconfig"
)

// MCPArgument turns any of xfile's commands into xfile-mcp, so that each works when installed alone.
const MCPArgument = "--as-mcp"

func variant(args ...string) userconfig.Executor { return userconfig.Executor{Args: args} }

func executor(command, resume string, env map[string]string, variants map[string]userconfig.Executor) userconfig.Executor {
	return userconfig.Executor{Command: strings.Fields(command), Resume: strings.Fields(strings.Replace(command, "{args}", resume, 1)), Env: env, Variants: variants}
}

// Only the variants named AUTO turn an agent's own permission checks off.
var builtIn = map[string]userconfig.Executor{
	"CLAUDE_CODE": executor("claude -p --output-format stream-json --verbose --permission-mode acceptEdits --mcp-config {mcp_config} --allowedTools mcp__xfile {args}",
		"--resume {session} {args}", nil,
		map[string]userconfig.Executor{"PLAN": variant("--permission-mode", "plan"), "OPUS": variant("--model", "opus"), "SONNET": variant("--model", "sonnet"),
			"AUTO": variant("--permission-mode", "bypassPermissions")}),
	"CODEX": executor("codex exec --json --skip-git-repo-check --sandbox workspace-write -c {codex_mcp} {args} -", "{args} resume {session}", nil,
		map[string]userconfig.Executor{"HIGH": variant("-c", "model_reasoning_effort=high")}),
	"GEMINI": executor("gemini --output-format stream-json --approval-mode auto_edit --skip-trust {args} -p {prompt}", "--resume {session} {args}",
		map[string]string{"GEMINI_CLI_SYSTEM_DEFAULTS_PATH": "{gemini_config}"}, map[string]userconfig.Executor{"FLASH": variant("--model", "flash")}),
	"OPENCODE": executor("opencode run --format json --dir {folder} {args} {prompt}", "--session {session} {args}",
		map[string]string{"OPENCODE_CONFIG_CONTENT": "{opencode_config}"}, map[string]userconfig.Executor{"PLAN": variant("--agent", "plan"), "AUTO": variant("--auto")}),
	"CURSOR_AGENT": executor("cursor-agent -p --output-format stream-json --trust --approve-mcps {args} {prompt}", "--resume {session} {args}",
		nil, map[string]userconfig.Executor{"AUTO": variant("--force")}),
}

func canonical(name string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToUpper(strings.TrimSpace(name)))
}

// over returns base with what the user has set in its place.
func over(base, own userconfig.Executor) userconfig.Executor {
	if own.Command != nil {
		base.Command, base.Resume = own.Command, nil
	}
	if own.Resume != nil {
		base.Resume = own.Resume
	}
	env, variants := map[string]string{}, map[string]userconfig.Executor{}
	for _, layer := range []userconfig.Executor{base, own} {
		maps.Copy(env, layer.Env)
		for name, v := range layer.Variants {
			variants[canonical(name)] = v
		}
	}
	base.Args, base.Env, base.Variants = slices.Concat(base.Args, own.Args), env, variants
	return base
}

func choose(field, name string, among map[string]userconfig.Executor) (userconfig.Executor, error) {
	if found, ok := among[canonical(name)]; ok {
		return found, nil
	}
	allowed := slices.Sorted(maps.Keys(among))
	return userconfig.Executor{}, fault.New(fault.InvalidArgument, "there is no %s %q", field, text.Shorten(name, 80)).With("field", field).With("allowed", allowed).
		Suggest("Choose from %s, or define it under executors in your config.yml.", strings.Join(allowed, ", "))
}

// ExecutorRecord is an agent that attempts can run.
type ExecutorRecord struct {
	Name     string   `json:"name"`
	Variants []string `json:"variants"`
	// Installed is set if its program is on the PATH, or comes from a container.
	Installed bool `json:"installed"`
}

// Executors lists the built-in ones and the user's, in the order of their names.
func (m *Manager) Executors() ([]ExecutorRecord, error) {
	settings, err := userconfig.Read(m.Folders.Config)
	if err != nil {
		return nil, err
	}
	all := executorsByName(settings)
	return lists.Map(slices.Sorted(maps.Keys(all)), func(name string) ExecutorRecord {
		e := all[name]
		return ExecutorRecord{
			Name:      name,
			Variants:  lists.NotNil(slices.Sorted(maps.Keys(e.Variants))),
			Installed: settings.Container.Image != "" || m.isOnPath(e.Command),
		}
	}), nil
}

func (m *Manager) isOnPath(command []string) bool {
	if len(command) == 0 {
		return false
	}
	_, err := m.Env.LookPath(command[0])
	return err == nil
}

func executorsByName(settings userconfig.Config) map[string]userconfig.Executor {
	all := maps.Clone(builtIn)
	for name, own := range settings.Executors {
		all[canonical(name)] = over(all[canonical(name)], own)
	}
	return all
}

func executorOf(settings userconfig.Config, name, variantName string) (userconfig.Executor, error) {
	e, err := choose("executor", name, executorsByName(settings))
	if err != nil {
		return e, err
	}
	variants := map[string]userconfig.Executor{"DEFAULT": {}}
	maps.Copy(variants, e.Variants)
	if variantName == "" {
		variantName = "DEFAULT"
	}
	v, err := choose("variant", variantName, variants)
	if e = over(e, v); err == nil && len(e.Command) == 0 {
		err = fault.New(fault.InvalidArgument, "the executor %s has no command", canonical(name)).Suggest("Give it one in your config.yml, as command: [program, args…].")
	}
	return e, err
}

var sessionID = regexp.MustCompile(`"(?:session_id|thread_id|sessionID)"\s*:\s*"(\w[\w.-]{0,127})"`)

// session returns the id that the agent gave its conversation, in the latest run that says.
func (a *Attempt) session() string {
	for _, run := range slices.Backward(a.Runs) {
		if file, err := os.Open(a.Files(run).Log()); err == nil {
			head, _ := io.ReadAll(io.LimitReader(file, 1<<20))
			_ = file.Close()
			if match := sessionID.FindSubmatch(head); match != nil && !run.IsDevScript {
				return string(match[1])
			}
		}
	}
	return ""
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // it is plain data
	return string(encoded)
}

// placeholders writes the files that connect an agent to xfile, and returns what each placeholder stands for.
func (m *Manager) placeholders(a *Attempt, hasDatabase bool) (map[string]string, error) {
	executable, err := os.Executable()
	args, env := []string{MCPArgument}, map[string]string{}
	for _, r := range a.Repos {
		args = append(args, "--root", r.Worktree)
	}
	// Some agents give a server hardly any of their own environment.
	var pairs []string
	for _, entry := range m.locationEnv(a) {
		name, value, _ := strings.Cut(entry, "=")
		env[name], pairs = value, append(pairs, name+"="+asJSON(value))
	}
	// The database's URL may hold a password, so it goes by name alone. Codex and Gemini CLI pass on only what is named.
	passed := ""
	if hasDatabase {
		passed = fmt.Sprintf(",env_vars=[%q]", userconfig.DatabaseVariable)
	}
	type object = map[string]any
	values := map[string]string{"{folder}": a.AgentFolder,
		"{mcp_config}": filepath.Join(a.home, "mcp.json"), "{gemini_config}": filepath.Join(a.home, "gemini.json"),
		"{codex_mcp}":       fmt.Sprintf(`mcp_servers.xfile={command=%s,args=%s,env={%s}%s,default_tools_approval_mode="approve"}`, asJSON(executable), asJSON(args), strings.Join(pairs, ","), passed),
		"{opencode_config}": asJSON(object{"mcp": object{"xfile": object{"type": "local", "command": append([]string{executable}, args...), "environment": env}}})}
	server := object{"command": executable, "args": args, "env": env}
	for _, placeholder := range []string{"{mcp_config}", "{gemini_config}"} {
		if err == nil {
			err = os.WriteFile(values[placeholder], []byte(asJSON(object{"mcpServers": object{"xfile": server}})), 0o600)
		}
		if server["trust"] = true; hasDatabase {
			env[userconfig.DatabaseVariable] = "${" + userconfig.DatabaseVariable + "}"
		}
	}
	return values, err
}

// locationEnv returns the variables that lead another xfile to the same tasks.
func (m *Manager) locationEnv(a *Attempt) (env userconfig.Env) {
	if a.Image != "" {
		return userconfig.Env{"XFILE_HOME=" + m.Folders.Data, "XFILE_NO_DAEMON=1"}
	}
	if m.Env.Get("XFILE_HOME") != "" {
		env = append(env, "XFILE_HOME="+m.Folders.Data)
	}
	for _, name := range []string{"XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XFILE_NO_DAEMON"} {
		if value := m.Env.Get(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// expand fills in a command's placeholders, each word staying one word. The executor's Args
// go where {args} is, or else at the end.
func expand(command, args []string, fill *strings.Replacer) (words []string) {
	at := slices.Index(command, "{args}")
	if at < 0 {
		command, at = append(slices.Clip(command), ""), len(command)
	}
	for _, word := range slices.Concat(command[:at], args, command[at+1:]) {
		words = append(words, fill.Replace(word))
	}
	return words
}

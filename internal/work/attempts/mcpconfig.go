package attempts

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/base/userconfig"
)

// MCPArgument turns any of xfile's commands into xfile-mcp, so that each works when installed alone.
const MCPArgument = "--as-mcp"

// mcpConfig connects an attempt's agent to xfile, in the form that each kind of agent takes.
type mcpConfig struct {
	// file has the form that most agents read, and geminiFile that of Gemini CLI.
	file, geminiFile string
	codexSetting     string
	openCodeJSON     string
}

type object = map[string]any

// configureMCP writes the files beside the attempt's record. The database's URL may hold a password, so it is never
// written: the server inherits its variable, which must be named for Codex and for Gemini CLI.
func (m *Manager) configureMCP(a *Attempt, hasDatabase bool) (mcpConfig, error) {
	executable, err := os.Executable()
	if err != nil {
		return mcpConfig{}, err
	}
	args := []string{MCPArgument}
	for _, r := range a.Repos {
		args = append(args, "--root", r.Worktree)
	}
	// Some agents give a server hardly any of their own environment.
	env := map[string]string{}
	var tomlEnv []string
	for _, entry := range m.locationEnv(a) {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
		tomlEnv = append(tomlEnv, name+"="+asJSON(value))
	}
	geminiEnv, codexInherits := maps.Clone(env), ""
	if hasDatabase {
		geminiEnv[userconfig.DatabaseVariable] = "${" + userconfig.DatabaseVariable + "}"
		codexInherits = fmt.Sprintf(",env_vars=[%q]", userconfig.DatabaseVariable)
	}

	openCodeServer := object{"type": "local", "command": append([]string{executable}, args...), "environment": env}
	config := mcpConfig{
		file:       filepath.Join(a.home, "mcp.json"),
		geminiFile: filepath.Join(a.home, "gemini.json"),
		codexSetting: fmt.Sprintf(`mcp_servers.xfile={command=%s,args=%s,env={%s}%s,default_tools_approval_mode="approve"}`,
			asJSON(executable), asJSON(args), strings.Join(tomlEnv, ","), codexInherits),
		openCodeJSON: asJSON(object{"mcp": object{"xfile": openCodeServer}}),
	}
	if err := writeServer(config.file, object{"command": executable, "args": args, "env": env}); err != nil {
		return config, err
	}
	return config, writeServer(config.geminiFile, object{"command": executable, "args": args, "env": geminiEnv, "trust": true})
}

func writeServer(path string, server object) error {
	return os.WriteFile(path, []byte(asJSON(object{"mcpServers": object{"xfile": server}})), 0o600)
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // it is plain data
	return string(encoded)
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

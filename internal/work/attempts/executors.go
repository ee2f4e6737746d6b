package attempts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/base/userconfig"
)

// The commands of the built-in executors. A placeholder in braces is filled in for each run: see placeholders.
const (
	claudeCommand = "claude -p --output-format stream-json --verbose --permission-mode acceptEdits " +
		"--mcp-config {mcp_config} --allowedTools mcp__xfile"
	codexCommand    = "codex exec --json --skip-git-repo-check --sandbox workspace-write -c {codex_mcp}"
	geminiCommand   = "gemini --output-format stream-json --approval-mode auto_edit --skip-trust"
	openCodeCommand = "opencode run --format json --dir {folder}"
	cursorCommand   = "cursor-agent -p --output-format stream-json --trust --approve-mcps"
)

// Only the variants named AUTO turn an agent's own permission checks off.
var builtIn = map[string]userconfig.Executor{
	"CLAUDE_CODE": {
		Command: strings.Fields(claudeCommand + " {args}"),
		Resume:  strings.Fields(claudeCommand + " --resume {session} {args}"),
		Variants: map[string]userconfig.Executor{
			"PLAN":   variant("--permission-mode", "plan"),
			"OPUS":   variant("--model", "opus"),
			"SONNET": variant("--model", "sonnet"),
			"AUTO":   variant("--permission-mode", "bypassPermissions"),
		},
	},
	"CODEX": {
		Command:  strings.Fields(codexCommand + " {args} -"),
		Resume:   strings.Fields(codexCommand + " {args} resume {session} -"),
		Variants: map[string]userconfig.Executor{"HIGH": variant("-c", "model_reasoning_effort=high")},
	},
	"GEMINI": {
		Command:  strings.Fields(geminiCommand + " {args} -p {prompt}"),
		Resume:   strings.Fields(geminiCommand + " --resume {session} {args} -p {prompt}"),
		Env:      map[string]string{"GEMINI_CLI_SYSTEM_DEFAULTS_PATH": "{gemini_config}"},
		Variants: map[string]userconfig.Executor{"FLASH": variant("--model", "flash")},
	},
	"OPENCODE": {
		Command:  strings.Fields(openCodeCommand + " {args} {prompt}"),
		Resume:   strings.Fields(openCodeCommand + " --session {session} {args} {prompt}"),
		Env:      map[string]string{"OPENCODE_CONFIG_CONTENT": "{opencode_config}"},
		Variants: map[string]userconfig.Executor{"PLAN": variant("--agent", "plan"), "AUTO": variant("--auto")},
	},
	"CURSOR_AGENT": {
		Command:  strings.Fields(cursorCommand + " {args} {prompt}"),
		Resume:   strings.Fields(cursorCommand + " --resume {session} {args} {prompt}"),
		Variants: map[string]userconfig.Executor{"AUTO": variant("--force")},
	},
}

func variant(args ...string) userconfig.Executor { return userconfig.Executor{Args: args} }

func canonicalName(name string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToUpper(strings.TrimSpace(name)))
}

// override returns base with what the user, or a variant, has set in its place.
func override(base, own userconfig.Executor) userconfig.Executor {
	merged := base
	if own.Command != nil {
		merged.Command = own.Command
		merged.Resume = nil // that of another program would not fit
	}
	if own.Resume != nil {
		merged.Resume = own.Resume
	}
	merged.Args = slices.Concat(base.Args, own.Args)
	merged.Env = map[string]string{}
	merged.Variants = map[string]userconfig.Executor{}
	for _, layer := range []userconfig.Executor{base, own} {
		maps.Copy(merged.Env, layer.Env)
		for name, v := range layer.Variants {
			merged.Variants[canonicalName(name)] = v
		}
	}
	return merged
}

func choose(field, name string, among map[string]userconfig.Executor) (userconfig.Executor, error) {
	if found, ok := among[canonicalName(name)]; ok {
		return found, nil
	}
	allowed := slices.Sorted(maps.Keys(among))
	return userconfig.Executor{}, fault.New(fault.InvalidArgument, "there is no %s %q", field, text.Shorten(name, 80)).
		With("field", field).With("allowed", allowed).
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
		all[canonicalName(name)] = override(all[canonicalName(name)], own)
	}
	return all
}

func executorOf(settings userconfig.Config, name, variantName string) (userconfig.Executor, error) {
	base, err := choose("executor", name, executorsByName(settings))
	if err != nil {
		return base, err
	}
	variants := map[string]userconfig.Executor{"DEFAULT": {}}
	maps.Copy(variants, base.Variants)
	chosen, err := choose("variant", cmp.Or(variantName, "DEFAULT"), variants)
	if err != nil {
		return base, err
	}
	e := override(base, chosen)
	if len(e.Command) == 0 {
		return e, fault.New(fault.InvalidArgument, "the executor %s has no command", canonicalName(name)).
			Suggest("Give it one in your config.yml, as command: [program, args…].")
	}
	return e, nil
}

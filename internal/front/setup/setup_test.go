package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/internal/fixture"
)

type project struct {
	t *testing.T
	Options
}

func newProject(t *testing.T, file, content string) project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	fixture.WriteFile(t, root, file, content)
	return project{t, Options{Project: root, Xfile: "/bin/xfile", Server: []string{"/bin/xfile-mcp"}, Data: t.TempDir()}}
}

// run sets a client up or removes it, and returns one of its files.
func (p project) run(client string, remove bool, file string) string {
	p.t.Helper()
	changes, err := Clients[slices.IndexFunc(Clients, func(c *Client) bool { return c.Name == client })].Plan(p.Options, remove)
	for i := 0; err == nil && i < len(changes); i++ {
		err = changes[i].Apply()
	}
	content, readErr := os.ReadFile(filepath.Join(p.Project, file))
	if err != nil || readErr != nil {
		p.t.Fatal(err, readErr)
	}
	return string(content)
}

// inOrder reports whether a text is another with only additions.
func inOrder(original, edited string) bool {
	for _, r := range original {
		_, rest, found := strings.Cut(edited, string(r))
		if edited = rest; !found {
			return false
		}
	}
	return true
}

// checkRoundTrip also removes without a receipt, as after an edit or on another machine,
// if the layout is one that the entries alone give away.
func checkRoundTrip(t *testing.T, client, file, original string, needsReceipt bool) {
	t.Helper()
	for _, content := range []string{original, "\ufeff" + strings.ReplaceAll(original, "\n", "\r\n")} {
		p := newProject(t, file, content)
		if !needsReceipt {
			p.Data = ""
		}
		added := p.run(client, false, file)
		if !strings.Contains(added, "/bin/xfile") || !inOrder(content, added) || strings.Contains(content, "\r") && strings.Count(added, "\r\n") != strings.Count(added, "\n") {
			t.Errorf("%s: %q became %q", file, content, added)
		}
		if again := p.run(client, false, file); again != added {
			t.Errorf("%s: a second run changed %q to %q", file, added, again)
		}
		p.Xfile, p.Server = "/new/xfile", []string{"/new/xfile-mcp"}
		if moved := p.run(client, false, file); moved != strings.ReplaceAll(added, "/bin/", "/new/") {
			t.Errorf("%s: a new installation changed %q to %q", file, added, moved)
		}
		if removed := p.run(client, true, file); removed != content {
			t.Errorf("%s: %q came back as %q", file, content, removed)
		}
	}
}

func TestRemovalGivesBackEveryByteOfJSON(t *testing.T) {
	layouts := map[string]bool{
		"{\n  \"KEY\": {\n    \"other\": ITEM\n  }\n}\n":                                 false,
		"// Top.\n{\n\t/* a */ \"KEY\": {\n\t\t\"other\": ITEM, // Mine.\n\t},\n}// End": false,
		"{\n    \"KEY\": {\"other\": ITEM /* , */ }, \"z\": \"é // }\" // Last.\n}":      false,
		"{\n  \"KEY\": {\n    // None yet.\n  }\n}\n":                                    false,
		"{\r\n  \"a\": 1,\n  \"b\": 2\r\n}":                                              true,
		`{"KEY":{"other":ITEM}}`:                                                         false,
		`{"KEY": {"a": ITEM}, "KEY": {"b": ITEM}}`:                                       false,
		`{"KEY": {}}`: true,
		"{ }\n":       true,
		"":            true,
		"// Nothing.": true,
	}
	for _, target := range [][3]string{
		{"claude", ".mcp.json", "mcpServers"}, {"claude", ".claude/settings.json", "hooks"}, {"gemini", ".gemini/settings.json", "hooks"},
		{"vscode", ".vscode/mcp.json", "servers"}, {"opencode", "opencode.jsonc", "mcp"}, {"codex", ".codex/hooks.json", "hooks"},
	} {
		for layout, needsReceipt := range layouts {
			if layout = strings.NewReplacer("KEY", target[2], "ITEM", `{"command": "x"}`).Replace(layout); strings.Contains(layout, "\r") {
				p := newProject(t, target[1], layout)
				if p.run(target[0], false, target[1]); p.run(target[0], true, target[1]) != layout {
					t.Errorf("%s: mixed line ends did not come back", target[1])
				}
				continue
			}
			checkRoundTrip(t, target[0], target[1], layout, needsReceipt)
		}
	}
	checkRoundTrip(t, "cursor", ".cursor/hooks.json", `{"version": 1, "hooks": {"postToolUse": [{"command": "./xfile hook.sh"}]}}`, false)
	checkRoundTrip(t, "cursor", ".cursor/hooks.json", `{"hooks": {"postToolUse": []}}`, true)
}

func TestRemovalGivesBackEveryByteOfTOML(t *testing.T) {
	for original, needsReceipt := range map[string]bool{
		"# Mine.\nmodel = 'a' # why\n\n[mcp_servers.other]\ncommand = \"x\"\n# End.\n": false,
		"text = '''\n[mcp_servers.xfile]\ncommand = 1\n'''\n\n\n":                      false,
		"[mcp_servers]\nother.command = 'x'\n[[list]]\n":                               false,
		"model = 'a'": true,
		"":            true,
	} {
		checkRoundTrip(t, "codex", ".codex/config.toml", original, needsReceipt)
	}
}

func TestWhatTheUserAddedStays(t *testing.T) {
	for _, c := range []struct{ client, file, before, added, removed string }{
		{"vscode", ".vscode/mcp.json",
			"{\"servers\": { // Ours.\n  \"xfile\": {\"type\": \"stdio\", \"command\": \"xfile-mcp\", \"args\": [\"--tools\", \"all\", \"--root\", \"/old\"], \"env\": {}}, \"b\": {}}}",
			"{\"servers\": { // Ours.\n  \"xfile\": {\"type\": \"stdio\", \"command\": \"/bin/xfile-mcp\", \"args\": [\"--root\", \"${workspaceFolder}\", \"--hooks\", \"--tools\", \"all\"], \"env\": {}}, \"b\": {}}}",
			"{\"servers\": { // Ours.\n  \"b\": {}}}"},
		{"codex", ".codex/config.toml",
			"[mcp_servers.\"xfile\"]\ncommand = 'old' # Why.\nargs = [\n  '--tools', 'all',\n]\n[mcp_servers.xfile.env]\nA = 'b'\n\n# Next.\n[mcp_servers.b]\n",
			"[mcp_servers.\"xfile\"]\ncommand = \"/bin/xfile-mcp\" # Why.\nargs = [\"--root\", \"ROOT\", \"--tools\", \"all\"]\n[mcp_servers.xfile.env]\nA = 'b'\n\n# Next.\n[mcp_servers.b]\n",
			"\n# Next.\n[mcp_servers.b]\n"},
		{"opencode", "opencode.json",
			`{"mcp": {"servers": {"b": {}}}}`,
			`{"mcp": {"servers": {"b": {}, "xfile": {"type": "local", "command": ["/bin/xfile-mcp", "--root", "ROOT"]}}}}`,
			`{"mcp": {"servers": {"b": {}}}}`},
	} {
		p := newProject(t, c.file, c.before)
		added := strings.ReplaceAll(p.run(c.client, false, c.file), p.Project, "ROOT")
		if diff := cmp.Diff([]string{c.added, c.removed}, []string{added, p.run(c.client, true, c.file)}); diff != "" {
			t.Errorf("%s: -want +got:\n%s", c.file, diff)
		}
	}
}

func TestAnEditAfterSetupOutlastsRemoval(t *testing.T) {
	p := newProject(t, ".mcp.json", "{}")
	fixture.WriteFile(t, p.Project, ".mcp.json", strings.Replace(p.run("claude", false, ".mcp.json"), "{", "{\n  \"mine\": 1,", 1))
	if got := p.run("claude", true, ".mcp.json"); got != "{\n  \"mine\": 1\n}" {
		t.Errorf("got %q", got)
	}
}

func TestAnEarlierSetupGainsTheNewHooksAndKeepsTheUsersOwn(t *testing.T) {
	const (
		file    = ".codex/hooks.json"
		earlier = `{"hooks": {"PostToolUse": [{"matcher": "*", "hooks": [{"command": "xfile hook"}, {"command": "lint && xfile hook"}]}]}}`
		kept    = `"PostToolUse": [{"matcher": "*", "hooks": [{"command": "/bin/xfile hook"}, {"command": "lint && xfile hook"}]}]`
	)
	p := newProject(t, file, earlier)
	added := p.run("codex", false, file)
	for _, part := range []string{kept, `"SessionStart"`, `"UserPromptSubmit"`, `"Stop"`, `"SubagentStop"`} {
		if strings.Count(added, part) != 1 {
			t.Errorf("%s should have %s once", added, part)
		}
	}
	const want = `{"hooks": {"PostToolUse": [{"matcher": "*", "hooks": [ {"command": "lint && xfile hook"}]}]}}`
	if got := p.run("codex", true, file); got != want {
		t.Errorf("the removal left %s", got)
	}
}

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// requireTool finds a program that the tests can do without, except in CI.
func requireTool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("XFILE_REQUIRE_TOOLS") == "1" {
		t.Fatalf("XFILE_REQUIRE_TOOLS is set: %v", err)
	} else if err != nil {
		t.Skipf("%s is not installed", name)
	}
	path, err = filepath.Abs(path)
	must(t, err)
	return path
}

// nvimPrelude gives scripts say, await and edit.
const nvimPrelude = `
local function say(...) io.stdout:write(table.concat({...}, " "), "\n") end

-- await returns the first value of get that is neither nil nor false.
local function await(what, get)
  local value
  assert(vim.wait(50000, function() value = get(); return value and true or false end, 20), what .. " did not come")
  return value
end

-- edit opens a file with xfile-lsp attached, and returns the client.
local function edit(file)
  vim.cmd.edit(file)
  local id = vim.lsp.start({name = "xfile", cmd = {"xfile-lsp"}, root_dir = vim.fs.root(0, ".git")})
  local client = assert(vim.lsp.get_client_by_id(id))
  await("initialize", function() return client.initialized and vim.lsp.buf_is_attached(0, id) end)
  return client
end
`

// nvim runs a Lua script in headless Neovim, and returns what the script says.
func (s *sandbox) nvim(script string) string {
	s.t.Helper()
	return s.runNvim("nvim", script)
}

func (s *sandbox) runNvim(name, script string) string {
	s.t.Helper()
	program, path := requireTool(s.t, name), filepath.Join(s.base, "script.lua")
	must(s.t, os.WriteFile(path, []byte(nvimPrelude+script), 0o600))
	s.mayStartProcess()
	result := s.run(program, "--clean", "--headless", "-n", "-l", path)
	if result.code != 0 {
		s.t.Fatalf("nvim: exit code %d\n%s%s", result.code, result.stdout, result.stderr)
	}
	return result.stdout
}

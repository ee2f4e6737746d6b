package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"xfile/bench/internal/folders"
)

// publication is a corpus that anyone can get.
type publication struct {
	version string
	// unpack may use an empty folder, and fills out.
	unpack func(version, scratch, out string) error
	// file is where the first question is asked.
	file string
}

var published = map[string]publication{
	"django": {"6.0.3", pythonPackage("django"), "django/contrib/admin/options.py"},
	"sphinx": {"9.1.0", pythonPackage("sphinx"), "sphinx/application.py"},
	"three":  {"0.187.0", npmSource("three"), "src/renderers/WebGLRenderer.js"},
	"zod":    {"4.6.7", npmSource("zod"), "src/v4/classic/schemas.ts"},
	"mcp-go": {"v1.6.0", goModule("github.com/mark3labs/mcp-go"), "server/server.go"},
	"gostd":  {runtime.Version(), goLibrary, "net/http/server.go"},
}

func pythonPackage(name string) func(version, scratch, out string) error {
	return func(version, scratch, out string) error {
		prefix := filepath.Join(scratch, "env")
		if err := conda(prefix, "--no-deps", name+"="+version); err != nil {
			return err
		}
		for _, folder := range []string{".", "site-packages", "lib/*/site-packages"} {
			if found, _ := filepath.Glob(filepath.Join(prefix, folder, name)); len(found) > 0 {
				return copyTree(found[0], filepath.Join(out, name), "*.js", "*.mo", "*.po", "__pycache__")
			}
		}
		return fmt.Errorf("the package has no folder %s", name)
	}
}

func npmSource(name string) func(version, scratch, out string) error {
	return func(version, scratch, out string) error {
		archive, err := tool(scratch, "npm", "pack", "-s", name+"@"+version)
		if err == nil {
			_, err = tool(scratch, "tar", "xzf", archive)
		}
		if err != nil {
			return err
		}
		return copyTree(filepath.Join(scratch, "package", "src"), filepath.Join(out, "src"), "tsconfig*.json", "*.d.ts")
	}
}

func goModule(module string) func(version, scratch, out string) error {
	return func(version, scratch, out string) error {
		var downloaded struct{ Dir string }
		report, err := tool(scratch, "go", "mod", "download", "-json", module+"@"+version)
		if err == nil {
			err = json.Unmarshal([]byte(report), &downloaded)
		}
		if err == nil {
			err = copyTree(downloaded.Dir, out, "www")
		}
		if err == nil {
			_, err = tool(out, "go", "mod", "download") // for gopls
		}
		return err
	}
}

func goLibrary(_, scratch, out string) error {
	root, err := tool(scratch, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	return copyTree(filepath.Join(root, "src"), out, "testdata", "/cmd")
}

// peer is another tool.
type peer struct {
	version string
	install func(version, out string) error
	// program is a pattern within what was installed.
	program   string
	arguments []string
	// language is that of a language server.
	language string
}

var peers = map[string]peer{
	// Its launcher would add a second Node to the time.
	"codegraph": {"1.6.1", npmProgram("@colbymchenry/codegraph"), "node_modules/@colbymchenry/codegraph-*/bin/codegraph", []string{"init"}, ""},
	"pyright":   {"1.1.414", npmProgram("pyright"), "node_modules/.bin/pyright-langserver", []string{"--stdio"}, "python"},
	"ty": {"0.0.28", func(version, out string) error { return conda(filepath.Join(out, "env"), "--no-deps", "ty="+version) },
		"env/bin/ty", []string{"server"}, "python"},
	"gopls": {"v0.21.1", func(version, out string) error {
		install := exec.Command("go", "install", "golang.org/x/tools/gopls@"+version)
		install.Env = append(os.Environ(), "GOBIN="+out)
		_, err := output(install)
		return err
	}, "gopls", nil, "go"},
}

func npmProgram(name string) func(version, out string) error {
	return func(version, out string) error {
		_, err := tool(out, "npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund", name+"@"+version)
		return err
	}
}

func conda(prefix string, what ...string) error {
	_, err := tool("", "micromamba", append([]string{"create", "-y", "-q", "--override-channels", "-c", "conda-forge", "-p", prefix}, what...)...)
	return err
}

// program returns a peer's path, or "" if it is not wanted or cannot be had.
func (b *bench) program(name string) string {
	if program, tried := b.programs[name]; tried || !slices.Contains(b.peers, name) {
		return program
	}
	p := peers[name]
	folder, err := b.cached(name+"-"+p.version, func(_, out string) error { return p.install(p.version, out) })
	found, _ := filepath.Glob(filepath.Join(folder, p.program))
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s has no %s", folder, p.program)
	}
	if b.programs[name] = ""; err != nil {
		b.notes = append(b.notes, fmt.Sprintf("Skipped %s, which could not be installed: %v", name, err))
	} else {
		b.programs[name] = found[0]
	}
	return b.programs[name]
}

// cached returns a folder of the cache, which is only ever there whole.
func (b *bench) cached(name string, fill func(scratch, out string) error) (string, error) {
	folder := filepath.Join(b.cache, name)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	_, _ = fmt.Fprintf(b.log, "fetching %s\n", folder)
	scratch := fmt.Sprintf("%s.part-%d", folder, os.Getpid())
	defer func() { _ = os.RemoveAll(scratch) }()
	out := filepath.Join(scratch, "out")
	err := os.MkdirAll(out, 0o755)
	if err == nil {
		err = fill(scratch, out)
	}
	if err == nil {
		err = os.Rename(out, folder)
	}
	return folder, err
}

// tool runs a program with the user's own settings.
func tool(folder, program string, arguments ...string) (string, error) {
	command := exec.Command(program, arguments...)
	command.Dir = folder
	return output(command)
}

func output(command *exec.Cmd) (string, error) {
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", command, err, strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}

// copyTree copies regular files, but not those whose name, or whose path after a slash, fits a pattern.
func copyTree(from, to string, except ...string) error {
	return folders.Copy(from, to, func(file string, entry fs.DirEntry) bool {
		return slices.ContainsFunc(except, func(pattern string) bool {
			byName, _ := path.Match(pattern, entry.Name()) // the patterns are ours
			return byName || pattern == "/"+file
		})
	})
}

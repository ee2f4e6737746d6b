package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"xfile/bench/internal/published"
	"xfile/bench/internal/tool"
)

func (b *bench) downloads() published.Cache { return published.Cache{Folder: b.cache, Log: b.log} }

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
	"ty": {"0.0.28", func(version, out string) error {
		return tool.Conda(filepath.Join(out, "env"), "--no-deps", "ty="+version)
	},
		"env/bin/ty", []string{"server"}, "python"},
	"gopls": {"v0.21.1", func(version, out string) error {
		install := exec.Command("go", "install", "golang.org/x/tools/gopls@"+version)
		install.Env = append(os.Environ(), "GOBIN="+out)
		_, err := tool.Output(install)
		return err
	}, "gopls", nil, "go"},
}

func npmProgram(name string) func(version, out string) error {
	return func(version, out string) error {
		_, err := tool.Run(out, "npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund", name+"@"+version)
		return err
	}
}

// program returns a peer's path, or "" if it is not wanted or cannot be had.
func (b *bench) program(name string) string {
	if program, tried := b.programs[name]; tried || !slices.Contains(b.peers, name) {
		return program
	}
	p := peers[name]
	folder, err := b.downloads().Entry(name+"-"+p.version, func(_, out string) error { return p.install(p.version, out) })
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

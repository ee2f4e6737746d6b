package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf16"

	"xfile/bench/internal/published"
	"xfile/bench/internal/tool"
)

// corpus is a copy of some code, committed to a repository of its own.
type corpus struct {
	name, root string
	// file is where the first question is asked, or "" for the file with the most calls.
	file string
	// calls holds each file's calls into other files, once they have been asked for.
	calls map[string][]call
}

// firstFiles has, for a published corpus, where the first question is asked.
var firstFiles = map[string]string{
	"django": "django/contrib/admin/options.py",
	"sphinx": "sphinx/application.py",
	"three":  "src/renderers/WebGLRenderer.js",
	"zod":    "src/v4/classic/schemas.ts",
	"mcp-go": "server/server.go",
	"gostd":  "net/http/server.go",
}

// call is a row of xfile's export.
type call struct {
	File       string `json:"source_file"`
	Line       int    `json:"line_number"`
	Type       string `json:"relationship_type"`
	TargetFile string `json:"target_file"`
	TargetLine int    `json:"target_line"`
	Target     string `json:"target_symbol"`
}

func (c call) name() string { return c.Target[strings.LastIndexByte(c.Target, '.')+1:] }

// corpus takes a published corpus's name, or a folder.
func (b *bench) corpus(name string) (c *corpus, err error) {
	if known := b.copies[name]; known != nil {
		return known, nil
	}
	source, err := filepath.Abs(name)
	label := filepath.Base(source)
	if published.Has(name) {
		source, err = b.downloads().Corpus(name)
	} else if _, err := os.ReadDir(source); err != nil {
		return nil, fmt.Errorf("it is neither a folder nor one of %s", strings.Join(published.Names(), ", "))
	}
	if err != nil {
		return nil, err
	}
	c = &corpus{name: label, root: b.folder(), file: firstFiles[name]}
	if err := errors.Join(published.CopyTree(source, c.root, ".git", "node_modules"), b.commit(c.root)); err != nil {
		return nil, err
	}
	b.copies[name] = c
	return c, nil
}

// settleTime is longer than xfile distrusts the times of a file that was just written.
const settleTime = 3100 * time.Millisecond

// commit makes a folder look like a checkout that nobody has touched for an hour.
func (b *bench) commit(root string) error {
	earlier := time.Now().Add(-time.Hour)
	err := filepath.WalkDir(root, func(file string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(file, earlier, earlier))
	})
	settled := time.After(settleTime)
	for _, step := range []string{"init -q", "add -A", "-c user.name=bench -c user.email=bench@example.test -c gc.auto=0 commit -qm corpus"} {
		if err == nil {
			_, err = tool.Output(b.newHome(root).command("git", strings.Fields(step)...))
		}
	}
	<-settled
	return err
}

// sources lists the files that have a grammar.
func sources(root string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		if file == ".git" {
			return fs.SkipDir
		}
		if _, known := languages[path.Ext(file)]; known && err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return err
	})
	return files, err
}

func (c *corpus) text(file string) string {
	content, _ := os.ReadFile(filepath.Join(c.root, file)) // without it, no name is found
	return string(content)
}

func (b *bench) findCalls(c *corpus) error {
	if c.calls != nil {
		return nil
	}
	var graph struct{ Relationships []call }
	exported, err := tool.Output(b.newHome(c.root).xfile("xfile", "export", "--format", "json"))
	if err == nil {
		err = json.Unmarshal([]byte(exported), &graph)
	}
	calls := map[string][]call{}
	for _, r := range graph.Relationships {
		if r.Type == "call" && r.TargetFile != r.File {
			calls[r.File] = append(calls[r.File], r)
		}
	}
	if err == nil && len(calls) == 0 {
		err = errors.New("no file calls into another")
	}
	if err == nil {
		c.calls = calls
	}
	return err
}

// site is a call whose name is spelled just once on its line.
type site struct {
	call
	column int
	// plain is set unless the name follows a dot.
	plain bool
}

func (c *corpus) sites(file string) (sites []site) {
	lines := strings.Split(c.text(file), "\n")
	for _, found := range c.calls[file] {
		if found.Line > len(lines) {
			continue
		}
		line := lines[found.Line-1]
		if before, after, called := strings.Cut(line, found.name()+"("); called && !strings.Contains(before+after, found.name()) {
			sites = append(sites, site{found, len(utf16.Encode([]rune(before))), !strings.HasSuffix(before, ".")})
		}
	}
	return sites
}

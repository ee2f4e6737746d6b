package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"xfile/bench/internal/rpc"
	"xfile/bench/internal/tool"
)

const blockHeading = "--- Related Context ---"

// first times each program from its start to its first right answer, with an empty cache.
func (b *bench) first(c *corpus, out *column) error {
	if err := b.findCalls(c); err != nil {
		return err
	}
	at, err := c.firstSite()
	if err != nil {
		return err
	}
	file := at.File
	out.set("File; the name hovered", "", "`%s`; `%s`", file, at.name())

	type attempt struct {
		label, target string
		ask           question
	}
	const beforePeers = "< ty's; ≤ ¼ of gopls's"
	attempts := []attempt{
		{"`xfile-lsp`, hover", beforePeers, firstHover(c, at, ourServer)},
		{"`xfile-mcp`, `read_with_context` of the file", beforePeers, firstRead(file)},
		{"`xfile read`", "", func(h home) (func(), error) { return nil, withBlock(tool.Output(h.xfile("xfile", "read", file))) }},
		{"`xfile hook`, after a read of the file", "≤ 0.75 s", func(h home) (func(), error) {
			event, _ := json.Marshal(rpc.Object{"cwd": c.root, "tool_name": "Read", "tool_input": rpc.Object{"file_path": file}}) // plain data
			hook := h.xfile("xfile", "hook")
			hook.Stdin, hook.Env = strings.NewReader(string(event)), append(hook.Env, "XFILE_HOOK_TIMEOUT=1m")
			return nil, withBlock(tool.Output(hook))
		}},
	}
	for _, name := range sortedKeys(peers) {
		if p := peers[name]; p.language == languageOf(file).id && b.program(name) != "" {
			attempts = append(attempts, attempt{name + " " + p.version + ", hover", "",
				firstHover(c, at, func(h home) *exec.Cmd { return h.command(b.program(name), p.arguments...) })})
		}
	}
	for _, a := range attempts {
		once := func() (cost, error) { return b.timeQuestion(c, a.ask) }
		taken, err := once() // it brings the program into memory, and fills the Go toolchain's cache
		if err == nil {
			taken, err = b.repeat(once)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", a.label, err)
		}
		out.set(a.label, a.target, "%s", brief(taken.wall))
	}
	return nil
}

// firstSite is the middle one of the calls in the corpus's chosen file, or else in the file that has most.
func (c *corpus) firstSite() (site, error) {
	file := cmp.Or(c.file, slices.MaxFunc(sortedKeys(c.calls), func(x, y string) int { return len(c.calls[x]) - len(c.calls[y]) }))
	sites := c.sites(file)
	if len(sites) == 0 {
		return site{}, fmt.Errorf("%s has no call to ask about", file)
	}
	return sites[len(sites)/2], nil
}

// question returns when it has its answer, and leaves the clearing up to done.
type question func(home) (done func(), err error)

func (b *bench) timeQuestion(c *corpus, ask question) (cost, error) {
	h := b.newHome(c.root)
	defer h.close()
	start := time.Now()
	done, err := ask(h)
	if done != nil {
		defer done()
	}
	return cost{wall: time.Since(start)}, err
}

func ourServer(h home) *exec.Cmd { return h.xfile("xfile-lsp") }

func firstHover(c *corpus, at site, server func(home) *exec.Cmd) question {
	text := c.text(at.File)
	return func(h home) (func(), error) {
		editor, err := rpc.StartLSP(server(h))
		if err != nil {
			return nil, err
		}
		editor.Open(at.File, languageOf(at.File).id, text)
		return editor.Close, hover(editor, at)
	}
}

func firstRead(file string) question {
	return func(h home) (func(), error) {
		agent, err := rpc.StartMCP(h.xfile("xfile-mcp"))
		if err != nil {
			return nil, err
		}
		return agent.Close, withBlock(agent.CallTool("read_with_context", rpc.Object{"filepath": file}))
	}
}

func hover(editor *rpc.Client, at site) error {
	answer, err := editor.RequestAt("textDocument/hover", at.File, at.Line, at.column)
	if err == nil && !strings.Contains(string(answer), `"contents"`) {
		err = fmt.Errorf("no hover for %s at %s:%d", at.name(), at.File, at.Line)
	}
	return err
}

func withBlock(answer string, err error) error {
	if err == nil && !strings.Contains(answer, blockHeading) {
		err = fmt.Errorf("the answer has no context: %.200s", answer)
	}
	return err
}

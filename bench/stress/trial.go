//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"xfile/bench/internal/rpc"
)

// trial puts one shape through the commands and an editor.
type trial struct {
	shape
	*project
	files map[string]string
	// use is the marked use, at column, and declared is what it means.
	use, declared place
	column        int

	resolved bool
	faults   []error
	slowest  string
	longest  time.Duration
	peakKB   int64
}

func tryShapes(wanted *regexp.Regexp) error {
	fmt.Printf("%-50s %-10s %-16s %s\n", "Shape", "Use", "Most CPU", "Peak memory")
	tried, failed := 0, 0
	for _, s := range slices.Concat(nestingShapes(), chainShapes(), genericShapes(), wideShapes(), treeShapes(), settingsShapes()) {
		if !wanted.MatchString(s.name) {
			continue
		}
		t := &trial{shape: s, files: s.files()}
		if err := t.run(); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Printf("%-50s %-10s %5.1f s %-8s %4d MB\n", s.name, map[bool]string{true: "resolved", false: "unknown"}[t.resolved],
			t.longest.Seconds(), t.slowest, t.peakKB>>10)
		for _, fault := range t.faults {
			fmt.Println("  FAULT:", strings.ReplaceAll(fault.Error(), "\n", " "))
		}
		tried, failed = tried+1, failed+min(1, len(t.faults))
	}
	if failed > 0 || tried == 0 {
		return fmt.Errorf("%d of %d shapes had faults", failed, tried)
	}
	fmt.Printf("%d shapes, no fault\n", tried)
	return nil
}

func (t *trial) run() (err error) {
	t.use, t.column = takeMark(t.files, useMark)
	t.declared, _ = takeMark(t.files, declarationMark)
	if t.project, err = newProject(t.files, "XFILE_NO_DAEMON=1"); err != nil {
		return err
	}
	defer t.remove()
	// A child's peak memory starts from that of its parent.
	t.files = files{t.use.file: t.files[t.use.file], t.declared.file: t.files[t.declared.file]}
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	for _, step := range []func(){
		func() { t.runCommand("index") },
		func() { t.runCommand("read", t.use.file) },
		func() { t.session("editor", t.editor, t.askAsEditor) },
		func() { t.session("agent", t.agent, t.askAsAgent) },
	} {
		if step(); len(t.faults) > 0 {
			return nil // the rest would fail likewise, and as slowly
		}
	}
	if t.mustResolve && !t.resolved {
		t.fail(errors.New("the use was not resolved"))
	}
	return nil
}

// takeMark removes a mark from the files, and returns where it stood.
func takeMark(files map[string]string, mark string) (at place, column int) {
	for name, text := range files {
		if before, after, found := strings.Cut(text, mark); found {
			files[name] = before + after
			line := strings.ReplaceAll(before[strings.LastIndexByte(before, '\n')+1:], declarationMark, "")
			return place{name, 1 + strings.Count(before, "\n")}, len(line)
		}
	}
	return place{}, 0
}

func (t *trial) fail(err error) {
	if err != nil {
		t.faults = append(t.faults, err)
	}
}

// account uses processor time, which other work on the machine disturbs less.
func (t *trial) account(name string, state *os.ProcessState, err error) {
	if t.fail(err); state == nil {
		return
	}
	t.peakKB = max(t.peakKB, state.SysUsage().(*syscall.Rusage).Maxrss)
	if spent := state.UserTime() + state.SystemTime(); spent > t.longest {
		t.slowest, t.longest = name, spent
	}
}

func (t *trial) runCommand(arguments ...string) {
	out, state, err := t.xfile(arguments...)
	t.account(arguments[0], state, err)
	if i := bytes.Index(out, []byte(" failed: ")); i >= 0 { // a panic that was recovered
		t.fail(fmt.Errorf("%s: …%.200s", arguments[0], out[max(0, i-60):]))
	}
}

func (t *trial) session(name string, start func(rpc.Options) (*rpc.Client, error), ask func(*rpc.Client) error) {
	client, err := start(rpc.Options{})
	if err != nil {
		t.fail(err)
		return
	}
	t.fail(ask(client))
	state, err := client.Shutdown(*timeout)
	t.account(name, state, err)
}

func (t *trial) judge(front string, answer place) {
	if t.resolved = true; answer != t.declared {
		t.fail(fmt.Errorf("%s leads to %v, and the declaration is at %v", front, answer, t.declared))
	}
}

func (t *trial) askAsEditor(editor *rpc.Client) error {
	editor.Open(t.use.file, "", t.files[t.use.file])
	params := editor.Position(t.use.file, t.use.line, t.column)
	found, err := editor.Locations("textDocument/definition", params)
	for _, answer := range placesOf(found) {
		t.judge("definition", answer)
	}
	params["context"] = rpc.Object{"includeDeclaration": true}
	for _, method := range []string{"hover", "references", "implementation", "documentSymbol", "codeLens"} {
		if err == nil {
			_, err = editor.Request("textDocument/"+method, params)
		}
	}
	return err
}

func (t *trial) askAsAgent(agent *rpc.Client) error {
	_, relatedErr := agent.CallTool("query_relationships", rpc.Object{"filepath": t.use.file})
	_, findErr := agent.CallTool("find_symbol", rpc.Object{"query": targetName})
	return errors.Join(relatedErr, findErr, t.checkExport(agent), t.checkChanges(agent))
}

func (t *trial) checkExport(agent *rpc.Client) error {
	var exported struct {
		// Path is that of a file, if the graph is too large for a result.
		Path          string
		Relationships []struct {
			From   string `json:"source_file"`
			Line   int    `json:"line_number"`
			To     string `json:"target_file"`
			ToLine int    `json:"target_line"`
			Symbol string `json:"target_symbol"`
		}
	}
	err := agent.CallToolJSON("export_graph", rpc.Object{}, &exported)
	if exported.Path != "" {
		content, unread := os.ReadFile(exported.Path)
		err = errors.Join(unread, json.Unmarshal(content, &exported))
	}
	for _, r := range exported.Relationships {
		if (place{r.From, r.Line}) == t.use && strings.HasSuffix(r.Symbol, targetName) {
			t.judge("export", place{r.To, r.ToLine})
			break
		}
	}
	return err
}

// checkChanges adds a declaration beside the one that is used, which breaks nothing.
func (t *trial) checkChanges(agent *rpc.Client) error {
	added := map[bool]string{true: "\nadded = 1\n", false: "\nvar added = 1\n"}[strings.HasSuffix(t.declared.file, ".py")]
	var checked struct {
		Breaks *int `json:"break_count"`
	}
	err := errors.Join(t.write(t.declared.file, t.files[t.declared.file]+added), agent.CallToolJSON("check_changes", rpc.Object{}, &checked))
	if err == nil && (checked.Breaks == nil || *checked.Breaks > 0) {
		return errors.New("check_changes does not say that nothing is broken")
	}
	return err
}

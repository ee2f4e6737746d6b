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
	fmt.Printf("%-44s %-10s %-16s %s\n", "Shape", "Use", "Most CPU", "Peak memory")
	tried, failed := 0, 0
	for _, s := range slices.Concat(nestingShapes(), chainShapes(), genericShapes(), wideShapes(), treeShapes(), settingsShapes()) {
		if !wanted.MatchString(s.name) {
			continue
		}
		t := &trial{shape: s, files: s.files()}
		if err := t.run(); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Printf("%-44s %-10s %5.1f s %-8s %4d MB\n", s.name, map[bool]string{true: "resolved", false: "unknown"}[t.resolved],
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
	for _, arguments := range [][]string{{"index"}, {"read", t.use.file}, {"deps", t.use.file}, {"find", targetName}} {
		if t.xfileSays(arguments...); len(t.faults) > 0 {
			return nil // the rest would fail likewise, and as slowly
		}
	}
	t.checkExport()
	t.checkEditor()
	if t.mustResolve && !t.resolved {
		t.fail(errors.New("the use was not resolved"))
	}
	// A comment breaks nothing, and a break gives exit code 1.
	comment := map[bool]string{true: "\n# edited\n", false: "\n// edited\n"}[strings.HasSuffix(t.declared.file, ".py")]
	t.fail(t.write(t.declared.file, t.files[t.declared.file]+comment))
	t.xfileSays("check")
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

func (t *trial) xfileSays(arguments ...string) []byte {
	out, state, err := t.xfile(arguments...)
	t.account(arguments[0], state, err)
	if i := bytes.Index(out, []byte(" failed: ")); i >= 0 { // a panic that was recovered
		t.fail(fmt.Errorf("%s: …%.200s", arguments[0], out[max(0, i-60):]))
	}
	return out
}

func (t *trial) judge(front string, answer place) {
	if t.resolved = true; answer != t.declared {
		t.fail(fmt.Errorf("%s leads to %v, and the declaration is at %v", front, answer, t.declared))
	}
}

func (t *trial) checkExport() {
	var exported struct {
		Relationships []struct {
			From   string `json:"source_file"`
			Line   int    `json:"line_number"`
			To     string `json:"target_file"`
			ToLine int    `json:"target_line"`
			Symbol string `json:"target_symbol"`
		}
	}
	t.fail(json.Unmarshal(t.xfileSays("export"), &exported))
	for _, r := range exported.Relationships {
		if (place{r.From, r.Line}) == t.use && strings.HasSuffix(r.Symbol, targetName) {
			t.judge("export", place{r.To, r.ToLine})
			return
		}
	}
}

func (t *trial) checkEditor() {
	editor, err := t.editor(true)
	if t.fail(err); err != nil {
		return
	}
	defer func() {
		state, err := editor.leave()
		t.account("editor", state, err)
	}()
	t.fail(editor.open(t.use.file, t.files[t.use.file]))
	params := editor.cursor(t.use, t.column)
	found, err := editor.places("textDocument/definition", params)
	for _, answer := range found {
		t.judge("definition", answer)
	}
	params["context"] = object{"includeDeclaration": true}
	for _, method := range []string{"hover", "references", "implementation", "documentSymbol", "codeLens"} {
		if err == nil {
			_, err = editor.request("textDocument/"+method, params)
		}
	}
	t.fail(err)
}

package main

import (
	"fmt"
	"strconv"
	"strings"

	"xfile/bench/internal/rpc"
	"xfile/internal/base/tokens"
)

const shortWindow = 100

type place struct {
	file string
	line int
}

// coverage gathers what the blocks of some reads held. It counts only reads of lines that call into other files.
type coverage struct {
	called, shown           int
	shares                  []float64
	blockTokens, fileTokens []int
}

// context reads every file that calls into another, whole and in windows, with the default budget.
func (b *bench) context(c *corpus, out *column) error {
	if err := b.findCalls(c); err != nil {
		return err
	}
	h := b.newHome(c.root)
	defer h.close()
	agent, err := rpc.StartMCP(h.xfile("xfile-mcp"))
	if err != nil {
		return err
	}
	defer agent.Close()
	if err := h.awaitIndex(); err != nil { // "Used by" takes room too
		return err
	}
	sizes := map[string]int{}
	sizeOf := func(file string) int {
		if _, known := sizes[file]; !known {
			sizes[file] = tokens.Count(c.text(file))
		}
		return sizes[file]
	}
	var windows, files coverage
	for _, file := range sortedKeys(c.calls) {
		calls := c.calls[file]
		reads := []rpc.Object{{"filepath": file}}
		for first := 1; first <= calls[len(calls)-1].Line; first += shortWindow {
			reads = append(reads, rpc.Object{"filepath": file, "offset": first, "limit": shortWindow})
		}
		into := &files
		for _, arguments := range reads {
			answer, err := agent.CallTool("read_with_context", arguments)
			if err == nil {
				err = into.add(answer, calls, sizeOf)
			}
			if into = &windows; err != nil {
				return err
			}
		}
	}
	windows.report(out, "100-line windows")
	out.set("Signatures shown, of all that the windows call", "≥ 90%", "%.1f%%", 100*ratio(windows.shown, windows.called))
	files.report(out, "Whole files")
	out.set("Signatures shown, of what the median file calls", "≥ 70%", "%.0f%%", 100*median(files.shares))
	out.set("The same, of all that the files call", "", "%.1f%%", 100*ratio(files.shown, files.called))
	return nil
}

func (c *coverage) report(out *column, what string) {
	out.set(what+" that call into other files", "", "%d", len(c.shares))
	out.set(what+": median tokens of the block; of the files that it quotes", "", "%d; %d", median(c.blockTokens), median(c.fileTokens))
}

func (c *coverage) add(answer string, calls []call, sizeOf func(file string) int) error {
	var first, last int
	header, _, _ := strings.Cut(answer, "\n")
	if _, err := fmt.Sscanf(header[strings.LastIndexByte(header, '(')+1:], "lines %d-%d", &first, &last); err != nil {
		return fmt.Errorf("reading the header %q: %w", header, err)
	}
	called := map[place]bool{}
	for _, found := range calls {
		if first <= found.Line && found.Line <= last {
			called[place{found.TargetFile, found.TargetLine}] = true
		}
	}
	if len(called) == 0 {
		return nil
	}
	block, shown, quoted := "", 0, map[string]bool{}
	if start := strings.LastIndex(answer, "\n"+blockHeading+"\n"); start >= 0 {
		block = answer[start+1:]
	}
	for signature := range signaturesIn(block) {
		if quoted[signature.file] = true; called[signature] {
			shown++
		}
	}
	size := 0
	for file := range quoted {
		size += sizeOf(file)
	}
	c.called, c.shown, c.shares = c.called+len(called), c.shown+shown, append(c.shares, ratio(shown, len(called)))
	c.blockTokens, c.fileTokens = append(c.blockTokens, tokens.Count(block)), append(c.fileTokens, size)
	return nil
}

func signaturesIn(block string) map[place]bool {
	places, file := map[place]bool{}, ""
	for line := range strings.SplitSeq(block, "\n") {
		if signature, indented := strings.CutPrefix(line, "  "); !indented {
			file, _, _ = strings.Cut(line, " (changed ")
		} else if number, _, found := strings.Cut(signature, ":"); found {
			at, _ := strconv.Atoi(number) // no call has its target at 0
			places[place{file, at}] = true
		}
	}
	return places
}

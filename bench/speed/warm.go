package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"xfile/bench/internal/rpc"
	"xfile/internal/base/lists"
)

const (
	// openFiles is how many files are in use while the index is built.
	openFiles   = 10
	windowLines = 200
	// thinkingTime lets the index advance between requests, as it does between a person's or an agent's.
	thinkingTime = 20 * time.Millisecond
	// editPause is short for an agent, which has a model to ask between two edits.
	editPause = 300 * time.Millisecond
)

// session is an editor and an agent on one shared process.
type session struct {
	*corpus
	editor, agent *rpc.Client
	random        *rand.Rand
	hovers, reads []time.Duration
}

// startSession also chooses the files to ask about. The caller must close the session.
func (b *bench) startSession(c *corpus, h home) (s *session, sample [][]site, err error) {
	s = &session{corpus: c, random: rand.New(rand.NewPCG(1, 1))}
	sample = s.sample(b.requests)
	if len(sample) == 0 {
		return nil, nil, errors.New("there is no call to ask about")
	}
	s.editor, err = rpc.StartLSP(ourServer(h))
	if err != nil {
		return nil, nil, err
	}
	s.agent, err = rpc.StartMCP(h.xfile("xfile-mcp"))
	if err != nil {
		s.editor.Close()
		return nil, nil, err
	}
	return s, sample, nil
}

func (s *session) close() {
	s.agent.Close()
	s.editor.Close()
}

func (s *session) forgetTimes() { s.hovers, s.reads = nil, nil }

func (b *bench) warm(c *corpus, out *column) error {
	if err := b.findCalls(c); err != nil {
		return err
	}
	h := b.newHome(c.root)
	defer h.close()
	s, sample, err := b.startSession(c, h)
	if err != nil {
		return err
	}
	defer s.close()

	if err := s.askWhileIndexing(h, sample[:min(openFiles, len(sample))]); err != nil {
		return err
	}
	s.report(out, "while indexing", "≤ 50 ms")
	for i := range b.requests {
		if err := s.visit(sample[i%len(sample)]); err != nil {
			return err
		}
	}
	s.report(out, "once indexed", "≤ 10 ms")
	if err := watchIdle(h, b.idle, out); err != nil {
		return err
	}
	edits, err := s.editAndAsk(sample, max(1, b.requests/4))
	out.set("From a saved edit to its callers", "≤ 50 ms", "%s", spread(edits))
	return err
}

// sample returns the sites of some files, by file.
func (s *session) sample(count int) (sample [][]site) {
	files := sortedKeys(s.calls)
	s.random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	for _, file := range files {
		if len(sample) == count {
			break
		}
		if sites := s.sites(file); len(sites) > 0 && languageOf(file).id != "" {
			sample = append(sample, sites)
		}
	}
	return sample
}

func (s *session) open(file string) { s.editor.Open(file, languageOf(file).id, s.text(file)) }

func (s *session) visit(sites []site) error {
	s.open(sites[0].File)
	defer s.editor.Notify("textDocument/didClose", rpc.Object{"textDocument": s.editor.Document(sites[0].File)})
	return s.ask(sites)
}

// ask times a hover on one of a file's calls, and a read of the lines around it.
func (s *session) ask(sites []site) error {
	at, start := sites[s.random.IntN(len(sites))], time.Now()
	if err := hover(s.editor, at); err != nil {
		return err
	}
	s.hovers, start = append(s.hovers, time.Since(start)), time.Now()
	err := withBlock(s.agent.CallTool("read_with_context", rpc.Object{"filepath": at.File, "offset": max(1, at.Line-windowLines/2), "limit": windowLines}))
	s.reads = append(s.reads, time.Since(start))
	return err
}

func (s *session) askWhileIndexing(h home, open [][]site) error {
	for _, sites := range open {
		s.open(sites[0].File)
		if err := s.ask(sites); err != nil {
			return err
		}
	}
	s.forgetTimes() // those were cold
	indexed := make(chan error, 1)
	go func() { indexed <- h.awaitIndex() }()
	for {
		select {
		case err := <-indexed:
			return err
		case <-time.After(thinkingTime):
			if err := s.ask(open[s.random.IntN(len(open))]); err != nil {
				return err
			}
		}
	}
}

func (s *session) report(out *column, when, target string) {
	out.set("Hover, "+when, target, "%s", spread(s.hovers))
	out.set("`read_with_context`, "+when, target, "%s", spread(s.reads))
	s.forgetTimes()
}

func spread(times []time.Duration) string {
	if len(times) == 0 {
		return "none"
	}
	return fmt.Sprintf("%s (%s), of %d", brief(lists.Percentile(times, 95)), brief(median(times)), len(times))
}

func watchIdle(h home, period time.Duration, out *column) error {
	pid, _, err := h.status()
	time.Sleep(period / 4) // for the caches and logs to be written
	before, known := processorTime(pid)
	time.Sleep(period)
	if after, _ := processorTime(pid); known {
		out.set("Processor time in "+period.String()+" without requests", "none", "%s", brief(max(0, after-before)))
	}
	return err
}

// editAndAsk gives each of some files a new function that calls into another file, and times the way from the write
// to an answer which has that call. The edits stay until the end.
func (s *session) editAndAsk(sample [][]site, count int) (times []time.Duration, err error) {
	for _, sites := range sample {
		i := slices.IndexFunc(sites, s.canBeCalledFromTop)
		if i < 0 || len(times) == count {
			continue
		}
		at := sites[i]
		file, original := filepath.Join(s.root, at.File), s.text(at.File)
		defer func() { err = errors.Join(err, os.WriteFile(file, []byte(original), 0o644)) }()
		edited := original + "\n" + fmt.Sprintf(languageOf(at.File).caller, len(times), at.name()) + "\n"
		time.Sleep(editPause)
		start := time.Now()
		if err := os.WriteFile(file, []byte(edited), 0o644); err != nil {
			return times, err
		}
		if err := s.findCaller(at, fmt.Sprint("added", len(times))); err != nil {
			return times, err
		}
		times = append(times, time.Since(start))
	}
	return times, nil
}

// canBeCalledFromTop leaves out what is imported within a function, or may be.
func (s *session) canBeCalledFromTop(at site) bool {
	text := s.text(at.File)
	return at.plain && at.Target == at.name() && !strings.Contains(text, "    from ") && !strings.Contains(text, "require(")
}

// findCaller reads as many pages as it takes.
func (s *session) findCaller(at site, caller string) error {
	for offset := 0; ; {
		var page struct {
			UsedBy []struct{ Path, Symbol string } `json:"used_by"`
		}
		answer, err := s.agent.CallTool("query_relationships", rpc.Object{"symbol": at.TargetFile + "::" + at.Target, "direction": "used_by", "offset": offset})
		if err := errors.Join(err, json.Unmarshal([]byte(answer), &page)); err != nil {
			return err
		}
		for _, user := range page.UsedBy {
			if user.Path == at.File && user.Symbol == caller {
				return nil
			}
		}
		if offset += len(page.UsedBy); len(page.UsedBy) == 0 {
			return fmt.Errorf("the new call of %s in %s is not among its callers", at.Target, at.File)
		}
	}
}

package logs

import (
	"os"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestRotationKeepsTheNewestLinesWhole(t *testing.T) {
	log := Warnings(t.TempDir())
	log.maxSize = 2000
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 100 {
				log.Add(Warning{Kind: "old"})
			}
		})
	}
	writers.Wait()
	for line := range 100 {
		log.Add(Warning{Line: line})
	}
	lines, err := log.Lines(func(Warning) bool { return true })
	if err != nil || len(lines) < 20 || len(lines) > 60 {
		t.Fatalf("%d lines, %v", len(lines), err)
	}
	for i, w := range lines {
		if w.Line != 100-len(lines)+i {
			t.Fatalf("got %v", lines)
		}
	}
}

func TestSummary(t *testing.T) {
	data, now := t.TempDir(), time.Now()
	log := Injections(data)
	read := func(agent string, first, last, tokens int) Injection {
		return Injection{Entry: Entry{now, "p", "a.py"}, Kind: Read, Via: "mcp", Agent: agent, FirstLine: first, LastLine: last,
			Tokens: tokens, Milliseconds: float64(tokens), CacheHit: tokens > 10}
	}
	old, elsewhere := read("a", 1, 9, 1), read("a", 1, 9, 1)
	old.Time, elsewhere.Project = now.Add(-2*time.Hour), "q"
	log.Add(old, elsewhere, read("a", 1, 10, 10), read("a", 11, 20, 20))
	content, _ := os.ReadFile(log.path)
	if err := os.WriteFile(log.path, append(content, "{\"cut\n\x00\n"...), 0o600); err != nil {
		t.Fatal(err)
	}
	log.Add(read("b", 1, 20, 30), read("a", 20, 30, 0), Injection{Entry: Entry{now, "p", "a.py"}, Kind: Edit, Breaks: 2, Late: true})

	got, err := Summarize(data, "p", now.Add(-time.Hour))
	want := Summary{Reads: 4, ReadsVia: map[string]int{"mcp": 4}, ReadsWithContext: 3, Rereads: 1, MostReread: []FileCount{{"a.py", 1}}, Edits: 1, Breaks: 2,
		TokensAdded: 60, Tokens: Spread{20, 30, 30}, Latency: Spread{10, 30, 30}, CacheHits: 2, Late: 1, Warnings: map[string]int{}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v, -want +got:\n%s", err, diff)
	}
}

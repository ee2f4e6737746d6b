package tasks

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// largeExport has tasks of 40 words, each with two tags, a link and two entries. A third have a dependency.
func largeExport(count int) string {
	random, start := rand.New(rand.NewPCG(1, 0)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	vocabulary := make([]string, 3000)
	for i := range vocabulary {
		for range 3 + random.IntN(7) {
			vocabulary[i] += string('a' + random.Int32N(26))
		}
	}
	words := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = vocabulary[random.IntN(1+random.IntN(len(vocabulary)))]
		}
		return strings.Join(picked, " ")
	}
	a := &archive{header: header{Format: formatName, Version: formatVersion, Path: "/project", Last: counters{Task: count, Entry: 2 * count}}}
	for id := 1; id <= count; id++ {
		at, file := start.Add(time.Duration(id)*time.Second), fmt.Sprintf("src/file%d.py", random.IntN(2000))
		t := Task{ID: id, UID: stableUID(id), Title: words(6), Description: words(34), Status: []Status{Todo, Done}[random.IntN(2)], Priority: Priorities()[id%3],
			Tags: cleanTags(words(2)), References: []string{file + "::run"}, CreatedAt: at, UpdatedAt: at, Version: 1}
		if id%3 == 0 {
			t.DependsOn = []int{1 + random.IntN(id-1)}
		}
		a.tasks = append(a.tasks, t)
		a.links = append(a.links, Link{Owner{TaskID: id}, t.References[0], []Anchor{{Path: file, Name: "run", Kind: "function", Fingerprint: t.UID[:13]}}})
		a.entries = append(a.entries, Entry{ID: 2*id - 1, UID: stableUID(id, 1), TaskID: id, Kind: History, At: at, Subject: created, Text: t.Title},
			Entry{ID: 2 * id, UID: stableUID(id, 2), TaskID: id, Kind: Comment, Author: "kim", At: at, Text: words(10)})
	}
	var out strings.Builder
	check(a.write(&out))
	return out.String()
}

func BenchmarkAHundredThousandTasks(b *testing.B) {
	export := largeExport(100_000)
	for name, on := range map[string]system{"sqlite": sqlite, "postgres": postgres} {
		b.Run(name, func(b *testing.B) {
			var p *Project
			measure := func(name string, work func()) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						work()
					}
				})
			}
			p = on(b)
			measure("import", func() {
				p = on(b)
				ok(p.Import(b.Context(), strings.NewReader(export)))
			})
			measure("again", func() { ok(p.Import(b.Context(), strings.NewReader(export))) })
			measure("export", func() { check(p.Export(b.Context(), &strings.Builder{})) })
			measure("list", func() { ok(p.List(b.Context(), Filter{Ready: true, Order: ByPriority, Window: Window{Limit: 100}})) })
			measure("search", func() { ok(p.List(b.Context(), Filter{Text: "abc", Order: ByRelevance, Window: Window{Limit: 100}})) })
			measure("links", func() { ok(p.OpenLinks(b.Context(), Clues{Paths: []string{"src/file7.py"}})) })
			measure("claim", func() { ok(p.Claim(b.Context(), "kim", 0)) })
		})
	}
}

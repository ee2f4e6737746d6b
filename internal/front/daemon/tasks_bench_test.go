//go:build unix

package daemon

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/fixture"
	"xfile/internal/front/cli"
	"xfile/internal/front/wire"
	"xfile/internal/ops"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

const benchFiles, benchFunctions = 500, 10

// BenchmarkTasks times whole requests to the MCP and LSP fronts.
func BenchmarkTasks(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			h, root := crowdedProject(b, count)
			agent := connectTo(b, h, &hello{Purpose: forMCP, Tools: cli.Tools{Sets: ops.Sets()}, Request: cli.Request{Target: cli.Target{Roots: []workspace.Root{root}, Named: true}}})
			agent("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
			for _, c := range [][3]string{
				{"list", "list_tasks", ""}, {"list by status", "list_tasks", `,"status":"todo"`}, {"list by priority", "list_tasks", `,"priority":"high"`},
				{"list by tag", "list_tasks", `,"tags":"area7"`}, {"list by update", "list_tasks_advanced", `,"sort_by":"updated_at"`},
				{"list by assignee", "list_tasks_advanced", `,"assignee":"agent3"`}, {"next", "get_next_tasks", ""}, {"search", "search_tasks", `,"query":"timeout"`},
			} {
				measure(b, c[0], `returned_count\":20`, func() string { return agent("tools/call", `{"name":"`+c[1]+`","arguments":{"limit":20`+c[2]+"}}") })
			}
			editor := connectTo(b, h, &hello{Purpose: forLSP})
			editor("initialize", `{"processId":null,"capabilities":{},"rootUri":"file://`+root.Root+`"}`)
			measure(b, "lenses", "todo · ", func() string {
				return editor("textDocument/codeLens", `{"textDocument":{"uri":"file://`+root.Root+`/module7.py"}}`)
			})
			measure(b, "create", `\"state\":\"ok\"`, func() string {
				return agent("tools/call", `{"name":"create_task","arguments":{"title":"New","file_references":["module8.py::step8_1"]}}`)
			})
		})
	}
}

// measure also reports figures that other work on the machine disturbs less.
func measure(b *testing.B, name, want string, request func() string) {
	spent := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	b.Run(name, func(b *testing.B) {
		if answer := request(); !strings.Contains(answer, want) {
			b.Fatalf("%s is missing from %.500s", want, answer)
		}
		start := spent()
		var times []time.Duration
		for b.Loop() {
			sent := time.Now()
			request()
			times = append(times, time.Since(sent))
		}
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2]), "median-ns")
		b.ReportMetric(float64(times[0]), "fastest-ns")
		b.ReportMetric(float64(spent()-start)/float64(b.N), "cpu-ns/op")
	})
}

func connectTo(b *testing.B, h *host, greeting *hello) (request func(method, params string) string) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		h.serveStream(b.Context(), greeting, serverIn, serverOut)
	}()
	b.Cleanup(func() {
		_, _ = clientOut.Close(), clientIn.Close()
		<-ended
	})
	stream := wire.NewStream(framingOf(greeting.Purpose), clientIn, clientOut)
	return func(method, params string) string {
		_ = stream.Write(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params))
		answer, _ := stream.Read()
		return string(answer)
	}
}

// crowdedProject has every task linked to a function, every third dependent on another, and
// the word "timeout" in every fiftieth.
func crowdedProject(b *testing.B, count int) (*host, workspace.Root) {
	check := func(err error) {
		if b.Helper(); err != nil {
			b.Fatal(err)
		}
	}
	code, references := &fixture.Project{Files: map[string]string{}}, []string{}
	for file := range benchFiles {
		path := fmt.Sprintf("module%d.py", file)
		for function := range benchFunctions {
			name := fmt.Sprintf("step%d_%d", file, function)
			code.Files[path] += fmt.Sprintf("def %s(data):\n    rows = load_%[1]s(data, strict=True)\n    return summarise_%[1]s(rows)\n\n", name)
			references = append(references, path+"::"+name)
		}
	}
	root, err := workspace.NamedRoot(code.Commit(b))
	check(err)
	h := newHost(workspace.Options{Folders: home.Folders{Data: b.TempDir(), Cache: b.TempDir()}, Build: "bench"}, "bench")
	b.Cleanup(h.close)
	place := h.workspace.Open(root.Checkout)
	anchors, _, err := pins.Code{Checkout: place.Checkout}.Survey(b.Context(), references)
	check(err)

	random := rand.New(rand.NewPCG(1, 2))
	words := func(count int) (text string) {
		const common = "the request fails when client retries after server error so handle cache config option and add test for time output limit user"
		vocabulary := strings.Fields(common)
		for range count {
			text += vocabulary[random.IntN(len(vocabulary))] + " "
		}
		return text
	}
	export := bytes.NewBufferString(`{"type":"project","format":"xfile-tasks","version":1}` + "\n")
	for id := 1; id <= count; id++ {
		made, reference := time.Unix(1_700_000_000+int64(id)*60, 0), references[random.IntN(len(references))]
		t := tasks.Task{ID: id, UID: fmt.Sprint("uid", id), Title: words(6), Description: words(40), References: []string{reference},
			Status:   []tasks.Status{tasks.Todo, tasks.Todo, tasks.InProgress, tasks.Done, tasks.Done}[random.IntN(5)],
			Priority: tasks.Priorities()[random.IntN(3)], Tags: fmt.Sprint("area", random.IntN(20)), CreatedAt: made, UpdatedAt: made.Add(time.Duration(random.IntN(999)) * time.Hour)}
		if t.Status != tasks.Todo {
			t.Assignee = fmt.Sprint("agent", random.IntN(8))
		}
		if id%3 == 0 {
			t.DependsOn = []int{1 + random.IntN(id-1)}
		}
		if id%200 == 0 {
			t.Title += "timeout"
		} else if id%50 == 0 {
			t.Description += "timeout"
		}
		link := tasks.Link{Owner: tasks.Owner{TaskID: id}, Reference: reference, Anchors: []tasks.Anchor{anchors[reference]}}
		_, _ = fmt.Fprintf(export, "{\"type\":\"task\",%s\n{\"type\":\"link\",%s\n", ops.Encode(t)[1:], ops.Encode(link)[1:])
	}
	export.WriteString(`{"type":"end"}`)
	project, err := h.tasks.Project(b.Context(), root.Project)
	check(err)
	start := time.Now()
	_, err = project.Import(b.Context(), export)
	check(err)
	b.Logf("importing took %v", time.Since(start).Round(time.Millisecond))
	return h, root
}

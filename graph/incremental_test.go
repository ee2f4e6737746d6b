package graph_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"xfile/graph"
	"xfile/internal/fixture"
)

var steps = flag.Int("steps", 40, "edits for each fixture in TestIncrementalEqualsFresh")

func indexOf(t testing.TB, s *graph.Snapshot) *graph.Index {
	t.Helper()
	index, err := s.Index(context.Background(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

// everything writes out all that a snapshot says, positions and signatures included.
func everything(t testing.TB, s *graph.Snapshot) (lines []string) {
	t.Helper()
	index, query := indexOf(t, s), s.Query()
	for _, file := range index.Files() {
		info := query.File(file)
		if strings.Contains(info.Skipped, "failed") {
			t.Errorf("%s: %s", file, info.Skipped)
		}
		lines = append(lines, fmt.Sprint(file, info, query.IsTest(file), query.Warnings(file), index.Usage(file)))
		lines = append(lines, describeUses(query, file)...)
	}
	return append(lines, fmt.Sprint(index.Cycles()))
}

func describeUses(query *graph.Query, file string) (lines []string) {
	for _, use := range query.Uses(file) {
		lines = append(lines, fmt.Sprint(use.Path, use.Range, use.Type, use.UniqueFrom, " -> ", use.Target, use.Target.NameRange, use.Target.Signature))
		if use.Overload != nil {
			lines = append(lines, fmt.Sprint("as ", use.Overload.NameRange, use.Overload.Signature))
		}
	}
	return lines
}

// mutate makes the kind of change that people and tools make, sensible or not.
func mutate(random *rand.Rand, original, current map[string]string) (path string, text *string) {
	paths := slices.Sorted(maps.Keys(original))
	path = paths[random.IntN(len(paths))]
	lines := strings.SplitAfter(current[path], "\n")
	i, j := random.IntN(len(lines)), random.IntN(len(lines))
	switch random.IntN(9) {
	case 0:
		return path, nil
	case 1, 2:
		return path, new(original[path])
	case 3:
		return path, new(original[paths[random.IntN(len(paths))]])
	case 4:
		lines = slices.Delete(lines, i, i+1)
	case 5:
		lines[i], lines[j] = lines[j], lines[i]
	case 6:
		lines = slices.Insert(lines, i, lines[j])
	case 7:
		lines = slices.Insert(lines, 0, "\n")
	case 8:
		words := strings.FieldsFunc(current[path], func(r rune) bool { return r < 'A' || r > 'z' || r == '[' || r == ']' })
		if len(words) > 0 {
			from, to := words[random.IntN(len(words))], words[random.IntN(len(words))]
			return path, new(strings.Replace(current[path], from, to, 1))
		}
	}
	return path, new(strings.Join(lines, ""))
}

func TestIncrementalEqualsFresh(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed, project := range fixture.All(t) {
		t.Run(project.Name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			files, source := maps.Clone(project.Files), sourceOf(project.Files)
			paths := slices.Sorted(maps.Keys(project.Files))
			saved := graph.New(graph.FromFS(source), graph.Options{})
			for step := range *steps {
				runtime.GOMAXPROCS(1 + random.IntN(4))
				path, text := mutate(random, project.Files, files)
				want, under := maps.Clone(files), saved
				change := graph.Remove(path)
				if delete(want, path); text != nil {
					want[path], change = *text, graph.Edit(path, *text)
				}
				// An edit cannot empty a folder or change a settings file, as a save can.
				if random.IntN(3) == 0 && text != nil && snapshotOf(want).Query().File(path).Language != "" {
					under = saved.With(change)
				} else {
					if delete(source, path); text != nil {
						source[path] = &fstest.MapFile{Data: []byte(*text)}
					}
					saved = saved.With(saved.Changed()...)
					files, under = want, saved
				}
				// Sometimes only a little is asked, so that later steps find a partial memo.
				one := paths[random.IntN(len(paths))]
				got, fresh := describeUses(under.Query(), one), describeUses(snapshotOf(want).Query(), one)
				if random.IntN(2) == 0 {
					got, fresh = everything(t, under), everything(t, snapshotOf(want))
				}
				if diff := cmp.Diff(fresh, got); diff != "" {
					t.Fatalf("step %d, after changing %s (-fresh +incremental):\n%s", step, path, diff)
				}
			}
		})
	}
}

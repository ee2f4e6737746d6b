package graph

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"xfile/internal/code/facts"
)

// Index is a snapshot with every file resolved, which can answer who uses what. It is
// safe for concurrent use. It takes symbols from any snapshot, by their identities.
type Index struct {
	snapshot *Snapshot
	listing
	results []*result // by position in files

	// users holds, by a file's id, the files with edges into it.
	users  func() [][]user
	usage  sync.Map // path → Usage
	cycles func() *importGraph
}

// Index parses and resolves every source file. If progress is not nil, it is called after
// each step, from several goroutines; blocking in it slows the work down. A file counts as half
// done once it is parsed. While it still looks for files, total is how many it has found.
func (s *Snapshot) Index(ctx context.Context, progress func(done, total int)) (*Index, error) {
	if progress == nil {
		progress = func(int, int) {}
	}
	x := &Index{snapshot: s, listing: s.list(ctx, progress)}
	x.results = make([]*result, len(x.files))
	var halves atomic.Int64
	forEach := func(work func(i int)) {
		inParallel(len(x.files), 2, func(i int) {
			if ctx.Err() == nil {
				work(i)
				progress(int(halves.Add(1)/2), len(x.files))
			}
		})
	}
	// Neighbours need the same files, so one would often wait for what the other is parsing.
	forEach(func(i int) { s.inputByID(sourceKey(x.files[i]), x.ids[i]).parse(s.lineage) })
	forEach(func(i int) { x.results[i] = s.resolveByID(x.files[i], x.ids[i], false) })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x.users = sync.OnceValue(x.findUsers)
	x.cycles = sync.OnceValue(x.buildImportGraph)
	return x, nil
}

// Query starts a set of questions about the index's snapshot.
func (x *Index) Query() *Query { return x.snapshot.Query() }

// Files returns the source files, sorted.
func (x *Index) Files() []string { return slices.Clone(x.files) }

// Folders returns the folders that were searched for them.
func (x *Index) Folders() []string { return slices.Clone(x.folders) }

// each calls visit for every file that still existed when it was read.
func (x *Index) each(visit func(*describer)) {
	for _, r := range x.results {
		if d := describe(r); d != nil {
			visit(d)
		}
	}
}

// Totals sums up an index.
type Totals struct {
	Files, Symbols int
	// Relationships counts the uses of one file by another.
	Relationships int
	// Skipped maps the files that were not analysed to the reason.
	Skipped map[string]string
	// WithSyntaxErrors lists the files that were analysed in part.
	WithSyntaxErrors []string
}

// Totals counts what the index holds.
func (x *Index) Totals() Totals {
	t := Totals{Skipped: map[string]string{}}
	x.each(func(d *describer) {
		t.Files++
		for range d.file.Outline() {
			t.Symbols++
		}
		for i := range d.edges {
			if d.crossesFiles(i) {
				t.Relationships++
			}
		}
		reason := d.file.Text(d.file.Skipped) + d.failure // a file has at most one of them
		if reason != "" {
			t.Skipped[d.file.Path] = reason
		} else if d.file.Flags&facts.Damaged != 0 {
			t.WithSyntaxErrors = append(t.WithSyntaxErrors, d.file.Path)
		}
	})
	return t
}

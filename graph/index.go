package graph

import (
	"context"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"xfile/graph/internal/infer"
	"xfile/internal/facts"
	"xfile/internal/lang"
	"xfile/internal/lang/all"
)

// Index is a snapshot with every file resolved, which can answer who uses what. It is
// safe for concurrent use. It takes symbols from any snapshot, by their paths and names.
type Index struct {
	snapshot *Snapshot
	files    []string  // sorted
	results  []*result // by position in files
	folders  []string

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
	x := &Index{snapshot: s}
	x.list(ctx, progress)
	x.results = make([]*result, len(x.files))
	ids := make([]int32, len(x.files))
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
	forEach(func(i int) {
		key := inputKey{kind: sourceInput, path: x.files[i]}
		ids[i] = s.id(key)
		s.inputByID(key, ids[i]).parse(s.lineage)
	})
	forEach(func(i int) { x.results[i] = s.resolveByID(x.files[i], ids[i], false) })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x.users, x.cycles = sync.OnceValue(x.findUsers), sync.OnceValue(x.buildImportGraph)
	return x, nil
}

// foldersAtOnce is how many are listed between two reports of progress.
const foldersAtOnce = 128

func (x *Index) list(ctx context.Context, progress func(done, total int)) {
	r := newReader(x.snapshot)
	x.folders = []string{"."}
	for listed := 0; listed < len(x.folders) && ctx.Err() == nil; {
		batch := x.folders[listed:min(len(x.folders), listed+foldersAtOnce)]
		entries := make([][]lang.Entry, len(batch))
		inParallel(len(batch), 16, func(i int) { entries[i] = x.snapshot.input(inputKey{kind: folderInput, path: batch[i]}).entries })
		for i, folder := range batch {
			for _, entry := range entries[i] {
				x.add(r, folder, entry)
			}
		}
		if listed += len(batch); listed < len(x.folders) && len(x.files) > 0 {
			progress(0, len(x.files))
		}
	}
	slices.Sort(x.files)
}

func (x *Index) add(r *reader, folder string, entry lang.Entry) {
	switch language, _ := all.For(entry.Name); {
	case entry.IsLink:
	case entry.Kind == lang.Folder:
		if child := path.Join(folder, entry.Name); !isVendored(r, child) {
			x.folders = append(x.folders, child)
		}
	case language != nil:
		x.files = append(x.files, path.Join(folder, entry.Name))
	}
}

func isVendored(r lang.Reader, folder string) bool {
	return slices.ContainsFunc(all.Languages, func(language lang.Language) bool {
		vendored := language.Rules().Vendored
		return vendored != nil && vendored(r, folder)
	})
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
		if reason := d.file.Text(d.file.Skipped) + d.failure; reason != "" {
			t.Skipped[d.file.Path] = reason
		} else if d.file.Flags&facts.Damaged != 0 {
			t.WithSyntaxErrors = append(t.WithSyntaxErrors, d.file.Path)
		}
	})
	return t
}

func (d *describer) crossesFiles(i int) bool {
	return d.edges[i].target != 0 && d.edges[i].link != infer.Constructs && !d.isStepping(i)
}

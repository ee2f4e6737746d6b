package graph

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"xfile/internal/facts"
	"xfile/internal/lang"
)

// dependency is the part of one input that a result rests on.
type dependency struct {
	in *input
	// names are the exports of a file, the entries of a folder, or the keys of a catalog.
	names []string
	whole bool
}

// reader is a lang.Reader over a snapshot that records every dependency.
type reader struct {
	snapshot     *Snapshot
	dependencies []dependency
	byKey        map[inputKey]int
	byFile       map[*lang.File]int
}

func newReader(s *Snapshot) *reader {
	return &reader{snapshot: s, byKey: map[inputKey]int{}, byFile: map[*lang.File]int{}}
}

// use returns the dependency on an input. The pointer lasts until the next call.
func (r *reader) use(key inputKey) *dependency {
	i, ok := r.byKey[key]
	if !ok {
		in := r.snapshot.input(key)
		i = len(r.dependencies)
		r.byKey[key], r.dependencies = i, append(r.dependencies, dependency{in: in})
		if in.file != nil {
			r.byFile[in.file] = i
		}
	}
	return &r.dependencies[i]
}

func (d *dependency) add(name string) {
	if i, found := slices.BinarySearch(d.names, name); !found && !d.whole {
		d.names = slices.Insert(d.names, i, name)
	}
}

func (r *reader) Kind(file string) lang.EntryKind {
	if file == "." {
		return lang.Folder
	}
	if !fs.ValidPath(file) {
		return lang.Missing
	}
	folder, name := ".", file
	if i := strings.LastIndexByte(file, '/'); i >= 0 {
		folder, name = file[:i], file[i+1:]
	}
	d := r.use(inputKey{kind: folderInput, path: folder})
	d.add(name)
	return d.in.kindOf(name)
}

func (r *reader) List(folder string) []lang.Entry {
	if !fs.ValidPath(folder) {
		return nil
	}
	d := r.use(inputKey{kind: folderInput, path: folder})
	d.whole, d.names = true, nil
	return d.in.entries
}

func (r *reader) Source(file string) *lang.File {
	key := inputKey{kind: sourceInput, path: file}
	if _, known := r.byKey[key]; !known && r.Kind(file) != lang.RegularFile {
		return nil
	}
	return r.use(key).in.file
}

// whole returns a source file, even an ignored one, for a caller that will look at all of it.
func (r *reader) whole(file string) *lang.File {
	if !fs.ValidPath(file) || path.Ext(file) == "" {
		return nil
	}
	d := r.use(inputKey{kind: sourceInput, path: file})
	d.whole, d.names = true, nil
	return d.in.file
}

func (r *reader) Export(file *lang.File, name string) facts.ExprID {
	if i, ok := r.byFile[file]; ok {
		r.dependencies[i].add(name)
	}
	return file.Lookup(facts.Module, name)
}

func (r *reader) Exports(file *lang.File) (names []string) {
	r.Export(file, facts.NamesShape)
	for _, export := range file.Entries(file.Detail(facts.Module).Members) {
		names = append(names, file.Text(export.Name))
	}
	return names
}

func (r *reader) Config(file string, format *lang.Format) any {
	if r.Kind(file) != lang.RegularFile {
		return nil
	}
	in := r.use(inputKey{kind: settingsInput, path: file}).in
	parsed, ok := in.parsed.Load(format)
	if !ok {
		parsed, _ = in.parsed.LoadOrStore(format, format.Parse([]byte(in.version)))
	}
	return parsed
}

func (r *reader) Find(catalog *lang.Catalog, folder, name string) []string {
	d := r.use(inputKey{kind: catalogInput, path: folder, catalog: catalog})
	d.add(name)
	return d.in.built.catalog[name]
}

func (r *reader) SourceRoots() []string { return r.snapshot.options.SourceRoots }

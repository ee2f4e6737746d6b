package graph

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// dependency is the part of one input that a result rests on.
type dependency struct {
	in *input
	// names are the exports of a file, the entries of a folder, or the keys of a catalog.
	names []string
	// id numbers the input's key in the lineage.
	id int32
	// whole is set if any part of the input may have been read. There are then no names.
	whole bool
	// Of a source file, one may have read the outline, the facts, or both.
	skimmed, parsed bool
}

// reader is a lang.Reader over a snapshot that records every dependency.
type reader struct {
	snapshot     *Snapshot
	dependencies []dependency
	// byKey and byFile hold positions in dependencies.
	byKey  map[inputKey]int
	byFile map[*lang.File]int
	// lastKey and last repeat the latest entry of byKey. An import tries several names in one folder.
	lastKey inputKey
	last    int
	// With skipsUnparsed, files that have not been parsed count as missing, and are listed in skipped.
	skipsUnparsed bool
	skipped       map[string]bool
}

func newReader(s *Snapshot) *reader {
	return &reader{snapshot: s, byKey: map[inputKey]int{}, byFile: map[*lang.File]int{}}
}

// use returns the dependency on an input. The pointer lasts until the next call.
func (r *reader) use(key inputKey) *dependency {
	if key == r.lastKey && len(r.dependencies) > 0 {
		return &r.dependencies[r.last]
	}
	i, ok := r.byKey[key]
	if !ok {
		id := r.snapshot.id(key)
		in := r.snapshot.inputByID(key, id)
		i = len(r.dependencies)
		r.byKey[key] = i
		r.dependencies = append(r.dependencies, dependency{in: in, id: id})
	}
	r.lastKey = key
	r.last = i
	return &r.dependencies[i]
}

// add records that one name of the input was read, whether or not it was there.
func (d *dependency) add(name string) {
	if d.whole {
		return
	}
	if i, found := slices.BinarySearch(d.names, name); !found {
		d.names = slices.Insert(d.names, i, name)
	}
}

func (d *dependency) addWhole() {
	d.whole = true
	d.names = nil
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
	d := r.use(folderKey(folder))
	d.add(name)
	return d.in.kindOf(name)
}

func (r *reader) List(folder string) []lang.Entry {
	if !fs.ValidPath(folder) {
		return nil
	}
	return r.entries(folder)
}

// entries is List for a folder found on disk, whose name need not be valid UTF-8.
func (r *reader) entries(folder string) []lang.Entry {
	d := r.use(folderKey(folder))
	d.addWhole()
	return d.in.entries
}

func (r *reader) Source(file string) *lang.File {
	key := sourceKey(file)
	i, known := r.byKey[key]
	switch {
	case known && r.dependencies[i].parsed:
		return r.dependencies[i].in.file
	case !known && r.Kind(file) != lang.RegularFile:
		return nil
	case r.skipsUnparsed && !r.snapshot.isParsed(key):
		if r.skipped == nil {
			r.skipped = map[string]bool{}
		}
		r.skipped[file] = true
		return nil
	}
	return r.parse(key).in.file
}

func (r *reader) parse(key inputKey) *dependency {
	d := r.use(key)
	if d.parsed {
		return d
	}
	d.parsed = true
	if file := d.in.parse(r.snapshot.lineage); file != nil {
		r.byFile[file] = r.byKey[key]
	}
	return d
}

func (r *reader) Outlines(files []string) []lang.Outline {
	// Recording is not safe for concurrent use, so only the loading is done side by side.
	inParallel(len(files), 8, func(i int) { r.snapshot.input(sourceKey(files[i])) })
	outlines := make([]lang.Outline, len(files))
	for i, file := range files {
		d := r.use(sourceKey(file))
		d.skimmed = true
		outlines[i] = d.in.outline
	}
	return outlines
}

// whole returns a source file, even an ignored one, for a caller that will look at all of it.
func (r *reader) whole(file string) *lang.File {
	if !fs.ValidPath(file) || path.Ext(file) == "" {
		return nil
	}
	d := r.parse(sourceKey(file))
	d.addWhole()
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

func (r *reader) IsIgnored(file string) bool {
	ignorer, ok := r.snapshot.source.(Ignorer)
	return ok && fs.ValidPath(file) && ignorer.IsIgnored(file, false)
}

func (r *reader) Unlisted(folder string) []string {
	if ignorer, ok := r.snapshot.source.(Ignorer); ok && fs.ValidPath(folder) {
		return ignorer.Unlisted(folder)
	}
	return nil
}

func (r *reader) SourceRoots() []string { return r.snapshot.options.SourceRoots }

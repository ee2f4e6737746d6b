package graph

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"xfile/analysis"
	"xfile/internal/facts"
	"xfile/internal/lang"
	"xfile/internal/lang/all"
	"xfile/internal/text"
)

type inputKind uint8

const (
	sourceInput inputKind = iota
	settingsInput
	folderInput
	catalogInput
)

type inputKey struct {
	kind    inputKind
	path    string
	catalog *lang.Catalog
}

// owned copies the path, which may be a slice of a file's facts and keep them alive.
func (k inputKey) owned() inputKey {
	k.path = strings.Clone(k.path)
	return k
}

// input is one version of something that resolution reads.
type input struct {
	inputKey
	id int32 // -1 for an edit, which belongs to no lineage
	// edited inputs do not come from the source as they are.
	edited bool
	text   *string // of an edit; nil if it removes the file

	once   sync.Once
	loaded atomic.Bool
	stamp  atomic.Uint64
	// missing is set if the source has nothing at the path.
	missing bool
	// version identifies a file's content.
	version string

	file   *lang.File // of a source file that exists
	shapes sync.Map   // export name → facts.Shape

	parsed sync.Map // of a settings file, whose text is its version: *lang.Format → any

	entries []lang.Entry // of a folder
	under   *input       // the folder before edits

	built *result // of a catalog
}

type inputTable struct {
	mu     sync.RWMutex
	inputs []*input // by id
}

func (t *inputTable) clone() *inputTable {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return &inputTable{inputs: slices.Clone(t.inputs)}
}

// forget is for a table that nobody else has yet.
func (t *inputTable) forget(id int32) {
	if int(id) < len(t.inputs) {
		t.inputs[id] = nil
	}
}

func (t *inputTable) get(key inputKey, id int32) (in *input) {
	t.mu.RLock()
	if int(id) < len(t.inputs) {
		in = t.inputs[id]
	}
	t.mu.RUnlock()
	if in != nil {
		return in
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.inputs) <= int(id) {
		t.inputs = append(t.inputs, nil)
	}
	if t.inputs[id] == nil {
		t.inputs[id] = &input{inputKey: key.owned(), id: id}
	}
	return t.inputs[id]
}

func (in *input) load(l *lineage) {
	if in.loaded.Load() {
		return
	}
	in.once.Do(func() {
		defer in.loaded.Store(true)
		if !in.edited {
			// The stamp comes first: a write during the read then shows as a change.
			in.stamp.Store(l.source.Stamp(in.path))
		}
		switch in.kind {
		case folderInput:
			in.entries, in.missing = readFolder(l.source, in.path)
		case settingsInput:
			in.version = readSettings(l.source, in.path)
		case sourceInput:
			in.loadSource(l)
		}
	})
}

// matches reports whether the source still has what the input was read from.
func (in *input) matches(l *lineage) bool {
	in.load(l) // another goroutine may be in the middle of it
	source := l.source
	stamp := source.Stamp(in.path)
	if stamp != 0 && stamp == in.stamp.Load() {
		return true
	}
	var same bool
	switch in.kind {
	case folderInput:
		entries, missing := readFolder(source, in.path)
		same = missing == in.missing && slices.Equal(entries, in.entries)
	case settingsInput:
		same = readSettings(source, in.path) == in.version
	case sourceInput:
		same = versionOf(openSource(source, in.path)) == in.version
	}
	if same {
		in.stamp.Store(stamp)
	}
	return same
}

func readFolder(source Source, path string) (entries []lang.Entry, missing bool) {
	found, err := source.ReadDir(path)
	for _, entry := range found {
		kind := lang.RegularFile
		if entry.IsDir {
			kind = lang.Folder
		}
		entries = append(entries, lang.Entry{Name: entry.Name, Kind: kind, IsLink: entry.IsLink})
	}
	slices.SortFunc(entries, func(a, b lang.Entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries, errors.Is(err, fs.ErrNotExist)
}

func findEntry(entries []lang.Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e lang.Entry, name string) int { return strings.Compare(e.Name, name) })
}

func (in *input) kindOf(name string) lang.EntryKind {
	if i, ok := findEntry(in.entries, name); ok {
		return in.entries[i].Kind
	}
	return lang.Missing
}

func readSettings(source Source, path string) string {
	content, err := source.ReadFile(path)
	if err != nil {
		return ""
	}
	clean, _ := text.Decode(content, nil) // a binary file has no settings
	return string(clean)
}

func openSource(source Source, path string) (*analysis.File, error) {
	content, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return analysis.Open(path, content)
}

func versionOf(file *analysis.File, err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ""
	case err != nil:
		return err.Error()
	}
	return file.Key()
}

func (in *input) loadSource(l *lineage) {
	var file *analysis.File
	err := fs.ErrNotExist
	if !in.edited {
		file, err = openSource(l.source, in.path)
	} else if in.text != nil {
		file, err = analysis.OpenText(in.path, *in.text)
	}
	in.version, in.missing = versionOf(file, err), errors.Is(err, fs.ErrNotExist)
	language, _ := all.For(in.path)
	if in.missing || language == nil {
		return
	}
	var known *facts.File
	if err == nil {
		known, err = l.factsOf(file, in.version, !in.edited)
	}
	if unreadable := (*fs.PathError)(nil); errors.As(err, &unreadable) {
		err = fmt.Errorf("it cannot be read: %w", unreadable.Err)
	}
	if err != nil {
		known, _ = facts.Decode(facts.Skipped(err.Error()))
	}
	in.file = &lang.File{File: known, Path: in.path, Language: language}
}

// factsOf parses a file only if neither memory nor the store has its facts. Unsaved
// text is not stored: most of it lasts one keystroke.
func (l *lineage) factsOf(file *analysis.File, key string, store bool) (*facts.File, error) {
	if known := l.facts.get(key); known != nil {
		return known, nil
	}
	if l.options.Store != nil {
		if known, err := facts.Decode(l.options.Store.Get(key)); err == nil {
			return l.facts.put(key, known), nil
		}
	}
	var blob []byte
	var err error
	analyze := func() { blob, err = file.Analyze() }
	if l.parsed.Add(1); l.options.Guard == nil {
		analyze()
	} else if refusal := l.options.Guard(key, analyze); refusal != nil {
		return nil, refusal
	}
	if err != nil {
		return nil, err
	}
	if store && l.options.Store != nil {
		l.options.Store.Put(key, blob)
	}
	known, err := facts.Decode(blob)
	if err != nil {
		return nil, err
	}
	return l.facts.put(key, known), nil
}

// factsCache finds the facts that some snapshot still holds, without keeping any alive.
type factsCache struct{ files sync.Map }

func (c *factsCache) get(key string) *facts.File {
	if pointer, ok := c.files.Load(key); ok {
		return pointer.(weak.Pointer[facts.File]).Value()
	}
	return nil
}

func (c *factsCache) put(key string, file *facts.File) *facts.File {
	pointer := weak.Make(file)
	c.files.Store(key, pointer)
	// The cleanup must not hold the lineage, which holds the file.
	cache := weak.Make(c)
	runtime.AddCleanup(file, func(key string) {
		if c := cache.Value(); c != nil {
			c.files.CompareAndDelete(key, pointer)
		}
	}, key)
	return file
}

func (in *input) shape(name string) facts.Shape {
	shape, ok := in.shapes.Load(name)
	if !ok {
		shape, _ = in.shapes.LoadOrStore(strings.Clone(name), in.file.ShapeOf(name))
	}
	return shape.(facts.Shape)
}

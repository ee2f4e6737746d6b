// Package graph turns the facts of files into relationships between them.
//
// A Snapshot is an unchanging view of a tree of files. It is lazy: a Query about one
// file parses that file and what it needs, and an Index does the same for all files.
// Work carries over to derived snapshots for as long as what it rests on is unchanged.
package graph

import (
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"xfile/internal/code/lang"
)

// Snapshot is a view of a Source. It reads each path once, when first needed, and
// keeps to what it read. It is safe for concurrent use.
type Snapshot struct {
	*lineage
	// read holds what was read from the source. Snapshots that differ only in edits share it.
	read *table[input]
	// edits holds the files that replace the source's, by path.
	edits map[string]*input

	// derived holds the folders that edits alter, and the catalogs.
	derived table[input]
	// results holds those known to be true of this snapshot.
	results table[result]
}

// lineage is what all snapshots derived from one New share.
type lineage struct {
	source  Source
	options Options

	// parsed and resolved count the work done.
	parsed, resolved atomic.Int64
	facts            factsCache
	texts            sync.Map // path → *textSummary

	// ids numbers the inputs from 0, for the tables. idsMu guards it.
	idsMu sync.RWMutex
	ids   map[inputKey]int32

	// The latest results of edited snapshots are kept apart, so that typing in an editor
	// does not cost agents theirs.
	cleanMemo, editedMemo table[result]
	lastListing           atomic.Pointer[listing]
}

// New returns a first snapshot of a source. It reads nothing yet.
func New(source Source, options Options) *Snapshot {
	return &Snapshot{lineage: &lineage{source: source, options: options, ids: map[inputKey]int32{}}, read: &table[input]{}}
}

// Change is a difference between a snapshot and one derived from it.
type Change struct {
	path string
	// edit is nil if the path is to be read from the source again.
	edit *input
}

// Reread makes a snapshot forget what it has read at a path.
func Reread(path string) Change { return Change{path: path} }

// Edit replaces the text of a source file or a project file, or adds the file, leaving the Source alone.
// Using the same Change again does not parse the text again.
func Edit(path, text string) Change {
	return Change{path: path, edit: &input{inputKey: sourceKey(path), edited: true, text: &text}}
}

// Remove hides a file, leaving the Source alone.
func Remove(path string) Change {
	return Change{path: path, edit: &input{inputKey: sourceKey(path), edited: true}}
}

// Path returns the file or folder that the change is to.
func (c Change) Path() string { return c.path }

// Effective leaves out the edits that give a file the text which the snapshot has for it.
func (s *Snapshot) Effective(changes []Change) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool {
		if c.edit == nil || c.edit.text == nil {
			return false
		}
		c.edit.load(s.lineage)
		return c.edit.version == s.input(c.edit.inputKey).version
	})
}

// With derives a snapshot. The receiver's answers stay as they were.
func (s *Snapshot) With(changes ...Change) *Snapshot {
	next := &Snapshot{lineage: s.lineage, read: s.read, edits: maps.Clone(s.edits)}
	for _, change := range changes {
		if change.edit != nil {
			if next.edits == nil {
				next.edits = map[string]*input{}
			}
			next.edits[change.path] = change.edit
			continue
		}
		if next.read == s.read {
			next.read = s.read.clone()
		}
		next.forget(change.path)
	}
	return next
}

// forget drops all that was read at a path. The snapshot must not share what it has read yet.
func (s *Snapshot) forget(path string) {
	for _, kind := range []inputKind{sourceInput, settingsInput, folderInput} {
		if id, known := s.knownID(inputKey{kind: kind, path: path}); known {
			s.read.set(id, nil)
			s.cleanMemo.set(id, nil)
			s.editedMemo.set(id, nil)
		}
	}
}

// Changed checks everything that the snapshot has read against the source, and
// returns the changes that would bring it up to date.
func (s *Snapshot) Changed() []Change {
	var inputs []*input
	for _, in := range s.read.all() {
		inputs = append(inputs, in)
	}
	return s.changedAmong(inputs)
}

func (s *Snapshot) changedAmong(inputs []*input) []Change {
	stale := make([]bool, len(inputs))
	inParallel(len(inputs), 256, func(i int) {
		stale[i] = !inputs[i].matches(s.lineage)
	})
	var changes []Change
	for i, in := range inputs {
		if stale[i] {
			changes = append(changes, Reread(in.path))
		}
	}
	return changes
}

// Work counts how often files were parsed and resolved, by this snapshot and all that
// share its origin.
func (s *Snapshot) Work() (parsed, resolved int) { return int(s.parsed.Load()), int(s.resolved.Load()) }

func (l *lineage) knownID(key inputKey) (int32, bool) {
	l.idsMu.RLock()
	defer l.idsMu.RUnlock()
	id, ok := l.ids[key]
	return id, ok
}

// id numbers an input, so that checking a dependency does not have to hash its path.
func (l *lineage) id(key inputKey) int32 {
	if id, ok := l.knownID(key); ok {
		return id
	}
	l.idsMu.Lock()
	defer l.idsMu.Unlock()
	if _, ok := l.ids[key]; !ok {
		l.ids[key.owned()] = int32(len(l.ids))
	}
	return l.ids[key]
}

// input returns the snapshot's version of a file, folder or catalog.
func (s *Snapshot) input(key inputKey) *input { return s.inputByID(key, s.id(key)) }

// current returns the snapshot's version of a dependency from any snapshot of its lineage.
func (s *Snapshot) current(d *dependency) *input {
	if len(s.edits) == 0 && s.read.get(d.id) == d.in {
		return d.in
	}
	return s.inputByID(d.in.inputKey, d.id)
}

func (s *Snapshot) inputByID(key inputKey, id int32) *input {
	if in := s.derived.get(id); in != nil {
		return in
	}
	// Two goroutines may both derive an input; the first to finish wins.
	if key.kind == catalogInput {
		return s.derived.settle(id, &input{inputKey: key.owned(), built: s.catalog(key, id)})
	}
	edit := s.edits[key.path]
	if edit != nil && key.kind == sourceInput {
		edit.load(s.lineage)
		return edit
	}
	if edit != nil && key.kind == settingsInput {
		return s.derived.settle(id, edit.asSettings())
	}
	in := s.fromSource(key, id)
	if key.kind == folderInput && len(s.edits) > 0 {
		return s.derived.settle(id, s.withEdits(in))
	}
	return in
}

func (s *Snapshot) fromSource(key inputKey, id int32) *input {
	in := s.read.get(id)
	if in == nil {
		in = s.read.settle(id, &input{inputKey: key.owned()})
	}
	in.load(s.lineage)
	return in
}

// withEdits returns a folder with the files that edits add or remove.
func (s *Snapshot) withEdits(folder *input) *input {
	entries := folder.entries
	for file, edit := range s.edits {
		child, kind, isInside := childOnPath(folder.path, file)
		if !isInside {
			continue
		}
		name := path.Base(child)
		i, isListed := findEntry(entries, name)
		isRemoval := edit.text == nil
		switch {
		// A folder that is there but not listed is ignored, and an edit does not change that.
		case !isRemoval && !isListed && s.isAbsent(child, kind):
			entries = slices.Insert(slices.Clone(entries), i, lang.Entry{Name: name, Kind: kind})
		case isRemoval && isListed && kind == lang.RegularFile:
			entries = slices.Delete(slices.Clone(entries), i, i+1)
		}
	}
	if slices.Equal(entries, folder.entries) {
		return folder
	}
	return &input{inputKey: folder.inputKey, edited: true, entries: entries, under: folder}
}

// childOnPath returns the entry of a folder that is a file, or that has it at any depth.
func childOnPath(folder, file string) (child string, kind lang.EntryKind, isInside bool) {
	child, kind = file, lang.RegularFile
	for child != "." && path.Dir(child) != folder {
		child, kind = path.Dir(child), lang.Folder
	}
	return child, kind, child != "."
}

// isAbsent reports that the source has nothing at a path, not even something that it ignores.
func (s *Snapshot) isAbsent(path string, kind lang.EntryKind) bool {
	key := sourceKey(path)
	if kind == lang.Folder {
		key.kind = folderInput
	}
	return s.fromSource(key, s.id(key)).missing
}

package graph

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"xfile/analysis"
	"xfile/internal/base/text"
	"xfile/internal/code/lang"
)

type inputKind uint8

const (
	// sourceInput is a file that may be in a language that is analysed.
	sourceInput inputKind = iota
	// settingsInput is a project file, such as tsconfig.json.
	settingsInput
	folderInput
	// catalogInput is a table that a language builds from other inputs, such as the packages of a workspace.
	catalogInput
)

// inputKey names an input, in any version.
type inputKey struct {
	kind    inputKind
	path    string
	catalog *lang.Catalog
}

func sourceKey(path string) inputKey { return inputKey{kind: sourceInput, path: path} }
func folderKey(path string) inputKey { return inputKey{kind: folderInput, path: path} }

// owned copies the path, which may be a slice of a file's facts and keep them alive.
func (k inputKey) owned() inputKey {
	k.path = strings.Clone(k.path)
	return k
}

// input is one version of something that resolution reads.
type input struct {
	inputKey
	// edited inputs do not come from the source as they are.
	edited bool
	text   *string // of an edit; nil if it removes the file

	// The fields below are set by load. The flag lets others ask whether that is over, without waiting.
	once   sync.Once
	loaded atomic.Bool
	// stamp is the Source's, from when the input was last seen to match it.
	stamp atomic.Uint64
	// missing is set if the source has nothing at the path.
	missing bool
	// version identifies a file's content.
	version string

	// Of a source file that exists. The file is there once isParsed is set.
	language   lang.Language
	outline    lang.Outline
	unparsed   *analysis.File
	unreadable error
	parseOnce  sync.Once
	isParsed   atomic.Bool
	file       *lang.File
	shapes     sync.Map // export name → facts.Shape
	namesOnce  sync.Once
	names      wordSet

	parsed sync.Map // of a settings file, whose text is its version: *lang.Format → any

	entries []lang.Entry // of a folder
	under   *input       // the folder before edits

	built *result // of a catalog
}

// load reads the input, the first time that it is called.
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
			in.entries, in.missing, in.unreadable = readFolder(l.source, in.path)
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
		entries, missing, err := readFolder(source, in.path)
		isAsReadable := (err == nil) == (in.unreadable == nil)
		same = missing == in.missing && isAsReadable && slices.Equal(entries, in.entries)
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

func readFolder(source Source, path string) (entries []lang.Entry, missing bool, failure error) {
	found, err := source.ReadDir(path)
	for _, entry := range found {
		kind := lang.RegularFile
		if entry.IsDir {
			kind = lang.Folder
		}
		entries = append(entries, lang.Entry{Name: entry.Name, Kind: kind, IsLink: entry.IsLink})
	}
	slices.SortFunc(entries, func(a, b lang.Entry) int { return cmp.Compare(a.Name, b.Name) })
	if errors.Is(err, fs.ErrNotExist) {
		return entries, true, nil
	}
	return entries, false, err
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

// versionOf gives a file that cannot be read a version too, so that a change of the reason is noticed.
func versionOf(file *analysis.File, err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ""
	case err != nil:
		return err.Error()
	}
	return file.Key()
}

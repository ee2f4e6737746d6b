package tasks

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

const (
	formatName    = "xfile-tasks"
	formatVersion = 1
)

// archive is all of a project's data, on its way in or out.
type archive struct {
	header
	tasks       []Task
	entries     []Entry
	entities    []Entity
	entityLinks []EntityLink
	links       []Link
	snippets    []Snippet
	tombstones  []tombstone

	// labels are what another program calls the tasks, if its ids are not numbers.
	labels map[int]string
	notes  []string
}

func (a *archive) isForeign() bool { return a.Format != formatName }

func (a *archive) hasTextIDs() bool { return a.labels != nil }

type header struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Name    string   `json:"name,omitempty"`
	Path    string   `json:"path"`
	Last    counters `json:"last_ids"`
}

func (tx *transaction) archive(info ProjectInfo) *archive {
	a := &archive{
		header:      header{Format: formatName, Version: formatVersion, Name: info.Name, Path: info.Path},
		tasks:       taskRows.all(tx, "ORDER BY t.id"),
		entries:     entryRows.all(tx, "ORDER BY t.id"),
		entities:    entityRows.all(tx, "ORDER BY t.id"),
		entityLinks: entityLinkRows.all(tx, "ORDER BY t.id"),
		links:       tx.links(""),
		snippets:    snippetRows.all(tx, "ORDER BY t.name"),
		tombstones:  tombstones.all(tx, "ORDER BY t.uid"),
	}
	if s := states.one(tx, ""); s != nil {
		a.Last = s.last
	}
	return a
}

// Export writes all of a project's data as JSON Lines, deleted tasks included.
func (p *Project) Export(ctx context.Context, w io.Writer) error {
	a, err := read(ctx, p, func(tx *transaction) (*archive, error) { return tx.archive(p.Info), nil })
	if err != nil {
		return err
	}
	return a.write(w)
}

// section is the lines of one type.
type section struct {
	name  string
	write func(*bufio.Writer)
	read  func(line []byte) error
	// prune drops the records that read would refuse.
	prune func()
}

func sectionOf[T any](name string, all *[]T, check func(*T) error) section {
	return section{
		name: name,
		write: func(w *bufio.Writer) {
			for i := range *all {
				writeLine(w, name, &(*all)[i])
			}
		},
		read: func(line []byte) error {
			var record T
			if err := json.Unmarshal(line, &record); err != nil {
				return err
			}
			err := check(&record)
			*all = append(*all, record)
			return err
		},
		prune: func() {
			*all = slices.DeleteFunc(*all, func(record T) bool { return check(&record) != nil })
		},
	}
}

func writeLine(w *bufio.Writer, kind string, record any) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(record)                  // records are plain data
	fields := bytes.TrimSpace(line.Bytes()[1:]) // without the opening brace, so that the type can come first
	// An export may go to a terminal. Flush reports a failure.
	_, _ = fmt.Fprintf(w, `{"type":%q,%s`+"\n", kind, text.EscapeControls(string(fields)))
}

func (a *archive) sections() []section {
	return []section{
		sectionOf("task", &a.tasks, checkArchivedTask),
		sectionOf("entry", &a.entries, checkArchivedEntry),
		sectionOf("entity", &a.entities, checkArchivedEntity),
		sectionOf("entity_link", &a.entityLinks, checkArchivedEntityLink),
		sectionOf("link", &a.links, checkArchivedLink),
		sectionOf("snippet", &a.snippets, checkArchivedSnippet),
		sectionOf("purged", &a.tombstones, checkArchivedTombstone),
	}
}

func (a *archive) write(to io.Writer) error {
	w := bufio.NewWriterSize(to, 64<<10)
	writeLine(w, "project", a.header)
	for _, s := range a.sections() {
		s.write(w)
	}
	_, _ = w.WriteString(`{"type":"end"}` + "\n")
	return w.Flush()
}

// typeOf spares a line that starts as we write it from being decoded twice.
func typeOf(record []byte) (string, error) {
	if rest, isOurs := bytes.CutPrefix(record, []byte(`{"type":"`)); isOurs {
		if kind, _, _ := bytes.Cut(rest, []byte(`"`)); !bytes.ContainsRune(kind, '\\') {
			return string(kind), nil
		}
	}
	var line struct{ Type string }
	err := json.Unmarshal(record, &line)
	return line.Type, err
}

// readArchive reads our own export, whose first record is the header.
func readArchive(records []record) (*archive, error) {
	a := &archive{}
	if err := json.Unmarshal(records[0].json, &a.header); err != nil {
		return nil, records[0].errorAtLine(err)
	}
	if a.Version > formatVersion {
		const message = "the export has format version %d, and this xfile knows only up to %d"
		return nil, fault.New(fault.NewerDatabase, message, a.Version, formatVersion).Suggest("Upgrade xfile.")
	}
	if a.Last.highest() > maxID {
		return nil, records[0].errorAtLine(invalid("last_ids", "must not be over %d", maxID))
	}
	readers := map[string]func([]byte) error{}
	for _, s := range a.sections() {
		readers[s.name] = s.read
	}
	ended := false
	for _, r := range records[1:] {
		kind, err := typeOf(r.json)
		switch {
		case err != nil:
		case kind == "end":
			ended = true
		case kind == "project":
			err = invalid("type", "starts a second export; import them one at a time")
		case readers[kind] == nil:
			err = invalid("type", "%q is not one that xfile exports", kind)
		default:
			err = readers[kind](r.json)
		}
		if err != nil {
			return nil, r.errorAtLine(err)
		}
	}
	if !ended {
		return nil, badImport(`the export is cut short: it has no line {"type":"end"}`)
	}
	return a, a.checkUnique()
}

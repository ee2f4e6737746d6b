package tasks

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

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

type header struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Name    string   `json:"name,omitempty"`
	Path    string   `json:"path"`
	Last    counters `json:"last_ids"`
}

func (tx *transaction) archive(info ProjectInfo) *archive {
	a := &archive{header: header{Format: formatName, Version: formatVersion, Name: info.Name, Path: info.Path},
		tasks: taskRows.all(tx, "ORDER BY t.id"), entries: entryRows.all(tx, "ORDER BY t.id"),
		entities: entityRows.all(tx, "ORDER BY t.id"), entityLinks: entityLinkRows.all(tx, "ORDER BY t.id"),
		links: tx.links(""), snippets: snippetRows.all(tx, "ORDER BY t.name"), tombstones: tombstones.all(tx, "ORDER BY t.uid")}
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
	return section{name, func(w *bufio.Writer) {
		for i := range *all {
			writeLine(w, name, &(*all)[i])
		}
	}, func(line []byte) error {
		var record T
		if err := json.Unmarshal(line, &record); err != nil {
			return err
		}
		err := check(&record)
		*all = append(*all, record)
		return err
	}, func() {
		*all = slices.DeleteFunc(*all, func(record T) bool { return check(&record) != nil })
	}}
}

func writeLine(w *bufio.Writer, kind string, record any) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(record) // records are plain data
	fields := bytes.TrimSpace(line.Bytes()[1:])
	// An export may go to a terminal. Flush reports a failure.
	_, _ = fmt.Fprintf(w, `{"type":%q,%s`+"\n", kind, text.EscapeControls(string(fields)))
}

func (a *archive) sections() []section {
	return []section{
		sectionOf("task", &a.tasks, func(t *Task) error {
			t.Version = min(t.Version, maxID)
			return cmp.Or(checkTimes(&t.CreatedAt, &t.UpdatedAt, &t.CompletedAt, &t.DeletedAt), checkIdentity(t.ID, t.UID, t.CreatedAt), t.clean().check())
		}),
		sectionOf("entry", &a.entries, func(e *Entry) error {
			return cmp.Or(checkTimes(&e.At), checkIdentity(e.ID, e.UID, e.At), checkChoice("kind", e.Kind, []Kind{Comment, History, Activity}), checkText("author", e.Author, maxName),
				checkText("subject", e.Subject, maxName), checkText("old", e.Old, maxStoredText), checkText("text", e.Text, maxStoredText))
		}),
		sectionOf("entity", &a.entities, func(e *Entity) error {
			return cmp.Or(checkTimes(&e.CreatedAt, &e.UpdatedAt, &e.DeletedAt), checkIdentity(e.ID, e.UID, e.CreatedAt), e.check())
		}),
		sectionOf("entity_link", &a.entityLinks, func(l *EntityLink) error {
			return cmp.Or(checkTimes(&l.CreatedAt, &l.DeletedAt), checkIdentity(l.ID, "none", l.CreatedAt), checkText("created_by", l.CreatedBy, maxName))
		}),
		sectionOf("link", &a.links, func(l *Link) (err error) {
			for _, a := range l.Anchors {
				err = cmp.Or(err, checkText("anchors", a.Path+a.Name+a.Kind+a.Fingerprint+a.Evidence, maxStoredText))
			}
			return err
		}),
		sectionOf("snippet", &a.snippets, func(s *Snippet) error { return cmp.Or(checkTimes(&s.UpdatedAt), s.check()) }),
		sectionOf("purged", &a.tombstones, func(t *tombstone) error {
			return cmp.Or(checkTimes(&t.DeletedAt), checkIdentity(t.ID, t.UID, t.DeletedAt))
		}),
	}
}

const (
	// maxStoredText is above anything that the rules let xfile write, such as the history of a long list.
	maxStoredText = 2 << 20
	maxID         = 1 << 30
)

// checkTimes rounds times as the store does. It refuses those that the store would take for none, or that JSON cannot spell.
func checkTimes(times ...*time.Time) error {
	for _, t := range times {
		if *t = t.UTC().Truncate(time.Millisecond); !t.IsZero() && (t.UnixMilli() <= 0 || t.Year() > 9999) {
			return invalid("the time", "must be after the start of 1970, and before the year 10000")
		}
	}
	return nil
}

func checkIdentity(id int, uid string, at time.Time) error {
	switch {
	case id < 1 || id > maxID:
		return invalid("id", "must be from 1 to %d", maxID)
	case at.IsZero():
		return invalid("the time", "is missing")
	}
	return checkRequired("uid", uid, maxName)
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

// readArchive reads our own export, of which first is the header.
func readArchive(records []record) (*archive, error) {
	a := &archive{}
	if err := json.Unmarshal(records[0].json, &a.header); err != nil {
		return nil, records[0].errorAtLine(err)
	}
	if a.Version > formatVersion {
		return nil, fault.New(fault.NewerDatabase, "the export has format version %d, and this xfile knows only up to %d", a.Version, formatVersion).Suggest("Upgrade xfile.")
	}
	if a.Last.highest() > maxID {
		return nil, records[0].errorAtLine(invalid("last_ids", "must not be over %d", maxID))
	}
	readers, ended := map[string]func([]byte) error{}, false
	for _, s := range a.sections() {
		readers[s.name] = s.read
	}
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

// checkUnique lets entries repeat, as two equal comments from another program do.
func (a *archive) checkUnique() error {
	return cmp.Or(unique("task", a.tasks, func(t Task) (int, string) { return t.ID, t.UID }),
		unique("entity", a.entities, func(e Entity) (int, string) { return e.ID, e.UID }))
}

func unique[T any](noun string, all []T, identity func(T) (int, string)) error {
	ids, uids := map[int]bool{}, map[string]bool{}
	for _, item := range all {
		id, uid := identity(item)
		if ids[id] || uids[uid] {
			return badImport("the export has the %s %d, or its uid, twice", noun, id)
		}
		ids[id], uids[uid] = true, true
	}
	return nil
}

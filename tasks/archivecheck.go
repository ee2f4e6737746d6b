package tasks

import (
	"cmp"
	"time"
)

// An archive may have been edited, or salvaged from a damaged file, so each record is checked as it is read.
// The checks also put a record into the form in which it is stored.

func checkArchivedTask(t *Task) error {
	t.Version = min(t.Version, maxID)
	t.clean()
	return cmp.Or(
		checkTimes(&t.CreatedAt, &t.UpdatedAt, &t.CompletedAt, &t.DeletedAt),
		checkIdentity(t.ID, t.UID, t.CreatedAt),
		t.check(),
	)
}

func checkArchivedEntry(e *Entry) error {
	return cmp.Or(
		checkTimes(&e.At),
		checkIdentity(e.ID, e.UID, e.At),
		checkChoice("kind", e.Kind, []Kind{Comment, History, Activity}),
		checkText("author", e.Author, maxName),
		checkText("subject", e.Subject, maxName),
		checkText("old", e.Old, maxStoredText),
		checkText("text", e.Text, maxStoredText),
	)
}

func checkArchivedEntity(e *Entity) error {
	return cmp.Or(
		checkTimes(&e.CreatedAt, &e.UpdatedAt, &e.DeletedAt),
		checkIdentity(e.ID, e.UID, e.CreatedAt),
		e.check(),
	)
}

func checkArchivedEntityLink(l *EntityLink) error {
	return cmp.Or(
		checkTimes(&l.CreatedAt, &l.DeletedAt),
		checkIdentity(l.ID, "none", l.CreatedAt), // a link has no uid
		checkText("created_by", l.CreatedBy, maxName),
	)
}

func checkArchivedLink(l *Link) error {
	for _, a := range l.Anchors {
		if err := checkText("anchors", a.Path+a.Name+a.Kind+a.Fingerprint+a.Evidence, maxStoredText); err != nil {
			return err
		}
	}
	return nil
}

func checkArchivedSnippet(s *Snippet) error { return cmp.Or(checkTimes(&s.UpdatedAt), s.check()) }

func checkArchivedTombstone(t *tombstone) error {
	return cmp.Or(checkTimes(&t.DeletedAt), checkIdentity(t.ID, t.UID, t.DeletedAt))
}

const (
	// maxStoredText is above anything that the rules let xfile write, such as the history of a long list.
	maxStoredText = 2 << 20
	maxID         = 1 << 30
)

// checkTimes rounds times as the store does. It refuses those that the store would take for none, or that JSON cannot spell.
func checkTimes(times ...*time.Time) error {
	for _, t := range times {
		*t = t.UTC().Truncate(time.Millisecond)
		isInRange := t.UnixMilli() > 0 && t.Year() <= 9999
		if !t.IsZero() && !isInRange {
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

// checkUnique lets entries repeat, as two equal comments from another program do.
func (a *archive) checkUnique() error {
	return cmp.Or(unique("task", a.tasks, func(t Task) (int, string) { return t.ID, t.UID }),
		unique("entity", a.entities, func(e Entity) (int, string) { return e.ID, e.UID }))
}

func unique[T any](noun string, all []T, identity func(T) (int, string)) error {
	ids := map[int]bool{}
	uids := map[string]bool{}
	for _, item := range all {
		id, uid := identity(item)
		if ids[id] || uids[uid] {
			return badImport("the export has the %s %d, or its uid, twice", noun, id)
		}
		ids[id] = true
		uids[uid] = true
	}
	return nil
}

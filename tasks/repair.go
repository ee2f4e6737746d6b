package tasks

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/base/text"
	"xfile/tasks/internal/database"
)

// Repair makes a damaged database anew from what is readable in it, and takes what is not from the
// latest backup. It keeps the damaged file. A sound database is left alone, and gives no Damaged.
func (r *Registry) Repair(ctx context.Context, id string) (Recovery, error) {
	info, err := r.infoOf(ctx, id)
	if err != nil {
		return Recovery{}, err
	}
	result := Recovery{Notes: []string{}}
	isRebuilt, err := r.rebuild(ctx, info, &result, func(tx *transaction, saved contents) error {
		if saved.archive == nil {
			_, missing := r.openListed(info)
			return missing
		}
		result.Backup = r.fillFromBackup(ctx, info, saved)
		saved.noteLosses()
		return tx.load(ctx, info, saved, &result)
	})
	if err != nil {
		return Recovery{}, err
	}
	if isRebuilt {
		r.signal.raise()
		return result, nil
	}
	result.Tasks, err = read(ctx, r.open(info), func(tx *transaction) (int, error) {
		return database.Value[int](tx.Tx, "SELECT count(*) FROM tasks WHERE project = {project}"), nil
	})
	return result, err
}

// salvage returns the records in a database's file that are whole, and obey the rules.
func salvage(ctx context.Context, info ProjectInfo, path string) (saved contents, err error) {
	err = database.Salvage(ctx, path, projectSchema, ownKey, func(inner *database.Tx) error {
		saved = (&transaction{Tx: inner}).contents(info)
		return nil
	})
	if err != nil {
		return saved, err
	}
	if saved.Last.highest() > maxID {
		saved.state = nil
		saved.Last = counters{}
	}
	for _, s := range saved.sections() {
		s.prune()
	}
	for i := range saved.links {
		saved.links[i].Anchors = slices.Compact(saved.links[i].Anchors) // a page that was freed may repeat one
	}
	saved.dropPurged()
	return saved, nil
}

// dropPurged undoes what a freed page or a backup has brought back.
func (a *archive) dropPurged() {
	purged := byKey(a.tombstones, func(t tombstone) string { return t.UID })
	wasPurged := map[int]bool{}
	a.tasks = slices.DeleteFunc(a.tasks, func(t Task) bool {
		wasPurged[t.ID] = purged[t.UID].UID != ""
		return wasPurged[t.ID]
	})
	a.entries = slices.DeleteFunc(a.entries, func(e Entry) bool { return wasPurged[e.TaskID] })
	a.entities = slices.DeleteFunc(a.entities, func(e Entity) bool { return purged[e.UID].UID != "" })
}

// fillFromBackup adds the records that only the latest backup has, and returns its file if it could be used.
func (r *Registry) fillFromBackup(ctx context.Context, info ProjectInfo, saved contents) string {
	latest := r.latestBackup(info.ID)
	if !latest.isOfCurrentTasks() {
		return ""
	}
	older, err := r.readBackup(ctx, info, latest.Path)
	if err != nil {
		saved.note("%v", err)
		return ""
	}
	olderTasks := byKey(older.tasks, func(t Task) int { return t.ID })
	for i, t := range saved.tasks {
		earlier, isThere := olderTasks[t.ID]
		if isThere && earlier.UID != t.UID {
			saved.note("the backup %s is of other tasks, and was not used", latest.Path)
			return ""
		}
		start, isCut := strings.CutSuffix(t.Description, database.LostText)
		if isCut && strings.HasPrefix(earlier.Description, start) {
			saved.tasks[i].Description = cmp.Or(earlier.Description, t.Description)
		}
	}
	readable := byKey(saved.tasks, func(t Task) int { return t.ID })
	saved.addMissing(older)
	saved.dropPurged()
	var filled []int
	for _, t := range saved.tasks {
		if readable[t.ID].ID == 0 {
			filled = append(filled, t.ID)
		}
	}
	if len(filled) > 0 {
		saved.note("as in the backup, without any later change: %s", listTasks(filled))
	}
	return latest.Path
}

// addMissing adds the records that only another archive of the same project has.
func (a *archive) addMissing(other *archive) {
	a.tasks = union(a.tasks, other.tasks, func(t Task) int { return t.ID })
	a.entries = union(a.entries, other.entries, func(e Entry) int { return e.ID })
	a.entities = union(a.entities, other.entities, func(e Entity) int { return e.ID })
	a.entityLinks = union(a.entityLinks, other.entityLinks, EntityLink.ends)
	a.links = union(a.links, other.links, Link.key)
	a.snippets = union(a.snippets, other.snippets, func(s Snippet) string { return s.Name })
	a.tombstones = union(a.tombstones, other.tombstones, func(t tombstone) string { return t.UID })
	a.Last = a.Last.atLeast(other.Last)
}

// union adds to some records those of others whose keys they lack.
func union[T any, Key comparable](ours, others []T, key func(T) Key) []T {
	known := byKey(ours, key)
	for _, other := range others {
		if _, isKnown := known[key(other)]; !isKnown {
			ours = append(ours, other)
		}
	}
	return ours
}

// noteLosses says what is missing, as far as that can be known, and drops what belonged to it.
func (c contents) noteLosses() {
	isAccountedFor := map[int]bool{}
	var cut, lost []int
	for _, t := range c.tasks {
		isAccountedFor[t.ID] = true
		if strings.HasSuffix(t.Description, database.LostText) {
			cut = append(cut, t.ID)
		}
	}
	// A task's history starts when it is created, and goes when it is purged.
	orphans := 0
	for _, e := range c.entries {
		if !isAccountedFor[e.TaskID] {
			lost = append(lost, e.TaskID)
			orphans++
		}
	}
	c.entries = slices.DeleteFunc(c.entries, func(e Entry) bool { return !isAccountedFor[e.TaskID] })
	for _, t := range c.tombstones {
		isAccountedFor[t.ID] = true
	}
	slices.Sort(lost)
	lost = slices.Compact(lost)
	for _, id := range lost {
		isAccountedFor[id] = true
		c.Last.Task = max(c.Last.Task, min(id, maxID))
	}
	if len(lost) > 0 {
		c.note("lost, with %s of history or comments: %s", text.Count(orphans, "line"), listTasks(lost))
	}
	if len(cut) > 0 {
		c.note("the end of the description is lost: %s", listTasks(cut))
	}
	if unknown := c.Last.Task - len(isAccountedFor); unknown > 0 {
		c.note("%s that the project gave out left no trace: those tasks are lost, unless a restore or an import skipped them",
			text.Count(unknown, "task number"))
	}
	if gaps := c.Last.Entry - len(c.entries) - orphans; gaps > 0 {
		c.note("up to %s of history or comments may be lost", text.Count(gaps, "line"))
	}
	if gaps := c.Last.Entity - len(c.entities); gaps > 0 {
		c.note("entities that may be lost: up to %d", gaps)
	}
	if c.state == nil {
		c.note("the project's counters were unreadable, so its newest tasks may be lost without a trace")
	}
}

// listTasks words some ids, as in "#4, #7 and 20 more".
func listTasks(ids []int) string {
	const most = 30
	var words []string
	for _, id := range ids[:min(len(ids), most)] {
		words = append(words, "#"+strconv.Itoa(id))
	}
	if len(ids) > most {
		return strings.Join(words, ", ") + " and " + strconv.Itoa(len(ids)-most) + " more"
	}
	return strings.Join(words, ", ")
}

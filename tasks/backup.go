package tasks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/atomicfile"
	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// A backup is an export. Making one reads every row, so damage cannot creep into the backups unseen.

// BackupKind says why a backup was made. Only routine ones are ever removed.
type BackupKind string

// The kinds.
const (
	Routine        BackupKind = "routine"
	Manual         BackupKind = "manual"
	BeforeRestore  BackupKind = "before-restore"
	BeforeDeletion BackupKind = "before-deletion"
	// OfTeam is a manual one of the tasks on a team's server.
	OfTeam BackupKind = "team"
)

// Backup is a file with all of a project's tasks as they once were.
type Backup struct {
	Path  string
	Kind  BackupKind
	At    time.Time
	Bytes int64
}

// isOfCurrentTasks is false for one of tasks that were then replaced, or are elsewhere.
func (b Backup) isOfCurrentTasks() bool { return b.Kind == Routine || b.Kind == Manual }

// isInFuture reports one from a clock that ran ahead, which must not pass for the latest.
func (b Backup) isInFuture() bool { return time.Until(b.At) > backupInterval }

const (
	backupInterval = time.Hour
	// backupPause is how long after a failure a routine backup is tried again.
	backupPause = time.Minute
	// Rotation keeps the latest routine backups, and the last of each of the latest days and weeks that have any.
	keptLatest = 6
	keptDays   = 7
	keptWeeks  = 4
)

// backupName has no kind for BeforeDeletion, as in the first release.
var backupName = regexp.MustCompile(`^(\d{8}T\d{6}\.\d{3})(?:-([a-z-]+))?\.jsonl$`)

func backupPrefix(id string) string { return "project_" + id + "-" }

func (r *Registry) writeBackup(id string, kind BackupKind, at time.Time, a *archive) (string, error) {
	name := backupPrefix(id) + at.UTC().Format(database.TimeInNames)
	if kind != BeforeDeletion {
		name += "-" + string(kind)
	}
	path := filepath.Join(r.backups(), name+".jsonl")
	if err := atomicfile.WriteDurably(path, func(draft *os.File) error { return a.write(draft) }); err != nil {
		return "", err
	}
	return path, nil
}

// Backups lists those of the project with an id, the newest first. It needs no database.
func (r *Registry) Backups(id string) (all []Backup, err error) {
	entries, err := os.ReadDir(r.backups())
	if err != nil && exists(r.backups()) {
		return nil, fault.New(fault.Unreadable, "the backups cannot be listed: %v", err).
			Suggest("Check that it is a folder that you may read.")
	}
	for _, entry := range entries {
		rest, isOurs := strings.CutPrefix(entry.Name(), backupPrefix(id))
		match := backupName.FindStringSubmatch(rest)
		if !isOurs || match == nil {
			continue
		}
		at, badTime := time.Parse(database.TimeInNames, match[1])
		info, gone := entry.Info()
		if badTime != nil || gone != nil {
			continue
		}
		kind := BackupKind(match[2])
		if kind == "" {
			kind = BeforeDeletion
		}
		all = append(all, Backup{filepath.Join(r.backups(), entry.Name()), kind, at, info.Size()})
	}
	slices.Reverse(all)
	return all, nil
}

// latestBackup returns the newest of a project's own tasks, or the zero value.
func (r *Registry) latestBackup(id string) Backup {
	all, _ := r.Backups(id) // whoever lists them is told
	for _, backup := range all {
		if backup.Kind != OfTeam && !backup.isInFuture() {
			return backup
		}
	}
	return Backup{}
}

// BackUp writes a backup of a project's tasks, also of a team's, to the registry's folder. It returns the file.
func (r *Registry) BackUp(ctx context.Context, p *Project) (string, error) {
	if p.Team != "" {
		return r.backUp(ctx, p, OfTeam)
	}
	return r.backUp(ctx, p, Manual)
}

func (r *Registry) backUp(ctx context.Context, p *Project, kind BackupKind) (string, error) {
	at := time.Now()
	a, err := read(ctx, p, func(tx *transaction) (*archive, error) { return tx.archive(p.Info), nil })
	if err != nil {
		return "", err
	}
	path, err := r.writeBackup(p.Info.ID, kind, at, a)
	if err != nil {
		return "", fault.New(fault.Unavailable, "no backup could be written: %v", err).
			Suggest("Make room on the disk, or write one elsewhere with `xfile task export FILE`.")
	}
	return path, nil
}

// backUpIfDue makes a routine backup if the tasks have changed since the last one, and that is old
// enough. A failure is no reason to fail the call that it comes with.
func (r *Registry) backUpIfDue(ctx context.Context, p *Project) {
	id := p.Info.ID
	if known, isKnown := r.lastBackups.Load(id); isKnown && !r.isBackupDue(id, known.(time.Time)) {
		return
	}
	if latest := r.latestBackup(id); latest.isOfCurrentTasks() && !r.isBackupDue(id, latest.At) {
		r.lastBackups.Store(id, latest.At)
		return
	}
	if isUnused, err := p.isUnused(ctx); err == nil && !isUnused {
		r.backUpRoutinely(ctx, p)
	}
}

func (r *Registry) isBackupDue(id string, last time.Time) bool {
	if time.Since(last).Abs() < backupInterval {
		return false
	}
	file, err := os.Stat(r.databasePath(id))
	wasClockSetBack := last.After(time.Now())
	return err == nil && (file.ModTime().After(last) || wasClockSetBack)
}

func (r *Registry) backUpRoutinely(ctx context.Context, p *Project) {
	id := p.Info.ID
	now := time.Now()
	r.lastBackups.Store(id, now) // at once, so that other calls do not start one too
	if _, err := r.backUp(ctx, p, Routine); err != nil {
		r.lastBackups.Store(id, now.Add(backupPause-backupInterval)) // so that the next is due after backupPause
		return
	}
	all, _ := r.Backups(id)
	for _, backup := range expiredBackups(all) {
		_ = os.Remove(backup.Path) // the next rotation tries again
	}
}

// expiredBackups returns the routine backups that rotation does not keep, of some that have the newest first.
func expiredBackups(all []Backup) (unwanted []Backup) {
	count := 0
	days := map[string]bool{}
	weeks := map[string]bool{}
	for _, backup := range all {
		if backup.Kind != Routine || backup.isInFuture() {
			continue
		}
		count++
		isLastOfDay := addPeriod(days, backup.At.Format(time.DateOnly), keptDays)
		isLastOfWeek := addPeriod(weeks, fmt.Sprint(backup.At.ISOWeek()), keptWeeks)
		if count > keptLatest && !isLastOfDay && !isLastOfWeek {
			unwanted = append(unwanted, backup)
		}
	}
	return unwanted
}

// addPeriod adds a period to a set of at most limit, and reports whether it was new there.
func addPeriod(periods map[string]bool, period string, limit int) bool {
	if periods[period] || len(periods) >= limit {
		return false
	}
	periods[period] = true
	return true
}

package attempts

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/base/userconfig"
	"xfile/tasks"
)

const recordVersion = 1

// Manager acts for one client, whose environment all programs get.
type Manager struct {
	Folders home.Folders
	Tasks   *tasks.Registry
	Env     userconfig.Env
	// Author is who the tasks' history names.
	Author string

	// gitEnv holds more variables for git.
	gitEnv []string
}

// An attempt's folder is attempts/PROJECT/TASK.ID, so that listing a project's tells which tasks have any.
func (m *Manager) folder(parts ...string) string {
	return filepath.Join(append([]string{m.Folders.Data, "attempts"}, parts...)...)
}

func (a *Attempt) lockFile() string { return filepath.Join(a.home, "lock") }

// gitLockFile is held by a git command that changes something for the attempt.
func (a *Attempt) gitLockFile() string { return filepath.Join(a.home, "git-lock") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// load returns an attempt with Damage if its record cannot be used. It returns nil for
// a folder that has neither record nor runs, as at the very start and the very end of an attempt.
func (m *Manager) load(home string) *Attempt {
	a := &Attempt{home: home}
	hasRun := a.hasRun() // before the record is read, since a run is recorded before it starts
	path := filepath.Join(home, "attempt.json")
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !hasRun {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(content, a)
	}
	if a.Version > recordVersion {
		return m.salvage(home, fault.New(fault.NewerDatabase, "%s was written by a newer xfile", path).Suggest("Upgrade xfile."))
	}
	if err == nil {
		err = a.validate(hasRun)
	}
	if err != nil {
		return m.salvage(home, fault.New(fault.Unreadable, "the attempt's record is damaged: %s cannot be read: %v", path, err))
	}
	return a
}

// save replaces the record in one step that survives a power cut.
func (a *Attempt) save() error {
	a.Version, a.UpdatedAt = recordVersion, now()
	encoded, _ := json.MarshalIndent(a, "", "  ") // it is plain data
	path := filepath.Join(a.home, "attempt.json")
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		_, err = file.Write(encoded)
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(path+".new", path)
	}
	if err != nil {
		return fault.New(fault.Unavailable, "the attempt's record cannot be written: %v", err).Suggest("Check that the disk has room.")
	}
	return nil
}

// recordFolders returns the folders of a project's attempts or, for "", of all.
func (m *Manager) recordFolders(projectID string) (all []string) {
	if m.Folders.Data == "" {
		return nil
	}
	entries, _ := os.ReadDir(m.folder(projectID)) // there are none until the first
	for _, entry := range entries {
		if entry.IsDir() && projectID == "" {
			all = append(all, m.recordFolders(entry.Name())...)
		} else if entry.IsDir() {
			all = append(all, m.folder(projectID, entry.Name()))
		}
	}
	return all
}

func (m *Manager) loadAll(folders []string) (all []*Attempt) {
	for _, home := range folders {
		if a := m.load(home); a != nil {
			all = append(all, a)
		}
	}
	slices.SortFunc(all, func(a, b *Attempt) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return all
}

// List returns a project's attempts, or for "" all, newest first. Damaged ones are among them.
func (m *Manager) List(projectID string) []*Attempt { return m.loadAll(m.recordFolders(projectID)) }

// ByTask returns a function that lists the attempts of a project's task, given its uid, newest first.
func (m *Manager) ByTask(projectID string) func(taskUID string) []*Attempt {
	byTask := map[string][]string{}
	for _, folder := range m.recordFolders(projectID) {
		task, _, _ := strings.Cut(filepath.Base(folder), ".")
		byTask[task] = append(byTask[task], folder)
	}
	return func(taskUID string) []*Attempt {
		if len(byTask) == 0 {
			return nil
		}
		return m.loadAll(byTask[home.ShortName(taskUID)])
	}
}

// Get takes an id, or a start of one that is unique. A damaged record is an error.
func (m *Manager) Get(id string) (*Attempt, error) {
	a, err := m.find(id)
	if err == nil && a.Damage != nil {
		return nil, a.Damage
	}
	return a, err
}

func (m *Manager) find(id string) (*Attempt, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	differs := func(home string) bool { return len(id) < 4 || !strings.Contains(filepath.Base(home), "."+id) }
	found := m.loadAll(slices.DeleteFunc(m.recordFolders(""), differs))
	switch len(found) {
	case 0:
		return nil, fault.New(fault.NotFound, "there is no attempt %q on this machine", text.Shorten(id, 80)).With("field", "workspace_id").
			Suggest("Pass the workspace_id that starting it gave. `xfile attempt list` shows them.")
	case 1:
		return found[0], nil
	}
	return nil, fault.New(fault.InvalidArgument, "%d attempts' ids start with %s", len(found), id).With("field", "workspace_id").
		Suggest("Give more of the id.")
}

// At returns the attempt that has a folder as a worktree, or as the folder of its worktrees, or nil.
func (m *Manager) At(folder string) *Attempt {
	for _, holder := range []string{filepath.Dir(folder), folder} {
		id := filepath.Base(holder)
		if uuid.Validate(id) != nil {
			continue
		}
		a, err := m.Get(id)
		if err == nil && a.Folder == holder {
			return a
		}
	}
	return nil
}

func lock(ctx context.Context, path string) (unlock func(), err error) {
	file := flock.New(path)
	if _, err := file.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}

// withLock runs work on the latest record, alone.
func (m *Manager) withLock(ctx context.Context, id string, work func(*Attempt) error) (*Attempt, error) {
	a, err := m.Get(id)
	if err != nil {
		return nil, err
	}
	unlock, err := lock(ctx, a.lockFile())
	if err != nil {
		return nil, err
	}
	defer unlock()
	a, err = m.Get(a.ID)
	if err != nil {
		return nil, err
	}
	return a, work(a)
}

// withAttempt is withLock, after finishing whatever a crash has left half done.
func (m *Manager) withAttempt(ctx context.Context, id string, work func(*Attempt) error) (*Attempt, error) {
	return m.withLock(ctx, id, func(a *Attempt) error {
		if err := m.recover(ctx, a); err != nil {
			return err
		}
		return work(a)
	})
}

func (m *Manager) withRepo(ctx context.Context, id, repo string, work func(*Attempt, *Repo) error) error {
	_, err := m.withAttempt(ctx, id, func(a *Attempt) error {
		r, err := a.Repo(repo)
		if err != nil {
			return err
		}
		return work(a, r)
	})
	return err
}

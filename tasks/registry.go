package tasks

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// Registry knows the projects whose tasks are kept in one folder. It is safe for concurrent use.
type Registry struct {
	*registryState
	teamOf func(path string) (Team, error)
}

// registryState is what a registry shares with those that WithTeams makes of it.
type registryState struct {
	folder string
	usage  usageLog
	signal signal

	reconcileMu sync.Mutex // guards reconciled
	// reconciled is the generation of master that was last compared with the projects' own files.
	reconciled masterGeneration

	// lastBackups has, by project id, the time of the newest backup that is known.
	lastBackups sync.Map
	// comparisons has, by project id, the last comparison with the repository at its path.
	comparisons sync.Map

	mu        sync.Mutex // guards the rest
	master    *database.File
	databases map[string]*database.File   // by project id
	servers   map[string]*database.Server // by URL
	joined    map[membership]time.Time    // when each was last chosen
}

// ProjectInfo is what the registry knows of a project.
type ProjectInfo struct {
	// ID is 8 hex digits, and stays when the project moves.
	ID, Path string
	// Name is empty unless someone has set it.
	Name string
	// DevScript starts a development server, in DevScriptFolder. Agents start in AgentFolder.
	// Both folders are relative to a checkout.
	DevScript, DevScriptFolder, AgentFolder string
	// Repositories are the paths of those that it has besides its own.
	Repositories                       []string
	CreatedAt, UpdatedAt, LastAccessed time.Time
}

// DisplayName returns the project's name, or else its folder's.
func (i ProjectInfo) DisplayName() string { return cmp.Or(i.Name, filepath.Base(i.Path)) }

const infoColumns = "id, path, name, dev_script, dev_script_folder, agent_folder, repositories, created_at, updated_at, last_accessed"

func (i *ProjectInfo) fields() []any {
	return []any{&i.ID, &i.Path, &i.Name, &i.DevScript, &i.DevScriptFolder, &i.AgentFolder, jsonColumn{&i.Repositories},
		timeColumn{&i.CreatedAt}, timeColumn{&i.UpdatedAt}, timeColumn{&i.LastAccessed}}
}

func infos(tx *database.Tx, rest string, args ...any) []ProjectInfo {
	return database.Select(tx, func(scan database.Scan) (info ProjectInfo) {
		scan(info.fields()...)
		return info
	}, "SELECT "+infoColumns+" FROM projects "+rest, args...)
}

func putInfo(tx *database.Tx, info *ProjectInfo) {
	tx.Exec("REPLACE INTO projects ("+infoColumns+") VALUES ("+database.Marks(len(info.fields()))+")", info.fields()...)
}

// Open returns the registry in a folder, which it creates when there is something to keep.
func Open(folder string) *Registry {
	if absolute, err := filepath.Abs(folder); err == nil && folder != "" {
		folder = absolute
	}
	return &Registry{registryState: &registryState{
		folder:    folder,
		signal:    signal{folder: filepath.Join(folder, "signals")},
		databases: map[string]*database.File{},
		servers:   map[string]*database.Server{},
		joined:    map[membership]time.Time{},
	}}
}

// Close writes the usage that is pending, and closes the databases, also for the registries that WithTeams has made.
func (r *Registry) Close() error {
	r.flushUsage()
	var problems []error
	// Closing a file waits for its transactions, which may need mu.
	for _, db := range r.forgetDatabases() {
		problems = append(problems, db.Close())
	}
	return errors.Join(problems...)
}

func (r *Registry) forgetDatabases() (all []*database.DB) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.master != nil {
		all = append(all, r.master.DB)
	}
	for _, file := range r.databases {
		all = append(all, file.DB)
	}
	r.signal.forgetServers()
	for _, server := range r.servers {
		all = append(all, server.DB)
	}
	r.master = nil
	clear(r.databases)
	clear(r.servers)
	clear(r.joined)
	return all
}

func (r *Registry) databasesFolder() string { return filepath.Join(r.folder, "databases") }

func (r *Registry) databasePath(id string) string {
	return filepath.Join(r.databasesFolder(), "project_"+id+".db")
}

func (r *Registry) backups() string { return filepath.Join(r.folder, "backups") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// storedNow is the time as a database keeps it.
func storedNow() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func newInfo(id, path string) ProjectInfo {
	now := storedNow()
	return ProjectInfo{ID: id, Path: path, CreatedAt: now, UpdatedAt: now, LastAccessed: now}
}

// file returns a project's database, which need not exist.
func (r *Registry) file(id string) *database.File {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.databases[id] == nil {
		r.databases[id] = database.NewSQLite(r.databasePath(id), r.backups(), projectSchema)
	}
	return r.databases[id]
}

// open does not touch the database.
func (r *Registry) open(info ProjectInfo) *Project {
	p := &Project{Info: info, db: r.file(info.ID).DB, key: ownKey}
	p.changed = func() {
		r.signal.raise()
		r.backUpIfDue(context.Background(), p)
	}
	return p
}

// ownKey is the number of a project's rows in a database of its own.
const ownKey = 1

// openListed refuses to start an empty database in the place of one that has gone missing.
func (r *Registry) openListed(info ProjectInfo) (*Project, error) {
	if path := r.databasePath(info.ID); !exists(path) {
		return nil, fault.New(fault.Unavailable, "the database of %s is missing: %s", info.Path, path).With("path", path).
			Suggest("Put it back, run `xfile project restore --project %s` for its latest backup, "+
				"or `xfile project delete %[1]s` to start anew.", info.ID)
	}
	return r.open(info), nil
}

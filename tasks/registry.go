package tasks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"xfile/internal/fault"
	"xfile/internal/text"
	"xfile/tasks/internal/database"
)

// Registry knows the projects whose tasks are kept in one folder. It is safe for concurrent use.
type Registry struct {
	*shelf
	teamOf func(path string) (Team, error)
}

// shelf is what a registry shares with those that WithTeams makes of it.
type shelf struct {
	folder string
	usage  usageLog
	signal signal

	mu        sync.Mutex // guards the rest
	master    *database.DB
	databases map[string]*database.DB     // by project id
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
	return &Registry{shelf: &shelf{folder: folder, signal: signal{folder: filepath.Join(folder, "signals")},
		databases: map[string]*database.DB{}, servers: map[string]*database.Server{}, joined: map[membership]time.Time{}}}
}

// Close writes the usage that is pending, and closes the databases, also for the registries that WithTeams has made.
func (r *Registry) Close() error {
	r.flushUsage()
	r.mu.Lock()
	defer r.mu.Unlock()
	var problems []error
	for _, db := range r.databases {
		problems = append(problems, db.Close())
	}
	r.signal.forgetServers()
	for _, server := range r.servers {
		problems = append(problems, server.Close())
	}
	clear(r.servers)
	clear(r.joined)
	if clear(r.databases); r.master != nil {
		problems, r.master = append(problems, r.master.Close()), nil
	}
	return errors.Join(problems...)
}

func (r *Registry) databasePath(id string) string {
	return filepath.Join(r.folder, "databases", "project_"+id+".db")
}

func (r *Registry) backups() string { return filepath.Join(r.folder, "backups") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (r *Registry) openMaster(ctx context.Context) (db *database.DB, err error) {
	if r.folder == "" {
		return nil, fault.New(fault.Unavailable, "there is no folder to keep tasks in").Suggest("Set HOME or XFILE_HOME.")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.master == nil {
		if db, err = database.OpenSQLite(ctx, filepath.Join(r.folder, "master.db"), r.backups(), registrySchema); err != nil {
			return nil, err
		}
		r.master = db
		r.adoptStrays(ctx)
	}
	return r.master, nil
}

// adoptStrays lists the databases that the registry lacks, as it does after it was lost.
// It is called with mu held.
func (r *Registry) adoptStrays(ctx context.Context) {
	listed := map[string]bool{}
	_ = r.master.Read(ctx, 0, func(tx *database.Tx) error { // any failure comes again with the first real use
		for _, info := range infos(tx, "") {
			listed[info.ID] = true
		}
		return nil
	})
	entries, _ := os.ReadDir(filepath.Dir(r.databasePath("")))
	for _, entry := range entries {
		id := strings.TrimSuffix(strings.TrimPrefix(entry.Name(), "project_"), ".db")
		if listed[id] || entry.Name() != filepath.Base(r.databasePath(id)) {
			continue
		}
		if p, err := r.openLocked(ctx, newInfo(id, "")); err == nil {
			_ = r.master.Write(ctx, 0, func(tx *database.Tx) error {
				if s, _ := p.state(ctx); s.path != "" && len(infos(tx, "WHERE id = ? OR path = ?", id, s.path)) == 0 {
					putInfo(tx, new(newInfo(id, s.path)))
				}
				return nil
			})
		}
	}
}

func newInfo(id, path string) ProjectInfo {
	now := time.Now().UTC().Truncate(time.Millisecond)
	return ProjectInfo{ID: id, Path: path, CreatedAt: now, UpdatedAt: now, LastAccessed: now}
}

func (r *Registry) open(ctx context.Context, info ProjectInfo) (*Project, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.openLocked(ctx, info)
}

func (r *Registry) openLocked(ctx context.Context, info ProjectInfo) (*Project, error) {
	if r.databases[info.ID] == nil {
		db, err := database.OpenSQLite(ctx, r.databasePath(info.ID), r.backups(), projectSchema)
		if err != nil {
			return nil, err
		}
		r.databases[info.ID] = db
	}
	return &Project{Info: info, db: r.databases[info.ID], key: 1, changed: r.signal.raise}, nil
}

// openListed refuses to start an empty database in the place of one that has gone missing.
func (r *Registry) openListed(ctx context.Context, info ProjectInfo) (*Project, error) {
	if path := r.databasePath(info.ID); !exists(path) {
		return nil, fault.New(fault.Unavailable, "the database of %s is missing: %s", info.Path, path).With("path", path).
			Suggest("Put it back, or run `xfile project delete %s` to start anew.", info.ID)
	}
	return r.open(ctx, info)
}

// listed creates nothing.
func (r *Registry) listed(ctx context.Context, rest string, args ...any) (found []ProjectInfo, err error) {
	if r.folder == "" || !exists(filepath.Dir(r.databasePath(""))) && !exists(filepath.Join(r.folder, "master.db")) {
		return nil, nil
	}
	master, err := r.openMaster(ctx)
	if err != nil {
		return nil, err
	}
	err = master.Read(ctx, 0, func(tx *database.Tx) error {
		found = infos(tx, rest, args...)
		return nil
	})
	return found, err
}

func (r *Registry) change(ctx context.Context, work func(*database.Tx) error) error {
	master, err := r.openMaster(ctx)
	if err != nil {
		return err
	}
	return master.Write(ctx, 0, work)
}

// Projects lists all projects, the last to be used first.
func (r *Registry) Projects(ctx context.Context) ([]ProjectInfo, error) {
	r.flushUsage()
	return r.listed(ctx, "ORDER BY last_accessed DESC, path")
}

// Find returns the project at a path, or nil if none is registered and it has no team. The path
// is the root of a repository or a plain folder, absolute and with symlinks resolved.
//
// It is for showing tasks beside other things: reading from its project fails rather than
// wait for a team's server that is slow to answer.
func (r *Registry) Find(ctx context.Context, path string) (*Project, error) {
	team, err := r.TeamOf(path)
	if err != nil {
		return nil, err
	} else if team.URL == "" {
		return r.findOwn(ctx, path)
	}
	listed, _ := r.listed(ctx, "WHERE path = ?", path) // the team's tasks do not depend on it
	p, err := r.join(append(listed, newInfo("", path))[0], team)
	if err == nil {
		p.glances = true
	}
	return p, err
}

func (r *Registry) findOwn(ctx context.Context, path string) (*Project, error) {
	found, err := r.listed(ctx, "WHERE path = ?", path)
	if len(found) == 0 {
		return nil, err
	}
	return r.openListed(ctx, found[0])
}

// ByID returns a registered project.
func (r *Registry) ByID(ctx context.Context, id string) (*Project, error) {
	found, err := r.listed(ctx, "WHERE id = ?", strings.ToLower(strings.TrimSpace(id)))
	if len(found) == 0 {
		return nil, cmp.Or(err, unknownProject(id))
	}
	own, err := r.openListed(ctx, found[0])
	if err != nil {
		return nil, err
	}
	return r.chosen(own)
}

func unknownProject(id string) error {
	return fault.New(fault.NotFound, "there is no project with the id %q", text.Shorten(id, 80)).With("field", "project_id").
		Suggest("List the projects, or give the project's path.")
}

// Project returns the project at a path, and registers it if it is new.
func (r *Registry) Project(ctx context.Context, path string) (*Project, error) {
	own, err := r.register(ctx, path)
	if err != nil {
		return nil, err
	}
	return r.chosen(own)
}

func (r *Registry) register(ctx context.Context, path string) (p *Project, err error) {
	if p, err = r.findOwn(ctx, path); p != nil || err != nil {
		return p, err
	}
	err = r.change(ctx, func(tx *database.Tx) error {
		if found := infos(tx, "WHERE path = ?", path); len(found) > 0 {
			p, err = r.open(ctx, found[0])
			return err
		}
		if p, err = r.vacant(ctx, tx, path); err != nil {
			return err
		}
		putInfo(tx, &p.Info)
		return p.settle(ctx, path)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// vacant hashes a path until that gives an id which no other project has.
func (r *Registry) vacant(ctx context.Context, tx *database.Tx, path string) (*Project, error) {
	for sum := sha256.Sum256([]byte(path)); ; sum = sha256.Sum256(sum[:]) {
		id := hex.EncodeToString(sum[:4])
		if len(infos(tx, "WHERE id = ?", id)) > 0 {
			continue
		}
		p, err := r.open(ctx, newInfo(id, path))
		if err != nil {
			return nil, err
		}
		if s, err := p.state(ctx); err != nil || s.path == "" || s.path == path {
			return p, err
		}
	}
}

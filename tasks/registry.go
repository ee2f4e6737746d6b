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

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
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
	return &Registry{registryState: &registryState{folder: folder, signal: signal{folder: filepath.Join(folder, "signals")},
		databases: map[string]*database.File{}, servers: map[string]*database.Server{}, joined: map[membership]time.Time{}}}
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

func (r *Registry) databasePath(id string) string {
	return filepath.Join(r.folder, "databases", "project_"+id+".db")
}

func (r *Registry) backups() string { return filepath.Join(r.folder, "backups") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func newInfo(id, path string) ProjectInfo {
	now := time.Now().UTC().Truncate(time.Millisecond)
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

// listed creates nothing.
func (r *Registry) listed(ctx context.Context, rest string, args ...any) (found []ProjectInfo, err error) {
	if r.folder == "" || !exists(filepath.Dir(r.databasePath(""))) && !exists(r.masterPath()) {
		return nil, nil
	}
	err = r.readMaster(ctx, func(tx *database.Tx) error {
		found = infos(tx, rest, args...)
		return nil
	})
	return found, err
}

func (r *Registry) infoOf(ctx context.Context, id string) (ProjectInfo, error) {
	found, err := r.listed(ctx, "WHERE id = ?", strings.ToLower(strings.TrimSpace(id)))
	if len(found) == 0 {
		return ProjectInfo{}, cmp.Or(err, unknownProject(id))
	}
	return found[0], nil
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
		return r.findOwnChecked(ctx, path)
	}
	listed, _ := r.listed(ctx, "WHERE path = ?", path) // the team's tasks do not depend on it
	p, err := r.join(append(listed, newInfo("", path))[0], team)
	if err == nil {
		p.failsFast = true
	}
	return p, err
}

func (r *Registry) findOwn(ctx context.Context, path string) (*Project, error) {
	found, err := r.listed(ctx, "WHERE path = ?", path)
	if len(found) == 0 {
		return nil, err
	}
	return r.openListed(found[0])
}

// findOwnChecked is findOwn, but keeps the tasks from a repository that they are not about.
func (r *Registry) findOwnChecked(ctx context.Context, path string) (*Project, error) {
	p, err := r.findOwn(ctx, path)
	if p == nil {
		return nil, err
	}
	if err := r.checkRepositoryCached(ctx, p); err != nil {
		return nil, err
	}
	return p, nil
}

// ByID returns a registered project.
func (r *Registry) ByID(ctx context.Context, id string) (*Project, error) {
	info, err := r.infoOf(ctx, id)
	if err != nil {
		return nil, err
	}
	own, err := r.openListed(info)
	if err != nil {
		return nil, err
	}
	return r.teamOrOwn(ctx, own)
}

func unknownProject(id string) error {
	return fault.New(fault.NotFound, "there is no project with the id %q", text.Shorten(id, 80)).With("field", "project_id").
		Suggest("List the projects, or give the project's path.")
}

// Project returns the project at a path, and registers it if it is new. It refuses one whose
// tasks were made for an unrelated repository at that path: see Relink and SetAside.
func (r *Registry) Project(ctx context.Context, path string) (*Project, error) {
	own, err := r.register(ctx, path)
	if err != nil {
		return nil, err
	}
	p, err := r.teamOrOwn(ctx, own)
	if p != own {
		return p, err
	}
	if err := r.followRepository(ctx, own); err != nil {
		return nil, err
	}
	r.backUpIfDue(ctx, own)
	return own, nil
}

func (r *Registry) register(ctx context.Context, path string) (p *Project, err error) {
	if p, err = r.findOwn(ctx, path); p != nil || err != nil {
		return p, err
	}
	err = r.writeMaster(ctx, func(tx *database.Tx) error {
		if found := infos(tx, "WHERE path = ?", path); len(found) > 0 {
			p = r.open(found[0])
			return nil
		}
		p, err = r.allocateProject(ctx, tx, path)
		if p == nil {
			return err
		}
		if err == nil {
			err = p.setPath(ctx, path)
		}
		// A damaged database is listed, so that it can be repaired. Using it reports the damage.
		if err != nil && !r.file(p.Info.ID).NeedsRebuilding(err) {
			return err
		}
		r.record(tx, p.Info)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// allocateProject hashes a path until that gives an id which no other project has. With a database that
// cannot be read, it returns both the project and the error.
func (r *Registry) allocateProject(ctx context.Context, tx *database.Tx, path string) (*Project, error) {
	for sum := sha256.Sum256([]byte(path)); ; sum = sha256.Sum256(sum[:]) {
		id := hex.EncodeToString(sum[:4])
		if len(infos(tx, "WHERE id = ?", id)) > 0 {
			continue
		}
		if tx.Err() != nil {
			return nil, tx.Err()
		}
		if err := r.file(id).Create(ctx); err != nil {
			return nil, err
		}
		p := r.open(newInfo(id, path))
		if s, err := p.state(ctx); err != nil || s.path == "" || s.path == path {
			return p, err
		}
	}
}

package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/atomicfile"
	"xfile/internal/base/home"
	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
)

// savedRow is the stored form of a ProjectInfo, in a file beside the project's database.
type savedRow struct {
	Path            string    `json:"path"`
	Name            string    `json:"name,omitempty"`
	DevScript       string    `json:"dev_script,omitempty"`
	DevScriptFolder string    `json:"dev_script_folder,omitempty"`
	AgentFolder     string    `json:"agent_folder,omitempty"`
	Repositories    []string  `json:"repositories,omitempty"`
	CreatedAt       time.Time `json:"created_at"`
	UpdatedAt       time.Time `json:"updated_at"`
}

func savedRowOf(info ProjectInfo) savedRow {
	return savedRow{info.Path, info.Name, info.DevScript, info.DevScriptFolder, info.AgentFolder, info.Repositories,
		info.CreatedAt, info.UpdatedAt}
}

func (r *Registry) besideDatabase(id, suffix string) string {
	return strings.TrimSuffix(r.databasePath(id), ".db") + suffix
}

func (r *Registry) savedRowPath(id string) string { return r.besideDatabase(id, ".json") }

func writeJSON(path string, value any) error {
	return atomicfile.WriteDurably(path, func(draft *os.File) error { return json.NewEncoder(draft).Encode(value) })
}

func (r *Registry) savedInfo(id string) (ProjectInfo, bool) {
	var row savedRow
	if !home.ReadJSON(r.savedRowPath(id), &row) {
		return ProjectInfo{ID: id}, false
	}
	info := ProjectInfo{
		ID:              id,
		Path:            row.Path,
		Name:            row.Name,
		DevScript:       row.DevScript,
		DevScriptFolder: row.DevScriptFolder,
		AgentFolder:     row.AgentFolder,
		Repositories:    row.Repositories,
		CreatedAt:       row.CreatedAt,
		UpdatedAt:       row.UpdatedAt,
		LastAccessed:    row.UpdatedAt,
	}
	return info, row.Path != ""
}

// record writes a project's row, to the registry and to its own file.
func (r *Registry) record(master *database.Tx, info ProjectInfo) {
	putInfo(master, &info)
	if master.Err() != nil { // info may then rest on a query that failed
		return
	}
	master.Check(writeJSON(r.savedRowPath(info.ID), savedRowOf(info)))
}

// forget removes what is kept beside a deleted project's database.
func (r *Registry) forget(id string) {
	_ = os.Remove(r.savedRowPath(id)) // or else reconcile does
	_ = os.Remove(r.identityPath(id))
	r.lastBackups.Delete(id)
}

// masterGeneration tells the states of master.db that other processes have left.
type masterGeneration struct {
	file   *database.File
	number int
}

// reconcile makes the registry agree with the projects' own files, as it may not after it was rebuilt or replaced.
func (r *Registry) reconcile(ctx context.Context, master *database.File) error {
	r.reconcileMu.Lock()
	defer r.reconcileMu.Unlock()
	current := masterGeneration{master, master.Generation(ctx)}
	if current == r.reconciled {
		return nil
	}
	isInStep := false
	err := master.Read(ctx, 0, func(tx *database.Tx) error {
		tx.CheckTable("projects")
		isInStep = len(r.corrections(ctx, tx)) == 0
		return nil
	})
	if err == nil && !isInStep {
		// Another process may have been half-way through a change, so they are worked out again under the lock.
		err = master.Write(ctx, 0, func(tx *database.Tx) error {
			for _, correct := range r.corrections(ctx, tx) {
				correct()
			}
			return nil
		})
	}
	if err == nil {
		r.reconciled = current
	}
	return err
}

var projectFile = regexp.MustCompile(`^project_([0-9a-f]{8})\.(?:db|json)$`)

func (r *Registry) corrections(ctx context.Context, master *database.Tx) (all []func()) {
	rows := byKey(infos(master, ""), func(info ProjectInfo) string { return info.ID })
	if master.Err() != nil {
		return nil
	}
	ids := slices.Sorted(maps.Keys(rows))
	entries, _ := os.ReadDir(r.databasesFolder())
	for _, entry := range entries {
		if match := projectFile.FindStringSubmatch(entry.Name()); match != nil {
			ids = append(ids, match[1])
		}
	}
	for _, id := range lists.Distinct(ids) {
		if correct := r.correction(ctx, master, id, rows[id]); correct != nil {
			all = append(all, correct)
		}
	}
	return all
}

// correction returns nil if a project's row, which is zero if it has none, agrees with its files.
func (r *Registry) correction(ctx context.Context, master *database.Tx, id string, row ProjectInfo) func() {
	saved, isSaved := r.savedInfo(id)
	isListed := row.ID != ""
	if isListed && isSaved {
		if reflect.DeepEqual(savedRowOf(row), savedRowOf(saved)) {
			return nil
		}
		// SQLite does not notice damage within a row. Every true change moves only the time of update.
		isGarbled := row.UpdatedAt.Equal(saved.UpdatedAt) || !row.CreatedAt.Equal(saved.CreatedAt)
		if isGarbled {
			row = saved
		}
	}
	s, unreadable := r.open(newInfo(id, "")).state(ctx)
	isDeleted := unreadable == nil && s.path == ""
	path := cmp.Or(s.path, saved.Path)
	switch {
	case isDeleted && (isListed || isSaved):
		return func() {
			master.Exec("DELETE FROM projects WHERE id = ?", id)
			r.forget(id)
		}
	case isListed:
		return func() { r.record(master, row) }
	case path == "":
		return nil
	case !isSaved:
		saved = newInfo(id, path)
	}
	return func() {
		saved.Path = path
		if len(infos(master, "WHERE path = ?", path)) > 0 {
			saved.Path = asidePath(saved)
		}
		r.record(master, saved)
	}
}

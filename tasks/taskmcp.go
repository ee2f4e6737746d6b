package tasks

import (
	"context"
	"os"
	"path/filepath"

	"xfile/internal/base/fault"
	"xfile/tasks/internal/database"
)

// ImportTaskMCP is Import for a database of Task MCP's, which it only reads. Given that
// program's folder or its master.db, it takes those of the project, its subfolders and its worktrees.
func (p *Project) ImportTaskMCP(ctx context.Context, file string) (Report, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, "master.db")
	}
	if !exists(file) {
		return Report{}, fault.New(fault.NotFound, "%s does not exist", file).
			Suggest("Name a file such as ~/.task-mcp/databases/project_ID.db.")
	}
	tables, err := readTables(ctx, file)
	if err != nil {
		return Report{}, err
	}
	var plan taskMCPImport
	isMaster := filepath.Base(file) == "master.db" && tables["tasks"] == nil && tables["projects"] != nil
	if isMaster {
		plan, err = p.planFolder(ctx, file, tables["projects"])
	} else {
		plan = p.planFile(ctx, file, tables)
		err = checkTaskMCP(file, tables)
	}
	if err != nil {
		return Report{}, err
	}
	return write(ctx, p, importer, func(tx *transaction) (Report, error) { return tx.mergeTaskMCP(ctx, plan) })
}

func checkTaskMCP(file string, tables map[string][]foreignRow) error {
	rows := tables["tasks"]
	isXfiles := len(rows) > 0 && rows[0]["uid"] != ""
	if rows == nil || isXfiles {
		return badImport("%s is a database, but not one of Task MCP's", file).
			Suggest("To move xfile's own tasks, use `xfile task export`. " +
				"To go back to a copy of its database, use `xfile project restore`.")
	}
	return nil
}

func readTaskMCPTables(ctx context.Context, file string) (map[string][]foreignRow, error) {
	tables, err := readTables(ctx, file)
	if err != nil {
		return nil, err
	}
	return tables, checkTaskMCP(file, tables)
}

const taskMCPFormat = "task-mcp"

func (tx *transaction) mergeTaskMCP(ctx context.Context, plan taskMCPImport) (Report, error) {
	total := newReport(taskMCPFormat, plan.name, plan.notes)
	uids := tx.newTaskMCPUIDs(plan.main)
	for _, s := range plan.sources {
		reader := taskMCPReader{archive: &archive{header: header{Format: taskMCPFormat}}, source: s, uids: uids}
		a, err := reader.read()
		if err != nil {
			return Report{}, badImport("%s: %v", s.file, err)
		}
		report, err := tx.merge(ctx, a)
		if err != nil {
			return Report{}, err
		}
		total.add(report, s, len(plan.sources) > 1)
	}
	return total, nil
}

// add counts in the report on one database. Among several, each but the main one's numbers are told by its folder.
func (r *Report) add(part Report, from *taskMCPSource, isOneOfSeveral bool) {
	r.Added += part.Added
	r.Updated += part.Updated
	r.Unchanged += part.Unchanged
	r.Comments += part.Comments
	r.Entities += part.Entities
	var idPrefix, notePrefix string
	if isOneOfSeveral && !from.isMain {
		idPrefix = from.workspace + "#"
		notePrefix = from.workspace + ": "
	}
	for id, number := range part.Renumbered {
		r.Renumbered[idPrefix+id] = number
	}
	for _, note := range part.Notes {
		r.Notes = append(r.Notes, notePrefix+note)
	}
	if from.workspace != "" {
		r.Folders = append(r.Folders, from.workspace)
	}
}

// taskMCPUIDs gives a row the same uid in every import. Its id and its time of creation tell it
// within one database, but two databases may each have a first task from the same second.
type taskMCPUIDs struct {
	// unclaimed has the uids in the project that the main database does not account for. Some may
	// be of another database, which was imported as if it were the main one.
	unclaimed map[string]bool
}

var uidKinds = map[string]string{"tasks": "task-mcp", "entities": "task-mcp entity"}

func plainUID(table string, row foreignRow) string {
	return stableUID(uidKinds[table], row["id"], row["created_at"])
}

func (tx *transaction) newTaskMCPUIDs(main map[string][]foreignRow) taskMCPUIDs {
	u := taskMCPUIDs{map[string]bool{}}
	for _, table := range []string{"tasks", "entities", "purged"} {
		for _, uid := range database.Column[string](tx.Tx, "SELECT uid FROM "+table+" WHERE project = {project}") {
			u.unclaimed[uid] = true
		}
	}
	for table := range uidKinds {
		for _, row := range main[table] {
			delete(u.unclaimed, plainUID(table, row))
		}
	}
	return u
}

func (u taskMCPUIDs) of(source *taskMCPSource, table string, row foreignRow) string {
	plain := plainUID(table, row)
	if source.isMain || u.unclaimed[plain] {
		delete(u.unclaimed, plain)
		return plain
	}
	return stableUID(plain, filepath.Base(source.file))
}

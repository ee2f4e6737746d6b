package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/tasks/internal/database"
)

// ImportTaskMCP is Import for a database of Task MCP's, which it only reads. Given that
// program's folder or its master.db, it takes those of the project, its subfolders and its worktrees.
func (p *Project) ImportTaskMCP(ctx context.Context, file string) (Report, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, "master.db")
	}
	if !exists(file) {
		return Report{}, fault.New(fault.NotFound, "%s does not exist", file).Suggest("Name a file such as ~/.task-mcp/databases/project_ID.db.")
	}
	tables, err := readTables(ctx, file)
	if err != nil {
		return Report{}, err
	}
	var plan taskMCPImport
	if tables["tasks"] == nil && tables["projects"] != nil && filepath.Base(file) == "master.db" {
		plan, err = p.planFolder(ctx, file, tables["projects"])
	} else {
		plan, err = p.planFile(ctx, file, tables), checkTaskMCP(file, tables)
	}
	if err != nil {
		return Report{}, err
	}
	return write(ctx, p, importer, func(tx *transaction) (Report, error) { return tx.mergeTaskMCP(ctx, plan) })
}

func checkTaskMCP(file string, tables map[string][]foreignRow) error {
	if rows := tables["tasks"]; rows == nil || len(rows) > 0 && rows[0]["uid"] != "" {
		return badImport("%s is a database, but not one of Task MCP's", file).
			Suggest("To move xfile's own tasks, use `xfile task export`. To go back to a copy of its database, use `xfile project restore`.")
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
	total := Report{Format: taskMCPFormat, ProjectName: plan.name, Renumbered: map[string]int{}, Notes: append([]string{}, plan.notes...)}
	uids := tx.newTaskMCPUIDs(plan.main)
	for _, s := range plan.sources {
		a, err := taskMCPReader{&archive{header: header{Format: taskMCPFormat}}, s, uids}.read()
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
	idPrefix, notePrefix := "", ""
	if isOneOfSeveral && !from.isMain {
		idPrefix, notePrefix = from.workspace+"#", from.workspace+": "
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

// taskMCPReader fills an archive from one database.
type taskMCPReader struct {
	*archive
	source *taskMCPSource
	uids   taskMCPUIDs
}

func readTables(ctx context.Context, file string) (map[string][]foreignRow, error) {
	tables := map[string][]foreignRow{}
	return tables, database.ReadForeignSQLite(ctx, file, func(tx *database.Tx) error {
		for _, name := range []string{"projects", "tasks", "entities", "task_entity_links"} {
			tables[name] = readTable(tx, name)
		}
		return nil
	})
}

// foreignRow has "" for a column that is null or absent.
type foreignRow map[string]string

func (r foreignRow) number(column string) int {
	n, _ := strconv.Atoi(r[column])
	return n
}

// readTable returns nil if there is no such table.
func readTable(tx *database.Tx, table string) []foreignRow {
	columns := database.Column[string](tx, "SELECT name FROM pragma_table_info(?)", table)
	if len(columns) == 0 {
		return nil
	}
	var asText []string
	for _, column := range columns {
		asText = append(asText, `coalesce(CAST("`+strings.ReplaceAll(column, `"`, `""`)+`" AS TEXT), '')`)
	}
	return append([]foreignRow{}, database.Select(tx, func(scan database.Scan) foreignRow {
		values, row := make([]any, len(columns)), foreignRow{}
		for i := range values {
			values[i] = new(string)
		}
		scan(values...)
		for i, column := range columns {
			row[column] = *values[i].(*string)
		}
		return row
	}, "SELECT "+strings.Join(asText, ", ")+" FROM "+table+" ORDER BY 1")...)
}

func (a taskMCPReader) read() (*archive, error) {
	tables := a.source.tables
	for _, rows := range tables {
		slices.SortStableFunc(rows, func(x, y foreignRow) int { return x.number("id") - y.number("id") })
	}
	for _, row := range tables["tasks"] {
		if err := a.addTask(row); err != nil {
			return nil, err
		}
	}
	for _, row := range tables["entities"] {
		if err := a.addEntity(row); err != nil {
			return nil, err
		}
	}
	for _, row := range tables["task_entity_links"] {
		l := EntityLink{ID: row.number("id"), TaskID: row.number("task_id"), EntityID: row.number("entity_id"), CreatedBy: shortName(row["created_by"])}
		l.CreatedAt, _, l.DeletedAt = a.times("link "+row["id"], row)
		a.entityLinks = append(a.entityLinks, l)
	}
	return a.archive, a.checkUnique()
}

func (a *archive) times(label string, row foreignRow) (created, updated, deleted time.Time) {
	created = a.timeOr(label, row["created_at"], unknownTime)
	if updated = a.timeOr(label, row["updated_at"], created); row["deleted_at"] != "" {
		deleted = a.timeOr(label, row["deleted_at"], updated)
	}
	return created, updated, deleted
}

func (a taskMCPReader) addTask(row foreignRow) error {
	label := "#" + row["id"]
	t := Task{ID: row.number("id"), UID: a.uids.of(a.source, "tasks", row), Title: row["title"], Description: row["description"],
		Status: Status(strings.ToLower(row["status"])), Priority: Priority(strings.ToLower(cmp.Or(row["priority"], string(Medium)))),
		ParentID: row.number("parent_task_id"), Tags: row["tags"], BlockerReason: row["blocker_reason"], Origin: Origin{CreatedBy: row["created_by"]}}
	t.CreatedAt, t.UpdatedAt, t.DeletedAt = a.times(label, row)
	t.CompletedAt = a.timeOr(label, row["completed_at"], time.Time{})
	if err := checkIdentity(t.ID, t.UID, t.CreatedAt); err != nil {
		return badImport("task %s: %v", label, err)
	}
	if !slices.Contains(Statuses(), t.Status) {
		a.note("%s has the status %q, and became todo", label, text.Shorten(row["status"], 80))
		t.Status = Todo
	}
	if t.Priority.rank() < 0 {
		a.note("%s has the priority %q, and became medium", label, text.Shorten(row["priority"], 80))
		t.Priority = Medium
	}
	for _, id := range jsonIn[[]json.Number](a.archive, &t, row, "depends_on") {
		n, _ := id.Int64()
		t.DependsOn = append(t.DependsOn, int(n))
	}
	t.References = jsonIn[[]string](a.archive, &t, row, "file_references")
	t.Workspace = jsonIn[*Workspace](a.archive, &t, row, "workspace_metadata")
	for i, reference := range t.References {
		t.References[i] = a.source.fromRoot(reference)
		if anchor, isPlaced := a.source.anchorOf(reference, t.Workspace); isPlaced {
			a.links = append(a.links, Link{Owner{TaskID: t.ID}, strings.TrimSpace(reference), []Anchor{anchor}})
		}
	}
	return a.addForeign(label, t)
}

// jsonIn decodes a column, or sets it aside.
func jsonIn[T any](a *archive, t *Task, row foreignRow, column string) (none T) {
	var value T
	if row[column] == "" || json.Unmarshal([]byte(row[column]), &value) == nil {
		return value
	}
	a.note("the %s of #%d cannot be read; it is in a comment", column, t.ID)
	a.keepAsComment(t, column, row[column])
	return none
}

func (a taskMCPReader) addEntity(row foreignRow) error {
	label := "entity " + row["id"]
	fit := func(column string, limit int) string {
		head, rest := cut(plainText(row[column]), limit)
		if rest != "" {
			a.note("the %s of %s was cut to %d characters", column, label, limit)
		}
		return head
	}
	e := Entity{ID: row.number("id"), UID: a.uids.of(a.source, "entities", row), Type: OtherEntity,
		Name: cmp.Or(strings.TrimSpace(fit("name", maxTitle)), "(no name)"), Identifier: fit("identifier", maxReference),
		Description: fit("description", maxDescription), Metadata: plainText(row["metadata"]), Tags: cleanTags(fit("tags", maxTags)),
		CreatedBy: shortName(row["created_by"]), UpdatedBy: shortName(row["updated_by"])}
	e.CreatedAt, e.UpdatedAt, e.DeletedAt = a.times(label, row)
	if row["entity_type"] == string(FileEntity) {
		e.Type, e.Identifier = FileEntity, a.source.fromRoot(e.Identifier)
		if anchor, isPlaced := a.source.anchorOf(e.Identifier, nil); isPlaced {
			a.links = append(a.links, Link{Owner{EntityID: e.ID}, strings.TrimSpace(e.Identifier), []Anchor{anchor}})
		}
	}
	if e.Metadata != "" && !json.Valid([]byte(e.Metadata)) {
		a.note("the metadata of %s is not JSON, and became a JSON string", label)
		e.Metadata = strings.TrimSuffix(listText([]string{e.Metadata})[1:], "]")
	}
	if err := cmp.Or(checkIdentity(e.ID, e.UID, e.CreatedAt), e.check()); err != nil {
		return badImport("%s: %v", label, err)
	}
	a.entities = append(a.entities, e)
	return nil
}

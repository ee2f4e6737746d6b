package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"xfile/internal/fault"
	"xfile/internal/text"
	"xfile/tasks/internal/database"
)

// ImportTaskMCP is Import for a database of Task MCP's, which it only reads. Given that
// program's folder or its master.db, it takes the database of the project at the same path.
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
	switch rows := tables["tasks"]; {
	case rows == nil && tables["projects"] != nil && filepath.Base(file) == "master.db":
		own, err := p.listedBy(file, tables["projects"])
		if err != nil {
			return Report{}, err
		}
		return p.ImportTaskMCP(ctx, own)
	case rows == nil || len(rows) > 0 && rows[0]["uid"] != "":
		return Report{}, badImport("%s is a database, but not one of Task MCP's", file).Suggest("To move xfile's own tasks, use `xfile task export`.")
	}
	a, err := readTaskMCP(tables)
	if err != nil {
		return Report{}, err
	}
	return p.merge(ctx, a)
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

func (p *Project) listedBy(master string, projects []foreignRow) (string, error) {
	var others []string
	for _, row := range projects {
		file := filepath.Join(filepath.Dir(master), "databases", "project_"+filepath.Base(row["id"])+".db")
		if resolved, _ := filepath.EvalSymlinks(row["workspace_path"]); resolved == p.Info.Path {
			return file, nil
		}
		others = append(others, file+" for "+row["workspace_path"])
	}
	return "", fault.New(fault.NotFound, "Task MCP has no project at %s", p.Info.Path).Suggest("Name one of its databases: %s", strings.Join(others, "; "))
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

func readTaskMCP(tables map[string][]foreignRow) (*archive, error) {
	a := &archive{header: header{Format: "task-mcp"}}
	for _, rows := range tables {
		slices.SortStableFunc(rows, func(x, y foreignRow) int { return x.number("id") - y.number("id") })
	}
	for _, row := range tables["tasks"] {
		if err := a.addTaskMCPTask(row); err != nil {
			return nil, err
		}
	}
	for _, row := range tables["entities"] {
		if err := a.addTaskMCPEntity(row); err != nil {
			return nil, err
		}
	}
	for _, row := range tables["task_entity_links"] {
		l := EntityLink{ID: row.number("id"), TaskID: row.number("task_id"), EntityID: row.number("entity_id"), CreatedBy: shortName(row["created_by"])}
		l.CreatedAt, _, l.DeletedAt = a.times("link "+row["id"], row)
		a.entityLinks = append(a.entityLinks, l)
	}
	return a, a.checkUnique()
}

func (a *archive) times(label string, row foreignRow) (created, updated, deleted time.Time) {
	created = a.timeOr(label, row["created_at"], unknownTime)
	if updated = a.timeOr(label, row["updated_at"], created); row["deleted_at"] != "" {
		deleted = a.timeOr(label, row["deleted_at"], updated)
	}
	return created, updated, deleted
}

func (a *archive) addTaskMCPTask(row foreignRow) error {
	label := "#" + row["id"]
	t := Task{ID: row.number("id"), UID: stableUID("task-mcp", row["id"], row["created_at"]), Title: row["title"], Description: row["description"],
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
	for _, id := range jsonIn[[]json.Number](a, &t, row, "depends_on") {
		n, _ := id.Int64()
		t.DependsOn = append(t.DependsOn, int(n))
	}
	t.References, t.Workspace = jsonIn[[]string](a, &t, row, "file_references"), jsonIn[*Workspace](a, &t, row, "workspace_metadata")
	// The project may have been somewhere else then.
	for _, reference := range t.References {
		if r := ParseReference(reference); t.Workspace != nil && t.Workspace.Path != "" {
			if rest, inside := strings.CutPrefix(r.Path, ParseReference(t.Workspace.Path).Path+"/"); inside {
				a.links = append(a.links, Link{Owner{TaskID: t.ID}, strings.TrimSpace(reference), []Anchor{{Path: plainText(path.Clean(rest)), Name: plainText(r.Symbol)}}})
			}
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
	a.setAside(t, column, row[column])
	return none
}

func (a *archive) addTaskMCPEntity(row foreignRow) error {
	label := "entity " + row["id"]
	fit := func(column string, limit int) string {
		head, rest := cut(plainText(row[column]), limit)
		if rest != "" {
			a.note("the %s of %s was cut to %d characters", column, label, limit)
		}
		return head
	}
	e := Entity{ID: row.number("id"), UID: stableUID("task-mcp entity", row["id"], row["created_at"]), Type: OtherEntity,
		Name: cmp.Or(strings.TrimSpace(fit("name", maxTitle)), "(no name)"), Identifier: fit("identifier", maxReference),
		Description: fit("description", maxDescription), Metadata: plainText(row["metadata"]), Tags: cleanTags(fit("tags", maxTags)),
		CreatedBy: shortName(row["created_by"]), UpdatedBy: shortName(row["updated_by"])}
	e.CreatedAt, e.UpdatedAt, e.DeletedAt = a.times(label, row)
	if row["entity_type"] == string(FileEntity) {
		e.Type = FileEntity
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

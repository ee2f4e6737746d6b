package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"xfile/internal/base/text"
	"xfile/tasks/internal/database"
)

// taskMCPReader fills an archive from one database.
type taskMCPReader struct {
	*archive
	source *taskMCPSource
	uids   taskMCPUIDs
}

func readTables(ctx context.Context, file string) (map[string][]foreignRow, error) {
	tables := map[string][]foreignRow{}
	err := database.ReadForeignSQLite(ctx, file, func(tx *database.Tx) error {
		for _, name := range []string{"projects", "tasks", "entities", "task_entity_links"} {
			tables[name] = readTable(tx, name)
		}
		return nil
	})
	return tables, err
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
	readRow := func(scan database.Scan) foreignRow {
		values := make([]any, len(columns))
		for i := range values {
			values[i] = new(string)
		}
		scan(values...)
		row := foreignRow{}
		for i, column := range columns {
			row[column] = *values[i].(*string)
		}
		return row
	}
	rows := database.Select(tx, readRow, "SELECT "+strings.Join(asText, ", ")+" FROM "+table+" ORDER BY 1")
	if rows == nil {
		return []foreignRow{} // the table is there, but empty
	}
	return rows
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
		l := EntityLink{
			ID:        row.number("id"),
			TaskID:    row.number("task_id"),
			EntityID:  row.number("entity_id"),
			CreatedBy: shortName(row["created_by"]),
		}
		l.CreatedAt, _, l.DeletedAt = a.times("link "+row["id"], row)
		a.entityLinks = append(a.entityLinks, l)
	}
	return a.archive, a.checkUnique()
}

func (a *archive) times(label string, row foreignRow) (created, updated, deleted time.Time) {
	created = a.timeOr(label, row["created_at"], unknownTime)
	updated = a.timeOr(label, row["updated_at"], created)
	if row["deleted_at"] != "" {
		deleted = a.timeOr(label, row["deleted_at"], updated)
	}
	return created, updated, deleted
}

func (a taskMCPReader) addTask(row foreignRow) error {
	label := "#" + row["id"]
	t := Task{
		ID:            row.number("id"),
		UID:           a.uids.of(a.source, "tasks", row),
		Title:         row["title"],
		Description:   row["description"],
		Status:        Status(strings.ToLower(row["status"])),
		Priority:      cmp.Or(Priority(strings.ToLower(row["priority"])), Medium),
		ParentID:      row.number("parent_task_id"),
		Tags:          row["tags"],
		BlockerReason: row["blocker_reason"],
		Origin:        Origin{CreatedBy: row["created_by"]},
	}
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

// jsonIn decodes a column. One that is not valid is kept as a comment.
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
	e := Entity{
		ID:          row.number("id"),
		UID:         a.uids.of(a.source, "entities", row),
		Type:        OtherEntity,
		Name:        cmp.Or(strings.TrimSpace(fit("name", maxTitle)), "(no name)"),
		Identifier:  fit("identifier", maxReference),
		Description: fit("description", maxDescription),
		Metadata:    plainText(row["metadata"]),
		Tags:        cleanTags(fit("tags", maxTags)),
		CreatedBy:   shortName(row["created_by"]),
		UpdatedBy:   shortName(row["updated_by"]),
	}
	e.CreatedAt, e.UpdatedAt, e.DeletedAt = a.times(label, row)
	if row["entity_type"] == string(FileEntity) {
		e.Type = FileEntity
		e.Identifier = a.source.fromRoot(e.Identifier)
		if anchor, isPlaced := a.source.anchorOf(e.Identifier, nil); isPlaced {
			a.links = append(a.links, Link{Owner{EntityID: e.ID}, strings.TrimSpace(e.Identifier), []Anchor{anchor}})
		}
	}
	if e.Metadata != "" && !json.Valid([]byte(e.Metadata)) {
		a.note("the metadata of %s is not JSON, and became a JSON string", label)
		quoted, _ := json.Marshal(e.Metadata) // a string always encodes
		e.Metadata = string(quoted)
	}
	if err := cmp.Or(checkIdentity(e.ID, e.UID, e.CreatedAt), e.check()); err != nil {
		return badImport("%s: %v", label, err)
	}
	a.entities = append(a.entities, e)
	return nil
}

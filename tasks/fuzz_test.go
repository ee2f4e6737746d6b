package tasks

import (
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xfile/internal/base/fault"
)

var errUndo = errors.New("only a trial")

// trial holds a store that has tasks and one that has none, and leaves both as they are.
type trial []*Project

func newTrial(f *testing.F) trial {
	filled := sqlite(f)
	ok(filled.Import(f.Context(), strings.NewReader(smallExport)))
	return trial{sqlite(f), filled}
}

func exportOf(tx *transaction) string {
	var out strings.Builder
	a := tx.archive(ProjectInfo{})
	a.Last = tx.last
	check(a.write(&out))
	return out.String()
}

// try expects of any input that it is refused as bad, or else that it imports, imports again
// without a change, and leaves a project that obeys the rules and whose export can be read.
func (projects trial) try(t *testing.T, parse func() (*archive, error)) {
	if _, err := parse(); err != nil {
		if code := fault.From(err).Code; code != fault.InvalidArgument && code != fault.NewerDatabase {
			t.Fatalf("%s: %v", code, err)
		}
		return
	}
	for _, p := range projects {
		_, err := write(t.Context(), p, importer, func(tx *transaction) (Report, error) {
			if report, err := tx.merge(t.Context(), ok(parse())); err != nil {
				return report, err
			}
			once := exportOf(tx)
			ok(tx.merge(t.Context(), ok(parse())))
			equal(t, exportOf(tx), once)
			a, err := parseExport(strings.NewReader(once))
			if err != nil {
				t.Fatalf("%v:\n%s", err, once)
			}
			checkWhole(t, tx, a)
			return Report{}, errUndo
		})
		if !errors.Is(err, errUndo) && !strings.Contains(err.Error(), "would pass") {
			t.Fatal(err)
		}
	}
}

// checkWhole looks for references that lead nowhere, and for what is kept twice and disagrees.
func checkWhole(t *testing.T, tx *transaction, a *archive) {
	all := byKey(taskRows.all(tx, ""), func(t Task) int { return t.ID })
	links := byKey(a.links, Link.key)
	for _, task := range all {
		if task.Waiting != len(tx.unfinished(task.DependsOn)) || all[task.ParentID].ID != task.ParentID || task.ID > a.Last.Task || task.Version < 1 ||
			(cycleFinder{tx.dependenciesOf, map[int]bool{}}).from(task.ID) != nil || (cycleFinder{tx.parentOf, map[int]bool{}}).from(task.ID) != nil {
			t.Errorf("%+v breaks a rule", task)
		}
		equal(t, tx.dependenciesOf(task.ID), slices.Sorted(slices.Values(task.DependsOn)))
		for _, reference := range task.References {
			equal(t, len(links[linkKey{Owner{TaskID: task.ID}, reference}].Anchors) > 0, true)
		}
	}
	for _, e := range a.entries {
		equal(t, all[e.TaskID].ID, e.TaskID)
	}
	for _, purged := range a.tombstones {
		if purged.ID > max(a.Last.Task, a.Last.Entity) {
			t.Errorf("the number of %+v could be given out again", purged)
		}
	}
	equal(t, len(byKey(a.entityLinks, func(l EntityLink) int { return l.ID })), len(a.entityLinks))
	for _, e := range a.entities {
		equal(t, tx.duplicateOf(&e), nil)
	}
}

const smallExport = `{"type":"project","format":"xfile-tasks","version":1,"last_ids":{"task":3,"entity":2,"entry":1,"entity_link":1}}
{"type":"task","id":1,"uid":"a","title":"A","status":"todo","priority":"high","tags":"x","file_references":["a.py"],"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z","version":1}
{"type":"task","id":2,"uid":"b","title":"B","status":"done","priority":"low","parent_task_id":1,"depends_on":[1],"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z"}
{"type":"entry","id":1,"uid":"c","task_id":2,"kind":"history","at":"2026-01-02T00:00:00Z","subject":"depends_on","text":"[1]"}
{"type":"entity","id":1,"uid":"d","entity_type":"file","name":"D","identifier":"d.py","created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z"}
{"type":"entity_link","id":1,"task_id":1,"entity_id":1,"created_at":"2026-01-01T00:00:00Z"}
{"type":"link","task_id":1,"reference":"a.py","anchors":[{"path":"a.py","fingerprint":"1"}]}
{"type":"snippet","name":"s","content":"S","updated_at":"2026-01-01T00:00:00Z"}
{"type":"purged","uid":"e","id":3,"deleted_at":"2026-01-01T00:00:00Z"}
{"type":"end"}
`

func FuzzImport(f *testing.F) {
	projects := newTrial(f)
	f.Add(smallExport)
	f.Add(beadsExport)
	f.Add(`{"id":"a","title":"A","created_at":"1970-01-01T00:00:00Z","comments":[{"text":"x"},{"text":"x"}]}`)
	f.Add(`{"id":"a","title":"A","created_at":"9999-12-31T23:59:59-08:00"}`)
	f.Add(`{"id":"a","title":"A","status":"tombstone","deleted_at":"1960-01-01"}`)
	f.Fuzz(func(t *testing.T, input string) {
		projects.try(t, func() (*archive, error) { return parseExport(strings.NewReader(input)) })
	})
}

// oddValues are valid JSON, and likely to be valid in some field. Changing bytes seldom finds them.
var oddValues = strings.Fields(`0 1 2 3 7 -1 1073741824 9223372036854775807 "" "a" "b" "c" "d" "e" "z" "d.py" "a.py" null [] [1,1] [2] [1,2,3] ["a.py","d.py"] "blocked" "other" "status" "title" "parent_task_id"
	"1970-01-01T00:00:00Z" "1969-01-01T00:00:00Z" "2027-01-01T00:00:00.0005+05:00" "9999-12-31T23:59:59-08:00" "0000-01-01T00:00:00Z" "\u0000" [{"path":""}]`)

// edited applies each three bytes to some records: one record, one of its fields, and a value or else a copy.
func edited(records []map[string]json.RawMessage, edits []byte, more ...string) []map[string]json.RawMessage {
	for edit := range slices.Chunk(edits[:min(len(edits)/3, 12)*3], 3) {
		at := int(edit[0]) % len(records)
		names := append(slices.Sorted(maps.Keys(records[at])), more...)
		if value := int(edit[2]) % (len(oddValues) + 4); value < len(oddValues) {
			records[at][names[int(edit[1])%len(names)]] = json.RawMessage(oddValues[value])
		} else {
			records = slices.Insert(records, at, maps.Clone(records[at]))
		}
	}
	return records
}

var seeds = flag.Int("seeds", 16, "how many random edits the fuzz tests start from")

func someEdits() (all [][]byte) {
	random := rand.NewChaCha8([32]byte{})
	for i := range *seeds {
		all = append(all, make([]byte, 3+3*(i%5)))
		_, _ = random.Read(all[i])
	}
	return all
}

func recordsOf(lines string) (records []map[string]json.RawMessage) {
	for line := range strings.Lines(lines) {
		var record map[string]json.RawMessage
		check(json.Unmarshal([]byte(line), &record))
		records = append(records, record)
	}
	return records
}

func FuzzImportOfEditedFields(f *testing.F) {
	projects := newTrial(f)
	for i, edits := range someEdits() {
		f.Add(i%4 > 0, edits)
	}
	f.Fuzz(func(t *testing.T, isOurs bool, edits []byte) {
		input := string(ok(json.Marshal(edited(recordsOf(map[bool]string{true: smallExport, false: beadsExport}[isOurs]), edits, "deleted_at", "depends_on", "parent_task_id"))))
		projects.try(t, func() (*archive, error) { return parseExport(strings.NewReader(input)) })
	})
}

func FuzzTaskMCP(f *testing.F) {
	projects, file := newTrial(f), filepath.Join(f.TempDir(), "project_1.db")
	db := ok(sql.Open("sqlite", file))
	ok(db.Exec(taskMCPTasks + taskMCPEntities))
	check(db.Close())
	seed := ok(readTables(f.Context(), file))
	for _, edits := range someEdits() {
		f.Add(edits, "text")
	}
	f.Fuzz(func(t *testing.T, edits []byte, text string) {
		projects.try(t, func() (*archive, error) {
			tables := map[string][]foreignRow{}
			var rows []foreignRow
			for _, name := range []string{"tasks", "entities", "task_entity_links"} {
				for _, row := range slices.Concat(seed[name], seed[name][:1]) {
					row = maps.Clone(row)
					if slices.ContainsFunc(tables[name], func(other foreignRow) bool { return other["id"] == row["id"] }) {
						row["id"] = "9"
					}
					rows, tables[name] = append(rows, row), append(tables[name], row)
				}
			}
			for edit := range slices.Chunk(edits[:min(len(edits)/3, 12)*3], 3) {
				row, values := rows[int(edit[0])%len(rows)], append(slices.Clip(oddValues), text)
				row[slices.Sorted(maps.Keys(row))[int(edit[1])%len(row)]] = strings.Trim(values[int(edit[2])%len(values)], `"`)
			}
			source := &taskMCPSource{subfolder: ".", isMain: true, tables: tables}
			return taskMCPReader{&archive{header: header{Format: taskMCPFormat}}, source, taskMCPUIDs{}}.read()
		})
	})
}

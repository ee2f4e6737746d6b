package tasks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// maxImportSize is several times the export of 100,000 tasks.
const maxImportSize = 1 << 30

// importer is the author of what an import changes.
const importer = "import"

// Report says what an import did.
type Report struct {
	// Format is xfile-tasks, task-mcp or beads.
	Format string `json:"format"`
	// ProjectName is the one that the export has, if any. The import does not apply it.
	ProjectName string `json:"project_name,omitempty"`
	// Folders are those whose databases were read, if Task MCP lists them.
	Folders []string `json:"folders,omitempty"`
	// Added, Updated and Unchanged count tasks.
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	// Comments and Entities count those that were added.
	Comments int `json:"comments"`
	Entities int `json:"entities"`
	// Renumbered gives the new id of each added task that could not keep its own.
	Renumbered map[string]int `json:"renumbered"`
	// Notes say what could not be carried over as it was.
	Notes []string `json:"notes"`
}

func newReport(format, projectName string, notes []string) Report {
	// Neither is nil, which JSON would show as null.
	return Report{Format: format, ProjectName: projectName, Renumbered: map[string]int{}, Notes: append([]string{}, notes...)}
}

// Import adds an export of xfile's, or one of beads', to a project: all of it or nothing.
// Tasks that the project has already take only changes that are newer than their own.
func (p *Project) Import(ctx context.Context, from io.Reader) (Report, error) {
	a, err := parseExport(from)
	if err != nil {
		return Report{}, err
	}
	return p.merge(ctx, a)
}

func parseExport(from io.Reader) (*archive, error) {
	records, err := readRecords(from)
	if err != nil {
		return nil, err
	}
	var first struct{ Format any }
	if json.Unmarshal(records[0].json, &first) == nil && first.Format == formatName {
		return readArchive(records)
	}
	return readBeads(records)
}

func badImport(format string, args ...any) *Error {
	return fault.New(fault.InvalidArgument, format, args...).Suggest("Nothing was imported. Correct the file, or export it again.")
}

// record is a JSON value, with the line where it starts.
type record struct {
	json json.RawMessage
	line int
}

func (r record) errorAtLine(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = invalid(wrong.Field, "cannot be a JSON %s", wrong.Value)
	}
	return badImport("line %d: %v", r.line, err).With("line", r.line)
}

// readRecords returns at least one.
func readRecords(from io.Reader) ([]record, error) {
	raw, err := io.ReadAll(io.LimitReader(from, maxImportSize+1))
	if err != nil {
		return nil, fault.New(fault.Unreadable, "the input cannot be read: %v", err).Suggest("Name an export.")
	}
	if len(raw) > maxImportSize {
		return nil, badImport("the input is over the limit of %d GB", maxImportSize>>30)
	}
	content, err := text.Decode(raw, nil)
	if err != nil {
		return nil, notText(from)
	}
	return splitRecords(content)
}

// splitRecords also takes records that are spread over lines, or stand in a list, as other tools leave them.
func splitRecords(content []byte) (records []record, err error) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	ending := "" // what follows the last record
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("[")) {
		_, _ = decoder.Token()
		ending = "]"
	}
	line := 1
	previousStart := 0
	for {
		hasMore := decoder.More()
		rest := bytes.TrimLeft(content[decoder.InputOffset():], ", \t\n")
		// More is also false at a stray bracket, which Decode then reports.
		ahead := bytes.TrimSpace(rest[:min(len(rest), 80)])
		if !hasMore && string(ahead) == ending {
			break
		}
		start := len(content) - len(rest)
		line += bytes.Count(content[previousStart:start], []byte("\n"))
		previousStart = start

		r := record{line: line}
		err := decoder.Decode(&r.json)
		if err == nil && r.json[0] != '{' {
			err = errors.New("it is another value")
		}
		if err != nil {
			return nil, r.errorAtLine(fmt.Errorf("this is not a whole JSON object (%w)", err))
		}
		records = append(records, r)
	}
	if len(records) == 0 {
		return nil, badImport("the input is empty")
	}
	return records, nil
}

// notText names the input if it is a file.
func notText(input io.Reader) *Error {
	const reason = "is not text, or is UTF-16 without a byte order mark"
	if file, isFile := input.(*os.File); isFile && file != os.Stdin {
		return badImport("%s %s", file.Name(), reason)
	}
	return badImport("the input %s; a Task MCP database has to be named as a file", reason)
}

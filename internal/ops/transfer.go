package ops

import (
	"context"
	"fmt"
	"io"
	"os"

	"xfile/internal/base/fault"
	"xfile/tasks"
)

var exportTasks = defineInProject(Operation{Name: "export_tasks"}, func(ctx context.Context, c *projectCall, _ inProject) (string, error) {
	return "", c.Export(ctx, c.Output)
})

type importInput struct {
	// File is absolute. Without one, the call's Input is read.
	File string `arg:"file"`
	inProject
}

// Imported is the result of an import.
type Imported struct {
	tasks.Report
	// Team is empty if the tasks went to this machine's own store.
	Team string `json:"team_project,omitempty"`
}

var importTasks = defineInProject(Operation{Name: "import_tasks", Effect: Writes}, func(ctx context.Context, c *projectCall, in importInput) (Imported, error) {
	report, err := c.importFrom(ctx, in.File)
	if err != nil {
		return Imported{}, err
	}
	// The tasks are in, so what follows can only add a note.
	if c.Info.Name != "" && report.ProjectName != "" && report.ProjectName != c.Info.Name {
		report.Notes = append(report.Notes, fmt.Sprintf("the project keeps its name %q, and not %q", c.Info.Name, report.ProjectName))
	} else if c.Info.Name == "" && report.ProjectName != "" {
		if _, err := c.Tasks.Configure(ctx, c.Info.ID, func(info *tasks.ProjectInfo) { info.Name = report.ProjectName }); err != nil {
			report.Notes = append(report.Notes, "the project's name was left out: "+err.Error())
		}
	}
	if err := c.code().Refresh(ctx, c.Project); err != nil {
		report.Notes = append(report.Notes, "the links were not compared with the code: "+err.Error())
	}
	report.Notes = append(report.Notes, c.stopAttemptsAfterImport(ctx)...)
	return Imported{report, c.Team}, nil
})

func (c *projectCall) importFrom(ctx context.Context, name string) (tasks.Report, error) {
	if name == "" {
		return c.Import(ctx, c.Input)
	}
	file, err := os.Open(name)
	if err != nil {
		return tasks.Report{}, fault.New(fault.NotFound, "%v", err).Suggest("Name an export, or a Task MCP database.")
	}
	defer func() { _ = file.Close() }()
	const sqliteMark = "SQLite format 3\x00"
	head, _ := io.ReadAll(io.NewSectionReader(file, 0, int64(len(sqliteMark)))) // a pipe has none, and stays unread
	if info, err := file.Stat(); err == nil && info.IsDir() || string(head) == sqliteMark {
		return c.ImportTaskMCP(ctx, name)
	}
	return c.Import(ctx, file)
}

package taskedit

import (
	"context"
	"fmt"
	"io"
	"os"

	"xfile/internal/base/fault"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// Import adds the tasks in a file or, if that is "", in input. Once they are in, a failure can only add a note.
func Import(ctx context.Context, p *projects.Project, file string, input io.Reader) (report tasks.Report, err error) {
	if file == "" {
		report, err = p.Import(ctx, input)
	} else {
		report, err = importFile(ctx, p.Project, file)
	}
	if err != nil {
		return report, err
	}
	report.Notes = append(report.Notes, adoptName(ctx, p, report.ProjectName)...)
	if err := p.Code().Refresh(ctx, p.Project); err != nil {
		report.Notes = append(report.Notes, "the links were not compared with the code: "+err.Error())
	}
	report.Notes = append(report.Notes, stopAttemptsAtDeleted(ctx, p)...)
	return report, nil
}

func importFile(ctx context.Context, project *tasks.Project, name string) (tasks.Report, error) {
	file, err := os.Open(name)
	if err != nil {
		return tasks.Report{}, fault.New(fault.NotFound, "%v", err).Suggest("Name an export, or a Task MCP database.")
	}
	defer func() { _ = file.Close() }()
	if isTaskMCP(file) {
		return project.ImportTaskMCP(ctx, name)
	}
	return project.Import(ctx, file)
}

// isTaskMCP reports Task MCP's folder, or one of its SQLite databases.
func isTaskMCP(file *os.File) bool {
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return true
	}
	const sqliteMark = "SQLite format 3\x00"
	head, _ := io.ReadAll(io.NewSectionReader(file, 0, int64(len(sqliteMark)))) // a pipe has none, and stays unread
	return string(head) == sqliteMark
}

// adoptName gives the imported name to a project that has none.
func adoptName(ctx context.Context, p *projects.Project, name string) (notes []string) {
	if name == "" || name == p.Info.Name {
		return nil
	}
	if p.Info.Name != "" {
		return []string{fmt.Sprintf("the project keeps its name %q, and not %q", p.Info.Name, name)}
	}
	_, err := p.Caller.Tasks.Configure(ctx, p.Info.ID, func(info *tasks.ProjectInfo) { info.Name = name })
	if err != nil {
		return []string{"the project's name was left out: " + err.Error()}
	}
	return nil
}

func stopAttemptsAtDeleted(ctx context.Context, p *projects.Project) (notes []string) {
	stopped, err := p.Caller.Attempts.StopDeleted(ctx, p.Info.ID)
	for _, id := range stopped {
		notes = append(notes, "attempt "+id+" was stopped, since its task is deleted")
	}
	if err != nil {
		notes = append(notes, err.Error())
	}
	return notes
}

package ops

import (
	"cmp"
	"context"
	"time"

	"xfile/internal/base/lists"
	"xfile/internal/work/audit"
	"xfile/internal/work/usage"
)

type cleanupInput struct {
	Days *int `arg:"days" min:"0" max:"36500" help:"Default 30."`
	inProject
}

// Purged is the result of cleanup_deleted_tasks.
type Purged struct {
	Success  bool    `json:"success"`
	Tasks    int     `json:"purged_count"`
	Entities int     `json:"purged_entities"`
	Days     int     `json:"cutoff_days"`
	Cutoff   *string `json:"cutoff_date"`
}

var cleanupDeletedTasks = defineInProject(Operation{
	Name: "cleanup_deleted_tasks", Set: "admin", Effect: Destroys,
	Description: "Remove for good the tasks and entities that have been deleted for some days.",
}, func(ctx context.Context, c projectCall, in cleanupInput) (Purged, error) {
	days := *cmp.Or(in.Days, new(30))
	purged, err := c.project.Purge(ctx, c.Author, days)
	return Purged{Success: true, Tasks: purged.Tasks, Entities: purged.Entities, Days: days, Cutoff: stamp(purged.Cutoff)}, err
})

var validateTaskWorkspace = defineInProject(Operation{
	Name: "validate_task_workspace", Set: "admin",
	Description: "Check that a task was created in this project, and not imported from another.",
}, func(ctx context.Context, c projectCall, in onTask) (object, error) {
	t, err := c.project.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	origin, err := audit.OriginOf(ctx, c.project.Project, t)
	return object{
		"valid":             !origin.IsForeign,
		"workspace_match":   !origin.IsForeign,
		"task_id":           t.ID,
		"current_workspace": c.project.Info.Path,
		"task_workspace":    orNull(origin.Path),
		"warnings":          lists.NotNil(origin.Warnings),
		"metadata":          workspaceOf(t.Workspace),
	}, err
})

type auditInput struct {
	IncludeDeleted bool  `arg:"include_deleted"`
	CheckGit       *bool `arg:"check_git_repo" help:"Default true."`
	inProject
}

// Audit is the result of audit_workspace_integrity.
type Audit struct {
	Path string  `json:"workspace_path"`
	At   *string `json:"audit_timestamp"`
	audit.Report
}

// maxFindings is how many of each kind an agent is shown. The statistics count them all.
const maxFindings = 25

var auditWorkspaceIntegrity = defineInProject(Operation{
	Name: "audit_workspace_integrity", Set: "admin",
	Description: "Find tasks and entities that seem to belong to another project, and open tasks' links that are lost.",
}, func(ctx context.Context, c projectCall, in auditInput) (Audit, error) {
	began := time.Now()
	options := audit.Options{IncludeDeleted: in.IncludeDeleted, CheckRepository: in.CheckGit == nil || *in.CheckGit}
	report, err := audit.Run(ctx, c.project, options)
	if c.isFromAgent() {
		for kind, findings := range report.Issues {
			report.Issues[kind] = lists.First(findings, maxFindings)
		}
	}
	return Audit{Path: c.project.Info.Path, At: stamp(began), Report: report}, err
})

type usageInput struct {
	Days int    `arg:"days" min:"1" max:"36500" help:"Default 30."`
	Tool string `arg:"tool_name"`
	inProject
}

// UsageStats is the result of get_usage_stats.
type UsageStats struct {
	usage.Summary
	Range  object `json:"date_range"`
	Filter object `json:"filter"`
}

var getUsageStats = defineInProject(Operation{
	Name: "get_usage_stats", Set: "admin",
	Description: "Count the project's tool calls and their failures, by tool and by day.",
}, func(ctx context.Context, c projectCall, in usageInput) (UsageStats, error) {
	days := cmp.Or(in.Days, 30)
	end := time.Now().UTC()
	start := end.AddDate(0, 0, -days)
	counts, err := c.Tasks.Usage(ctx, c.project.Info.Path, start)
	return UsageStats{
		Summary: usage.Summarize(counts, in.Tool),
		Range:   object{"start": stamp(start), "end": stamp(end), "days": days},
		Filter:  object{"workspace_id": c.project.Info.ID, "tool_name": orNull(in.Tool)},
	}, err
})

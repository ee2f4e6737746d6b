package ops

import (
	"context"

	"xfile/internal/base/lists"
	"xfile/internal/work/attempts"
	"xfile/internal/work/clashes"
	"xfile/internal/work/forge"
)

// AttemptRecord is an attempt as results show it.
type AttemptRecord struct {
	ID              string         `json:"id"`
	WorkspaceID     string         `json:"workspace_id"`
	ProjectID       string         `json:"project_id"`
	TaskID          int            `json:"task_id"`
	Title           string         `json:"task_title"`
	State           attempts.State `json:"state"`
	Branch          string         `json:"branch"`
	Path            string         `json:"path"`
	Executor        string         `json:"executor"`
	Variant         string         `json:"variant,omitempty"`
	Container       *string        `json:"container_ref"`
	AgentFolder     string         `json:"agent_working_dir"`
	DevScriptFolder string         `json:"dev_script_working_dir"`
	SetUpAt         *string        `json:"setup_completed_at"`
	CreatedAt       *string        `json:"created_at"`
	UpdatedAt       *string        `json:"updated_at"`
	CleanedAt       *string        `json:"cleaned_at,omitempty"`
	Repos           []RepoRecord   `json:"repos"`
	Runs            []RunRecord    `json:"runs"`
	// Problem says what is wrong with a damaged attempt's record, and what to do.
	Problem     string `json:"problem,omitempty"`
	TaskDeleted bool   `json:"task_deleted,omitempty"`
	*AttemptDetails
}

// AttemptDetails is what takes git and the graph to know.
type AttemptDetails struct {
	Diff     attempts.Totals       `json:"diff"`
	Clashes  []clashes.ClashRecord `json:"clashes"`
	Log      string                `json:"log_tail"`
	Warnings []string              `json:"warnings,omitempty"`
}

// RepoRecord is a repository's part in an attempt.
type RepoRecord struct {
	ID     string `json:"repo_id"`
	Name   string `json:"repo_name"`
	Target string `json:"target_branch"`
	Path   string `json:"path"`
	// Merge is set only while the target has all of the work. Otherwise the last merge is EarlierMerge.
	Merge        *attempts.Merge `json:"merge,omitempty"`
	EarlierMerge *attempts.Merge `json:"earlier_merge,omitempty"`
	Pull         *forge.Pull     `json:"pull_request,omitempty"`
	// Outstanding is new_edits or merge_undone, if there is work to merge although some was merged before.
	Outstanding attempts.Standing `json:"outstanding,omitempty"`
	*RepoProgress
}

func repoOf(r *attempts.Repo, standing attempts.Standing) RepoRecord {
	record := RepoRecord{ID: r.ID, Name: r.Name, Target: r.Target, Path: r.Worktree, Pull: r.Pull}
	if standing == attempts.AllMerged {
		record.Merge = r.Merge
	} else {
		record.EarlierMerge = r.Merge
		record.Outstanding = standing
	}
	return record
}

// RepoProgress is how its worktree stands.
type RepoProgress struct {
	attempts.Totals
	Ahead       int `json:"commits_ahead"`
	Behind      int `json:"commits_behind"`
	Uncommitted int `json:"uncommitted_files"`
}

// RunRecord is one start of the agent or the dev script.
type RunRecord struct {
	Kind       string         `json:"kind"`
	State      attempts.State `json:"state"`
	PID        int            `json:"pid"`
	Supervisor int            `json:"supervisor_pid"`
	ExitCode   *int           `json:"exit_code,omitempty"`
	StartedAt  *string        `json:"started_at"`
	EndedAt    *string        `json:"ended_at,omitempty"`
	Log        string         `json:"log_path"`
}

func runOf(a *attempts.Attempt, run attempts.Run) RunRecord {
	record := RunRecord{
		Kind:       "agent",
		State:      a.StateOf(run),
		PID:        run.PID,
		Supervisor: run.Supervisor,
		StartedAt:  stamp(run.StartedAt),
		Log:        a.Files(run).Log(),
	}
	if run.IsDevScript {
		record.Kind = "dev_script"
	}
	if outcome := a.Files(run).Outcome(); outcome != nil {
		record.ExitCode = &outcome.ExitCode
		record.EndedAt = stamp(outcome.EndedAt)
	}
	return record
}

// attemptOf leaves out the AttemptDetails.
func (c *Call) attemptOf(ctx context.Context, a *attempts.Attempt) AttemptRecord {
	record := AttemptRecord{
		ID:              a.ID,
		WorkspaceID:     a.ID,
		ProjectID:       a.ProjectID,
		TaskID:          a.TaskID,
		Title:           a.Title,
		State:           a.State(),
		Branch:          a.Branch,
		Path:            a.Path(),
		Executor:        a.Executor,
		Variant:         a.Variant,
		Container:       orNull(a.ContainerName()),
		AgentFolder:     a.AgentFolder,
		DevScriptFolder: a.DevScriptFolder,
		SetUpAt:         stamp(a.SetUpAt),
		CreatedAt:       stamp(a.CreatedAt),
		UpdatedAt:       stamp(a.UpdatedAt),
		CleanedAt:       stamp(a.CleanedAt),
		Runs:            lists.Map(a.Runs, func(run attempts.Run) RunRecord { return runOf(a, run) }),
		Repos:           c.reposOf(ctx, a),
		TaskDeleted:     a.TaskDeleted,
	}
	if a.Damage != nil {
		record.Problem = a.Damage.Message + ". " + a.Damage.Suggestion
	}
	return record
}

func (c *Call) reposOf(ctx context.Context, a *attempts.Attempt) []RepoRecord {
	m := c.attempts()
	return lists.Map(a.Repos, func(r *attempts.Repo) RepoRecord { return repoOf(r, m.QuickStanding(ctx, a, r)) })
}

// setProgress adds what git has told of the repository with an index to a record that has AttemptDetails.
func (r *AttemptRecord) setProgress(i int, repo *attempts.Repo, p attempts.Progress) {
	r.Repos[i] = repoOf(repo, p.Standing)
	r.Repos[i].RepoProgress = &RepoProgress{Totals: p.Totals, Ahead: p.Ahead, Behind: p.Behind, Uncommitted: p.Uncommitted}
	r.Diff = r.Diff.Add(p.Totals)
	if p.Problem != "" {
		r.Warnings = append(r.Warnings, p.Problem)
	}
}

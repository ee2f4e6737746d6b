package ops

import (
	"cmp"
	"context"
	"slices"

	"xfile/internal/checkout/repo"
	"xfile/internal/query/changes"
	"xfile/internal/work/attempts"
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
	Diff     attempts.Totals `json:"diff"`
	Clashes  []ClashRecord   `json:"clashes"`
	Log      string          `json:"log_tail"`
	Warnings []string        `json:"warnings,omitempty"`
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
		record.EarlierMerge, record.Outstanding = r.Merge, standing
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

func (c *Call) attemptOf(ctx context.Context, a *attempts.Attempt) AttemptRecord {
	record := AttemptRecord{ID: a.ID, WorkspaceID: a.ID, ProjectID: a.ProjectID, TaskID: a.TaskID, Title: a.Title,
		State: a.State(), Branch: a.Branch, Path: a.Path(), Executor: a.Executor, Variant: a.Variant,
		Container: orNull(a.ContainerName()), AgentFolder: a.AgentFolder, DevScriptFolder: a.DevScriptFolder,
		SetUpAt: stamp(a.SetUpAt), CreatedAt: stamp(a.CreatedAt), UpdatedAt: stamp(a.UpdatedAt), CleanedAt: stamp(a.CleanedAt),
		Runs: mapAll(a.Runs, func(run attempts.Run) RunRecord {
			r := RunRecord{Kind: "agent", State: a.StateOf(run), PID: run.PID, Supervisor: run.Supervisor, StartedAt: stamp(run.StartedAt), Log: a.Files(run).Log()}
			if run.IsDevScript {
				r.Kind = "dev_script"
			}
			if outcome := a.Files(run).Outcome(); outcome != nil {
				r.ExitCode, r.EndedAt = &outcome.ExitCode, stamp(outcome.EndedAt)
			}
			return r
		})}
	record.TaskDeleted = a.TaskDeleted
	m := c.manager()
	record.Repos = mapAll(a.Repos, func(r *attempts.Repo) RepoRecord { return repoOf(r, m.QuickStanding(ctx, a, r)) })
	if a.Damage != nil {
		record.Problem = a.Damage.Message + ". " + a.Damage.Suggestion
	}
	return record
}

// ClashRecord is a clash with another attempt or, if that is left out, with what the target branch has gained.
type ClashRecord struct {
	// Kind is broken_use, probably_broken_use, same_declaration or unseen.
	Kind    string `json:"kind"`
	Attempt string `json:"workspace_id,omitempty"`
	TaskID  int    `json:"task_id,omitempty"`
	Branch  string `json:"branch"`
	Repo    string `json:"repo_name"`
	Symbol  string `json:"symbol"`
	Here    string `json:"here"`
	There   string `json:"there"`
	Reason  string `json:"reason"`
}

const (
	brokenUse  = string(changes.BrokenUse)
	maxClashes = 40
)

// rivals returns the open attempts at other tasks. Two at one task are alternatives, and are meant to differ.
func (c *Call) rivals(ctx context.Context, a *attempts.Attempt) []*attempts.Attempt {
	return slices.DeleteFunc(c.manager().List(a.ProjectID), func(other *attempts.Attempt) bool {
		if other.Damage != nil || other.TaskUID == a.TaskUID || !other.CleanedAt.IsZero() {
			return true
		}
		_, task, err := c.manager().TaskOf(ctx, other)
		return err != nil || !task.Status.IsOpen()
	})
}

// sideOf returns nil for a repository that is merged, or has no worktree or no changes.
func (c *Call) sideOf(ctx context.Context, a *attempts.Attempt, r *attempts.Repo) (*changes.Side, error) {
	location, isThere := repo.At(r.Worktree)
	if !isThere || c.manager().Standing(ctx, a, r) == attempts.AllMerged {
		return nil, nil
	}
	paths, ok := c.manager().ChangedPaths(ctx, a, r)
	if !ok || len(paths) == 0 {
		return nil, nil
	}
	return changes.InWorktree(location, c.manager().Fork(ctx, a, r), paths)
}

func (c *Call) clashes(ctx context.Context, a *attempts.Attempt, repos []*attempts.Repo) ([]ClashRecord, error) {
	all, rivals := []ClashRecord{}, c.rivals(ctx, a)
	for _, r := range repos {
		found, err := c.clashesIn(ctx, a, r, rivals)
		if all = append(all, found...); err != nil {
			return all, err
		}
	}
	slices.SortStableFunc(all, func(x, y ClashRecord) int { return rank(y.Kind == brokenUse) - rank(x.Kind == brokenUse) })
	return all[:min(len(all), maxClashes)], nil
}

func (c *Call) clashesIn(ctx context.Context, a *attempts.Attempt, r *attempts.Repo, rivals []*attempts.Attempt) (all []ClashRecord, err error) {
	commit, moved := c.manager().TargetChanges(ctx, a, r)
	if len(rivals) == 0 && len(moved) == 0 {
		return nil, nil
	}
	ours, err := c.sideOf(ctx, a, r)
	if ours == nil || err != nil {
		return nil, err
	}
	location := repo.Around(r.Worktree)
	place := c.Access.Workspace.Open(location)
	defer place.Release()
	try := func(with ClashRecord, theirs *changes.Side, failure error) {
		if err = cmp.Or(err, failure); theirs == nil || err != nil {
			return
		}
		var found []changes.Clash
		found, err = changes.Clashes(ctx, place.Checkout, ours, theirs)
		for _, clash := range found {
			with.Kind = string(clash.Kind)
			with.Repo, with.Symbol, with.Here, with.There, with.Reason = r.Name, clash.Symbol, clash.Here, clash.There, clash.Reason
			all = append(all, with)
		}
	}
	for _, other := range rivals {
		if same, missing := other.Repo(r.ID); missing == nil {
			theirs, failure := c.sideOf(ctx, other, same)
			try(ClashRecord{Attempt: other.ID, TaskID: other.TaskID, Branch: other.Branch}, theirs, failure)
		}
	}
	if len(moved) > 0 {
		theirs, failure := changes.InCommit(location, c.manager().Fork(ctx, a, r), commit, moved)
		try(ClashRecord{Branch: r.Target}, theirs, failure)
	}
	return all, err
}

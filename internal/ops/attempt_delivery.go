package ops

import (
	"context"
	"slices"
	"strings"

	"xfile/internal/base/lists"
	"xfile/internal/query/related"
	"xfile/internal/work/attempts"
	"xfile/internal/work/clashes"
	"xfile/internal/work/delivery"
	"xfile/internal/work/finishing"
	"xfile/internal/work/forge"
)

type onRepo struct {
	onAttempt
	Repo string `arg:"repo_id" help:"Or its name. Needed only if the attempt has several."`
}

type withCommit struct {
	Message string `arg:"commit_message" help:"First commit all uncommitted work with this message."`
}

type mergeInput struct {
	onAttempt
	Repo string `arg:"repo_id" help:"Or its name. Default: all that have work."`
	withCommit
	IgnoreClashes bool `arg:"ignore_clashes" help:"Merge although that breaks a use in another attempt or in the target."`
}

// MergeResult is the result of merge_workspace.
type MergeResult struct {
	Success     bool                  `json:"success"`
	ID          string                `json:"workspace_id"`
	TaskID      int                   `json:"task_id"`
	Merged      []RepoRecord          `json:"merged"`
	TaskUpdated bool                  `json:"task_updated"`
	Clashes     []clashes.ClashRecord `json:"clashes,omitempty"`
	Note        string                `json:"note,omitempty"`
	// LinkedCode is as in the record of a task that is finished.
	LinkedCode *finishing.LinkedCode `json:"linked_code,omitempty"`
}

var mergeWorkspace = defineOnAttempt(Operation{
	Name: "merge_workspace", Set: "attempts", Effect: Writes,
	Description: "Merge an attempt into its target branch on this machine, and finish its task. " +
		"A conflict, a dirty target or a clash changes nothing.",
}, func(ctx context.Context, c attemptCall, in mergeInput) (MergeResult, error) {
	what := attempts.Delivery{Repo: in.Repo, CommitMessage: in.Message}
	merged, err := delivery.Merge(ctx, c.caller(), c.attempt, what, in.IgnoreClashes)
	if err != nil {
		return MergeResult{}, err
	}
	return MergeResult{
		Success:     true,
		ID:          merged.ID,
		TaskID:      merged.TaskID,
		Merged:      lists.Map(merged.Repos, func(r *attempts.Repo) RepoRecord { return repoOf(r, attempts.AllMerged) }),
		TaskUpdated: merged.TaskDone,
		Clashes:     merged.Clashes,
		Note:        merged.Note,
		LinkedCode:  merged.LinkedCode,
	}, nil
})

type pushInput struct {
	onRepo
	withCommit
	Force bool `arg:"force" help:"Replace commits that xfile pushed before, and never anyone else's."`
}

// PushResult is the result of push_workspace_branch.
type PushResult struct {
	Success bool   `json:"success"`
	Branch  string `json:"branch_name"`
	Remote  string `json:"remote_url"`
	Note    string `json:"note,omitempty"`
}

var pushWorkspaceBranch = defineOnAttempt(Operation{
	Name: "push_workspace_branch", Set: "attempts", Effect: Destroys, Outward: true,
	Description: "Push an attempt's branch.",
}, func(ctx context.Context, c attemptCall, in pushInput) (PushResult, error) {
	what := attempts.Delivery{Repo: in.Repo, CommitMessage: in.Message}
	pushed, err := c.attempts().Push(ctx, c.attempt.ID, what, in.Force)
	return PushResult{Success: true, Branch: pushed.Branch, Remote: pushed.Remote, Note: noteOnUnpushed(pushed.Uncommitted)}, err
})

func noteOnUnpushed(uncommitted []string) string {
	if len(uncommitted) == 0 {
		return ""
	}
	return "not committed, and so not pushed: " + related.ListSome(uncommitted, 5)
}

type pullInput struct {
	onRepo
	Title  string `arg:"title" help:"Default: the task's."`
	Body   string `arg:"body" prose:""`
	Target string `arg:"target_branch" help:"Default: the attempt's."`
	Draft  bool   `arg:"draft"`
	Push   bool   `arg:"push" help:"Push the branch first. A commit_message implies it."`
	withCommit
}

// PullResult is the result of opening or refreshing a pull request.
type PullResult struct {
	Number        int    `json:"pr_number"`
	URL           string `json:"pr_url"`
	Status        string `json:"status"`
	Previous      string `json:"previous_status,omitempty"`
	Current       string `json:"current_status,omitempty"`
	StatusChanged *bool  `json:"status_changed,omitempty"`
	TaskUpdated   bool   `json:"task_updated"`
	Note          string `json:"note,omitempty"`
}

func pullOf(update attempts.PullUpdate) PullResult {
	notes := slices.DeleteFunc([]string{update.Note, noteOnUnpushed(update.Uncommitted)}, func(note string) bool { return note == "" })
	return PullResult{
		Number:      update.Number,
		URL:         update.URL,
		Status:      update.Status,
		TaskUpdated: update.TaskUpdated,
		Note:        strings.Join(notes, "; "),
	}
}

var createWorkspacePR = defineOnAttempt(Operation{
	Name: "create_workspace_pr", Set: "attempts", Effect: Writes, Outward: true,
	Description: "Open a pull request for an attempt's pushed branch, on GitHub or Gitea, and put its task in review.",
}, func(ctx context.Context, c attemptCall, in pullInput) (PullResult, error) {
	what := attempts.Delivery{Repo: in.Repo, CommitMessage: in.Message}
	pushFirst := in.Push || in.Message != ""
	proposal := forge.Proposal{Title: in.Title, Body: in.Body, Base: in.Target, Draft: in.Draft}
	update, err := c.attempts().OpenPull(ctx, c.attempt.ID, what, pushFirst, proposal)
	if err != nil {
		return PullResult{}, err
	}
	return pullOf(update), nil
})

var getWorkspacePRStatus = defineOnAttempt(Operation{
	Name: "get_workspace_pr_status", Set: "attempts",
	Description: "Get an attempt's pull request as it was last seen, without asking the forge.",
}, func(ctx context.Context, c attemptCall, in onRepo) (object, error) {
	r, err := c.attempt.Repo(in.Repo)
	if err != nil || r.Pull == nil {
		return object{"has_pr": false}, err
	}
	pull := r.Pull
	status := object{"has_pr": true, "pr_number": pull.Number, "pr_url": pull.URL, "status": pull.Status, "merged_at": stamp(pull.MergedAt)}
	record := repoOf(r, c.attempts().Standing(ctx, c.attempt, r))
	if record.Outstanding != "" {
		status["outstanding"] = record.Outstanding
	}
	return status, nil
})

var refreshWorkspacePRStatus = defineOnAttempt(Operation{
	Name: "refresh_workspace_pr_status", Set: "attempts", Effect: Writes, Outward: true,
	Description: "Ask the forge about an attempt's pull request, also one that was opened elsewhere. If it is merged, finish the task.",
}, func(ctx context.Context, c attemptCall, in onRepo) (PullResult, error) {
	update, err := c.attempts().RefreshPull(ctx, c.attempt.ID, in.Repo)
	if err != nil {
		return PullResult{}, err
	}
	result := pullOf(update)
	result.Previous = update.Previous
	result.Current = update.Status
	result.StatusChanged = new(update.Previous != update.Status)
	return result, nil
})

package ops

import (
	"context"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
	"xfile/internal/work/attempts"
	"xfile/internal/work/forge"
	"xfile/tasks"
)

// Repositories is the result of list_repos.
type Repositories struct {
	Repos     []attempts.Repository `json:"repos"`
	Count     int                   `json:"count"`
	ProjectID string                `json:"project_id"`
}

func repositoriesOf(info tasks.ProjectInfo) Repositories {
	all := attempts.Repositories(info)
	return Repositories{all, len(all), info.ID}
}

var listRepos = defineInProject(Operation{Name: "list_repos", Set: "attempts", Description: "List the repositories that a project's attempts can work in."},
	func(_ context.Context, c *projectCall, _ inProject) (Repositories, error) {
		return repositoriesOf(c.Info), nil
	})

type reposInput struct {
	// Add is a folder, and Remove a name or an id.
	Add    string `arg:"add"`
	Remove string `arg:"remove"`
	inProject
}

var editRepos = defineInProject(Operation{Name: "edit_repos", Effect: Writes}, func(ctx context.Context, c *projectCall, in reposInput) (Repositories, error) {
	var added workspace.Root
	var err error
	others := attempts.Repositories(c.Info)[1:]
	removed := slices.IndexFunc(others, func(r attempts.Repository) bool { return r.ID == in.Remove || r.Name == in.Remove })
	if in.Add != "" {
		if added, err = workspace.NamedRoot(in.Add); err == nil && added.GitDir == "" {
			err = fault.New(fault.InvalidArgument, "%s is not a git repository", in.Add).Suggest("Name a repository's folder.")
		}
	} else if removed < 0 {
		err = fault.New(fault.NotFound, "no repository %q was added to this project", shown(in.Remove)).Suggest("Run xfile project repos.")
	}
	if err != nil {
		return Repositories{}, err
	}
	info, err := c.Tasks.Configure(ctx, c.Info.ID, func(info *tasks.ProjectInfo) {
		if removed >= 0 {
			info.Repositories = slices.DeleteFunc(info.Repositories, func(path string) bool { return path == others[removed].Path })
		} else if added.Project != info.Path && !slices.Contains(info.Repositories, added.Project) {
			info.Repositories = append(info.Repositories, added.Project)
		}
	})
	if err == nil && in.Add != "" { // it may be one that has moved
		err = c.manager().Relink(ctx, info, added.Project)
	}
	return repositoriesOf(info), err
})

type onRepo struct {
	onAttempt
	Repo string `arg:"repo_id" help:"Or its name. Needed only if the attempt has several."`
}

type committing struct {
	Message string `arg:"commit_message" help:"First commit all uncommitted work with this message."`
}

type mergeInput struct {
	onAttempt
	Repo string `arg:"repo_id" help:"Or its name. Default: all that have work."`
	committing
	IgnoreClashes bool `arg:"ignore_clashes" help:"Merge although that breaks a use in another attempt or in the target."`
}

// MergeResult is the result of merge_workspace.
type MergeResult struct {
	Success     bool          `json:"success"`
	ID          string        `json:"workspace_id"`
	TaskID      int           `json:"task_id"`
	Merged      []RepoRecord  `json:"merged"`
	TaskUpdated bool          `json:"task_updated"`
	Clashes     []ClashRecord `json:"clashes,omitempty"`
	Note        string        `json:"note,omitempty"`
	// LinkedCode is as in the record of a task that is finished.
	LinkedCode *LinkedCode `json:"linked_code,omitempty"`
}

var mergeWorkspace = defineOnAttempt(Operation{
	Name: "merge_workspace", Set: "attempts", Effect: Writes,
	Description: "Merge an attempt into its target branch on this machine, and finish its task. A conflict, a dirty target or a clash changes nothing.",
}, func(ctx context.Context, call *Call, a *attempts.Attempt, in mergeInput) (result MergeResult, err error) {
	merged, err := call.manager().Merge(ctx, a.ID, attempts.Delivery{Repo: in.Repo, CommitMessage: in.Message}, func(a *attempts.Attempt, repos []*attempts.Repo) (err error) {
		if result.Clashes, err = call.clashes(ctx, a, repos); in.IgnoreClashes {
			return nil
		} else if len(result.Clashes) > 0 && result.Clashes[0].Kind == brokenUse {
			first := result.Clashes[0]
			return fault.New(fault.Clash, "this attempt at %s clashes with %s at %s: %s", first.Here, first.Branch, first.There, first.Reason).With("clashes", result.Clashes).
				Suggest("Git would merge them, but the code would not work. Fix one side, or merge anyway by ignoring clashes.")
		}
		return err
	})
	if err != nil {
		return MergeResult{}, err
	}
	result.Success, result.ID, result.TaskID, result.TaskUpdated, result.Note = true, a.ID, merged.TaskID, merged.TaskDone, merged.Note
	result.Merged = mapAll(merged.Repos, func(r *attempts.Repo) RepoRecord { return repoOf(r, attempts.AllMerged) })
	return call.checkMerged(ctx, a, result), nil
})

type pushInput struct {
	onRepo
	committing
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
	Name: "push_workspace_branch", Set: "attempts", Effect: Destroys, Outward: true, Description: "Push an attempt's branch.",
}, func(ctx context.Context, call *Call, a *attempts.Attempt, in pushInput) (PushResult, error) {
	pushed, err := call.manager().Push(ctx, a.ID, attempts.Delivery{Repo: in.Repo, CommitMessage: in.Message}, in.Force)
	return PushResult{Success: true, Branch: pushed.Branch, Remote: pushed.Remote, Note: noteOnUnpushed(pushed.Left)}, err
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
	committing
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

func pullOf(f attempts.Followed, err error) (PullResult, error) {
	if err != nil {
		return PullResult{}, err
	}
	notes := slices.DeleteFunc([]string{f.Note, noteOnUnpushed(f.Left)}, func(note string) bool { return note == "" })
	return PullResult{Number: f.Number, URL: f.URL, Status: f.Status, TaskUpdated: f.TaskUpdated, Note: strings.Join(notes, "; ")}, nil
}

var createWorkspacePR = defineOnAttempt(Operation{
	Name: "create_workspace_pr", Set: "attempts", Effect: Writes, Outward: true,
	Description: "Open a pull request for an attempt's pushed branch, on GitHub or Gitea, and put its task in review.",
}, func(ctx context.Context, call *Call, a *attempts.Attempt, in pullInput) (PullResult, error) {
	delivery := attempts.Delivery{Repo: in.Repo, CommitMessage: in.Message}
	proposal := forge.Proposal{Title: in.Title, Body: in.Body, Base: in.Target, Draft: in.Draft}
	return pullOf(call.manager().OpenPull(ctx, a.ID, delivery, in.Push || in.Message != "", proposal))
})

var getWorkspacePRStatus = defineOnAttempt(Operation{
	Name: "get_workspace_pr_status", Set: "attempts", Description: "Get an attempt's pull request as it was last seen, without asking the forge.",
}, func(ctx context.Context, call *Call, a *attempts.Attempt, in onRepo) (map[string]any, error) {
	r, err := a.Repo(in.Repo)
	if err != nil || r.Pull == nil {
		return map[string]any{"has_pr": false}, err
	}
	status := map[string]any{"has_pr": true, "pr_number": r.Pull.Number, "pr_url": r.Pull.URL, "status": r.Pull.Status,
		"merged_at": stamp(r.Pull.MergedAt)}
	if outstanding := repoOf(r, call.manager().Standing(ctx, a, r)).Outstanding; outstanding != "" {
		status["outstanding"] = outstanding
	}
	return status, nil
})

var refreshWorkspacePRStatus = defineOnAttempt(Operation{
	Name: "refresh_workspace_pr_status", Set: "attempts", Effect: Writes, Outward: true,
	Description: "Ask the forge about an attempt's pull request, also one that was opened elsewhere. If it is merged, finish the task.",
}, func(ctx context.Context, call *Call, a *attempts.Attempt, in onRepo) (PullResult, error) {
	followed, err := call.manager().RefreshPull(ctx, a.ID, in.Repo)
	result, err := pullOf(followed, err)
	result.Previous, result.Current, result.StatusChanged = followed.Previous, result.Status, new(followed.Previous != result.Status)
	return result, err
})

// Package attempts runs tasks: each try has its own branch, its own worktrees and an agent.
// An attempt belongs to the machine that runs it, and is kept as a folder of plain files.
package attempts

import (
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/work/forge"
	"xfile/internal/work/runner"
	"xfile/tasks"
)

// Attempt is one try at a task. Its JSON is stored.
type Attempt struct {
	Version   int    `json:"version"`
	ID        string `json:"id"`
	ProjectID string `json:"project_id"`
	TaskID    int    `json:"task_id"`
	TaskUID   string `json:"task_uid"`
	Title     string `json:"title"`
	Branch    string `json:"branch"`
	// Folder holds the worktrees. AgentFolder and DevScriptFolder are inside it.
	Folder          string `json:"folder"`
	AgentFolder     string `json:"agent_folder"`
	DevScriptFolder string `json:"dev_script_folder"`
	Executor        string `json:"executor"`
	Variant         string `json:"variant,omitempty"`
	// Image is set if its programs run in containers.
	Image string `json:"image,omitempty"`
	// Teams holds, by the project's path, its name on a team's server, if that is where the task was at the last run.
	// The server's URL is not stored, since it may hold a password.
	Teams map[string]string `json:"teams,omitempty"`
	Repos []*Repo           `json:"repos"`
	Runs  []Run             `json:"runs"`

	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	// SetUpAt is zero until the agent has started. If nobody is starting it, all of it is to be undone.
	SetUpAt   time.Time `json:"setup_completed_at,omitzero"`
	CleanedAt time.Time `json:"cleaned_at,omitzero"`
	// TaskWas is what undoing the start gives back to the task. It is set before the task is changed.
	TaskWas *TaskState `json:"task_was,omitempty"`
	// Delivered is set once the last merge has been told to the task.
	Delivered bool `json:"delivered,omitempty"`

	// Damage is set if the record cannot be used. The attempt then has only what its folders tell: no task and no repositories.
	Damage *fault.Error `json:"-"`
	// TaskDeleted is known once its task has been looked up.
	TaskDeleted bool `json:"-"`

	// home is the folder of its record and its runs.
	home string
}

// TaskState is what starting an attempt changes in its task.
type TaskState struct {
	Status        tasks.Status `json:"status"`
	BlockerReason string       `json:"blocker_reason,omitempty"`
}

// Repo is a repository's part in an attempt.
type Repo struct {
	Repository
	Worktree string `json:"worktree"`
	// Target is the name of the branch that it starts from and goes back to, and TargetRef that branch's whole name.
	Target    string `json:"target"`
	TargetRef string `json:"target_ref"`
	// Start is the commit that it started from, and Pushed the last that we pushed.
	Start  string `json:"start"`
	Pushed string `json:"pushed,omitempty"`
	// Pushing is a commit that was about to be pushed, and Merging a merge that was about to be made.
	// Recovery finds out whether they were.
	Pushing string `json:"pushing,omitempty"`
	Merging *Merge `json:"merging,omitempty"`
	// Merge is the last one. EarlierMerges are kept, oldest first, since the target may revert any of them.
	Merge         *Merge      `json:"merge,omitempty"`
	EarlierMerges []*Merge    `json:"earlier_merges,omitempty"`
	Pull          *forge.Pull `json:"pull_request,omitempty"`
	// Proposed is the attempt's last commit that is known to be in the pull request.
	Proposed string `json:"proposed,omitempty"`
}

// Repository is one of a project's.
type Repository struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
}

// Merge is one that xfile made on this machine, and not through a pull request.
type Merge struct {
	Commit string `json:"merge_commit"`
	// Head is the attempt's last commit in it, and Base the commit that its changes are measured from.
	Head string    `json:"head_commit"`
	Base string    `json:"base_commit,omitempty"`
	At   time.Time `json:"created_at"`
}

// WasMerged reports a repository whose work has reached its target once, directly or by a pull request.
// Manager.Standing says whether that still holds.
func (r *Repo) WasMerged() bool { return r.Merge != nil || r.hasMergedPull() }

func (r *Repo) hasMergedPull() bool { return r.Pull != nil && r.Pull.Status == "merged" }

// Run is one start of the agent or of the dev script.
type Run struct {
	Number      int       `json:"number"`
	IsDevScript bool      `json:"dev_script,omitempty"`
	StartedAt   time.Time `json:"started_at"`
	runner.Process
}

// State is how a run, or an attempt's agent, stands.
type State string

// The states.
const (
	Starting State = "starting"
	Running  State = "running"
	Finished State = "finished"
	Failed   State = "failed"
	Stopped  State = "stopped"
	Damaged  State = "damaged"
)

// Files returns where a run's log and outcome are.
func (a *Attempt) Files(run Run) runner.Run {
	return runner.Run(filepath.Join(a.home, "runs", strconv.Itoa(run.Number)))
}

// StateOf looks at the run's lock, so that no crash can leave it running for ever.
func (a *Attempt) StateOf(run Run) State {
	if a.Files(run).IsRunning() {
		return Running
	}
	outcome := a.Files(run).Outcome()
	switch {
	case outcome != nil && outcome.Stopped:
		return Stopped
	case outcome != nil && outcome.ExitCode == 0:
		return Finished
	}
	return Failed
}

// LastRun returns the latest of the agent's or of the dev script's, or nil.
func (a *Attempt) LastRun(ofDevScript bool) *Run {
	for i, run := range slices.Backward(a.Runs) {
		if run.IsDevScript == ofDevScript {
			return &a.Runs[i]
		}
	}
	return nil
}

// State is that of the agent's last run.
func (a *Attempt) State() State {
	last := a.LastRun(false)
	switch {
	case a.Damage != nil:
		return Damaged
	case a.SetUpAt.IsZero() && runner.IsLocked(a.lockFile()):
		return Starting
	case last == nil:
		return Failed
	}
	state := a.StateOf(*last)
	if state == Running && !exists(a.AgentFolder) { // nothing that it does now can be kept
		return Failed
	}
	return state
}

// IsActive reports an agent that is at work, or about to be.
func (a *Attempt) IsActive() bool {
	state := a.State()
	return state == Running || state == Starting || state == Damaged && a.hasRunning()
}

// HasFailed also counts an attempt whose record is damaged.
func (a *Attempt) HasFailed() bool {
	state := a.State()
	return state == Failed || state == Damaged
}

// IsDevScriptRunning looks at its last run.
func (a *Attempt) IsDevScriptRunning() bool {
	last := a.LastRun(true)
	return last != nil && a.Files(*last).IsRunning()
}

// IsCleaned reports an attempt whose worktrees a clean-up has removed.
func (a *Attempt) IsCleaned() bool { return !a.CleanedAt.IsZero() }

// hasRun goes by the runs' folder, since a crash can come between recording a run and starting it.
func (a *Attempt) hasRun() bool { return exists(filepath.Join(a.home, "runs")) }

// hasRunning counts the dev script too.
func (a *Attempt) hasRunning() bool {
	return slices.ContainsFunc(a.Runs, func(run Run) bool { return a.Files(run).IsRunning() })
}

// Path is the worktree or, with several, the folder that holds them.
func (a *Attempt) Path() string {
	if len(a.Repos) == 1 {
		return a.Repos[0].Worktree
	}
	return a.Folder
}

// ContainerName returns "" for an attempt without containers, and for one that was cleaned up.
func (a *Attempt) ContainerName() string {
	if a.Image == "" || a.IsCleaned() {
		return ""
	}
	return a.containerOf(false)
}

func (a *Attempt) containerOf(devScript bool) string {
	if devScript {
		return "vk-" + a.ID + "-dev"
	}
	return "vk-" + a.ID
}

// Package finishing checks the code that a task is linked to, once the task is done, so that nobody takes work for
// finished that leaves broken uses. It only reports: the task is done either way.
package finishing

import (
	"context"
	"errors"
	"fmt"
	"time"

	"xfile/graph"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/query/check"
	"xfile/internal/query/related"
	"xfile/internal/work/attempts"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

const (
	// timeLimit is how long a write that finishes tasks waits for the check of all their code.
	timeLimit = 10 * time.Second
	// maxListed is how many broken uses a result lists, and maxInWarning how many its warning names.
	maxListed    = 20
	maxInWarning = 3
)

// LinkedCode says what is wrong with the code of a task that has just been finished.
type LinkedCode struct {
	// BreakCount also counts the broken uses that are not listed.
	BreakCount int               `json:"break_count"`
	Breaks     []check.BrokenUse `json:"breaks"`
	// NotChecked says why there may be more.
	NotChecked string `json:"not_checked,omitempty"`

	// isPartial is set if the check did not fail, but left out some of the changes.
	isPartial bool
}

// Warnings words the result for someone who reads nothing else of it. It returns none for nil.
func (l *LinkedCode) Warnings() (warnings []string) {
	if l == nil {
		return nil
	}
	const start = "the task is done, but its linked code "
	if l.BreakCount > 0 {
		warning := start + "has " + text.Count(l.BreakCount, "broken use")
		if len(l.Breaks) > 0 {
			uses := lists.Map(l.Breaks, func(use check.BrokenUse) string { return use.At + ": " + use.Reason })
			warning += ": " + related.ListSome(uses, maxInWarning)
		}
		warnings = append(warnings, warning)
	}
	switch {
	case l.isPartial:
		warnings = append(warnings, start+"was only partly checked for broken uses: "+l.NotChecked)
	case l.NotChecked != "":
		warnings = append(warnings, start+"was not checked for broken uses: "+l.NotChecked)
	}
	return warnings
}

// Check returns a result for each task. That is nil if all of the task's code was checked, and nothing is broken.
func Check(ctx context.Context, p *projects.Project, done ...tasks.Task) []*LinkedCode {
	bounded, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	s := &search{project: p}
	return lists.Map(done, func(task tasks.Task) *LinkedCode {
		// Not within the limit, which is no reason to warn of a task that has no links.
		links, err := p.Links(ctx, task)
		if err != nil {
			return report(p, findings{}, err)
		}
		found, err := s.breaksOf(bounded, links, task.CreatedAt)
		return report(p, found, err)
	})
}

// CheckMerged is Check for the task that an attempt's merge has finished. It looks at the attempt's worktree.
func CheckMerged(ctx context.Context, caller *projects.Caller, a *attempts.Attempt) *LinkedCode {
	project, task, err := caller.Attempts.TaskOf(ctx, a)
	if err != nil {
		return &LinkedCode{Breaks: []check.BrokenUse{}, NotChecked: err.Error()}
	}
	inWorktree := caller.OpenInAttempt(project, a)
	defer inWorktree.Close()
	return Check(ctx, inWorktree, task)[0]
}

func report(p *projects.Project, found findings, failure error) *LinkedCode {
	result := &LinkedCode{BreakCount: len(found.breaks), Breaks: readableUses(p, lists.First(found.breaks, maxListed))}
	switch {
	case errors.Is(failure, context.DeadlineExceeded):
		result.NotChecked = fmt.Sprintf("that took over %v; check_changes and `xfile check` wait for the result", timeLimit)
	case failure != nil:
		result.NotChecked = failure.Error()
	case found.narrowedBase != "":
		result.isPartial = true
		result.NotChecked = fmt.Sprintf("the commits since the task was created changed over %d source files, and only what they did "+
			"to the linked files was checked; `xfile check --base %.12s` checks it all", maxFilesCompared, found.narrowedBase)
	case len(found.breaks) == 0:
		return nil
	}
	return result
}

// readableUses leaves out the uses in files that the caller may not read, which are only counted.
func readableUses(p *projects.Project, breaks []graph.Break) []check.BrokenUse {
	uses := []check.BrokenUse{}
	for _, b := range breaks {
		place, err := p.Caller.Access.Locate(p.Code().Checkout.Tree.Abs(b.Path))
		if err == nil {
			place.Release()
			uses = append(uses, check.BrokenUseOf(b))
		}
	}
	return uses
}

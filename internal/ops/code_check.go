package ops

import (
	"cmp"
	"context"
	"strings"

	"xfile/internal/query/changes"
	"xfile/internal/query/check"
	"xfile/internal/work/clashes"
	"xfile/internal/work/taskview"
)

type checkInput struct {
	Base     string `arg:"base" help:"A git revision, or A..B for two commits. Default HEAD."`
	Staged   bool   `arg:"staged" help:"Check the index, not the working tree."`
	Filepath string `arg:"filepath,file_path" help:"A path in the worktree to check, if it is another."`
}

// Checked is the result of check_changes.
type Checked struct {
	check.Report
	Tasks []taskview.TaskOnCode `json:"tasks,omitempty"`
	// Clashes are with other attempts, if the checkout is that of one.
	Clashes []clashes.ClashRecord `json:"clashes,omitzero"`
	Notes   []string              `json:"notes,omitempty"`
}

func (c Checked) cutTo(entries int) Checked {
	c.Report, c.Notes = c.CutTo(entries)
	return c
}

var checkChanges = define(Operation{
	Name: "check_changes", Set: "code", Prominent: true,
	Description: "After editing, list the declarations that changed, the uses that certainly or probably do not fit, " +
		"names that do not exist, what could not be seen, and the tests to run. It is an all-clear only if all three counts are 0.",
}, func(ctx context.Context, c *Call, in checkInput) (result Checked, err error) {
	roots, err := c.Access.Roots()
	if err != nil {
		return result, err
	}
	place, err := c.Access.Locate(cmp.Or(in.Filepath, roots[0].Tree.Abs(roots[0].Path)))
	if err != nil {
		return result, err
	}
	defer place.Release()
	c.projectPath = place.Project
	if a := c.attempts().At(place.Root); a != nil {
		result.Clashes, err = c.clashes().Find(ctx, a, a.Repos)
		if err != nil {
			return result, err
		}
	}
	base := cmp.Or(strings.TrimSpace(in.Base), "HEAD")
	request := changes.Request{Base: base, Staged: in.Staged, IndexFile: c.Env.Get("GIT_INDEX_FILE")}
	compared, err := changes.Compare(ctx, place.Checkout, request, c.Progress)
	if err != nil {
		return result, err
	}
	result.Report = check.ReportOf(compared, base)
	result.Tasks = taskview.OnChanges(ctx, c.Tasks, compared)
	fitting := c.largestThatFits(result.Entries(), func(entries int) any { return result.cutTo(entries) })
	return result.cutTo(fitting), nil
})

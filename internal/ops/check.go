package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/query/changes"
	"xfile/internal/query/unseen"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

type checkInput struct {
	Base     string `arg:"base" help:"A git revision, or A..B for two commits. Default HEAD."`
	Staged   bool   `arg:"staged" help:"Check the index, not the working tree."`
	Filepath string `arg:"filepath,file_path" help:"A path in the worktree to check, if it is another."`
}

// Checked is the result of check_changes.
type Checked struct {
	Base   string `json:"base"`
	Commit string `json:"commit,omitempty"`
	// Breaks are certain, and UsedHere probable. The counts include what did not fit in the result.
	BreakCount  int            `json:"break_count"`
	Breaks      []BrokenUse    `json:"breaks"`
	DoubtCount  int            `json:"probable_count"`
	UsedHere    []BrokenUse    `json:"used_here,omitempty"`
	UnseenCount int            `json:"unseen_count"`
	Unseen      []unseen.Entry `json:"unseen,omitempty"`
	ChangeCount int            `json:"changed_count"`
	Changed     []Alteration   `json:"changed"`
	Tests       []string       `json:"tests"`
	MoreTests   int            `json:"more_tests,omitempty"`
	Tasks       []TaskOnCode   `json:"tasks,omitempty"`
	// Clashes are with other attempts, if the checkout is that of one.
	Clashes []ClashRecord `json:"clashes,omitzero"`
	Notes   []string      `json:"notes,omitempty"`
}

// BrokenUse is a use that does not fit, or may not.
type BrokenUse struct {
	// At is path:line, and In the function or class there.
	At     string `json:"at"`
	In     string `json:"in,omitempty"`
	Reason string `json:"reason"`
	Symbol string `json:"symbol"`
	Kind   string `json:"kind"`
}

func brokenUseOf(b graph.Break) BrokenUse {
	return BrokenUse{At: fmt.Sprintf("%s:%d", b.Path, b.Range.Start.Line), In: b.From, Reason: b.Reason, Symbol: b.Symbol.String(),
		Kind: string(b.Kind)}
}

// Alteration is a declaration that has changed, with the places, as path:line, that use it.
type Alteration struct {
	Symbol    string               `json:"symbol"`
	Change    graph.AlterationKind `json:"change"`
	Line      int                  `json:"line,omitempty"`
	Signature string               `json:"signature,omitempty"`
	// Was is the earlier signature or, after a rename or a move, the earlier symbol.
	Was     string   `json:"was,omitempty"`
	Callers []string `json:"callers,omitempty"`
	// IndirectCallers reach it through an interface or a base class.
	IndirectCallers []string `json:"indirect_callers,omitempty"`
	Overrides       []string `json:"overrides,omitempty"`
	Mentions        []string `json:"mentions,omitempty"`
}

// TaskOnCode is an open task on something that has changed.
type TaskOnCode struct {
	ID     int          `json:"id"`
	Title  string       `json:"title"`
	Status tasks.Status `json:"status"`
	On     string       `json:"on"`
}

var checkChanges = define(Operation{
	Name: "check_changes", Set: "code", Prominent: true,
	Description: "After editing, list the declarations that changed, the uses that certainly or probably do not fit, " +
		"names that do not exist, what could not be seen, and the tests to run. It is an all-clear only if all three counts are 0.",
}, check)

const (
	maxTestsListed = 10
	maxPlaces      = 10
	// maxDescribed bounds the work for a change to a whole repository.
	maxDescribed = 300
)

func check(ctx context.Context, call *Call, in checkInput) (Checked, error) {
	roots, err := call.Access.Roots()
	if err != nil {
		return Checked{}, err
	}
	place, err := call.Access.Locate(cmp.Or(in.Filepath, roots[0].Tree.Abs(roots[0].Path)))
	if err != nil {
		return Checked{}, err
	}
	defer place.Release()
	call.projectPath, in.Base = place.Project, cmp.Or(strings.TrimSpace(in.Base), "HEAD")
	var clashes []ClashRecord
	if a := call.manager().At(place.Root); a != nil {
		if clashes, err = call.clashes(ctx, a, a.Repos); err != nil {
			return Checked{}, err
		}
	}
	request := changes.Request{Base: in.Base, Staged: in.Staged, IndexFile: call.Env.Get("GIT_INDEX_FILE")}
	result, err := changes.Compare(ctx, place.Checkout, request, call.Progress)
	if err != nil {
		return Checked{}, err
	}
	all := Checked{Base: in.Base, Commit: result.Commit[:min(len(result.Commit), 12)]}
	all.Breaks, all.UsedHere = distinctUses(result.Breaks), distinctUses(result.Doubts)
	alterations := notable(result.Alterations)
	all.BreakCount, all.ChangeCount, all.Clashes = len(all.Breaks), len(alterations), clashes
	all.DoubtCount = len(all.UsedHere)
	all.Unseen = unseen.Summarize(result.Unseen(), result.View.IsTest)
	all.UnseenCount = unseen.Count(all.Unseen)
	all.Changed = mapAll(alterations[:min(len(alterations), maxDescribed)], func(a graph.Alteration) Alteration { return alterationOf(result, a) })
	all.Tests, all.Tasks = testsFor(result), call.tasksOn(ctx, result)
	all.Tests, all.MoreTests = all.Tests[:min(len(all.Tests), maxTestsListed)], max(0, len(all.Tests)-maxTestsListed)
	return all.cutTo(call.largestThatFits(len(all.Breaks)+len(all.Changed)+len(all.UsedHere), func(count int) any { return all.cutTo(count) })), nil
}

func distinctUses(breaks []graph.Break) []BrokenUse {
	return slices.Compact(mapAll(breaks, brokenUseOf))
}

// cutTo keeps some of the entries: the breaks first, but with room for a few of their causes.
func (c Checked) cutTo(count int) Checked {
	whole := len(c.Breaks) == c.BreakCount && len(c.Changed) == c.ChangeCount && count >= len(c.Breaks)+len(c.Changed)+len(c.UsedHere)
	c.Breaks = c.Breaks[:min(len(c.Breaks), count-min(len(c.Changed), count/10))]
	c.Changed = c.Changed[:min(len(c.Changed), count-len(c.Breaks))]
	if c.UsedHere = c.UsedHere[:min(len(c.UsedHere), count-len(c.Breaks)-len(c.Changed))]; !whole {
		c.Notes = append(slices.Clip(c.Notes), fmt.Sprintf("Showing %d of %d breaks and %d of %d changes. Fix these and check again, or pass a nearer base.",
			len(c.Breaks), c.BreakCount, len(c.Changed), c.ChangeCount))
	}
	return c
}

// notable puts first what can break others, and leaves out the members of what came or went as a whole.
func notable(all []graph.Alteration) []graph.Alteration {
	whole := map[string]bool{}
	all = slices.DeleteFunc(slices.Clone(all), func(a graph.Alteration) bool {
		if a.Kind == graph.BodyChanged || a.Kind == graph.SignatureChanged {
			return false
		}
		symbol := cmp.Or(a.After, a.Before)
		whole[symbol.String()] = true
		return symbol.Name != symbol.QualifiedName && whole[strings.TrimSuffix(symbol.String(), "."+symbol.Name)]
	})
	order := map[graph.AlterationKind]int{graph.BodyChanged: 1, graph.Added: 2}
	slices.SortStableFunc(all, func(a, b graph.Alteration) int { return order[a.Kind] - order[b.Kind] })
	return all
}

func places(uses []graph.Relationship, wanted func(graph.Relationship) bool) (found []string) {
	for _, use := range uses {
		if wanted(use) {
			found = append(found, fmt.Sprintf("%s:%d", use.Path, use.Range.Start.Line))
		}
	}
	if found = slices.Compact(found); len(found) > maxPlaces {
		return append(found[:maxPlaces], fmt.Sprintf("+%d", len(found)-maxPlaces))
	}
	return found
}

func alterationOf(result *changes.Result, a graph.Alteration) Alteration {
	r, view := Alteration{Symbol: cmp.Or(a.After, a.Before).String(), Change: a.Kind}, result.View
	always := func(graph.Relationship) bool { return true }
	switch a.Kind {
	case graph.Removed:
		r.Was = a.Before.Signature
	case graph.Renamed, graph.Moved:
		r.Was = a.Before.String()
	case graph.SignatureChanged:
		r.Was = a.Before.Signature
	}
	if a.Kind == graph.Removed || a.Kind == graph.Renamed || a.Kind == graph.Moved {
		overrides, mentions := result.FormerUsers(a.Before)
		r.Overrides, r.Mentions = places(overrides, always), places(mentions, always)
	}
	if a.After == nil {
		return r
	}
	r.Line, r.Signature = a.After.NameRange.Start.Line, a.After.Signature
	uses := view.Index.Users(a.After)
	slices.SortStableFunc(uses, func(x, y graph.Relationship) int { return rank(view.IsTest(x.Path)) - rank(view.IsTest(y.Path)) })
	r.Callers = places(uses, func(use graph.Relationship) bool {
		return use.Type != graph.Import && use.Type != graph.Override && (use.Path != a.After.Path || use.Range != a.After.NameRange)
	})
	if a.Kind == graph.SignatureChanged || a.Kind == graph.BodyChanged {
		r.Overrides = places(uses, func(use graph.Relationship) bool { return use.Type == graph.Override })
		r.IndirectCallers = places(view.Index.IndirectUsers(a.After), always)
		r.Mentions = places(view.Index.Mentions(a.After), always)
	}
	return r
}

func (c *Call) tasksOn(ctx context.Context, result *changes.Result) (found []TaskOnCode) {
	const most = 20
	changed := map[string]bool{}
	for _, a := range result.Alterations {
		for _, symbol := range slices.DeleteFunc([]*graph.Symbol{a.Before, a.After}, func(s *graph.Symbol) bool { return s == nil }) {
			for name := symbol.QualifiedName; name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
				changed[symbol.Path+"::"+name] = true // a class changes with its members
			}
		}
	}
	for _, path := range result.Paths[:min(len(result.Paths), maxDescribed)] {
		for _, p := range c.TasksIn(ctx, pins.Code{Checkout: result.View.Checkout}, path) {
			on := strings.TrimSuffix(path+"::"+p.Name, "::")
			if (p.Name == "" || changed[on]) && len(found) < most && !slices.ContainsFunc(found, func(t TaskOnCode) bool { return t.ID == p.Task.ID }) {
				found = append(found, TaskOnCode{p.Task.ID, p.Task.Title, p.Task.Status, on})
			}
		}
	}
	return found
}

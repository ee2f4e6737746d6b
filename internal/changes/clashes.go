package changes

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/disk"
	"xfile/internal/repo"
	"xfile/internal/workspace"
)

// Side is one line of work: the source files that it has changed.
type Side struct {
	// was and is hold their texts. A file that does not exist is left out.
	was, is     map[string]string
	paths       []string
	alterations []graph.Alteration
}

// InWorktree returns the side that some files of a worktree make, compared with a commit.
func InWorktree(location repo.Checkout, base string, paths []string) (*Side, error) {
	s, err := sideAt(location, base, paths)
	tree := disk.NewTree(location)
	for _, path := range s.paths {
		content, unread := tree.ReadFile(path)
		if text, isText := workspace.Decode(path, content); unread == nil && isText {
			s.is[path] = text
		} else if was, existed := s.was[path]; existed && !errors.Is(unread, fs.ErrNotExist) {
			s.is[path] = was
		}
	}
	return s.describe(), err
}

// InCommit is InWorktree for work that is a commit.
func InCommit(location repo.Checkout, base, commit string, paths []string) (*Side, error) {
	s, err := sideAt(location, base, paths)
	later, unread := sideAt(location, commit, paths)
	s.is = later.was
	return s.describe(), cmp.Or(err, unread)
}

func sideAt(location repo.Checkout, commit string, paths []string) (*Side, error) {
	s := &Side{was: map[string]string{}, is: map[string]string{}}
	var names []string
	for _, path := range paths {
		if analysis.Language(path) != "" {
			s.paths, names = append(s.paths, path), append(names, commit+":"+path)
		}
	}
	contents, err := location.Objects(names)
	for i, path := range s.paths {
		if content, found := contents[names[i]]; found {
			s.was[path], _ = workspace.Decode(path, content)
		}
	}
	return s, err
}

func changeTo(texts map[string]string, path string) graph.Change {
	if text, exists := texts[path]; exists {
		return graph.Edit(path, text)
	}
	return graph.Remove(path)
}

func (s *Side) describe() *Side {
	alone := func(texts map[string]string) *graph.Query {
		var edits []graph.Change
		for path, text := range texts {
			edits = append(edits, graph.Edit(path, text))
		}
		return graph.New(graph.FromFS(embed.FS{}), graph.Options{}).With(edits...).Query()
	}
	s.alterations = graph.Alterations(alone(s.was), alone(s.is), s.paths)
	return s
}

// Clash is a way in which two sides do not go together, although git may merge them.
type Clash struct {
	// IsBreak is set if one side breaks a use that the other adds. Otherwise both change one declaration.
	IsBreak bool
	Symbol  string
	// Here and There are the places, as path:line, on our side and on theirs.
	Here, There string
	Reason      string
}

func placeOf(a graph.Alteration) string {
	symbol := cmp.Or(a.After, a.Before)
	return fmt.Sprintf("%s:%d", symbol.Path, symbol.NameRange.Start.Line)
}

// Clashes tries another side's work on a checkout that has ours, in memory.
func Clashes(ctx context.Context, checkout *workspace.Checkout, ours, theirs *Side) (clashes []Clash, err error) {
	for _, own := range ours.alterations {
		name := cmp.Or(own.Before, own.After).String()
		i := slices.IndexFunc(theirs.alterations, func(a graph.Alteration) bool { return cmp.Or(a.Before, a.After).String() == name })
		if i >= 0 && !isSameChange(own, theirs.alterations[i]) {
			clashes = append(clashes, Clash{Symbol: name, Here: placeOf(own), There: placeOf(theirs.alterations[i]), Reason: "both change " + name})
		}
	}
	if len(ours.paths) == 0 || len(theirs.paths) == 0 {
		return clashes, nil
	}
	var trial, withoutTheirs, withoutOurs []graph.Change
	for _, path := range theirs.paths {
		if !slices.Contains(ours.paths, path) {
			trial, withoutTheirs = append(trial, changeTo(theirs.is, path)), append(withoutTheirs, changeTo(theirs.was, path))
		} else if text, clean := checkout.MergeTexts(ours.is[path], ours.was[path], theirs.is[path]); clean { // git reports the others
			trial, withoutTheirs, withoutOurs = append(trial, graph.Edit(path, text)), append(withoutTheirs, changeTo(ours.is, path)), append(withoutOurs, changeTo(theirs.is, path))
		}
	}
	for _, path := range ours.paths {
		if !slices.Contains(theirs.paths, path) {
			withoutOurs = append(withoutOurs, changeTo(ours.was, path))
		}
	}
	view, err := checkout.AskIndex(ctx, trial, nil)
	if err != nil {
		return nil, err
	}
	byTheirs, err := view.Index.Compare(ctx, nil, withoutTheirs...)
	if err != nil || len(byTheirs.Breaks) == 0 {
		return clashes, err
	}
	byOurs, err := view.Index.Compare(ctx, nil, withoutOurs...)
	// What either side breaks alone is its own affair.
	for _, b := range byTheirs.Breaks {
		if slices.ContainsFunc(byOurs.Breaks, func(other graph.Break) bool { return other.Path == b.Path && other.Range == b.Range }) {
			clashes = append(clashes, clashOf(b, ours, theirs))
		}
	}
	return slices.Compact(clashes), err
}

func isSameChange(a, b graph.Alteration) bool {
	if a.After == nil || b.After == nil {
		return a.After == b.After
	}
	first, _ := a.After.Fingerprint()
	second, _ := b.After.Fingerprint()
	return first == second && a.After.String() == b.After.String()
}

func clashOf(b graph.Break, ours, theirs *Side) Clash {
	c := Clash{IsBreak: true, Symbol: b.Symbol.String(), Reason: b.Reason,
		Here: fmt.Sprintf("%s:%d", b.Symbol.Path, b.Symbol.NameRange.Start.Line), There: fmt.Sprintf("%s:%d", b.Path, b.Range.Start.Line)}
	causes := func(a graph.Alteration) bool { return IsCause(a, b) }
	if i := slices.IndexFunc(ours.alterations, causes); i >= 0 {
		c.Here = placeOf(ours.alterations[i])
	} else if i := slices.IndexFunc(theirs.alterations, causes); i >= 0 {
		c.Here, c.There = c.There, placeOf(theirs.alterations[i])
	} else if !slices.Contains(ours.paths, b.Symbol.Path) {
		c.Here, c.There = c.There, c.Here
	}
	return c
}

package finishing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/work/pins"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// maxFilesCompared bounds the work for a task that was made long ago.
const maxFilesCompared = 300

// search is shared by the tasks of one write.
type search struct {
	project *projects.Project
	// uncommitted compares the checkout with HEAD. It is set once it has been needed.
	uncommitted *changes.Result
}

// findings are those for one task.
type findings struct {
	breaks []graph.Break
	// narrowedBase is set to a commit since which too much has changed, so that only the linked files were compared with it.
	narrowedBase string
}

// breaksOf finds the broken uses of some linked code, and those in it, that are the work of the uncommitted edits
// or of the commits since a time. With an error it returns what it has found so far.
func (s *search) breaksOf(ctx context.Context, links []tasks.Link, since time.Time) (found findings, err error) {
	links = slices.DeleteFunc(links, func(link tasks.Link) bool { return !isToSource(link) })
	if len(links) == 0 {
		return found, nil
	}
	checkout := s.project.Code().Checkout
	if checkout == nil {
		return found, errors.New("the project's folder is gone, or is too broad to index")
	}
	if err := s.compareWithHead(ctx, checkout); err != nil {
		return found, err
	}
	onDisk := pins.Code{Checkout: checkout} // as the comparisons are, whatever an editor has in its buffers
	places, err := onDisk.Place(ctx, links)
	if err != nil {
		return found, err
	}
	linked := scopeOf(links, places)
	found.add(s.uncommitted.Breaks, linked)

	for _, base := range changes.CommitsAround(checkout.Checkout, since) {
		if base == s.uncommitted.Commit {
			continue
		}
		files, err := changes.ChangedBetween(checkout.Checkout, base, s.uncommitted.Commit)
		if err != nil {
			return found, err
		}
		if len(files) > maxFilesCompared {
			files = linked.files()
			found.narrowedBase = cmp.Or(found.narrowedBase, base)
		}
		breaks, err := breaksSince(ctx, checkout, base, files)
		if err != nil {
			return found, err
		}
		found.add(breaks, linked)
	}
	return found, nil
}

func isToSource(link tasks.Link) bool {
	return slices.ContainsFunc(link.Anchors, func(anchor tasks.Anchor) bool { return analysis.Language(anchor.Path) != "" })
}

func (s *search) compareWithHead(ctx context.Context, checkout *workspace.Checkout) error {
	if ctx.Err() != nil || s.uncommitted != nil {
		return ctx.Err()
	}
	result, err := changes.Since(ctx, checkout, "HEAD", nil)
	if err != nil {
		return err
	}
	s.uncommitted = result
	return nil
}

// breaksSince returns the uses that are broken by what has become of some files since a commit.
func breaksSince(ctx context.Context, checkout *workspace.Checkout, commit string, files []string) ([]graph.Break, error) {
	earlier, err := changes.TextsAt(checkout.Checkout, commit, files)
	if err != nil {
		return nil, err
	}
	result, err := changes.Against(ctx, checkout, earlier)
	if err != nil {
		return nil, err
	}
	return result.Breaks, nil
}

// add takes the breaks that concern the linked code, and that no earlier comparison has found.
func (f *findings) add(breaks []graph.Break, linked scope) {
	for _, b := range breaks {
		isKnown := slices.ContainsFunc(f.breaks, func(other graph.Break) bool {
			isSameLine := other.Path == b.Path && other.Range.Start.Line == b.Range.Start.Line
			return isSameLine && (other.Range == b.Range || other.Reason == b.Reason)
		})
		if !isKnown && linked.covers(b) {
			f.breaks = append(f.breaks, b)
		}
	}
}

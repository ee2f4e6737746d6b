package pins

import (
	"context"
	"fmt"
	"log"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"xfile/internal/checkout/workspace"
	"xfile/tasks"
)

const (
	// keepDelay lets a burst of saves cost one pass.
	keepDelay = 150 * time.Millisecond
	// A pass that a store has failed is repeated, after a pause that doubles.
	firstPause, longestPause = time.Second, time.Minute
)

// keeper adds an anchor whenever linked code has changed on disk. Many small steps can
// each be followed with certainty, where their sum could not.
type keeper struct {
	checkout *workspace.Checkout
	awake    chan struct{}
	// seen holds, by path, the state of the file, of who uses it and of its links at the last pass.
	seen map[string]string
	// seenIn keeps that for each store, since the checkout's clients may use several.
	seenIn map[[2]string]map[string]string
}

// Keep looks after a checkout's links until ctx ends.
func Keep(ctx context.Context, registry *tasks.Registry, checkout *workspace.Checkout) {
	k := &keeper{checkout: checkout, awake: make(chan struct{}, 1), seenIn: map[[2]string]map[string]string{}}
	defer checkout.Listen(k)()
	if checkout.LatestIndex() != nil {
		k.Indexed(checkout)
	}
	var again <-chan time.Time
	for pause := firstPause; ; {
		select {
		case <-ctx.Done():
			return
		case <-again:
		case <-k.awake:
			time.Sleep(keepDelay)
		}
		if failed := k.guardedPass(ctx, registry); failed {
			again, pause = time.After(pause), min(2*pause, longestPause)
		} else {
			again, pause = nil, firstPause
		}
	}
}

// Indexing implements workspace.Listener.
func (k *keeper) Indexing(*workspace.Checkout, int, int) {}

// Indexed implements workspace.Listener.
func (k *keeper) Indexed(*workspace.Checkout) {
	select {
	case k.awake <- struct{}{}:
	default:
	}
}

func (k *keeper) guardedPass(ctx context.Context, registry *tasks.Registry) (failed bool) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("following the links of %s failed: %v\n%s", k.checkout.Root, cause, debug.Stack())
		}
	}()
	for _, project := range registry.InUse(ctx, k.checkout.Project) {
		store := [2]string{project.Database(), project.Team}
		// Whoever next uses the tasks is told of a database that fails.
		if k.seen = k.seenIn[store]; ctx.Err() != nil || k.pass(ctx, project) != nil {
			k.seen, failed = nil, true
		}
		k.seenIn[store] = k.seen
	}
	return failed
}

// Refresh brings the anchors of a project's open tasks up to date with the disk.
func (c Code) Refresh(ctx context.Context, project *tasks.Project) error {
	if c.Checkout == nil {
		return nil
	}
	return (&keeper{checkout: c.Checkout}).pass(ctx, project)
}

func (k *keeper) pass(ctx context.Context, project *tasks.Project) error {
	paths, err := project.LinkedPaths(ctx)
	if err != nil || len(paths) == 0 {
		return err
	}
	view, err := k.checkout.AskIndex(ctx, nil, nil)
	if err != nil {
		return err
	}
	f, before := newFinder(view, nil), k.seen
	k.seen = make(map[string]string, len(paths))
	changed := filter(slices.Collect(maps.Keys(paths)), func(path string) bool {
		k.seen[path] = fmt.Sprint(paths[path], f.stateOf(path))
		return k.seen[path] != before[path]
	})
	links, err := project.OpenLinks(ctx, tasks.Clues{Paths: changed})
	if err != nil {
		return err
	}
	var additions []tasks.Link
	for _, l := range links {
		pin := f.place(l.Link)
		if pin.State == Lost {
			delete(k.seen, pin.Path) // its code may turn up in any file
		} else if view.File(pin.Path).SyntaxErrorLine == 0 && (before[pin.Path] != "" || !f.isKnown(pin, l.Anchors)) {
			if anchor := f.survey(pin, l.Anchors); !slices.Contains(l.Anchors, anchor) {
				additions = append(additions, tasks.Link{Owner: l.Owner, Reference: l.Reference, Anchors: []tasks.Anchor{anchor}})
			}
		}
	}
	if len(additions) == 0 {
		return ctx.Err()
	}
	// Texts were read after the index was made, and must belong to it.
	if len(view.Changed()) > 0 {
		k.seen = before // so that the next pass looks at the same links again
		return ctx.Err()
	}
	return project.AddAnchors(ctx, additions)
}

func (f *finder) stateOf(path string) string {
	if !f.exists(path) {
		return "missing"
	}
	if module := f.view.Module(path); module != nil {
		return fmt.Sprint(fingerprintOf(module), hashOf(fmt.Sprint(f.view.Index.Usage(path))))
	}
	fingerprint, _ := f.fileFingerprint(path)
	return fingerprint
}

// isKnown spares a process that has just started from surveying all that has not changed.
func (f *finder) isKnown(pin Pin, anchors []tasks.Anchor) bool {
	now, e := f.glanceAt(pin)
	return slices.ContainsFunc(anchors, func(a tasks.Anchor) bool {
		known := evidenceOf(a)
		now.Evidence = a.Evidence
		return a == now && !known.Unchecked && known.Before == e.Before && known.After == e.After
	})
}

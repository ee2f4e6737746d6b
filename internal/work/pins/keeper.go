package pins

import (
	"context"
	"fmt"
	"log"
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
	// seen has the states of the last pass for each store, since the checkout's clients may use several.
	seen map[store]states
}

type store struct{ database, team string }

// states holds, by path, a summary of the file, of who uses it and of its links. A pass skips the paths whose state is the same.
type states map[string]string

// Keep looks after a checkout's links until ctx ends.
func Keep(ctx context.Context, registry *tasks.Registry, checkout *workspace.Checkout) {
	k := &keeper{checkout: checkout, awake: make(chan struct{}, 1), seen: map[store]states{}}
	stopListening := checkout.Listen(k)
	defer stopListening()
	if checkout.LatestIndex() != nil {
		k.Indexed(checkout)
	}
	var retry <-chan time.Time
	pause := firstPause
	for {
		select {
		case <-ctx.Done():
			return
		case <-retry:
		case <-k.awake:
			time.Sleep(keepDelay)
		}
		failed := k.passAll(ctx, registry)
		if failed {
			retry = time.After(pause)
			pause = min(2*pause, longestPause)
		} else {
			retry = nil
			pause = firstPause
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

// passAll makes a pass for each store. A panic is logged, since nobody waits for the answer.
func (k *keeper) passAll(ctx context.Context, registry *tasks.Registry) (failed bool) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("following the links of %s failed: %v\n%s", k.checkout.Root, cause, debug.Stack())
		}
	}()
	for _, project := range registry.InUse(ctx, k.checkout.Project) {
		in := store{database: project.Database(), team: project.Team}
		after, err := pass(ctx, k.checkout, project, k.seen[in])
		k.seen[in] = after
		if err != nil { // whoever next uses the tasks is told of a database that fails
			failed = true
		}
	}
	return failed
}

// Refresh brings the anchors of a project's open tasks up to date with the disk.
func (c Code) Refresh(ctx context.Context, project *tasks.Project) error {
	if c.Checkout == nil {
		return nil
	}
	_, err := pass(ctx, c.Checkout, project, nil)
	return err
}

// pass adds anchors to the links on the paths whose state has changed. After an error it returns
// no states, so that the next pass looks at everything.
func pass(ctx context.Context, checkout *workspace.Checkout, project *tasks.Project, before states) (after states, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	paths, err := project.LinkedPaths(ctx)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return before, nil
	}
	view, err := checkout.AskIndex(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	f := newFinder(view, nil)
	after = make(states, len(paths))
	var changed []string
	for path, stateOfLinks := range paths {
		after[path] = fmt.Sprint(stateOfLinks, f.stateOf(path))
		if after[path] != before[path] {
			changed = append(changed, path)
		}
	}
	links, err := project.OpenLinks(ctx, tasks.Clues{Paths: changed})
	if err != nil {
		return nil, err
	}
	additions := f.newAnchors(links, before, after)
	switch {
	case len(additions) == 0:
		err = ctx.Err()
	case len(view.Changed()) > 0:
		// Texts were read after the index was made, and may not belong to it. The next pass looks at the same links again.
		after = before
		err = ctx.Err()
	default:
		err = project.AddAnchors(ctx, additions)
	}
	if err != nil {
		return nil, err
	}
	return after, nil
}

// newAnchors returns the links whose code differs from all their anchors, each with one that describes it now.
func (f *finder) newAnchors(links []tasks.TaskLink, before, after states) (additions []tasks.Link) {
	for _, link := range links {
		pin := f.place(link.Link)
		if pin.State == Lost {
			delete(after, pin.Path) // its code may turn up in any file, so every pass must look
			continue
		}
		isHalfWritten := f.view.File(pin.Path).SyntaxErrorLine != 0
		isFirstPass := before[pin.Path] == ""
		if isHalfWritten || isFirstPass && f.isKnown(pin, link.Anchors) {
			continue
		}
		anchor := f.anchorAt(pin, link.Anchors)
		if !slices.Contains(link.Anchors, anchor) {
			additions = append(additions, tasks.Link{Owner: link.Owner, Reference: link.Reference, Anchors: []tasks.Anchor{anchor}})
		}
	}
	return additions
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

// isKnown reports that some anchor agrees with all that a place's own file can tell. That spares
// a process that has just started from searching the index for every link.
func (f *finder) isKnown(pin Pin, anchors []tasks.Anchor) bool {
	now, e := f.describe(pin)
	return slices.ContainsFunc(anchors, func(anchor tasks.Anchor) bool {
		known := evidenceOf(anchor)
		hasSameCode := isAtSamePlace(anchor, now) && anchor.Kind == now.Kind && anchor.Fingerprint == now.Fingerprint
		hasSameNeighbours := known.Before == e.Before && known.After == e.After && slices.Equal(known.Namesakes, e.Namesakes)
		return hasSameCode && hasSameNeighbours && !known.Unchecked
	})
}

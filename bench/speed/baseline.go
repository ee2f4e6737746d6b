package main

import (
	"errors"
	"slices"
	"time"

	"xfile/internal/base/lists"
)

// editsInRound is few, since each waits for the editPause.
const editsInRound = 15

// round is one measurement of one build.
type round struct {
	cold, again            cost
	firstHover, firstRead  time.Duration
	hover, read, toCallers time.Duration
}

// compareWithBaseline measures another build and this one in turns, so that a slow spell of the machine meets both.
func (b *bench) compareWithBaseline(c *corpus, out *column) error {
	if err := b.findCalls(c); err != nil {
		return err
	}
	other := *b
	other.bin = b.baseline
	builds := []*bench{&other, b}
	rounds := map[*bench][]round{}
	for range b.runs {
		for _, build := range builds {
			r, err := build.measureRound(c)
			if err != nil {
				return err
			}
			rounds[build] = append(rounds[build], r)
		}
		slices.Reverse(builds) // going first may matter
	}
	// Where the best turns and the median ones disagree, the machine was too unsteady to tell.
	row := func(label string, figure func(round) int64) {
		ours := lists.Map(rounds[b], figure)
		theirs := lists.Map(rounds[&other], figure)
		out.set(label, "≤ 1.05×", "%.2f× (%.2f×)", ratio(slices.Min(ours), slices.Min(theirs)), ratio(median(ours), median(theirs)))
	}
	row("`xfile index`, empty cache: time", func(r round) int64 { return int64(r.cold.wall) })
	row("`xfile index`, empty cache: memory", func(r round) int64 { return r.cold.megabytes })
	row("`xfile index` again: time", func(r round) int64 { return int64(r.again.wall) })
	row("The first hover", func(r round) int64 { return int64(r.firstHover) })
	row("The first `read_with_context`", func(r round) int64 { return int64(r.firstRead) })
	row("Hover, once indexed", func(r round) int64 { return int64(r.hover) })
	row("`read_with_context`, once indexed", func(r round) int64 { return int64(r.read) })
	row("From a saved edit to its callers", func(r round) int64 { return int64(r.toCallers) })
	return nil
}

func (b *bench) measureRound(c *corpus) (r round, err error) {
	if err := b.measureFirstAnswers(c, &r); err != nil {
		return r, err
	}
	h := b.newHome(c.root)
	defer h.close()
	for _, taken := range []*cost{&r.cold, &r.again} {
		*taken, err = measure(h.xfile("xfile", "index"), nil)
		if err != nil {
			return r, err
		}
	}
	err = b.measureRequests(c, h, &r)
	return r, err
}

func (b *bench) measureFirstAnswers(c *corpus, r *round) error {
	at, err := c.firstSite()
	if err != nil {
		return err
	}
	hovered, hoverErr := b.timeQuestion(c, firstHover(c, at, ourServer))
	read, readErr := b.timeQuestion(c, firstRead(at.File))
	r.firstHover = hovered.wall
	r.firstRead = read.wall
	return errors.Join(hoverErr, readErr)
}

func (b *bench) measureRequests(c *corpus, h home, r *round) error {
	s, sample, err := b.startSession(c, h)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.askWhileIndexing(h, sample[:1]); err != nil {
		return err
	}
	s.forgetTimes()
	for _, sites := range sample {
		if err := s.visit(sites); err != nil {
			return err
		}
	}
	edits, err := s.editAndAsk(sample, editsInRound)
	if err == nil && len(edits) == 0 {
		err = errors.New("there is no file to add a call to")
	}
	if err != nil {
		return err
	}
	r.hover = median(s.hovers)
	r.read = median(s.reads)
	r.toCallers = median(edits)
	return nil
}

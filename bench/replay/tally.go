package main

import (
	"fmt"

	"xfile/internal/base/lists"
)

// tally sums up the reports on some commits.
type tally struct {
	breaks, commitsWithBreaks, doubts int
	// unseenLines has an element for each commit.
	unseenLines []int
}

func (t *tally) add(r report) {
	t.breaks += *r.BreakCount
	if *r.BreakCount > 0 {
		t.commitsWithBreaks++
	}
	t.doubts += len(r.UsedHere)
	t.unseenLines = append(t.unseenLines, len(r.Unseen))
}

func (t *tally) merge(other tally) {
	t.breaks += other.breaks
	t.commitsWithBreaks += other.commitsWithBreaks
	t.doubts += other.doubts
	t.unseenLines = append(t.unseenLines, other.unseenLines...)
}

func (t tally) String() string {
	return fmt.Sprintf("%d commits; %d breaks in %d commits; %d probable (used_here); unseen lines: median %d, 95th percentile %d, most %d",
		len(t.unseenLines), t.breaks, t.commitsWithBreaks, t.doubts,
		lists.Percentile(t.unseenLines, 50), lists.Percentile(t.unseenLines, 95), lists.Percentile(t.unseenLines, 100))
}

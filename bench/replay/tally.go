package main

import (
	"fmt"
	"slices"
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
		percentile(t.unseenLines, 50), percentile(t.unseenLines, 95), percentile(t.unseenLines, 100))
}

// percentile uses the nearest rank: the least value that so many in a hundred do not exceed.
func percentile(values []int, percent int) int {
	if len(values) == 0 {
		return 0
	}
	rank := (len(values)*percent + 99) / 100
	return slices.Sorted(slices.Values(values))[rank-1]
}

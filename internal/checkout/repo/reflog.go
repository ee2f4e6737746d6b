package repo

import (
	"slices"
	"strconv"
	"strings"
)

// maxHeadMoves is how much of the reflog is read, from its newest entry.
const maxHeadMoves = 2000

// HeadMove is an entry of HEAD's reflog.
type HeadMove struct {
	// Commit is where HEAD went, and Time is when, in seconds since 1970.
	Commit string
	Time   int64
	// Action is git's own account of it, as in "commit: Fix the delay" or "pull: Fast-forward".
	Action string
}

// HeadMoves returns this tree's reflog, oldest first. It is empty if git keeps none.
func (c Checkout) HeadMoves() []HeadMove {
	out, _ := c.git("", "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs",
		"--max-count="+strconv.Itoa(maxHeadMoves), "HEAD", "--") // it fails before the first commit
	var moves []HeadMove
	for line := range strings.Lines(string(out)) {
		commit, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " HEAD@{")
		when, action, _ := strings.Cut(rest, "} ")
		if seconds, err := strconv.ParseInt(when, 10, 64); err == nil {
			moves = append(moves, HeadMove{commit, seconds, action})
		}
	}
	slices.Reverse(moves)
	return moves
}

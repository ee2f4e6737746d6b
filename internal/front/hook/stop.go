package hook

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/hookanswer"
)

// finding is one thing that an agent may be sent back for.
type finding struct {
	// key stays the same when the line moves.
	key, line string
}

// unfinishedKey stands for a check that ran out of time.
const unfinishedKey = "unfinished"

// verdict is what the check of a turn found in all its checkouts.
type verdict struct {
	breaks                  []finding
	isGuessed, isUnfinished bool
	// gaps say what was not checked for another reason than time.
	gaps []string
}

// answerStop sends the agent back if its edits leave broken uses. What it cannot tell the agent, it tells the user.
func (a *answerer) answerStop(ctx context.Context) error {
	t := a.memory.turn()
	v := a.checkTurn(ctx)
	findings := v.breaks
	if v.isUnfinished {
		findings = append(findings, finding{key: unfinishedKey})
	}
	hasNewFindings := slices.ContainsFunc(findings, func(f finding) bool { return !slices.Contains(t.Told, f.key) })
	sendsBack := hasNewFindings && a.maySendBack(t)

	isComplete := !v.isUnfinished && len(v.gaps) == 0
	if isComplete { // a use that is mended and then broken again is news
		t.Told = slices.DeleteFunc(t.Told, func(key string) bool {
			return !slices.ContainsFunc(findings, func(f finding) bool { return f.key == key })
		})
	}
	if sendsBack {
		for _, f := range findings {
			t.Told = append(t.Told, f.key)
		}
	}
	t.IsSentBack = sendsBack
	t.WasSentBack = t.WasSentBack || sendsBack
	t.IsSettled = !v.isUnfinished && !hasNewFindings
	t.LastExchange = time.Now()
	// This is written first: a refusal that is not on record could be repeated without end.
	saveErr := a.memory.write(t, "turn")

	var reply string
	switch {
	case sendsBack && (saveErr == nil || !a.memory.isKept()):
		reply = a.sendBackReply(v.forAgent())
	case hasNewFindings || !isComplete:
		reply = userReply(v.forUser())
	}
	if reply != "" {
		if _, err := fmt.Fprintln(a.out, reply); err != nil {
			return err
		}
	}
	if isComplete && (sendsBack || !hasNewFindings) { // this has answered the edits that were late
		dropPending(slices.DeleteFunc(a.memory.pending(), func(e edit) bool { return !hasStopHook(e.Root) }))
	}
	if !a.memory.isKept() {
		return nil
	}
	return saveErr
}

// maySendBack holds the rules that make a loop impossible.
func (a *answerer) maySendBack(t turn) bool {
	switch {
	case a.stop.isRepeat:
		return false
	case t.IsSentBack: // whatever the client says, since some get that wrong
		return false
	case t.WasSentBack || !a.memory.isKept(): // only the client can know that this is another turn
		return a.stop.isFirst
	}
	return true
}

func (a *answerer) checkTurn(ctx context.Context) (v verdict) {
	turns := a.turnsToCheck()
	calls := make([]*call[hookanswer.TurnResult], len(turns))
	for i, t := range turns {
		calls[i] = start[hookanswer.TurnResult](a, t.root, "check_turn", "turn", t.Turn)
	}
	for i, t := range turns {
		own, err := calls[i].wait(ctx)
		if isUnfinished(err) && !errors.Is(err, context.DeadlineExceeded) { // the shared process ended, and the next call starts another
			own, err = start[hookanswer.TurnResult](a, t.root, "check_turn", "turn", t.Turn).wait(ctx)
		}
		switch {
		case isUnfinished(err):
			v.isUnfinished = true
		case err != nil:
			v.gaps = append(v.gaps, "xfile could not check the edits for broken uses: "+text.Shorten(err.Error(), 300))
		case own.LacksCommits:
			v.gaps = append(v.gaps,
				"xfile checked only uncommitted edits for broken uses, since git's reflog does not show how HEAD moved.")
		}
		v.isGuessed = v.isGuessed || own.IsGuessed && len(own.Breaks) > 0
		for _, b := range own.Breaks {
			file := b.At[:max(0, strings.LastIndexByte(b.At, ':'))]
			key := home.ShortName(t.root.Root, file, b.In, b.Reason)
			v.breaks = append(v.breaks, finding{key, a.fromHere(t.root, b.At) + ": " + b.Reason})
		}
	}
	return v
}

// checkoutTurn is the part of a turn that was spent in one checkout.
type checkoutTurn struct {
	hookanswer.Turn
	root workspace.Root
}

func (a *answerer) turnsToCheck() (turns []checkoutTurn) {
	started := a.memory.mainAgent().turn().Started
	own := a.memory.editedSince(a.memory.turn().Started)
	others := a.othersEdits(started)
	for _, root := range a.checkoutsWith(own) {
		if _, err := workspace.NamedRoot(root.Root); err != nil || !hasStopHook(root) {
			continue
		}
		t := checkoutTurn{root: root, Turn: hookanswer.Turn{BaselineFile: a.memory.baselineFile(root), Started: started}}
		t.OnlyEdited = a.sharesCheckout(root)
		for _, e := range own {
			if e.Root == root && e.IsKnown {
				t.Edited = append(t.Edited, e.EditedFile)
			}
		}
		for _, e := range others {
			isOwnToo := slices.ContainsFunc(own, func(mine edit) bool { return mine.Root.Root == e.Root.Root && mine.Path == e.Path })
			if e.Root.Root == root.Root && !isOwnToo {
				t.Others = append(t.Others, e.Path)
			}
		}
		if !t.OnlyEdited || len(t.Edited) > 0 {
			turns = append(turns, t)
		}
	}
	return turns
}

// sharesCheckout reports a subagent that works beside others, so that only what its own tools
// did is surely its own. A worktree that Claude Code makes for one subagent is named after it.
func (a *answerer) sharesCheckout(root workspace.Root) bool {
	hasItsOwn := root.IsLinked() && strings.HasSuffix(filepath.Base(root.Root), "-"+a.subagent)
	return a.subagent != "" && !hasItsOwn
}

// othersEdits returns what the tools of other sessions have edited since a time.
// Subagents that may still be at work count as others, and are checked when they stop.
func (a *answerer) othersEdits(since time.Time) (edits []edit) {
	agents := a.memory.otherSessionsAgents()
	if a.stop.hasBackgroundWork {
		agents = append(agents, agentsOf(a.memory.session)...)
	}
	if since.IsZero() {
		since = a.arrived.Add(-abandonedAfter)
	}
	for _, agent := range agents {
		edits = append(edits, agent.editedSince(since)...)
	}
	return edits
}

func (v verdict) list(whose string) string {
	if len(v.breaks) == 0 {
		return ""
	}
	var lines []string
	for _, f := range v.breaks {
		lines = append(lines, f.line)
	}
	list := fmt.Sprintf("xfile: %s edits leave %s:\n%s", whose, text.Count(len(lines), "broken use"), hookanswer.ListBreaks(lines))
	if v.isGuessed {
		list += "xfile did not see this work begin, so some of these may come from earlier uncommitted edits.\n"
	}
	return list
}

func (v verdict) forAgent() string {
	parts := []string{v.list("your")}
	if len(v.breaks) > 0 {
		parts[0] += "Fix them, or tell the user why they stay."
	}
	if v.isUnfinished {
		parts = append(parts, "xfile ran out of time, so your edits are not fully checked for broken uses. "+
			"Call check_changes, or run `xfile check`, before you finish.")
	}
	return strings.TrimSpace(strings.Join(append(parts, v.gaps...), "\n"))
}

func (v verdict) forUser() string {
	message := v.list("the agent's")
	if v.isUnfinished {
		message += "xfile ran out of time, so the agent's edits are not fully checked for broken uses. Run `xfile check`.\n"
	}
	return strings.TrimSpace(message + strings.Join(v.gaps, "\n"))
}

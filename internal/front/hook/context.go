package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/base/text"
	"xfile/internal/query/changes"
	"xfile/internal/query/hookanswer"
)

// addContext answers a read, and the edits that have had no answer yet. The memory is written only
// after the reply, so that an answer which came too late does not count as told.
func (a *answerer) addContext(ctx context.Context, edits []edit) error {
	asked := hookanswer.Event{Call: a.call, Told: a.memory.told()}
	if a.session != "" {
		asked.Agent = home.ShortName(a.session, a.subagent)
	}
	groups := byCheckout(edits)
	var checks []*call[hookanswer.Answer]
	for _, group := range groups {
		about := asked
		about.Earlier = earliestTexts(group)
		checks = append(checks, a.ask(group[0].Root, about))
	}
	read, readErr := a.answerRead(ctx, asked)
	report := a.awaitChecks(ctx, groups, checks)

	added := report.text(a.arrived)
	if len(added)+len(read.Text) > hookanswer.MaxBytes {
		read.Text = "" // the breaks matter more, and the next read makes up for it
	}
	told := read.Told
	if read.Text == "" {
		told = report.told
	}
	added = strings.TrimSpace(added + "\n" + read.Text)
	if added != "" {
		if _, err := fmt.Fprintln(a.out, a.contextReply(added)); err != nil {
			return err
		}
	}
	dropPending(report.answered)
	return errors.Join(readErr, report.failure, a.memory.saveTold(told))
}

func (a *answerer) answerRead(ctx context.Context, asked hookanswer.Event) (hookanswer.Answer, error) {
	if a.read == "" {
		return hookanswer.Answer{}, nil
	}
	root, _, found := find(a.Roots, a.read)
	if !found {
		return hookanswer.Answer{}, fmt.Errorf("%s is outside the project", a.read)
	}
	asked.Read, asked.Lines = a.read, a.lines
	return a.ask(root, asked).wait(ctx)
}

func earliestTexts(edits []edit) changes.Texts {
	texts := changes.Texts{}
	for _, e := range slices.Backward(edits) {
		texts[e.Path] = e.Text
	}
	return texts
}

// editReport is how the checks of some edits came out.
type editReport struct {
	breaks, doubts []string
	told           hookanswer.Told
	// answered needs no other try, and late will get one. failure is why some of the answered were not checked.
	answered, late []edit
	failure        error
}

func (a *answerer) awaitChecks(ctx context.Context, groups [][]edit, checks []*call[hookanswer.Answer]) (r editReport) {
	for i, check := range checks {
		answer, err := check.wait(ctx)
		if isUnfinished(err) {
			r.late = append(r.late, groups[i]...)
			continue
		}
		r.answered = append(r.answered, groups[i]...)
		if err != nil && fault.From(err).Code != fault.NotFound { // a checkout that is gone has no breaks
			r.failure = err
		}
		root := groups[i][0].Root
		for _, line := range answer.Breaks {
			r.breaks = append(r.breaks, a.fromHere(root, line))
		}
		for _, line := range answer.Doubts {
			r.doubts = append(r.doubts, a.fromHere(root, line))
		}
		if len(answer.Breaks)+len(answer.Doubts) > 0 {
			r.told = answer.Told
		}
	}
	return r
}

// text words the report for an event that arrived at a time. Older edits are those of earlier events.
func (r editReport) text(arrived time.Time) string {
	isOlder := func(e edit) bool { return e.Time.Before(arrived) }
	var out strings.Builder
	cause := "that edit"
	if slices.ContainsFunc(r.answered, isOlder) {
		cause = "your recent edits"
	}
	// There is room for one list, and the certain ones come first.
	switch {
	case len(r.breaks) > 0:
		fmt.Fprintf(&out, "xfile: %s broke %s:\n%s", cause, text.Count(len(r.breaks), "use"), hookanswer.ListBreaks(r.breaks))
		if len(r.doubts) > 0 {
			fmt.Fprintf(&out, "and probably %d more, which check_changes lists\n", len(r.doubts))
		}
	case len(r.doubts) > 0:
		fmt.Fprintf(&out, "xfile: %s probably broke %s:\n%s", cause, text.Count(len(r.doubts), "use"), hookanswer.ListBreaks(r.doubts))
	}
	if r.failure != nil {
		fmt.Fprintf(&out, "xfile could not check your edits for broken uses: %s\n", text.Shorten(r.failure.Error(), 300))
	}
	if len(r.late) > 0 && !isOlder(r.late[len(r.late)-1]) {
		out.WriteString("xfile has not finished checking that edit. ")
		if r.late[len(r.late)-1].pendingFile != "" {
			out.WriteString("It will report any broken uses after a later tool call.\n")
		} else {
			out.WriteString("check_changes waits for the result.\n")
		}
	}
	return out.String()
}

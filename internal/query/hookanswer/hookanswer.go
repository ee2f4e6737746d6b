// Package hookanswer works out what an agent is told when it uses its own tools: the context of a read, the uses that an
// edit broke, and those that a whole turn leaves broken. An agent is not told the same thing twice within a short time.
//
// It runs in the shared process, and keeps nothing of an agent. The hook's own process, in front/hook, speaks the clients'
// protocols and stores what the agent was told.
package hookanswer

import (
	"time"

	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/query/contextlog"
	"xfile/internal/query/related"
)

// MaxBytes is under the 10,000 characters at which clients cut what a hook adds.
const MaxBytes = 9500

// Event is what an agent has done with its own tools. With no read and no edits it
// only opens the checkout, which starts its index.
type Event struct {
	// Read is the path of the file that was read, and Lines those that the agent got.
	Read  string
	Lines related.Lines
	// Earlier has the edited files of the client's first checkout, as they were before.
	Earlier changes.Texts
	// Agent is for the log, and Call is the client's id of the tool call, if it has one.
	Agent, Call string
	Told        Told
}

// Answer is what to tell the agent. Told holds only once the rest has been delivered.
type Answer struct {
	// Text is the context of a read, and Breaks has a line for each use that the edits broke.
	// Doubts has those that they probably broke.
	Text           string
	Breaks, Doubts []string
	Told           Told
}

func (e Event) beginRecord(access *workspace.Access, place workspace.Place, kind string) *contextlog.Record {
	return contextlog.Begin(access, place, contextlog.Request{Kind: kind, Via: contextlog.ViaHook, Agent: e.Agent, Start: time.Now()})
}

// Told is what one agent has been told, by a hash of the subject.
type Told map[string]ToldEntry

// ToldEntry is a hash of what was said, and when.
type ToldEntry struct {
	Content string
	Time    time.Time
}

// recent returns a copy without what the agent may have forgotten.
// It also drops what lies in the future, as after a change of the clock.
func (t Told) recent(checkout *workspace.Checkout) Told {
	recency := checkout.Settings().Recency
	kept := Told{}
	for subject, entry := range t {
		age := time.Since(entry.Time)
		if 0 <= age && age < recency {
			kept[subject] = entry
		}
	}
	return kept
}

func (t Told) has(checkout *workspace.Checkout, s related.Statement) bool {
	entry, found := t[home.ShortName(checkout.Root, s.Subject)]
	return found && entry.Content == home.ShortName(s.Content)
}

func (t Told) add(checkout *workspace.Checkout, statements ...related.Statement) {
	for _, s := range statements {
		t[home.ShortName(checkout.Root, s.Subject)] = ToldEntry{Content: home.ShortName(s.Content), Time: time.Now()}
	}
}

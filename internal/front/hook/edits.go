package hook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"xfile/analysis"
	"xfile/internal/base/home"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/workspace"
	"xfile/internal/front/hook/preedit"
	"xfile/internal/query/changes"
	"xfile/internal/query/hookanswer"
)

// edit is a source file that a tool has edited, as it was before.
type edit struct {
	Root workspace.Root
	hookanswer.EditedFile
	// IsKnown is unset if the event does not tell the earlier text.
	IsKnown bool

	// pendingFile is where the edit is kept until the agent has had an answer.
	pendingFile string
}

// resolveEdits works out the earlier texts at once, since the next edit may make that impossible.
func resolveEdits(edits []preedit.Edit, roots []workspace.Root) (resolved []edit) {
	for _, e := range edits {
		root, file, found := find(roots, e.Path)
		if !found || analysis.Language(file) == "" || disk.IsPrivate(file) {
			continue
		}
		text, isKnown := textBefore(e, root, file)
		before := hookanswer.EditedFile{Path: file, Text: text, Time: time.Now()}
		resolved = append(resolved, edit{Root: root, EditedFile: before, IsKnown: isKnown})
	}
	return resolved
}

// find places a path in one of the roots, or in the same folder of another worktree.
func find(roots []workspace.Root, absolute string) (tree workspace.Root, file string, found bool) {
	for _, root := range roots {
		tree, file, found := root.Find(absolute)
		if found && absolute != "" {
			return tree, file, true
		}
	}
	return workspace.Root{}, "", false
}

// textBefore returns a nil text for a file that the edit made.
func textBefore(e preedit.Edit, root workspace.Root, file string) (text *string, isKnown bool) {
	tree, current, found := root.Find(cmp.Or(e.MovedTo, e.Path))
	if !found {
		return nil, false
	}
	content, err := disk.NewTree(tree.Checkout).ReadFile(current)
	after, isText := workspace.Decode(current, content)
	switch {
	case err != nil || !isText:
		return nil, false
	case e.IsNew:
		return nil, true
	case e.IsWhole && e.Original == nil:
		// Some clients do not say whether the file was there. If HEAD lacks it, all of it is new code anyway.
		committed, err := changes.TextsAt(root.Checkout, "HEAD", []string{file})
		return nil, root.GitDir == "" || err == nil && committed[file] == nil
	}
	before, isKnown := e.Before(after)
	return &before, isKnown
}

// addPending keeps the edits that can be checked, and returns those that could not be kept.
func (m memory) addPending(edits []edit) (unsaved []edit) {
	for i, e := range edits {
		name := fmt.Sprintf("%020d-%d-%d", e.Time.UnixNano(), os.Getpid(), i)
		if !e.IsKnown {
			continue
		}
		if err := m.write(e, "pending", name); err != nil {
			unsaved = append(unsaved, e)
		}
	}
	return unsaved
}

// pending returns the oldest edit first.
func (m memory) pending() (edits []edit) {
	for _, path := range filesIn(m.path("pending")) {
		e := edit{pendingFile: path}
		if home.ReadJSON(path, &e) {
			edits = append(edits, e)
		}
	}
	return edits
}

func dropPending(edits []edit) {
	for _, e := range edits {
		_ = os.Remove(e.pendingFile) // another hook may have been quicker
	}
}

// noteEdited keeps a file's earliest text of a turn. The time of the record's own file is that of the latest edit.
func (m memory) noteEdited(e edit, turnStarted time.Time) {
	name := home.ShortName(e.Root.Root, e.Path)
	var first edit
	isNoted := home.ReadJSON(m.path("edited", name), &first)
	if !isNoted || !first.IsKnown || first.Time.Before(turnStarted) {
		_ = m.write(e, "edited", name) // without it, the baseline still finds the edit
	}
	_ = os.Chtimes(m.path("edited", name), e.Time, e.Time)
}

// editedSince returns the files that the agent's tools have edited since a time.
func (m memory) editedSince(since time.Time) (edits []edit) {
	for _, path := range filesIn(m.path("edited")) {
		info, err := os.Stat(path)
		if err != nil || info.ModTime().Before(since) {
			continue
		}
		var e edit
		if home.ReadJSON(path, &e) {
			edits = append(edits, e)
		}
	}
	return edits
}

// agentsOf returns the memories of a session's main agent and subagents.
func agentsOf(session string) (agents []memory) {
	for _, path := range filesIn(session) {
		if filepath.Ext(path) == "" {
			agents = append(agents, memory{session, filepath.Base(path)})
		}
	}
	return agents
}

// otherSessionsAgents returns the agents of the other sessions. It leaves out a session that never had a start
// or a prompt, which is how a subagent looks in a client that gives it a session of its own.
func (m memory) otherSessionsAgents() (agents []memory) {
	if !m.isKept() {
		return nil
	}
	for _, session := range filesIn(filepath.Dir(m.session)) {
		if session != m.session && (memory{session: session}).mainAgent().turn().HasUser {
			agents = append(agents, agentsOf(session)...)
		}
	}
	return agents
}

// byCheckout groups edits, and keeps their order.
func byCheckout(edits []edit) (groups [][]edit) {
	for _, e := range edits {
		i := slices.IndexFunc(groups, func(group []edit) bool { return group[0].Root == e.Root })
		if i < 0 {
			groups = append(groups, []edit{e})
		} else {
			groups[i] = append(groups[i], e)
		}
	}
	return groups
}

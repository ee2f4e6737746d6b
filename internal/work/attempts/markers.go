package attempts

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/base/fault"
)

const defaultMarkerSize = 7

// marker is a line that opens or closes a conflict.
type marker struct {
	path string
	line int
	text string
}

// checkMarkers refuses a commit that has conflict markers which the target did not give it.
func (m *Manager) checkMarkers(ctx context.Context, r *Repo, fork, commit string) error {
	added, err := m.addedMarkers(ctx, r, fork, commit)
	if err != nil || len(added) == 0 {
		return err
	}
	// The attempt may have taken a file from a later commit of the target, or from the branch that the target follows.
	for _, name := range []string{r.TargetRef, r.Target + "@{upstream}"} {
		base := m.ask(ctx, r.Path, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
		if base == "" {
			continue
		}
		addedToBase, err := m.addedMarkers(ctx, r, base, commit)
		if err != nil {
			return err
		}
		added = slices.DeleteFunc(added, func(found marker) bool {
			return !slices.ContainsFunc(addedToBase, func(other marker) bool { return other.path == found.path })
		})
	}
	if len(added) == 0 {
		return nil
	}
	var paths, places []string
	for _, found := range added {
		if !slices.Contains(paths, found.path) {
			paths = append(paths, found.path)
			places = append(places, fmt.Sprintf("%s:%d", found.path, found.line))
		}
	}
	return fault.New(fault.MergeConflict, "the attempt has unresolved conflict markers in %s: %s", r.Name, firstFew(places)).
		With("files", paths).
		Suggest("Resolve the conflict in %s, or ask the agent to in a follow-up. If a file is meant to hold such lines, "+
			"give it the attribute conflict-marker-size=32 in .gitattributes.", r.Worktree)
}

// addedMarkers returns the markers that a commit has and a base lacks.
func (m *Manager) addedMarkers(ctx context.Context, r *Repo, base, commit string) (added []marker, err error) {
	// With --text, git also looks into lock files, whose diffs people turn off and whose conflicts are the commonest.
	candidates, err := m.changedFiles(ctx, r, base, commit, "--find-renames", "--text", "-G^(<{7}|>{7})")
	if err != nil {
		return nil, err
	}
	for _, file := range candidates {
		size := m.markerSize(ctx, r, file.path)
		before, err := m.markersIn(ctx, r, file.path, file.before, size)
		if err != nil {
			return nil, err
		}
		after, err := m.markersIn(ctx, r, file.path, file.after, size)
		if err != nil {
			return nil, err
		}
		inherited := map[string]int{}
		for _, old := range before {
			inherited[old.text]++
		}
		for _, found := range after {
			inherited[found.text]--
			if inherited[found.text] < 0 {
				added = append(added, found)
			}
		}
	}
	return added, nil
}

// markerSize is the length of the markers that git writes into a file.
func (m *Manager) markerSize(ctx context.Context, r *Repo, path string) int {
	folder := r.Path
	if hasWorktree(r) {
		folder = r.Worktree
	}
	answer := m.ask(ctx, folder, "check-attr", "conflict-marker-size", "--", path)
	size, err := strconv.Atoi(answer[strings.LastIndexByte(answer, ' ')+1:])
	if err != nil || size <= 0 {
		return defaultMarkerSize
	}
	return size
}

func (m *Manager) markersIn(ctx context.Context, r *Repo, path string, entry treeEntry, size int) (all []marker, err error) {
	if !entry.isFile() {
		return nil, nil
	}
	content, err := m.git(ctx, r.Path, "cat-file", "blob", entry.object)
	if err != nil {
		return nil, explainGit(err, "read "+path, "Run git fsck.")
	}
	isBinary := strings.ContainsRune(content[:min(len(content), 8000)], 0) // git's own test; it puts no markers in these
	if isBinary {
		return nil, nil
	}
	for i, line := range strings.Split(content, "\n") {
		if isMarker(line, size) {
			all = append(all, marker{path, i + 1, strings.TrimSpace(line)})
		}
	}
	return all, nil
}

// isMarker reports a line such as "<<<<<<< HEAD" or ">>>>>>> main". Git always writes the label. A bare row of
// these signs, or of equals signs, is how reStructuredText and Markdown underline a heading.
func isMarker(line string, size int) bool {
	signs, label, _ := strings.Cut(line, " ")
	hasSize := len(signs) == size || len(signs) == size+1 // a conflict that involves a rename gets one more
	if !hasSize || strings.TrimSpace(label) == "" {
		return false
	}
	return strings.Trim(signs, "<") == "" || strings.Trim(signs, ">") == ""
}

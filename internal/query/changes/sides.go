package changes

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// Side is one line of work: the text files that it has changed.
type Side struct {
	// was and is hold their texts. A file that does not exist is left out.
	was, is     map[string]string
	paths       []string
	alterations []graph.Alteration
}

// InWorktree returns the side that some files of a worktree make, compared with a commit.
func InWorktree(location repo.Checkout, base string, paths []string) (*Side, error) {
	s, err := sideAt(location, base, paths)
	tree := disk.NewTree(location)
	for _, path := range s.paths {
		content, unread := tree.ReadFile(path)
		if text, isText := workspace.Decode(path, content); unread == nil && isText {
			s.is[path] = text
		} else if was, existed := s.was[path]; existed && !errors.Is(unread, fs.ErrNotExist) {
			s.is[path] = was
		}
	}
	return s.describe(), err
}

// InCommit is InWorktree for work that is a commit.
func InCommit(location repo.Checkout, base, commit string, paths []string) (*Side, error) {
	s, err := sideAt(location, base, paths)
	later, unread := sideAt(location, commit, paths)
	s.is = later.was
	return s.describe(), cmp.Or(err, unread)
}

// maxOtherFiles keeps a side that has changed a whole tree of assets from being read into memory.
const maxOtherFiles = 2000

func sideAt(location repo.Checkout, commit string, paths []string) (*Side, error) {
	s := &Side{was: map[string]string{}, is: map[string]string{}}
	var names []string
	for _, path := range paths {
		// Templates and settings count too, as what may mention a name or decide an import.
		if analysis.Language(path) != "" || len(paths) <= maxOtherFiles {
			s.paths, names = append(s.paths, path), append(names, commit+":"+path)
		}
	}
	contents, err := location.Objects(names)
	for i, path := range s.paths {
		if content, found := contents[names[i]]; found {
			s.was[path], _ = workspace.Decode(path, content)
		}
	}
	return s, err
}

func changeTo(texts map[string]string, path string) graph.Change {
	if text, exists := texts[path]; exists {
		return graph.Edit(path, text)
	}
	return graph.Remove(path)
}

func (s *Side) describe() *Side {
	alone := func(texts map[string]string) *graph.Query {
		var edits []graph.Change
		for path, text := range texts {
			edits = append(edits, graph.Edit(path, text))
		}
		return graph.New(graph.FromFS(embed.FS{}), graph.Options{}).With(edits...).Query()
	}
	s.alterations = graph.Alterations(alone(s.was), alone(s.is), s.paths)
	return s
}

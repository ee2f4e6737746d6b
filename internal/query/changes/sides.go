package changes

import (
	"embed"
	"errors"
	"io/fs"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// Side is one line of work: the files that it has changed.
type Side struct {
	// before and after hold their texts, at the commit that the work started from and now.
	before, after Texts
	alterations   []graph.Alteration
	// leftOut has the changed files that are past maxOtherFiles, and so are not compared.
	leftOut []string
}

// InWorktree returns the side that some files of a worktree make, compared with a commit.
func InWorktree(location repo.Checkout, base string, paths []string) (*Side, error) {
	files, leftOut := filesToCompare(paths)
	before, err := TextsAt(location, base, files)
	if err != nil {
		return nil, err
	}
	tree := disk.NewTree(location)
	after := Texts{}
	for _, file := range files {
		after[file] = textOnDisk(tree, file, before[file])
	}
	return newSide(before, after, leftOut), nil
}

// textOnDisk takes a file that is there, but cannot be read as text, to be unchanged.
func textOnDisk(tree *disk.Tree, file string, committed *string) *string {
	content, err := tree.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	text, isText := workspace.Decode(file, content)
	if err != nil || !isText {
		return committed
	}
	return &text
}

// InCommit is InWorktree for work that is a commit.
func InCommit(location repo.Checkout, base, commit string, paths []string) (*Side, error) {
	files, leftOut := filesToCompare(paths)
	before, err := TextsAt(location, base, files)
	if err != nil {
		return nil, err
	}
	after, err := TextsAt(location, commit, files)
	if err != nil {
		return nil, err
	}
	return newSide(before, after, leftOut), nil
}

// maxOtherFiles keeps a side that has changed a whole tree of assets from being read into memory.
const maxOtherFiles = 2000

// filesToCompare keeps all source and project files. Others, such as templates, count too, since
// they may mention a name; but only if there are not too many.
func filesToCompare(paths []string) (files, leftOut []string) {
	var others []string
	for _, file := range paths {
		if analysis.Language(file) != "" || graph.IsProjectFile(file) {
			files = append(files, file)
		} else {
			others = append(others, file)
		}
	}
	if len(others) > maxOtherFiles {
		return files, others
	}
	return append(files, others...), nil
}

func newSide(before, after Texts, leftOut []string) *Side {
	// Alterations need no other file, so each version is a snapshot of nothing but its texts.
	alone := func(texts Texts) *graph.Query {
		empty := graph.New(graph.FromFS(embed.FS{}), graph.Options{})
		return empty.With(texts.changes()...).Query()
	}
	alterations := graph.Alterations(alone(before), alone(after), after.Paths())
	return &Side{before: before, after: after, alterations: alterations, leftOut: leftOut}
}

func (s *Side) hasChanged(file string) bool {
	_, has := s.after[file]
	return has
}

// causeOf returns the side's alteration that a use does not fit, if it has one.
func (s *Side) causeOf(b graph.Break) (cause graph.Alteration, exists bool) {
	for _, a := range s.alterations {
		if b.IsCausedBy(a) {
			return a, true
		}
	}
	return graph.Alteration{}, false
}

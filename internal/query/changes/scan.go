package changes

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"xfile/analysis"
	"xfile/internal/base/fault"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/workspace"
)

// maxUncommitted bounds the source, in bytes, that a baseline keeps a copy of.
const maxUncommitted = 64 << 20

// workingTree is one repository of a checkout as it is now.
type workingTree struct {
	repo.Checkout
	RepoState
	// folder is where it lies in the checkout.
	folder string
	moves  []repo.HeadMove
}

// scanner compares a checkout's files with their commits. It hashes them itself, since
// `git status` would run the filters that a repository names.
type scanner struct {
	files *disk.Tree
	// leftOut has the files that a sparse checkout skips.
	leftOut repo.Version
	trees   []*workingTree
	kept    int
}

func scanCheckout(checkout *workspace.Checkout) ([]*workingTree, error) {
	checkout.Settings() // which loads the patterns to ignore
	leftOut, err := checkout.Versions.LeftOut()
	if err != nil {
		return nil, gitFailed(err)
	}
	s := &scanner{files: checkout.Tree, leftOut: leftOut}
	err = s.scanRepo(checkout.Checkout, ".")
	return s.trees, err
}

func (s *scanner) scanRepo(location repo.Checkout, folder string) error {
	head, err := location.Commit("HEAD")
	if err != nil && !errors.Is(err, repo.ErrNoGit) && !errors.Is(err, repo.ErrNoCommit) {
		return gitFailed(err)
	}
	tree := &workingTree{Checkout: location, folder: folder, RepoState: RepoState{Head: head, Uncommitted: Texts{}}}
	s.trees = append(s.trees, tree)
	tree.moves = location.HeadMoves()
	if len(tree.moves) > 0 {
		tree.LastMove = tree.moves[len(tree.moves)-1]
	}
	committed, err := sourceBlobs(location, head)
	if err != nil {
		return err
	}
	if err := s.scanFolder(tree, ".", committed); err != nil {
		return err
	}
	for file := range committed {
		if _, isSkipped := s.leftOut.Files[path.Join(folder, file)]; isSkipped {
			continue
		}
		if _, err := os.Lstat(filepath.Join(location.Root, file)); errors.Is(err, fs.ErrNotExist) {
			tree.Uncommitted[file] = nil
		}
	}
	return nil
}

// scanFolder takes the files that it finds out of committed.
func (s *scanner) scanFolder(tree *workingTree, folder string, committed map[string]string) error {
	entries, _ := s.files.ReadDir(path.Join(tree.folder, folder)) // the index lacks what cannot be listed, too
	for _, entry := range entries {
		var err error
		name := path.Join(folder, entry.Name)
		switch {
		case entry.IsLink:
		case entry.IsDir:
			nested, isRepo := repo.At(filepath.Join(tree.Root, name))
			if !isRepo {
				err = s.scanFolder(tree, name, committed)
			} else if !nested.IsLinked() { // a worktree is a checkout of its own
				err = s.scanRepo(nested, path.Join(tree.folder, name))
			}
		case analysis.Language(name) != "":
			err = s.scanFile(tree, name, committed[name])
			delete(committed, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) scanFile(tree *workingTree, file, blob string) error {
	content, err := s.files.ReadFile(path.Join(tree.folder, file))
	// Git may only have converted its line ends.
	differs := err == nil && !repo.IsBlob(content, blob) && !repo.IsBlob(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), blob)
	if !differs {
		return nil
	}
	s.kept += len(content)
	if s.kept > maxUncommitted {
		return fault.New(fault.Unavailable, "over %d MB of source is not committed", maxUncommitted>>20).
			Suggest("Commit it, or list it under ignore_patterns.")
	}
	if decoded, isText := workspace.Decode(file, content); isText {
		tree.Uncommitted[file] = &decoded
	}
	return nil
}

// sourceBlobs returns the ids of a commit's source files, by path.
func sourceBlobs(location repo.Checkout, commit string) (map[string]string, error) {
	if commit == "" {
		return nil, nil
	}
	tree, err := location.TreeOf(commit)
	if err != nil {
		return nil, gitFailed(err)
	}
	maps.DeleteFunc(tree.Blobs, func(file, _ string) bool { return analysis.Language(file) == "" })
	return tree.Blobs, nil
}

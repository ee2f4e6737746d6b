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
	// bytesKept counts towards maxUncommitted.
	bytesKept int
}

// scanCheckout returns the checkout's own repository, and then those inside it.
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
	hasNoCommit := errors.Is(err, repo.ErrNoGit) || errors.Is(err, repo.ErrNoCommit)
	if err != nil && !hasNoCommit {
		return gitFailed(err)
	}
	tree := &workingTree{
		Checkout:  location,
		RepoState: RepoState{Head: head, Uncommitted: Texts{}},
		folder:    folder,
		moves:     location.HeadMoves(),
	}
	if len(tree.moves) > 0 {
		tree.LastMove = tree.moves[len(tree.moves)-1]
	}
	s.trees = append(s.trees, tree)

	notFound, err := sourceBlobs(location, head)
	if err != nil {
		return err
	}
	if err := s.scanFolder(tree, ".", notFound); err != nil {
		return err
	}
	for file := range notFound {
		if s.isDeleted(tree, file) {
			tree.Uncommitted[file] = nil
		}
	}
	return nil
}

// isDeleted takes a committed file that the scan has not met. It may also be ignored, or left out by a sparse checkout.
func (s *scanner) isDeleted(tree *workingTree, file string) bool {
	if _, isLeftOut := s.leftOut.Files[path.Join(tree.folder, file)]; isLeftOut {
		return false
	}
	_, err := os.Lstat(filepath.Join(tree.Root, file))
	return errors.Is(err, fs.ErrNotExist)
}

// scanFolder takes the blobs of the committed files that have not been found yet, and removes those that it finds.
func (s *scanner) scanFolder(tree *workingTree, folder string, notFound map[string]string) error {
	entries, _ := s.files.ReadDir(path.Join(tree.folder, folder)) // the index lacks what cannot be listed, too
	for _, entry := range entries {
		var err error
		name := path.Join(folder, entry.Name)
		switch {
		case entry.IsLink:
		case entry.IsDir:
			err = s.scanSubfolder(tree, name, notFound)
		case analysis.Language(name) != "":
			err = s.scanFile(tree, name, notFound[name])
			delete(notFound, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) scanSubfolder(tree *workingTree, folder string, notFound map[string]string) error {
	nested, isRepo := repo.At(filepath.Join(tree.Root, folder))
	switch {
	case !isRepo:
		return s.scanFolder(tree, folder, notFound)
	case nested.IsLinked(): // a worktree is a checkout of its own
		return nil
	}
	return s.scanRepo(nested, path.Join(tree.folder, folder))
}

// scanFile keeps a file's text if it differs from a blob, which is "" for a file that is not committed.
func (s *scanner) scanFile(tree *workingTree, file, blob string) error {
	content, unreadable := s.files.ReadFile(path.Join(tree.folder, file))
	if unreadable != nil || isAsCommitted(content, blob) {
		return nil
	}
	s.bytesKept += len(content)
	if s.bytesKept > maxUncommitted {
		return fault.New(fault.Unavailable, "over %d MB of source is not committed", maxUncommitted>>20).
			Suggest("Commit it, or list it under ignore_patterns.")
	}
	if decoded, isText := workspace.Decode(file, content); isText {
		tree.Uncommitted[file] = &decoded
	}
	return nil
}

// isAsCommitted allows for git having converted the line ends.
func isAsCommitted(content []byte, blob string) bool {
	return repo.IsBlob(content, blob) || repo.IsBlob(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), blob)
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

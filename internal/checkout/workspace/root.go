package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
)

// Root is a folder that a client may read.
type Root struct {
	repo.Checkout
	// Scope is that folder within the checkout, or "." for all of it.
	Scope string
}

// Folder returns the absolute path of the scope.
func (r Root) Folder() string { return filepath.Join(r.Root, filepath.FromSlash(r.Scope)) }

// Find places an absolute path, which need not exist, if it is within the scope in any worktree
// of the root's repository. It returns the root in that tree, and the path relative to the tree.
func (r Root) Find(absolute string) (tree Root, file string, found bool) {
	absolute = resolveLinks(absolute)
	location, found := checkoutOf(absolute, r.Checkout)
	if !found {
		return Root{}, "", false
	}
	file, _ = disk.Inside(location.Root, absolute)
	isInScope := r.Scope == "." || file == r.Scope || strings.HasPrefix(file, r.Scope+"/")
	return Root{location, r.Scope}, file, isInScope
}

// NamedRoot returns the root for a folder that the user has named.
func NamedRoot(folder string) (Root, error) {
	absolute, err := filepath.Abs(folder)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return Root{}, fault.New(fault.NotFound, "the folder %s does not exist", folder).Suggest("Name a project's folder.")
	}
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		return Root{}, fault.New(fault.InvalidArgument, "%s is not a folder", folder).Suggest("Name a project's folder.")
	}
	root := Root{Checkout: repo.Around(absolute)}
	root.Scope, _ = disk.Inside(root.Root, absolute)
	return root, nil
}

// ImpliedRoot returns the checkout around a working directory, unless that is too broad.
func ImpliedRoot(folder string) (Root, bool) {
	root, err := NamedRoot(folder)
	root.Scope = "."
	return root, err == nil && !home.IsTooBroad(root.Root)
}

// resolveLinks resolves as much of a path as exists.
func resolveLinks(absolute string) string {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	parent := filepath.Dir(absolute)
	if parent == absolute {
		return absolute
	}
	return filepath.Join(resolveLinks(parent), filepath.Base(absolute))
}

// checkoutOf returns the tree that holds a path: root itself, or a worktree of its
// repository, which may lie inside it.
func checkoutOf(absolute string, root repo.Checkout) (repo.Checkout, bool) {
	for folder := absolute; folder != root.Root; folder = filepath.Dir(folder) {
		if found, ok := repo.At(folder); ok && found.IsWorktreeOf(root) {
			return found, true
		}
		if filepath.Dir(folder) == folder {
			return repo.Checkout{}, false
		}
	}
	return root, true
}

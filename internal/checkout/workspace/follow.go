package workspace

import (
	"os"
	"path/filepath"
	"slices"

	"xfile/internal/checkout/repo"
)

// Agent clients make worktrees of their own, and start a project's server there with the
// arguments that name its main checkout. An answer about that checkout would miss all their edits.

// From returns the root as it is meant by a client that works in a folder. If the root is in a
// main checkout, and the folder in a worktree of that repository, it is the same scope in the worktree.
func (r Root) From(folder string) Root {
	r.Checkout = treeHolding([]string{folder}, r)
	return r
}

func (r Root) isMain() bool { return r.GitDir != "" && !r.IsLinked() }

// WorkIn says where the client works, the likeliest folder first. Each root in a main checkout
// then stands for the first of that repository's trees that holds one of the folders.
// The client may read no more than before, since it could always read those worktrees.
func (a *Access) WorkIn(folders ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	roots := slices.Clone(a.roots) // readers hold the old slice without the lock
	for i, held := range roots {
		roots[i].worktree = nil
		tree := treeHolding(folders, held.Root)
		isNamedToo := slices.ContainsFunc(roots, func(other heldRoot) bool { return other.Checkout == tree })
		if !isNamedToo {
			roots[i].worktree = a.Workspace.acquire(tree)
		}
		if held.worktree != nil {
			a.Workspace.release(held.worktree)
		}
	}
	a.roots = roots
}

// treeHolding returns the tree of the root's repository that holds the first of the folders that is in one.
func treeHolding(folders []string, root Root) repo.Checkout {
	if !root.isMain() {
		return root.Checkout
	}
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		if tree, found := checkoutOf(resolveLinks(folder), root.Checkout); found {
			return tree
		}
	}
	return root.Checkout
}

// MayFollow reports whether WorkIn could change any answer now.
func (a *Access) MayFollow() bool {
	return slices.ContainsFunc(a.held(), func(held heldRoot) bool {
		if !held.isMain() {
			return false
		}
		worktrees, _ := os.ReadDir(filepath.Join(held.CommonDir, "worktrees"))
		return len(worktrees) > 0
	})
}

// Followed returns a root of a main checkout in the worktree that the client works in, if it has one.
func (a *Access) Followed(root Root) Root {
	for _, held := range a.held() {
		if held.Checkout == root.Checkout {
			root.Checkout = held.inUse().Checkout
			break
		}
	}
	return root
}

// inUse returns the checkout that a root stands for. A client that has removed its worktree is back in the main one.
func (h heldRoot) inUse() *Checkout {
	if h.worktree == nil {
		return h.checkout
	}
	now, exists := repo.At(h.worktree.Root)
	if !exists || !now.IsWorktreeOf(h.Checkout) {
		return h.checkout
	}
	return h.worktree
}

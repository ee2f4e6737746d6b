package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
)

// Access is what one client may read: its roots, and the same folders in their
// repositories' other worktrees.
type Access struct {
	Workspace *Workspace
	// Folder is where the client runs. Relative paths are tried there after the checkouts,
	// or before them with FolderFirst.
	Folder      string
	FolderFirst bool

	mu    sync.Mutex
	roots []heldRoot
}

type heldRoot struct {
	Root
	checkout *Checkout
	// worktree is set while the client works there, and not in the root's own checkout.
	worktree *Checkout
}

// NewAccess opens the checkouts of some roots until Close.
func (w *Workspace) NewAccess(folder string, roots ...Root) *Access {
	a := &Access{Workspace: w, Folder: folder}
	for _, root := range roots {
		a.Add(root)
	}
	return a
}

// Add adds a root, and returns its checkout.
func (a *Access) Add(root Root) *Checkout {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.IndexFunc(a.roots, func(held heldRoot) bool { return held.Root == root })
	if i >= 0 {
		return a.roots[i].checkout
	}
	checkout := a.Workspace.acquire(root.Checkout)
	a.roots = append(a.roots, heldRoot{Root: root, checkout: checkout})
	return checkout
}

// Remove takes a root away.
func (a *Access) Remove(root Root) { a.removeIf(func(held Root) bool { return held == root }) }

// Close takes all roots away.
func (a *Access) Close() { a.removeIf(func(Root) bool { return true }) }

func (a *Access) removeIf(unwanted func(Root) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.roots = slices.DeleteFunc(slices.Clone(a.roots), func(held heldRoot) bool {
		if !unwanted(held.Root) {
			return false
		}
		a.Workspace.release(held.checkout)
		if held.worktree != nil {
			a.Workspace.release(held.worktree)
		}
		return true
	})
}

func (a *Access) held() []heldRoot {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.roots
}

// Roots returns the roots as places, which need no release. It fails if there are none,
// or if all have been deleted, which would otherwise pass for an empty project.
func (a *Access) Roots() ([]Place, error) {
	var places []Place
	var deleted string
	for _, held := range a.held() {
		if _, err := os.Stat(held.Root.Root); errors.Is(err, fs.ErrNotExist) {
			deleted = held.Root.Root
		} else {
			places = append(places, Place{held.inUse(), held.Scope})
		}
	}
	if len(places) == 0 && deleted != "" {
		return nil, fault.New(fault.NotFound, "the checkout %s no longer exists", deleted).Suggest("Restore it, or start xfile in another.")
	}
	if len(places) == 0 {
		return nil, fault.New(fault.WorkspaceRequired,
			"there is no project to serve: xfile was started in %s, which it does not take for one", a.Folder).
			Suggest("Start it in a project's folder, or pass --root DIR.")
	}
	return places, nil
}

// Locate finds a path, which need not exist, and checks that the client may read it.
func (a *Access) Locate(name string) (Place, error) {
	roots, err := a.Roots()
	if err != nil {
		return Place{}, err
	}
	shown := text.Shorten(name, 300)
	if strings.ContainsRune(name, 0) {
		return Place{}, fault.New(fault.InvalidArgument, "the path %q has a NUL character", shown).Suggest("Give the path as plain text.")
	}
	spelled := a.absolute(name, roots)
	for _, root := range a.held() {
		location, file, ok := root.Find(spelled)
		if !ok {
			continue
		}
		// The name as spelled counts too, since a .env may be a link to a file with a harmless name.
		hasPrivateName := file != "." && disk.IsPrivate(filepath.Base(spelled))
		if hasPrivateName || disk.IsPrivate(file) {
			return Place{}, fault.New(fault.OutsideWorkspace, "%s is not served: .git and .env files may hold secrets", shown).
				With("path", shown).Suggest("Read it with your own tools if you are meant to.")
		}
		return Place{a.Workspace.acquire(location.Checkout), file}, nil
	}
	var folders []string
	for _, root := range roots {
		folders = append(folders, root.Tree.Abs(root.Path))
	}
	return Place{}, fault.New(fault.OutsideWorkspace, "%s is outside %s", shown, strings.Join(folders, " and ")).
		With("path", shown).With("roots", folders).Suggest("Give a path inside the checkout, or start xfile with --root for that folder.")
}

// absolute tries a relative path in each place where the client may mean it.
func (a *Access) absolute(name string, roots []Place) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	var bases []string
	for _, root := range roots {
		bases = append(bases, root.Root, root.Tree.Abs(root.Path))
	}
	_, runsInCheckout := disk.Inside(roots[0].Root, resolveLinks(a.Folder))
	if runsInCheckout && a.FolderFirst {
		bases = slices.Insert(bases, 0, a.Folder)
	} else if runsInCheckout {
		bases = append(bases, a.Folder)
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, `\`, "/")} {
		for _, base := range bases {
			if _, err := os.Lstat(filepath.Join(base, spelling)); err == nil {
				return filepath.Join(base, spelling)
			}
		}
	}
	// Nothing has that name yet, so it is taken to be in the likeliest place.
	if a.FolderFirst {
		return filepath.Join(bases[0], name)
	}
	firstScope := roots[0].Tree.Abs(roots[0].Path)
	return filepath.Join(firstScope, name)
}

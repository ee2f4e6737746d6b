package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/base/text"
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
	if i < 0 {
		i, a.roots = len(a.roots), append(a.roots, heldRoot{Root: root, checkout: a.Workspace.acquire(root.Checkout)})
	}
	return a.roots[i].checkout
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

// Place is a path in a checkout, which stays open until Release.
type Place struct {
	*Checkout
	Path string
}

// Open returns the root of a checkout, whatever any client may read.
func (w *Workspace) Open(location repo.Checkout) Place { return Place{w.acquire(location), "."} }

// Release ends the use of a Place from Locate or Open.
func (p Place) Release() { p.workspace.release(p.Checkout) }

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
		return nil, fault.New(fault.WorkspaceRequired, "there is no project to serve: xfile was started in %s, which it does not take for one", a.Folder).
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
		if disk.IsPrivate(file) || disk.IsPrivate(filepath.Base(spelled)) && file != "." {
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
	if _, inside := disk.Inside(roots[0].Root, resolveLinks(a.Folder)); inside && a.FolderFirst {
		bases = slices.Insert(bases, 0, a.Folder)
	} else if inside {
		bases = append(bases, a.Folder)
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, `\`, "/")} {
		for _, base := range bases {
			if _, err := os.Lstat(filepath.Join(base, spelling)); err == nil {
				return filepath.Join(base, spelling)
			}
		}
	}
	if a.FolderFirst {
		return filepath.Join(bases[0], name)
	}
	return filepath.Join(bases[1], name)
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

// Stat describes what is at the place, or says why nothing can be read there.
func (p Place) Stat() (fs.FileInfo, error) {
	info, err := os.Stat(p.Tree.Abs(p.Path))
	if err != nil {
		return nil, p.Explain(err)
	}
	return info, nil
}

// Explain turns a failure to read the place into a fault.
func (p Place) Explain(err error) *fault.Error {
	shown := text.Shorten(p.Path, 300)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.NotFound, "%s does not exist in %s", shown, p.Root).With("path", shown).Suggest("%s", p.nearestSibling())
	case errors.Is(err, disk.ErrOutside), errors.Is(err, disk.ErrPrivate):
		return fault.New(fault.OutsideWorkspace, "%s is not served: %v", shown, err).With("path", shown).Suggest("Give a path inside the checkout.")
	}
	return fault.New(fault.Unreadable, "%s cannot be read: %v", shown, err).With("path", shown).Suggest("Check the path and its permissions.")
}

func (p Place) nearestSibling() string {
	entries, _ := p.Tree.ReadDir(path.Dir(p.Path))
	var names []string
	for _, entry := range entries[:min(len(entries), 2000)] {
		names = append(names, entry.Name)
	}
	if nearest, edits := text.Nearest(path.Base(p.Path), names); nearest != "" && edits <= 2 {
		return "Did you mean " + path.Join(path.Dir(p.Path), nearest) + "?"
	}
	return "Paths are relative to the checkout. To find a declaration by name, search for the symbol."
}

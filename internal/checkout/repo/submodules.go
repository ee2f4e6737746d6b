package repo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func notInitialised(folder string) Unread {
	return Unread{folder, "this submodule is not initialised; run `git submodule update --init --recursive`"}
}

// checkedOutAt returns the repository whose working tree is a folder of the checkout.
func (s *Store) checkedOutAt(folder string) (Checkout, bool) {
	absolute := filepath.Join(s.root.Root, filepath.FromSlash(folder))
	resolved, err := filepath.EvalSymlinks(absolute)
	// A symlink in the submodule's place could lead to any repository on the machine.
	if err != nil || resolved != absolute || !filepath.IsLocal(folder) {
		return Checkout{}, false
	}
	return At(absolute)
}

// keptRepository finds what git keeps of a submodule that has been removed, moved or deinitialised.
// It is filed under the name that .gitmodules, among the entries, gives to the submodule's folder.
func (r *repository) keptRepository(entries []entry, folder string) (Checkout, bool) {
	i := slices.IndexFunc(entries, func(e entry) bool { return e.path == ".gitmodules" })
	if i < 0 {
		return Checkout{}, false
	}
	// Without a readable list, the submodule is not found.
	settings, _ := r.git("", "config", "--no-includes", "-z", "--blob", entries[i].id, "--get-regexp", `^submodule\..*\.path$`)
	for setting := range strings.SplitSeq(string(settings), "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if value != folder || !filepath.IsLocal(name) {
			continue
		}
		for _, parent := range []string{r.GitDir, r.CommonDir} {
			gitDir := filepath.Join(parent, "modules", filepath.FromSlash(name))
			if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err == nil {
				return Checkout{Root: gitDir, Project: gitDir, GitDir: gitDir, CommonDir: gitDir}, true
			}
		}
	}
	return Checkout{}, false
}

package team

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"xfile/internal/checkout/repo"
)

// remotes holds the names of a clone's.
type remotes struct {
	// main has those of origin, or else of the only remote, with the best first. If there are none, whyNone says why.
	main    []string
	whyNone error
	// others has those of the rest, if there is no telling which is the main one.
	others []string
	// isUnknown is set if git could not be asked.
	isUnknown bool
}

// include reports whether the clone is one of a named remote's. If it may be, that is an error, since
// its user would otherwise take this machine's tasks for the team's.
func (r remotes) include(name string) (bool, error) {
	switch {
	case slices.Contains(r.main, name):
		return true, nil
	case r.isUnknown || slices.Contains(r.others, name):
		return false, r.whyNone
	case len(r.main) > 0 && mayBeAlias(r.main[0], name):
		return false, fmt.Errorf("its remote is %s, whose host may be an alias", r.main[0])
	}
	return false, nil
}

// mayBeAlias reports the same path at a host such as SSH's settings make up: work, or github.com-work.
func mayBeAlias(remote, name string) bool {
	alias, path, _ := strings.Cut(remote, "/")
	host, wanted, _ := strings.Cut(name, "/")
	return path == wanted && alias != "" && (!hasDomain(remote) || strings.HasPrefix(alias, host+"-"))
}

func hasDomain(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return strings.Contains(host, ".")
}

// namesOf puts first what teammates would also have: a domain as it is written, though the user
// reaches it through a mirror, and otherwise what an abbreviation stands for.
func namesOf(project string, remote repo.Remote) (names []string) {
	for _, address := range []string{remote.Written, remote.Rewritten} {
		if repo.IsRelative(address) {
			address = filepath.Join(project, address)
		}
		names = append(names, repo.RemoteName(address))
	}
	if !hasDomain(names[0]) {
		slices.Reverse(names)
	}
	return names
}

type knownRemotes struct {
	// state is that of the repository's own settings when git was asked.
	state string
	remotes
}

// known spares each question about tasks a run of git.
var known sync.Map

func remotesOf(project string) (found remotes) {
	checkout, isClone := repo.At(project)
	if !isClone { // a bare repository, or none
		checkout = repo.Checkout{Root: project, GitDir: project, CommonDir: project}
	}
	info, err := os.Stat(filepath.Join(checkout.CommonDir, "config"))
	_, headErr := os.Stat(filepath.Join(checkout.GitDir, "HEAD"))
	if err != nil || headErr != nil {
		return remotes{whyNone: errors.New("it is not a git repository")}
	}
	state := fmt.Sprint(info.ModTime().UnixNano(), info.Size())
	if last, _ := known.Load(project); last != nil && last.(knownRemotes).state == state {
		return last.(knownRemotes).remotes
	}
	all, err := checkout.Remotes()
	if err != nil {
		return remotes{whyNone: fmt.Errorf("git cannot list its remotes (%w)", err), isUnknown: true}
	}
	found.whyNone = errors.New("it has no remote")
	for name, remote := range all {
		if name == "origin" || len(all) == 1 {
			found = remotes{main: namesOf(project, remote)}
			break
		}
		found.others = append(found.others, namesOf(project, remote)...)
		found.whyNone = errors.New("it has several remotes, and none is origin")
	}
	known.Store(project, knownRemotes{state, found})
	return found
}

package repo

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
)

// Remote is the address that one fetches from.
type Remote struct {
	// Rewritten has the user's abbreviations spelled out, and their mirrors put in.
	Written, Rewritten string
}

// Remotes returns them by name.
func (c Checkout) Remotes() (map[string]Remote, error) {
	// Unlike git remote, this also works in a repository that another user owns.
	out, err := c.git("", "config", "--file", filepath.Join(c.CommonDir, "config"), "--includes", "--null", "--get-regexp", `^remote\..*\.url$`)
	if failure, ran := errors.AsType[*exec.ExitError](err); ran && failure.ExitCode() == 1 {
		return nil, nil
	}
	remotes := map[string]Remote{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		key, address, _ := strings.Cut(entry, "\n")
		if name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url"); address != "" && remotes[name].Written == "" {
			remotes[name] = Remote{address, address}
		}
	}
	out, _ = c.git("", "remote", "--verbose")
	for line := range strings.Lines(string(out)) {
		name, rest, _ := strings.Cut(line, "\t")
		if end := strings.LastIndex(rest, " (fetch)"); end > 0 && remotes[name].Written != "" {
			remotes[name] = Remote{remotes[name].Written, rest[:end]}
		}
	}
	return remotes, err
}

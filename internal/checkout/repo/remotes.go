package repo

import (
	"path/filepath"
	"strings"
)

// Remote is the address that one fetches from.
type Remote struct {
	// Written is as the repository's configuration has it.
	Written string
	// Rewritten is what the user's insteadOf rules make of that.
	Rewritten string
}

// Remotes returns them by name.
func (c Checkout) Remotes() (map[string]Remote, error) {
	// Unlike git remote, this also works in a repository that another user owns.
	config := filepath.Join(c.CommonDir, "config")
	out, err := c.git("", "config", "--file", config, "--includes", "--null", "--get-regexp", `^remote\..*\.url$`)
	if foundNothing(err) {
		return nil, nil
	}
	remotes := map[string]Remote{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		key, address, _ := strings.Cut(entry, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		isFirst := remotes[name].Written == "" // git fetches from the first of several addresses
		if address != "" && isFirst {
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

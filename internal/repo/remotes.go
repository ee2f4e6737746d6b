package repo

import "strings"

// Remotes returns the address that each fetches from, with the user's abbreviations spelled out.
func (c Checkout) Remotes() (map[string]string, error) {
	out, err := c.git("", "remote", "--verbose")
	remotes := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, rest, _ := strings.Cut(line, "\t")
		if end := strings.LastIndex(rest, " (fetch)"); end > 0 {
			remotes[name] = rest[:end]
		}
	}
	return remotes, err
}

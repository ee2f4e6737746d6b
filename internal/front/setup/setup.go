// Package setup registers xfile with agent clients. Their files belong to the user, so it
// edits them as text, and leaves every byte that is not xfile's as it was.
package setup

import (
	"errors"
	"fmt"
	"slices"
)

// name is what the clients call the server.
const name = "xfile"

// Options say what to register.
type Options struct {
	// Project is the absolute folder that gets the files, and that the server is pinned to.
	Project string
	// Xfile is the path of xfile, and Server the command line of the MCP server.
	Xfile  string
	Server []string
	// Data is xfile's own data folder, or "".
	Data string
}

// part is what one of a client's files gets. Both edits take "" for a missing file, and
// remove returns "" if nothing is left.
type part struct {
	path        string
	add, remove func(content string) (string, error)
}

// Plan returns a change for each of the client's files, and writes nothing. It fails if
// any of them cannot be edited safely.
func (c *Client) Plan(options Options, remove bool) (changes []*Change, err error) {
	for _, p := range c.parts(options) {
		change, err := open(options, p.path)
		if err == nil && remove {
			err = change.planRemoval(p)
		} else if err == nil {
			err = change.planAddition(p)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.path, err)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// serverArguments puts ours first, and keeps those that the user has added to an earlier entry.
func serverArguments(ours, earlier []string) []string {
	if !slices.Contains(earlier, "--root") && !slices.Contains(earlier, "--tools") {
		return ours // the entry ran something else
	}
	earlier = earlier[slices.IndexFunc(earlier, func(word string) bool { return word == "--root" || word == "--tools" }):]
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(word string) bool { return word == hooksFlag })
	if i := slices.Index(earlier, "--root"); i >= 0 {
		earlier = slices.Delete(earlier, i, min(i+2, len(earlier)))
	}
	return slices.Concat(ours, earlier)
}

var errNotOurs = errors.New("xfile did not write this file; move it away first")

package repo

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrNoCommit reports a revision that names no commit.
var ErrNoCommit = errors.New("it names no commit")

// Commit returns the id of the commit that a revision names.
func (c Checkout) Commit(revision string) (string, error) {
	out, err := c.git("", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	id := strings.TrimSpace(string(out))
	isExclusion := strings.HasPrefix(id, "^") // rev-parse accepts "^main" too
	if foundNothing(err) || isExclusion {
		return "", ErrNoCommit
	}
	return id, err
}

// ForkPoint returns the latest commit that two commits both have, or "".
func (c Checkout) ForkPoint(a, b string) string {
	out, _ := c.git("", "merge-base", a, b) // unrelated histories have none
	return strings.TrimSpace(string(out))
}

// Tree is what a commit holds.
type Tree struct {
	// Blobs maps the paths of regular files to their ids.
	Blobs map[string]string
}

// TreeOf lists a commit without its submodules.
func (c Checkout) TreeOf(commit string) (Tree, error) {
	tree := Tree{Blobs: map[string]string{}}
	entries, err := c.listCommit(commit)
	for _, e := range entries {
		if e.mode != linkMode && e.mode != submoduleMode {
			tree.Blobs[e.path] = e.id
		}
	}
	return tree, err
}

// IsBlob reports whether some bytes are those of the blob with an id.
func IsBlob(content []byte, id string) bool {
	sum := sha1.New()
	if len(id) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", len(content))
	_, _ = sum.Write(content)
	return fmt.Sprintf("%x", sum.Sum(nil)) == id
}

// Objects returns the contents of some objects, by name. Those that are missing are left out.
func (c Checkout) Objects(names []string) (map[string][]byte, error) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.ContainsAny(name, "\r\n") })
	contents := map[string][]byte{}
	if len(names) == 0 {
		return contents, nil
	}
	out, err := c.git(strings.Join(names, "\n")+"\n", "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		var header []byte
		header, out, _ = bytes.Cut(out, []byte("\n"))
		lastWord := header[bytes.LastIndexByte(header, ' ')+1:] // the size, or "missing"
		size, err := strconv.Atoi(string(lastWord))
		if err == nil && size < len(out) {
			contents[name] = out[:size]
			out = out[size+len("\n"):]
		}
	}
	return contents, nil
}

// MergeTexts merges two versions of a text as git would, and reports whether they merge cleanly.
func (c Checkout) MergeTexts(ours, base, theirs string) (merged string, clean bool) {
	folder, err := os.MkdirTemp("", "xfile-merge-")
	if err != nil {
		return "", false
	}
	defer func() { _ = os.RemoveAll(folder) }()
	args := []string{"merge-file", "--stdout"}
	for i, text := range []string{ours, base, theirs} {
		file := filepath.Join(folder, strconv.Itoa(i))
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			return "", false
		}
		args = append(args, file)
	}
	out, err := c.git("", args...) // it fails on a conflict
	return string(out), err == nil
}

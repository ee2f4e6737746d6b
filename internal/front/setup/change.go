package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"xfile/internal/base/atomicfile"
	"xfile/internal/base/home"
)

const maxFileSize = 4 << 20

// Change is what happens to one file. Before and After are nil where it does not exist.
type Change struct {
	// Path is relative to the project.
	Path          string
	Before, After *string

	project, absolute string
	mode              fs.FileMode
	receiptPath       string
	receipt           *receipt // the one to keep
}

// receipt holds a file as it was, where taking xfile's entries out would not tell: it may
// have had an empty list of servers, or been empty itself.
type receipt struct {
	Original string
	// Written is a hash of the file as it was left. Once the user edits it, the receipt is void.
	Written string
}

// Action is create, update, delete or none.
func (c *Change) Action() string {
	switch {
	case same(c.Before, c.After):
		return "none"
	case c.Before == nil:
		return "create"
	case c.After == nil:
		return "delete"
	}
	return "update"
}

func same(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

// open reads a file, which need not exist.
func open(o Options, path string) (*Change, error) {
	c := &Change{Path: path, project: o.Project, mode: 0o644}
	var err error
	c.absolute, err = followLinks(filepath.Join(o.Project, path))
	if err != nil {
		return nil, err
	}
	if relative, err := filepath.Rel(o.Project, c.absolute); err != nil || !filepath.IsLocal(relative) {
		return nil, fmt.Errorf("a link leads out of the project, to %s", c.absolute)
	}
	if o.Data != "" {
		c.receiptPath = filepath.Join(o.Data, "setup", home.ShortName(c.absolute)+".json")
	}
	info, err := os.Stat(c.absolute)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("the file is over %d MB", maxFileSize>>20)
	}
	c.mode = info.Mode().Perm()
	content, err := os.ReadFile(c.absolute)
	c.Before = new(string(content))
	if !utf8.Valid(content) || strings.ContainsRune(*c.Before, 0) {
		return nil, errors.New("this is not UTF-8 text, which is all that the client reads")
	}
	return c, err
}

// followLinks resolves as much of a path as exists.
func followLinks(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return filepath.EvalSymlinks(path)
	}
	folder, err := followLinks(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path)), err
}

// edited applies an edit, which need know nothing of byte order marks or CRLF.
func edited(content *string, edit func(string) (string, error)) (*string, error) {
	var original string
	if content != nil {
		original = *content
	}
	plain, marked := strings.CutPrefix(original, "\ufeff")
	crlf := strings.Contains(plain, "\r\n") && strings.Count(plain, "\r\n") == strings.Count(plain, "\n")
	if crlf {
		plain = strings.ReplaceAll(plain, "\r\n", "\n")
	}
	result, err := edit(plain)
	switch {
	case err != nil || result == plain:
		return content, err
	case result == "":
		return nil, nil
	case crlf:
		result = strings.ReplaceAll(result, "\n", "\r\n")
	}
	if marked {
		result = "\ufeff" + result
	}
	return &result, nil
}

// original returns the file as it was before xfile was added.
func (c *Change) original(p part) (*string, error) {
	var kept receipt
	hasReceipt := home.ReadJSON(c.receiptPath, &kept)
	if hasReceipt && c.Before != nil && kept.Written == home.ShortName(*c.Before) {
		return &kept.Original, nil
	}
	return edited(c.Before, p.remove)
}

func (c *Change) planRemoval(p part) (err error) {
	c.After, err = c.original(p)
	if err != nil {
		return err
	}
	return c.checkWritable()
}

func (c *Change) planAddition(p part) (err error) {
	c.After, err = edited(c.Before, p.add)
	if err != nil {
		return err
	}
	original, _ := c.original(p)
	if undone, _ := edited(c.After, p.remove); original != nil && !same(undone, original) {
		c.receipt = &receipt{*original, home.ShortName(*c.After)}
	}
	return c.checkWritable()
}

func (c *Change) checkWritable() error {
	if c.mode&0o200 == 0 && c.Action() != "none" {
		return errors.New("the file is read-only")
	}
	return nil
}

// Apply writes or deletes the file.
func (c *Change) Apply() (err error) {
	switch c.Action() {
	case "none":
		return nil
	case "delete":
		err = os.Remove(c.absolute)
		if err == nil {
			c.removeEmptyFolders()
		}
	default:
		err = replaceFile(c.absolute, *c.After, c.mode)
	}
	if err != nil || c.receiptPath == "" {
		return err
	}
	// Without a receipt a removal still works, so it is not worth an error.
	_ = os.Remove(c.receiptPath)
	if c.receipt != nil {
		_ = home.WriteJSON(c.receiptPath, c.receipt)
	}
	return nil
}

func (c *Change) removeEmptyFolders() {
	for folder := filepath.Dir(c.absolute); folder != c.project && os.Remove(folder) == nil; {
		folder = filepath.Dir(folder)
	}
}

// replaceFile leaves the old content or the new, whenever it is interrupted.
func replaceFile(path, content string, mode fs.FileMode) error {
	// The project's folders are not private, as those that atomicfile makes are.
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteDurably(path, func(draft *os.File) error {
		_, err := draft.WriteString(content)
		return errors.Join(err, draft.Chmod(mode))
	})
}

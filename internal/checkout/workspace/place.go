package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
)

// Place is a path in a checkout, which stays open until Release.
type Place struct {
	*Checkout
	Path string
}

// Open returns the root of a checkout, whatever any client may read.
func (w *Workspace) Open(location repo.Checkout) Place { return Place{w.acquire(location), "."} }

// Release ends the use of a Place from Locate or Open.
func (p Place) Release() { p.workspace.release(p.Checkout) }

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
		return fault.New(fault.NotFound, "%s does not exist in %s", shown, p.Root).
			With("path", shown).Suggest("%s", p.nearestSibling())
	case errors.Is(err, disk.ErrOutside), errors.Is(err, disk.ErrPrivate):
		return fault.New(fault.OutsideWorkspace, "%s is not served: %v", shown, err).
			With("path", shown).Suggest("Give a path inside the checkout.")
	}
	return fault.New(fault.Unreadable, "%s cannot be read: %v", shown, err).
		With("path", shown).Suggest("Check the path and its permissions.")
}

// maxSiblings bounds the search for a misspelled name in a huge folder.
const maxSiblings = 2000

// nearestSibling words the suggestion for a path that does not exist.
func (p Place) nearestSibling() string {
	entries, _ := p.Tree.ReadDir(path.Dir(p.Path))
	var names []string
	for _, entry := range lists.First(entries, maxSiblings) {
		names = append(names, entry.Name)
	}
	nearest, edits := text.Nearest(path.Base(p.Path), names)
	if nearest != "" && edits <= 2 {
		return "Did you mean " + path.Join(path.Dir(p.Path), nearest) + "?"
	}
	return "Paths are relative to the checkout. To find a declaration by name, search for the symbol."
}

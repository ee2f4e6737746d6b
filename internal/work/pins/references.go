package pins

import (
	"context"
	"fmt"
	"path"
	"path/filepath"

	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/query/target"
	"xfile/tasks"
)

// Survey makes the first anchors for new references. Its notes say why any was not found, or what else it could mean.
// A link that is not found is lost until its code exists. Relative paths are tried in each folder of the checkout in turn.
func (c Code) Survey(ctx context.Context, references []string, folders ...string) (map[string]tasks.Anchor, []string, error) {
	if c.Checkout == nil || len(references) == 0 {
		return nil, nil, nil
	}
	var anchors map[string]tasks.Anchor
	var notes []string
	err := c.look(ctx, longWait, func(f *finder) {
		anchors = map[string]tasks.Anchor{}
		notes = nil
		for _, reference := range references {
			anchor, note := f.firstAnchor(reference, folders)
			anchors[reference] = anchor
			if note != "" {
				notes = append(notes, "the link "+text.Echo(reference)+" "+note)
			}
		}
	})
	return anchors, notes, err
}

func (f *finder) firstAnchor(reference string, folders []string) (anchor tasks.Anchor, note string) {
	r := tasks.ParseReference(reference)
	r.Path = f.relative(r.Path, folders)
	pin, found := f.resolve(r)
	if !found {
		return tasks.Anchor{Path: r.Path, Name: r.Symbol}, "is lost: " + f.whyNotFound(r)
	}
	if r.Symbol != "" {
		if meanings := f.meanings(r.Path, r.Symbol); len(meanings) > 1 {
			note = fmt.Sprintf("is on %s; its name also means %s", meanings[0], meanings[1])
		}
	}
	return f.anchorAt(pin, nil), note
}

// relative makes a path relative to the checkout. It leaves one that is outside as it is.
func (f *finder) relative(file string, folders []string) string {
	if filepath.IsAbs(file) || path.IsAbs(file) {
		return f.fromAbsolute(file)
	}
	for _, folder := range folders {
		if joined := path.Join(folder, file); f.exists(joined) {
			return joined
		}
	}
	return path.Clean(file)
}

// fromAbsolute also takes a path in another worktree of the same repository.
func (f *finder) fromAbsolute(file string) string {
	absolute := filepath.FromSlash(file)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	own := f.view.Checkout
	root := own.Root
	if around := repo.Around(filepath.Dir(absolute)); around.IsWorktreeOf(own.Checkout) {
		root = around.Root
	}
	if rest, isInside := disk.Inside(root, absolute); isInside {
		return rest
	}
	if rest := path.Clean(file)[1:]; f.exists(rest) { // people write /src/app.py from the root
		return rest
	}
	return path.Clean(file)
}

func (f *finder) whyNotFound(r tasks.Reference) string {
	switch {
	case !f.exists(r.Path):
		return "there is no such file in the checkout"
	case r.Symbol == "":
		return "the file has no such line"
	}
	if nearest := target.Nearest(f.view, r.Path, r.Symbol); nearest != "" {
		return "the file declares no such name; the nearest is " + nearest
	}
	return "the file declares no such name"
}

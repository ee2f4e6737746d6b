package workspace

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/gittree"
	"xfile/internal/checkout/ignore"
	"xfile/internal/checkout/repo"
	"xfile/internal/checkout/settings"
)

// AskVersion returns a view of a commit or the index. Of the disk it takes only the settings files that the version lacks.
func (c *Checkout) AskVersion(ctx context.Context, version repo.Version, progress func(done, total int)) (*View, error) {
	defer c.indexer.beginRequest()()
	current := c.settingsOf(version)
	snapshot := graph.New(gittree.New(version, hiddenBy(current)), c.graphOptions(current))
	index, err := snapshot.Index(ctx, progress)
	if err != nil {
		return nil, err
	}
	return &View{Query: index.Query(), Checkout: c, Settings: current, Index: index, fromGit: version, ignoresDisk: true}, nil
}

func (c *Checkout) settingsOf(version repo.Version) *settings.Settings {
	source := gittree.New(version, func(string, bool) bool { return false })
	read := func(name string) settings.File {
		content, err := source.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			content, err = c.Tree.ReadFile(name)
		}
		return settings.File{Content: string(content), Err: err}
	}
	return settings.Parse(read(settings.FileName), read(settings.IgnoreFileName))
}

func hiddenBy(current *settings.Settings) func(file string, isFolder bool) bool {
	rules := ignore.Parse(strings.Join(current.IgnorePatterns, "\n"))
	return func(file string, isFolder bool) bool { return disk.IsLeftOut(rules, file, isFolder) }
}

// isHidden reports a file that is hidden itself, or by a folder above it.
func isHidden(hides func(file string, isFolder bool) bool, file string) bool {
	for entry := file; entry != "."; entry = path.Dir(entry) {
		if hides(entry, entry != file) {
			return true
		}
	}
	return false
}

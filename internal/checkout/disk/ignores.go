package disk

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"xfile/internal/checkout/ignore"
	"xfile/internal/checkout/repo"
)

// ignores applies git's rules one folder at a time, so that a question about one file
// does not wait for a listing of the repository.
type ignores struct {
	tree *Tree
	// generation counts the changes of rules.
	generation atomic.Uint64

	mu         sync.Mutex   // guards the rest
	patterns   []string     // the user's, on top of git's
	userRules  ignore.Rules // those patterns, parsed
	excludes   []*SmallFile // git's files for the whole checkout; nil until needed
	folders    map[string]*folderRules
	gitignores []*SmallFile // those of the folders
	// tracked holds what git tracks despite a rule, with the folders above. It is nil until needed.
	tracked    map[string]bool
	indexStamp uint64
}

type folderRules struct {
	path   string
	parent *folderRules
	rules  ignore.Rules
	marks  marks
	// ignored folders show only what git tracks in them, and hidden ones nothing.
	ignored, hidden bool
}

// marks are the entries of a folder that affect what is ignored.
type marks struct{ gitignore, virtualEnv, git bool }

func marksOf(has func(name string) bool) marks {
	return marks{has(".gitignore"), has("pyvenv.cfg"), has(".git")}
}

// SetIgnorePatterns sets the rules that hold on top of git's.
func (t *Tree) SetIgnorePatterns(patterns []string) {
	g := &t.ignores
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Equal(patterns, g.patterns) {
		g.patterns = patterns
		g.userRules = ignore.Parse(strings.Join(patterns, "\n"))
		g.reset()
	}
}

// RefreshIgnores notices edits to the files of rules. Call it before relying on Stamp.
func (t *Tree) RefreshIgnores() {
	g := &t.ignores
	g.mu.Lock()
	defer g.mu.Unlock()
	changed := false
	for _, file := range slices.Concat(g.excludes, g.gitignores) {
		changed = file.Refresh() || changed
	}
	if changed || g.refreshTracked() {
		g.reset()
	}
}

// refreshTracked reports whether git now tracks other ignored files than before, as after `git add -f`.
func (g *ignores) refreshTracked() bool {
	before := g.tracked
	if before == nil || g.indexStamp == g.stampIndex() {
		return false
	}
	g.tracked = nil
	return !maps.Equal(before, g.trackedPaths())
}

// IgnoreVersion changes whenever the rules do.
func (t *Tree) IgnoreVersion() uint64 { return t.ignores.generation.Load() }

// IsIgnored reports whether a path is left out of the graph.
func (t *Tree) IsIgnored(file string, isFolder bool) bool {
	g := &t.ignores
	g.mu.Lock()
	defer g.mu.Unlock()
	return file != "." && g.hidesLocked(g.folder(path.Dir(file)), file, isFolder)
}

func (g *ignores) reset() {
	g.folders, g.gitignores, g.tracked = nil, nil, nil
	g.generation.Add(1)
}

// listed returns the rules in a folder whose entries have just been read.
func (g *ignores) listed(folder string, entries []fs.DirEntry) *folderRules {
	now := marksOf(func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		return found
	})
	g.mu.Lock()
	defer g.mu.Unlock()
	if known := g.folders[folder]; known != nil && known.marks != now {
		g.reset()
	}
	if known := g.folders[folder]; known != nil {
		return known
	}
	return g.addFolder(folder, now)
}

func (g *ignores) folder(folder string) *folderRules {
	if known := g.folders[folder]; known != nil {
		return known
	}
	return g.addFolder(folder, marksOf(func(name string) bool {
		_, err := os.Lstat(g.tree.Abs(path.Join(folder, name)))
		return err == nil
	}))
}

func (g *ignores) addFolder(folder string, has marks) *folderRules {
	f := &folderRules{path: folder, marks: has}
	if folder == "." {
		f.rules = g.excludeRules()
	} else {
		f.parent = g.folder(path.Dir(folder))
		f.hidden = f.marks.virtualEnv || g.hidesLocked(f.parent, folder, true)
		f.ignored = f.parent.ignored || f.parent.verdict(folder, true) == ignore.Ignored
		if f.marks.git && !f.hidden {
			nested, ok := repo.At(g.tree.Abs(folder))
			f.hidden = ok && nested.IsLinked() // it has a graph of its own
		}
	}
	if f.marks.gitignore && !f.hidden {
		file := g.tree.SmallFile(path.Join(folder, ".gitignore"))
		g.gitignores = append(g.gitignores, file)
		f.rules = append(f.rules, ignore.Parse(file.Content)...)
	}
	if g.folders == nil {
		g.folders = map[string]*folderRules{}
	}
	g.folders[folder] = f
	return f
}

func (g *ignores) excludeRules() (rules ignore.Rules) {
	if g.excludes == nil {
		g.excludes = []*SmallFile{}
		for _, file := range g.tree.checkout.ExcludeFiles() {
			g.excludes = append(g.excludes, g.tree.gitFile(file))
		}
	}
	for _, file := range g.excludes {
		rules = append(rules, ignore.Parse(file.Content)...)
	}
	return rules
}

// verdict asks the nearest rules first.
func (f *folderRules) verdict(file string, isFolder bool) ignore.Verdict {
	for ; f != nil; f = f.parent {
		if len(f.rules) > 0 {
			verdict := f.rules.Match(strings.TrimPrefix(file, f.path+"/"), isFolder)
			if verdict != ignore.Unmentioned {
				return verdict
			}
		}
	}
	return ignore.Unmentioned
}

func (g *ignores) hides(in *folderRules, file string, isFolder bool) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.hidesLocked(in, file, isFolder)
}

func (g *ignores) hidesLocked(in *folderRules, file string, isFolder bool) bool {
	if in.hidden || IsLeftOut(g.userRules, file, isFolder) {
		return true
	}
	matchesRule := in.ignored || in.verdict(file, isFolder) == ignore.Ignored
	return matchesRule && !g.trackedPaths()[file]
}

// IsLeftOut reports an entry of a folder that is no part of the graph even if git tracks it. rules are the user's.
func IsLeftOut(rules ignore.Rules, file string, isFolder bool) bool {
	name := path.Base(file)
	return name == "node_modules" || IsPrivate(name) || rules.Match(file, isFolder) == ignore.Ignored
}

// Git replaces its index by renaming, so even a recent stamp can be trusted.
func (g *ignores) stampIndex() uint64 {
	return stat(filepath.Join(g.tree.checkout.GitDir, "index")).rawStamp()
}

func (g *ignores) trackedPaths() map[string]bool {
	if g.tracked == nil {
		g.tracked = map[string]bool{}
		g.indexStamp = g.stampIndex()
		for _, file := range g.tree.checkout.TrackedDespiteIgnore() {
			for ; file != "."; file = path.Dir(file) {
				g.tracked[file] = true
			}
		}
	}
	return g.tracked
}

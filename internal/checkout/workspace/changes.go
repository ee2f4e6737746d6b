package workspace

import (
	"os"
	"sync"
	"time"

	"xfile/analysis"
	"xfile/graph"
)

// changeLog knows which files count as changed: those that xfile saw edited, and those
// that differ from HEAD. A file's time alone proves nothing, since a clone sets it too.
type changeLog struct {
	mu     sync.Mutex
	edited map[string]bool
	// compared holds the outcome of comparing a file with HEAD.
	compared map[string]comparison
}

type comparison struct {
	modified time.Time
	differs  bool
}

func (l *changeLog) saw(changes []graph.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, change := range changes {
		if analysis.Language(change.Path()) != "" {
			if l.edited == nil {
				l.edited = map[string]bool{}
			}
			l.edited[change.Path()] = true
		}
	}
}

// RecentChanges returns how long ago each of some source files changed, for those that
// did so within a period.
func (c *Checkout) RecentChanges(files []string, within time.Duration) map[string]time.Duration {
	l := &c.changes
	l.mu.Lock()
	defer l.mu.Unlock()
	recent := map[string]time.Time{}
	var unknown []string
	for _, file := range files {
		info, err := os.Stat(c.Tree.Abs(file))
		if err != nil || time.Since(info.ModTime()).Abs() >= within {
			continue
		}
		if recent[file] = info.ModTime(); !l.edited[file] && !l.compared[file].modified.Equal(info.ModTime()) {
			unknown = append(unknown, file)
		}
	}
	if len(unknown) > 0 {
		if l.compared == nil {
			l.compared = map[string]comparison{}
		}
		var names []string
		for _, file := range unknown {
			names = append(names, "HEAD:"+file)
		}
		committed, err := c.Objects(names)
		for _, file := range unknown {
			old, inHead := committed["HEAD:"+file]
			l.compared[file] = comparison{recent[file], err == nil && (!inHead || c.keyOnDisk(file) != keyOf(analysis.Open(file, old)))}
		}
	}
	ages := map[string]time.Duration{}
	for file, modified := range recent {
		if l.edited[file] || l.compared[file].differs {
			ages[file] = max(0, time.Since(modified))
		}
	}
	return ages
}

// keyOf compares decoded text, so that line ends which git converts are no change.
func keyOf(file *analysis.File, err error) string {
	if err != nil {
		return ""
	}
	return file.Key()
}

func (c *Checkout) keyOnDisk(file string) string {
	content, err := c.Tree.ReadFile(file)
	if err != nil {
		return ""
	}
	return keyOf(analysis.Open(file, content))
}

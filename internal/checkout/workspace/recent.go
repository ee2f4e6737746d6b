package workspace

import (
	"os"
	"sync"
	"time"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/lists"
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

func (l *changeLog) noteEdits(changes []graph.Change) {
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
	for _, file := range files {
		info, err := os.Stat(c.Tree.Abs(file))
		if err == nil && time.Since(info.ModTime()).Abs() < within {
			recent[file] = info.ModTime()
		}
	}
	l.compareWithHead(c, recent)
	ages := map[string]time.Duration{}
	for file, modified := range recent {
		if l.edited[file] || l.compared[file].differs {
			ages[file] = max(0, time.Since(modified))
		}
	}
	return ages
}

// compareWithHead brings compared up to date for some files, given with their times, in one call of git.
func (l *changeLog) compareWithHead(c *Checkout, modified map[string]time.Time) {
	var unknown []string
	for file, at := range modified {
		if !l.edited[file] && !l.compared[file].modified.Equal(at) {
			unknown = append(unknown, file)
		}
	}
	if l.compared == nil {
		l.compared = map[string]comparison{}
	}
	atHead := func(file string) string { return "HEAD:" + file }
	committed, err := c.Objects(lists.Map(unknown, atHead))
	for _, file := range unknown {
		outcome := comparison{modified: modified[file]}
		if err == nil { // without git, only the edits that xfile saw count
			old, isInHead := committed[atHead(file)]
			outcome.differs = !isInHead || c.keyOnDisk(file) != keyOf(analysis.Open(file, old))
		}
		l.compared[file] = outcome
	}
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

package gittree

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/checkout/ignore"
)

// IsIgnored implements graph.Ignorer. It goes by the version's own .gitignore files, which say what a
// build makes. A submodule that is not here may hold any file too.
func (s *Source) IsIgnored(name string, isFolder bool) bool {
	if s.version.Covers(name) {
		return true
	}
	for entry := name; entry != "."; entry = path.Dir(entry) {
		entryIsFolder := isFolder || entry != name
		if s.hides(entry, entryIsFolder) || s.isGitIgnored(entry, entryIsFolder) {
			return true
		}
	}
	return false
}

// isGitIgnored asks the nearest rules first.
func (s *Source) isGitIgnored(entry string, isFolder bool) bool {
	for folder := entry; folder != "."; {
		folder = path.Dir(folder)
		verdict := s.rulesIn(folder).Match(strings.TrimPrefix(entry, folder+"/"), isFolder)
		if verdict != ignore.Unmentioned {
			return verdict == ignore.Ignored
		}
	}
	return false
}

func (s *Source) rulesIn(folder string) ignore.Rules {
	rules, isKnown := s.rules.Load(folder)
	if !isKnown {
		content, _ := s.ReadFile(path.Join(folder, ".gitignore")) // most folders have none
		rules, _ = s.rules.LoadOrStore(strings.Clone(folder), ignore.Parse(string(content)))
	}
	return rules.(ignore.Rules)
}

// Unlisted implements graph.Ignorer.
func (s *Source) Unlisted(name string) []string {
	folder, _ := s.resolve(name)
	return slices.DeleteFunc(slices.Clone(s.folders[folder]), func(child string) bool {
		target, _ := s.resolve(path.Join(folder, child))
		return target != ""
	})
}

// IsIgnored implements graph.Ignorer.
func (c Completed) IsIgnored(name string, isFolder bool) bool {
	return c.Disk.IsIgnored(name, isFolder) || c.LeftOut.IsIgnored(name, isFolder)
}

// Unlisted implements graph.Ignorer.
func (c Completed) Unlisted(folder string) []string {
	return slices.Concat(c.Disk.Unlisted(folder), c.LeftOut.Unlisted(folder))
}

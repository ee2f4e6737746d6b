package pins

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"xfile/tasks"
)

// unread is the fingerprint of a folder, or of a file that is not read.
const unread = "-"

func (f *finder) fileFingerprint(file string) (fingerprint string, size int) {
	lines := f.lines(file)
	if lines == nil {
		return unread, 0
	}
	if module := f.view.Module(file); module != nil {
		return module.Fingerprint()
	}
	text := strings.Join(lines, "\n")
	return fmt.Sprintf("%08x", hashOf(text)), len(text)
}

// findFile places a link to a whole file, or to lines outside any declaration.
func (f *finder) findFile(anchors []tasks.Anchor) (Pin, bool) {
	places := latest(anchors)
	present := filter(places, func(anchor tasks.Anchor) bool { return f.exists(anchor.Path) })
	for _, anchor := range present {
		if f.isStillAlike(anchor) {
			return f.findLine(anchor.Path, evidenceOf(anchor))
		}
	}
	// A path alone is enough only if it is the newest, and its old text has not gone to another.
	if len(present) > 0 && present[0] == places[0] {
		if places = places[:1]; len(f.successors(places[0])) == 0 {
			return f.findLine(places[0].Path, evidenceOf(places[0]))
		}
	}
	for _, anchor := range places {
		e, found := evidenceOf(anchor), f.successors(anchor)
		if len(found) > 1 {
			found = filter(found, func(file string) bool { return path.Base(file) == path.Base(anchor.Path) })
		}
		if len(found) == 1 && !e.Unchecked {
			return f.findLine(found[0], e)
		}
	}
	return Pin{}, false
}

// successors returns the lookalikes that were not there beside a file.
func (f *finder) successors(anchor tasks.Anchor) []string {
	e := evidenceOf(anchor)
	found := filter(f.lookalikes(anchor, e), func(file string) bool { return !e.Rivals.has(file) })
	if len(found) == 0 || len(found) <= e.Rivals.missingFrom(f.files()) { // they may be the rivals, moved
		return nil
	}
	return found
}

func (f *finder) isStillAlike(anchor tasks.Anchor) bool {
	fingerprint, _ := f.fileFingerprint(anchor.Path)
	return fingerprint == anchor.Fingerprint || likeness(evidenceOf(anchor).Sketch, sketchOf(f.lines(anchor.Path), "")) >= alikeInPart
}

// maxCompared bounds the files that are read to find one that has moved.
const maxCompared = 300

// lookalikes returns the other files that one may have become by a move, a rename or both.
func (f *finder) lookalikes(anchor tasks.Anchor, e evidence) (found []string) {
	if anchor.Fingerprint == unread || f.index() == nil {
		return nil
	}
	if e.Size >= substantial {
		for _, module := range f.index().Alike("", anchor.Fingerprint) {
			found = append(found, module.Path)
		}
	}
	hasSameName := func(file string) bool { return path.Base(file) == path.Base(anchor.Path) }
	candidates := filter(f.files(), func(file string) bool {
		return hasSameName(file) || path.Dir(file) == path.Dir(anchor.Path) && path.Ext(file) == path.Ext(anchor.Path)
	})
	for _, file := range candidates[:min(len(candidates), maxCompared)] {
		fingerprint, _ := f.fileFingerprint(file)
		alike := likeness(e.Sketch, sketchOf(f.lines(file), ""))
		if fingerprint == anchor.Fingerprint && (e.Size >= substantial || e.Size > 0 && hasSameName(file)) ||
			alike >= alikeWithoutName || alike >= alikeWithName && hasSameName(file) {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(file string) bool { return file == anchor.Path })
}

// files lists all that are not ignored, source or not.
func (f *finder) files() []string {
	if f.allFiles == nil {
		for _, folder := range f.index().Folders() {
			entries, _ := f.view.Checkout.Tree.ReadDir(folder) // one that has just gone has none
			for _, entry := range entries {
				if !entry.IsDir && !entry.IsLink {
					f.allFiles = append(f.allFiles, path.Join(folder, entry.Name))
				}
			}
		}
	}
	return f.allFiles
}

// lineHash is 0 for a line that is blank or missing.
func lineHash(lines []string, line int) uint32 {
	if line < 1 || line > len(lines) {
		return 0
	}
	return hashOf(strings.TrimSpace(lines[line-1]))
}

// contextHash sums up the nearest line on either side that is not blank.
func contextHash(lines []string, line int) uint32 {
	nearest := func(step int) (hash uint32) {
		for at := line + step; hash == 0 && at >= 1 && at <= len(lines); at += step {
			hash = lineHash(lines, at)
		}
		return hash
	}
	return nearest(-1)*31 + nearest(1)
}

func linesWith(lines []string, hash uint32) (found []int) {
	for i := range lines {
		if lineHash(lines, i+1) == hash {
			found = append(found, i+1)
		}
	}
	return found
}

// findLine follows a line by its text and, if that has changed or is not unique, by the lines around it.
func (f *finder) findLine(file string, e evidence) (Pin, bool) {
	if e.Line == 0 {
		return Pin{State: OK, Path: file, Line: 1}, true
	}
	lines := f.lines(file)
	found := linesWith(lines, e.LineHash)
	if len(found) == 0 {
		for i := range lines {
			if lineHash(lines, i+1) != 0 && contextHash(lines, i+1) == e.Context {
				found = append(found, i+1)
			}
		}
	} else if len(found) > 1 || e.Repeats {
		found = filter(found, func(line int) bool { return contextHash(lines, line) == e.Context })
	}
	if len(found) > 1 {
		found = filter(found, func(line int) bool { return line == e.Line })
	}
	if len(found) != 1 {
		return Pin{}, false
	}
	return Pin{State: OK, Path: file, Line: found[0], First: found[0], Last: found[0] + e.More}, true
}

package pins

import "strings"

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

// linesWhere returns the numbers of the lines that pass a test.
func linesWhere(lines []string, test func(line int) bool) (found []int) {
	for line := 1; line <= len(lines); line++ {
		if test(line) {
			found = append(found, line)
		}
	}
	return found
}

func linesWith(lines []string, hash uint32) []int {
	return linesWhere(lines, func(line int) bool { return lineHash(lines, line) == hash })
}

// placeInFile places a link whose file is known. It follows a line by its text and, if that has
// changed or is not unique, by the lines around it.
func (f *finder) placeInFile(file string, e evidence) (pin Pin, found bool) {
	if e.Line == 0 {
		return pinOnFile(file), true
	}
	lines := f.lines(file)
	hasOldContext := func(line int) bool { return contextHash(lines, line) == e.Context }
	candidates := linesWith(lines, e.LineHash)
	switch {
	case len(candidates) == 0:
		candidates = linesWhere(lines, func(line int) bool { return lineHash(lines, line) != 0 && hasOldContext(line) })
	case len(candidates) > 1 || e.Repeats:
		candidates = filter(candidates, hasOldContext)
	}
	if len(candidates) > 1 {
		candidates = filter(candidates, func(line int) bool { return line == e.Line })
	}
	if len(candidates) != 1 {
		return Pin{}, false
	}
	return pinOnLines(file, candidates[0], candidates[0]+e.More), true
}

package facts

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// wideRun is a run of characters of the same width, over one byte. With these and
// the line starts, positions convert to UTF-16 without the text.
type wideRun struct {
	start, count, width int32
	// savedBefore sums up the earlier runs, so that a long line is no slower than a short one.
	savedBefore int32
}

func measure(text string) (lines []int32, wide []wideRun) {
	lines = make([]int32, 1, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		if line[len(line)-1] == '\n' {
			lines = append(lines, lines[len(lines)-1]+int32(len(line)))
		}
	}
	for i := 0; i < len(text); i++ {
		if rest := text[i:]; len(rest) >= 8 && (rest[0]|rest[1]|rest[2]|rest[3]|rest[4]|rest[5]|rest[6]|rest[7]) < utf8.RuneSelf {
			i += 7
		} else if text[i] >= utf8.RuneSelf {
			_, width := utf8.DecodeRuneInString(text[i:])
			if last := len(wide) - 1; last >= 0 && wide[last].width == int32(width) && wide[last].end() == int32(i) {
				wide[last].count++
			} else {
				wide = append(wide, wideRun{int32(i), 1, int32(width), savedUpTo(wide, int32(i))})
			}
			i += width - 1
		}
	}
	return lines, wide
}

func (r wideRun) end() int32 { return r.start + r.count*r.width }

// saved is how many fewer UTF-16 units than bytes each character takes.
func (r wideRun) saved() int32 {
	if r.width == utf8.UTFMax {
		return r.width - int32(utf16.RuneLen(utf8.MaxRune))
	}
	return r.width - 1
}

// savedUpTo is how many fewer UTF-16 units than bytes the text has before an offset.
func savedUpTo(wide []wideRun, offset int32) int32 {
	before := sort.Search(len(wide), func(i int) bool { return wide[i].start >= offset })
	if before == 0 {
		return 0
	}
	run := wide[before-1]
	return run.savedBefore + (min(run.end(), offset)-run.start)/run.width*run.saved()
}

// Line returns the line of an offset, counting from 1.
func (f *File) Line(offset int32) int {
	return sort.Search(len(f.lines), func(i int) bool { return f.lines[i] > offset })
}

// Position returns an offset's line, and its column from 0 in bytes and in UTF-16 units.
func (f *File) Position(offset int32) (line, column, column16 int) {
	line = f.Line(offset)
	start := f.lines[line-1]
	units := offset - start - savedUpTo(f.wide, offset) + savedUpTo(f.wide, start)
	return line, int(offset - start), int(units)
}

// Offset is the inverse of Position for a column in bytes. A column past the end
// of its line means the end; a line that does not exist gives -1.
func (f *File) Offset(line, column int) int32 {
	if line < 1 || line > len(f.lines) || column < 0 {
		return -1
	}
	end := f.Decls[Module].End
	if line < len(f.lines) {
		end = f.lines[line] - 1
	}
	return f.lines[line-1] + int32(min(column, int(end-f.lines[line-1])))
}

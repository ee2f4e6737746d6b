package main

import (
	"slices"
	"strings"
)

// splice replaces a span of a file's text, given in bytes.
type splice struct {
	start, end int
	text       string
}

// edit is one change to one declaration.
type edit struct {
	subject
	splices []splice
}

func (e edit) overlaps(other edit) bool {
	return e.Path == other.Path && e.Range.Start.Line <= other.Range.End.Line && other.Range.Start.Line <= e.Range.End.Line
}

// batch is a set of edits that are made together, since a run of a compiler costs as much for one as for all.
type batch []edit

// splicesOf returns those of one file, the last first.
func (b batch) splicesOf(path string) []splice {
	var splices []splice
	for _, e := range b {
		if e.Path == path {
			splices = append(splices, e.splices...)
		}
	}
	slices.SortStableFunc(splices, func(x, y splice) int { return y.start - x.start })
	return splices
}

func (b batch) textOf(path, original string) string {
	text := original
	for _, s := range b.splicesOf(path) {
		text = text[:s.start] + s.text + text[s.end:]
	}
	return text
}

// texts returns the edited files.
func (b batch) texts() map[string]string {
	texts := map[string]string{}
	for _, e := range b {
		texts[e.Path] = b.textOf(e.Path, e.text)
	}
	return texts
}

// lineAfter returns where a line of the original text stands once the edits are made.
func (b batch) lineAfter(path string, line int) int {
	shift := 0
	for _, e := range b {
		if e.Path != path {
			continue
		}
		for _, s := range e.splices {
			lastLine := 1 + strings.Count(e.text[:s.end], "\n")
			if lastLine < line {
				shift += strings.Count(s.text, "\n") - strings.Count(e.text[s.start:s.end], "\n")
			}
		}
	}
	return line + shift
}

// isInEdited reports a line, of the edited text, that is part of an edited declaration. What is wrong there is no use of it.
func (b batch) isInEdited(path string, line int) bool {
	return slices.ContainsFunc(b, func(e edit) bool {
		return e.Path == path && b.lineAfter(path, e.Range.Start.Line) <= line && line < b.lineAfter(path, e.Range.End.Line+1)
	})
}

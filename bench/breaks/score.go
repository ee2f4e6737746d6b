package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"xfile/graph"
)

// score compares xfile with a compiler, for one batch.
type score struct {
	edits int
	// The compiler's errors that name an edited declaration, one for each line, by what xfile made of them.
	reported, doubted, missed []diagnostic
	// indirect counts its other lines with new errors, such as those that use a value whose type has changed.
	indirect int
	// breaks counts what xfile calls certain in the files that the compiler sees.
	// following counts those of them that only follow from an error elsewhere.
	breaks, following int
	unconfirmed       []graph.Break
}

func measure(c *corpus, j *judge, edits batch) (score, error) {
	faults, err := j.newErrors(edits)
	if err != nil {
		return score{}, err
	}
	texts := edits.texts()
	comparison, err := c.compare(texts)
	if err != nil {
		return score{}, err
	}
	s := score{edits: len(edits)}
	for _, fault := range mergeByLine(faults) {
		text, isEdited := texts[fault.path]
		if !isEdited {
			text = c.texts[fault.path]
		}
		isAbout := func(b graph.Break) bool { return agree(fault, b) }
		switch {
		case !edits.isNamedIn(fault.message + "\n" + linesOf(text, fault.first, fault.last)):
			s.indirect++
		case slices.ContainsFunc(comparison.Breaks, isAbout):
			s.reported = append(s.reported, fault)
		case slices.ContainsFunc(comparison.Doubts, isAbout):
			s.doubted = append(s.doubted, fault)
		default:
			s.missed = append(s.missed, fault)
		}
	}
	for _, b := range comparison.Breaks {
		if !j.sees(b.Path) || edits.isInEdited(b.Path, b.Range.Start.Line) {
			continue
		}
		s.breaks++
		switch {
		case slices.ContainsFunc(faults, func(fault diagnostic) bool { return agree(fault, b) }):
		case slices.ContainsFunc(faults, func(fault diagnostic) bool { return edits.followsFrom(fault, b) }):
			s.following++
		default:
			s.unconfirmed = append(s.unconfirmed, b)
		}
	}
	return s, nil
}

// compare asks xfile what some new texts break.
func (c *corpus) compare(texts map[string]string) (*graph.Comparison, error) {
	var changes, undo []graph.Change
	for path, text := range texts {
		changes = append(changes, graph.Edit(path, text))
		undo = append(undo, graph.Edit(path, c.texts[path]))
	}
	index, err := c.snapshot.With(changes...).Index(context.Background(), nil)
	if err != nil {
		return nil, err
	}
	return index.Compare(context.Background(), nil, undo...)
}

// mergeByLine counts a line once, however many errors it has. Go also checks a package again with its tests.
func mergeByLine(faults []diagnostic) (merged []diagnostic) {
	for _, fault := range faults {
		i := slices.IndexFunc(merged, func(d diagnostic) bool { return d.path == fault.path && d.first == fault.first })
		switch {
		case i < 0:
			merged = append(merged, fault)
		case !strings.Contains(merged[i].message, fault.message):
			merged[i].message += "; " + fault.message
			merged[i].last = max(merged[i].last, fault.last)
		}
	}
	return merged
}

func linesOf(text string, first, last int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[min(first-1, len(lines)):min(last, len(lines))], "\n")
}

func hasWord(text, word string) bool {
	return slices.Contains(identifier.FindAllString(text, -1), word)
}

func (b batch) isNamedIn(text string) bool {
	words := identifier.FindAllString(text, -1)
	return slices.ContainsFunc(b, func(e edit) bool { return slices.Contains(words, e.Name) || slices.Contains(words, e.addedName()) })
}

// agree reports a break and an error that are about the same fault.
func agree(fault diagnostic, b graph.Break) bool {
	if fault.path == b.Path && fault.first <= b.Range.Start.Line && b.Range.Start.Line <= fault.last {
		return true
	}
	// A method that a class lacks can be reported at the class, or wherever it is made or assigned.
	words := identifier.FindAllString(b.Reason, -1)
	lacksSameMethod := slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, addedPrefix) && hasWord(fault.message, word)
	})
	return lacksSameMethod && hasWord(fault.message, words[0])
}

// followsFrom reports a use of a top-level declaration that the batch took away, or of one of its members. A compiler
// faults the first import of the name, or the first mention of the type, and is silent about all that rests on that.
func (b batch) followsFrom(fault diagnostic, broken graph.Break) bool {
	if !broken.IsGone || broken.Symbol == nil {
		return false
	}
	name, _, _ := strings.Cut(broken.Symbol.QualifiedName, ".")
	isEdited := slices.ContainsFunc(b, func(e edit) bool { return e.QualifiedName == name })
	return isEdited && hasWord(fault.message, name)
}

func (s score) print(out io.Writer, kind string, verbose bool) {
	if verbose {
		list := func(outcome string, item fmt.Stringer) {
			_, _ = fmt.Fprintf(out, "   %s: %s\n", outcome, strings.Join(strings.Fields(item.String()), " "))
		}
		for _, fault := range s.missed {
			list("missed", fault)
		}
		for _, fault := range s.doubted {
			list("only probable", fault)
		}
		for _, b := range s.unconfirmed {
			list("not confirmed", b)
		}
	}
	total := len(s.reported) + len(s.doubted) + len(s.missed)
	_, _ = fmt.Fprintf(out, "%s: %d edits break %d lines; %d are reported (%.1f%%), and %d more as probable; "+
		"%d more lines fail indirectly. Of %d breaks, %d follow from an error elsewhere, and %d are not confirmed\n",
		kind, s.edits, total, len(s.reported), 100*float64(len(s.reported))/float64(max(total, 1)), len(s.doubted),
		s.indirect, s.breaks, s.following, len(s.unconfirmed))
}

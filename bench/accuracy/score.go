package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// wholeFile is the line of an answer that means a module and no declaration in it.
const wholeFile = -1

// score counts the sites by what became of them. Recall is by isMember.
type score struct {
	judged        int
	crossing      map[bool]int
	right         map[bool]int
	wrong, missed []string
}

// agreed returns the places that count as right, if all the references have an answer in common.
func agreed(answers []answer) (truth answer, ok bool) {
	ok = slices.ContainsFunc(answers[0], func(p place) bool {
		return !slices.ContainsFunc(answers[1:], func(other answer) bool { return !slices.Contains(other, p) })
	})
	truth = slices.Concat(answers...)
	return truth, ok && !slices.ContainsFunc(truth, func(p place) bool { return p.line == wholeFile })
}

// compare judges only the first place of an answer: it is the one whose signature a reader is shown.
func compare(sites []site, references [][]answer, answers []answer) score {
	result := score{crossing: map[bool]int{}, right: map[bool]int{}}
	for i, s := range sites {
		var said []answer
		for _, reference := range references {
			said = append(said, reference[i])
		}
		truth, ok := agreed(said)
		// A reference that stays on the line has found a declaration, or an import that it cannot follow.
		if !ok || slices.Contains(truth, s.place) {
			continue
		}
		// For a module's alias, some servers show the module and others the import.
		if len(answers[i]) > 0 && answers[i][0].line == wholeFile && truth[0].file == s.file {
			continue
		}
		result.judged++
		crosses := !slices.ContainsFunc(truth, func(p place) bool { return p.file == "" || p.file == s.file })
		if crosses {
			result.crossing[s.isMember]++
		}
		got := answers[i]
		note := fmt.Sprintf("%s:%d:%d %s: got %v, want %v", s.file, s.line, s.column+1, s.name, got[:min(1, len(got))], slices.Compact(truth))
		switch {
		case len(got) == 0 && crosses:
			result.missed = append(result.missed, note)
		case len(got) == 0, !crosses && (got[0].file == "" || got[0].file == s.file || slices.Contains(truth, got[0])):
		case slices.Contains(truth, got[0]):
			result.right[s.isMember]++
		default:
			result.wrong = append(result.wrong, note)
		}
	}
	return result
}

func (p place) String() string {
	if p.file == "" {
		return "outside"
	}
	return fmt.Sprintf("%s:%d", p.file, max(1, p.line))
}

func (s score) print(out io.Writer, show int) error {
	var text strings.Builder
	for _, note := range s.wrong[:max(0, min(show, len(s.wrong)))] {
		fmt.Fprintln(&text, "wrong:", note)
	}
	for _, note := range s.missed[:max(0, min(show, len(s.missed)))] {
		fmt.Fprintln(&text, "missed:", note)
	}
	right := s.right[false] + s.right[true]
	fmt.Fprintf(&text, "judged %d\nprecision %s\nname recall %s\nmember recall %s\n", s.judged,
		share(right, right+len(s.wrong)), share(s.right[false], s.crossing[false]), share(s.right[true], s.crossing[true]))
	_, err := io.WriteString(out, text.String())
	return err
}

func share(part, whole int) string {
	if whole == 0 {
		return "none (0 of 0)"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(part)/float64(whole), part, whole)
}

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

// accepts returns the places that a reference counts as right, given the answer that is judged.
// One server shows the overload that a call selects, and another the function's body.
// Where the first leads from its own answer tells whether the two are one function.
func (v verdict) accepts(judged answer) answer {
	if len(v.places) == 0 || len(judged) == 0 {
		return v.places
	}
	isElsewhereInFile := judged[0].file == v.places[0].file && judged[0].line != v.places[0].line
	if isElsewhereInFile {
		return slices.Concat(v.places, v.onward)
	}
	return v.places
}

// compare judges only the first place of an answer: it is the one whose signature a reader is shown.
func compare(sites []site, verdicts [][]verdict, answers []answer) score {
	result := score{crossing: map[bool]int{}, right: map[bool]int{}}
	for i, s := range sites {
		var said []answer
		for _, v := range verdicts[i] {
			said = append(said, v.accepts(answers[i]))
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
	fmt.Fprintf(&text, "judged %d\nprecision %s\nname recall %s\nmember recall %s\n",
		s.judged, s.precision(), s.nameRecall(), s.memberRecall())
	_, err := io.WriteString(out, text.String())
	return err
}

func (s score) precision() share {
	right := s.right[false] + s.right[true]
	return share{right, right + len(s.wrong)}
}

func (s score) nameRecall() share { return share{s.right[false], s.crossing[false]} }

func (s score) memberRecall() share { return share{s.right[true], s.crossing[true]} }

type share struct{ part, whole int }

func (s share) percent() float64 { return 100 * float64(s.part) / float64(s.whole) }

func (s share) String() string {
	if s.whole == 0 {
		return "none (0 of 0)"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", s.percent(), s.part, s.whole)
}

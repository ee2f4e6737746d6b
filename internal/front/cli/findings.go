package cli

import (
	"cmp"
	"strconv"
	"strings"

	"xfile/internal/ops"
	"xfile/internal/query/check"
)

// finding is one entry of a check, as the formats for other tools want it.
type finding struct {
	severity severity
	rule     string
	message  string
	// place has no path if the finding is about the check as a whole.
	place   place
	related []place
}

// severity has SARIF's names for its values.
type severity string

const (
	severityError   severity = "error"
	severityWarning severity = "warning"
	severityNote    severity = "note"
)

// place is a path from the checkout's root, and a line or 0.
type place struct {
	path string
	line int
}

func (p place) String() string {
	if p.line == 0 {
		return p.path
	}
	return p.path + ":" + strconv.Itoa(p.line)
}

// parsePlace reads path:line, or a path alone.
func parsePlace(at string) place {
	colon := strings.LastIndexByte(at, ':')
	line, err := strconv.Atoi(at[colon+1:])
	if colon < 0 || err != nil || line < 0 {
		return place{path: at}
	}
	return place{at[:colon], line}
}

// findingsOf lists all that keeps a check from being an all-clear, the gravest first.
func findingsOf(c ops.Checked) []finding {
	var findings []finding
	addUses := func(level severity, uses []check.BrokenUse) {
		for _, use := range uses {
			rule := cmp.Or(use.Kind, "broken_use")
			findings = append(findings, finding{severity: level, rule: rule, message: use.Reason, place: parsePlace(use.At)})
		}
	}
	addUses(severityError, c.Breaks)
	addUses(severityWarning, c.Doubts)
	for _, unseen := range c.Unseen {
		f := finding{severity: severityNote, rule: cmp.Or(unseen.Kind, "unseen"), message: unseen.Message, place: parsePlace(unseen.At)}
		for _, at := range unseen.Places {
			if at != unseen.At {
				f.related = append(f.related, parsePlace(at))
			}
		}
		findings = append(findings, f)
	}
	for _, clash := range c.Clashes {
		message := "clashes with " + clash.Branch + ": " + clash.Reason
		findings = append(findings, finding{severity: severityWarning, rule: "clash", message: message, place: parsePlace(clash.Here)})
	}
	return findings
}

package tasks

import (
	"regexp"
	"strconv"
	"strings"
)

// Reference is a parsed entry of Task.References: path, path::Qualified.name, path:line
// or path:from-to.
type Reference struct {
	// Path has forward slashes.
	Path, Symbol string
	// FirstLine and LastLine count from 1, and are 0 if it has none.
	FirstLine, LastLine int
}

// Compilers add a column, and forges write #L10-L12.
var lineSuffix = regexp.MustCompile(`(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?$`)

// ParseReference reads any text: what has no other form is a path.
func ParseReference(text string) (r Reference) {
	text = strings.TrimSpace(text)
	if path, symbol, found := strings.Cut(text, "::"); found {
		text = path
		r.Symbol = strings.ReplaceAll(strings.TrimSpace(symbol), "::", ".")
	} else if match := lineSuffix.FindStringSubmatch(text); match != nil {
		first, _ := strconv.Atoi(match[1])
		last, err := strconv.Atoi(match[2])
		if err != nil {
			last = first
		}
		text = strings.TrimSuffix(text, match[0])
		r.FirstLine = max(1, min(first, last))
		r.LastLine = max(1, first, last)
	}
	r.Path = strings.ReplaceAll(text, `\`, "/")
	return r
}

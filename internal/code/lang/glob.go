package lang

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxGlobChoices bounds a pattern's braces and commas, since matching tries every combination.
const maxGlobChoices = 24

// Glob matches a path against a pattern from a settings file. One that is malformed, or past the limit, matches nothing.
func Glob(pattern, file string) bool {
	return strings.Count(pattern, "{")+strings.Count(pattern, ",") <= maxGlobChoices && doublestar.MatchUnvalidated(pattern, file)
}

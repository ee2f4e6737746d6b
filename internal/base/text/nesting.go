package text

import "bytes"

const maxBrackets = 200_000

// MayNestTooDeeply reports JSON that could overflow the stack of a parser with no limit
// of its own, which no program recovers from.
func MayNestTooDeeply(content []byte) bool {
	return bytes.Count(content, []byte("["))+bytes.Count(content, []byte("{")) > maxBrackets
}

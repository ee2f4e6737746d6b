// Package tokens counts text as the o200k encoding does. Estimating from bytes would
// overrun budgets: code can take as few as two bytes a token.
package tokens

import (
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// Preload starts to load the vocabulary, so that the first count need not wait for all of it.
func Preload() { go o200k() }

// Count returns the number of tokens in text.
func Count(text string) int {
	count, err := o200k().Count(text)
	if err != nil {
		return len(text)
	}
	return count
}

// Fits reports whether text takes at most limit tokens. A token is at least one byte,
// and in practice under 128, which settles many cases without counting.
func Fits(text string, limit int) bool {
	return len(text) <= limit || len(text) <= 128*limit && Count(text) <= limit
}

// Counter is for texts that share most of their lines. It remembers what each line takes.
type Counter map[string]int

// Count gives the same as the function Count.
func (c Counter) Count(text string) int { return c.countUpTo(text, math.MaxInt) }

// Fits gives the same as the function Fits.
func (c Counter) Fits(text string, limit int) bool {
	return len(text) <= limit || c.countUpTo(text, limit) <= limit
}

func (c Counter) countUpTo(text string, limit int) (total int) {
	for text != "" && total <= limit {
		part := text[:firstBoundary(text)]
		if _, known := c[part]; !known {
			c[part] = Count(part)
		}
		total, text = total+c[part], text[len(part):]
	}
	return total
}

// firstBoundary returns the first line end that no token can span. The encoding cuts text into
// pieces before it merges bytes, and a piece takes in only blank lines and slashes after a line end.
func firstBoundary(text string) (end int) {
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t"); end > 0 && rest != "" && ' ' < rest[0] && rest[0] < utf8.RuneSelf && line[0] != '/' {
			break
		}
		end += len(line)
	}
	return end
}

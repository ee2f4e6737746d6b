// Package tokens counts text as the o200k encoding does. Estimating from bytes would
// overrun budgets: code can take as few as two bytes a token.
package tokens

import (
	"sync"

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

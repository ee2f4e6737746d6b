// Package tokens counts text as the o200k encoding does. Estimating from bytes would
// overrun budgets: code can take as few as two bytes a token.
package tokens

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// Preload starts to load the vocabulary, so that the first count need not wait for all of it.
func Preload() { go o200k() }

// Count returns the number of tokens in text.
func Count(text string) (total int) {
	start := 0
	for i := 1; i < len(text); i++ {
		if endsWord(text[i-1], text[i]) {
			total += countFragment(text[start:i])
			start = i
		}
	}
	return total + countFragment(text[start:])
}

// endsWord reports a place that no token spans. The encoding cuts text into pieces before it
// merges bytes, and within ASCII a word's piece takes in only letters, digits and endings like 's.
func endsWord(last, next byte) bool {
	return isAlphanumeric(last) && !isAlphanumeric(next) && next != '\'' && next < utf8.RuneSelf
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

const maxFragments, maxFragmentSize = 30_000, 80

// Code repeats its words, and to look one up costs a twentieth of counting it.
var fragments = struct {
	sync.RWMutex
	counts map[string]int
}{counts: map[string]int{}}

func countFragment(fragment string) int {
	fragments.RLock()
	count, known := fragments.counts[fragment]
	fragments.RUnlock()
	if known {
		return count
	}
	count, err := o200k().Count(fragment)
	if err != nil {
		return len(fragment)
	}
	if len(fragment) <= maxFragmentSize {
		fragments.Lock()
		defer fragments.Unlock()
		if len(fragments.counts) == maxFragments {
			clear(fragments.counts)
		}
		fragments.counts[strings.Clone(fragment)] = count
	}
	return count
}

// Fits reports whether text takes at most limit tokens. A token is at least one byte,
// and in practice under 128, which settles many cases without counting.
func Fits(text string, limit int) bool {
	return len(text) <= limit || len(text) <= 128*limit && Count(text) <= limit
}

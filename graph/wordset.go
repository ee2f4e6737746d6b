package graph

import (
	"iter"

	"github.com/zeebo/xxh3"
)

// wordSet has a bit set for the hash of each word in a text. It spares a search most of the files that lack a name.
type wordSet []uint64

func newWordSet(bits int) wordSet { return make(wordSet, bits/64+1) }

func (s wordSet) addWordsOf(text string) {
	for word := range wordsOf(text) {
		index, mask := s.bit(word)
		s[index] |= mask
	}
}

// mayHave is sometimes true of a name that the text lacks, but never false of one that it has.
func (s wordSet) mayHave(name string) bool {
	for word := range wordsOf(name) {
		if index, mask := s.bit(word); s[index]&mask == 0 {
			return false
		}
	}
	return true
}

func (s wordSet) bit(word string) (index int, mask uint64) {
	hash := xxh3.HashString(word)
	return int(hash / 64 % uint64(len(s))), 1 << (hash % 64)
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isWordByte(text[end]) {
				end++
			}
			if end > start && !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// bitsPerName makes about one file in thirty seem to have a name that it lacks.
const bitsPerName = 32

// mayName reports whether any declaration or expression of the file could have a name, alone or in a path.
func (d *describer) mayName(name string) bool {
	in := d.dependencies[ownFile].in
	in.namesOnce.Do(func() {
		names := d.file.Names()
		in.names = newWordSet(bitsPerName * len(names))
		for _, name := range names {
			in.names.addWordsOf(name)
		}
	})
	return in.names.mayHave(name)
}

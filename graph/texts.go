package graph

import (
	"errors"
	"io/fs"
	"iter"
	"strings"

	"github.com/zeebo/xxh3"

	"xfile/internal/base/text"
)

// textSummary is what is kept of a file that is not analysed in full, so that only those that may have a name are read again.
type textSummary struct {
	stamp uint64
	// words has a bit set for the hash of each word.
	words []uint64
	// unreadable is set if the file could not be read, and malformed if it is a project file that cannot be parsed.
	unreadable, malformed error
}

// bytesPerBit makes about one bit in twenty set, since words repeat.
const bytesPerBit = 2

func (t *textSummary) bit(word []byte) (index int, mask uint64) {
	hash := xxh3.Hash(word)
	return int(hash / 64 % uint64(len(t.words))), 1 << (hash % 64)
}

// mayHave is sometimes true of a name that the file lacks, but never false of one that it has.
func (t *textSummary) mayHave(name string) bool {
	for word := range wordsOf([]byte(name)) {
		if index, mask := t.bit(word); t.words[index]&mask == 0 {
			return false
		}
	}
	return true
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

func wordsOf(content []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for start := 0; start < len(content); start++ {
			end := start
			for end < len(content) && isWordByte(content[end]) {
				end++
			}
			if end > start && !yield(content[start:end]) {
				return
			}
			start = end
		}
	}
}

// textOf returns a file as the snapshot's edits, or else its source, have it.
func (s *Snapshot) textOf(file string) ([]byte, error) {
	if edit := s.edits[file]; edit != nil {
		if edit.text == nil {
			return nil, fs.ErrNotExist
		}
		return []byte(*edit.text), nil
	}
	content, err := s.source.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return text.Decode(content, nil)
}

// summaryOf reuses a file's last summary while its stamp holds. An edited file has no stamp.
func (s *Snapshot) summaryOf(file string) *textSummary {
	var stamp uint64
	if s.edits[file] == nil {
		stamp = s.source.Stamp(file)
	}
	if stamp == 0 {
		return s.summarise(file)
	}
	known, _ := s.texts.Load(file)
	if summary, ok := known.(*textSummary); ok && summary.stamp == stamp {
		return summary
	}
	summary := s.summarise(file)
	summary.stamp = stamp
	s.texts.Store(strings.Clone(file), summary)
	return summary
}

func (s *Snapshot) summarise(file string) *textSummary {
	content, err := s.textOf(file)
	summary := &textSummary{words: make([]uint64, len(content)/bytesPerBit/64+1), unreadable: err}
	for word := range wordsOf(content) {
		index, mask := summary.bit(word)
		summary.words[index] |= mask
	}
	_, check := projectFileCheck(file)
	switch {
	case check == nil:
	case err == nil:
		summary.malformed = check(content)
	case errors.Is(err, text.ErrBinary):
		summary.malformed = err
	}
	return summary
}

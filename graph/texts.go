package graph

import (
	"errors"
	"io/fs"
	"strings"

	"xfile/internal/base/text"
)

// textSummary is what is kept of a file that is not analysed in full, so that only those that may have a name are read again.
type textSummary struct {
	stamp uint64
	words wordSet
	// unreadable is set if the file could not be read, and malformed if it is a project file that cannot be parsed.
	unreadable, malformed error
}

// bytesPerBit makes about one bit in twenty set, since words repeat.
const bytesPerBit = 2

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
	summary := &textSummary{words: newWordSet(len(content) / bytesPerBit), unreadable: err}
	summary.words.addWordsOf(string(content))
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

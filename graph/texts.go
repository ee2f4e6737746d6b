package graph

import (
	"bytes"
	"cmp"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"xfile/internal/facts"
	"xfile/internal/lang"
	"xfile/internal/lang/all"
	"xfile/internal/text"
)

// This file searches the files that are not analysed, or not in full, for the names of symbols.

// textSummary is what is kept of such a file, so that only those that may have a name are read again.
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

func (t *textSummary) mayHave(name string) bool {
	for _, word := range wordsOf([]byte(name)) {
		if index, mask := t.bit(word); t.words[index]&mask == 0 {
			return false
		}
	}
	return true
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

// wordsOf yields each word of a text after its offset.
func wordsOf(content []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for start := 0; start < len(content); start++ {
			end := start
			for end < len(content) && isWordByte(content[end]) {
				end++
			}
			if end > start && !yield(start, content[start:end]) {
				return
			}
			start = end
		}
	}
}

// textOf returns a file as the snapshot's edits, or else its source, have it. One that is no text is empty.
func (s *Snapshot) textOf(file string) ([]byte, error) {
	if edit := s.edits[file]; edit != nil && edit.text == nil {
		return nil, fs.ErrNotExist
	} else if edit != nil {
		return []byte(*edit.text), nil
	}
	content, err := s.source.ReadFile(file)
	if err != nil {
		return nil, err
	}
	decoded, _ := text.Decode(content, nil)
	return decoded, nil
}

func (s *Snapshot) summaryOf(file string) *textSummary {
	var stamp uint64
	if s.edits[file] == nil {
		stamp = s.source.Stamp(file)
	}
	if known, ok := s.texts.Load(file); ok && stamp != 0 && known.(*textSummary).stamp == stamp {
		return known.(*textSummary)
	}
	content, err := s.textOf(file)
	summary := &textSummary{stamp: stamp, words: make([]uint64, len(content)/bytesPerBit/64+1), unreadable: err}
	for _, word := range wordsOf(content) {
		index, mask := summary.bit(word)
		summary.words[index] |= mask
	}
	if _, check := projectFileCheck(file); check != nil && err == nil {
		summary.malformed = check(content)
	}
	if stamp != 0 {
		s.texts.Store(strings.Clone(file), summary)
	}
	return summary
}

var (
	// These hold no use of code: they are media, or tools write them, or they tell of the past.
	isInertEnding = lang.Words(`.png .jpg .jpeg .gif .webp .avif .ico .svg .woff .woff2 .ttf .otf .eot .mp3 .mp4 .webm .wav .ogg .pdf
		.zip .gz .tgz .jar .wasm .so .a .o .mo .po .pot .xlf .xliff .lock .sum .map .snap .patch .diff .log .csv .tsv`)
	isInertName = lang.Words("changelog changes history news license package-lock pnpm-lock npm-shrinkwrap")
	// In these, a word is seldom a name unless it is written like one.
	isProseEnding = lang.Words(".md .mdx .rst .txt .adoc .json .jsonl .xml .css .scss .less .sql")
	isDocEnding   = lang.Words(".md .mdx .rst .txt .adoc")
)

func isInert(file string) bool {
	name := strings.ToLower(path.Base(file))
	return isInertEnding(path.Ext(name)) || isInertName(lang.Stem(name))
}

func (s *search) inOtherFiles() []Unseen {
	found := make([][]Unseen, len(s.others))
	inParallel(len(s.others), 64, func(i int) {
		if file := s.others[i]; !isInert(file) {
			found[i] = s.inText(file, func(content []byte, offset int, name string) bool { return s.isMention(file, content, offset, name) })
		}
	})
	return slices.Concat(found...)
}

// inText returns the lines of a file that have one of the names as a whole word, where counts agrees.
func (s *search) inText(file string, counts func(content []byte, offset int, name string) bool) (found []Unseen) {
	summary := s.snapshot.summaryOf(file)
	var content []byte
	for name := range s.symbols {
		if name == "" || !summary.mayHave(name) {
			continue
		}
		if content == nil {
			content, _ = s.snapshot.textOf(file) // it was readable a moment ago
		}
		line, counted := 1, 0
		for offset := range occurrences(content, name) {
			line, counted = line+bytes.Count(content[counted:offset], []byte("\n")), offset
			if counts(content, offset, name) {
				found = append(found, Unseen{Kind: TextMention, Name: name, Path: file, Line: line})
			}
		}
	}
	return found
}

func occurrences(content []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := bytes.Index(content[from:], []byte(word))
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(word)
			isWhole := (start == 0 || !isWordByte(content[start-1])) && (end == len(content) || !isWordByte(content[end]))
			if isWhole && !yield(start) {
				return
			}
			from = end
		}
	}
}

// isMention weighs a word in a file that is not analysed. A plain word such as `save` must look like code.
func (s *search) isMention(file string, content []byte, offset int, name string) bool {
	ending := strings.ToLower(path.Ext(file))
	symbols := s.symbols[name]
	isPublic := func(symbol *Symbol) bool {
		return canReach(&lang.File{Path: file, Language: symbol.file.Language}, symbol)
	}
	if isDocEnding(ending) && !s.inProse[name] || !slices.ContainsFunc(symbols, isPublic) {
		return false
	}
	before, after := string(content[max(0, offset-2):offset]), string(content[offset+len(name):min(len(content), offset+len(name)+3)])
	if !slices.ContainsFunc(symbols, func(symbol *Symbol) bool { return !isWholeModule(symbol) }) {
		return strings.HasPrefix(after, path.Ext(symbols[0].Path)) || isDistinctive(name) || isAfterQualifier(before, ".")
	}
	isCode := isAfterQualifier(before, ".:#") || strings.HasPrefix(after, "(")
	if isProseEnding(ending) {
		return isDistinctive(name) || isCode && isDocEnding(ending)
	}
	return isDistinctive(name) || isCode || isInExpression(content, offset, len(name))
}

func isAfterQualifier(before, separators string) bool {
	return len(before) == 2 && strings.IndexByte(separators, before[1]) >= 0 && before[0] > ' '
}

// isInExpression reports a word that stands alone in braces, quotes or a tag, or after `=`, `|` or `: `, as in templates and settings.
func isInExpression(content []byte, offset, length int) bool {
	before := bytes.TrimRight(content[max(0, offset-40):offset], " \t")
	after := bytes.TrimLeft(content[offset+length:min(len(content), offset+length+40)], " \t")
	opens := len(before) > 0 && bytes.IndexByte([]byte(`{"'(<|=:,%`), before[len(before)-1]) >= 0
	closes := len(after) == 0 || bytes.IndexByte([]byte("}\"'),|/>.%\n"), after[0]) >= 0
	isKeyOfData := bytes.HasPrefix(after, []byte(`":`))
	return opens && closes && !isKeyOfData
}

// unreadSource reports a source file that was not analysed in full, and that may have one of the names.
func (s *search) unreadSource(d *describer) []Unseen {
	gap, isUnread := d.gap()
	if !isUnread {
		return nil
	}
	for _, symbols := range s.symbols {
		if !slices.ContainsFunc(symbols, func(symbol *Symbol) bool { return canReach(d.file, symbol) }) {
			continue
		}
		summary := s.snapshot.summaryOf(d.file.Path)
		isOpaque := summary.unreadable != nil || !slices.ContainsFunc(summary.words, func(bits uint64) bool { return bits != 0 })
		if isOpaque || len(s.inText(d.file.Path, func([]byte, int, string) bool { return true })) > 0 {
			return []Unseen{gap}
		}
		break
	}
	return nil
}

// gap says why a file was not analysed in full, if it was not.
func (d *describer) gap() (gap Unseen, exists bool) {
	f := d.file
	gap = Unseen{Kind: Unread, Path: f.Path, Reason: f.Text(f.Skipped) + d.failure}
	switch {
	case gap.Reason != "":
	case f.Flags&facts.Damaged != 0:
		gap.Line, gap.Reason = f.Line(f.FirstError), "it has a syntax error"
	case d.exhausted:
		gap.Reason = "its types are too involved to follow in full"
	}
	return gap, gap.Reason != ""
}

// projectFileCheck returns the syntax check for a file that imports depend on, and its language's rules.
func projectFileCheck(file string) (*lang.Rules, func([]byte) error) {
	for _, language := range all.Languages {
		for pattern, check := range language.Rules().Edits.ProjectFiles {
			if matches, _ := path.Match(pattern, path.Base(file)); matches {
				return language.Rules(), check
			}
		}
	}
	return nil, nil
}

// unreadProjectFiles lists the project files of some languages that cannot be parsed, and the folders that cannot be listed.
func (x *Index) unreadProjectFiles(languages []*lang.Rules) (found []Unseen) {
	for _, file := range x.others {
		rules, check := projectFileCheck(file)
		if check == nil || !slices.Contains(languages, rules) || rules.Edits.IsSample(file) {
			continue
		}
		summary := x.snapshot.summaryOf(file)
		if err := cmp.Or(summary.unreadable, summary.malformed); err != nil {
			reason := "imports depend on it, and it cannot be parsed: " + text.Shorten(text.OneLine(err.Error()), maxErrorLength)
			found = append(found, Unseen{Kind: Unread, Path: file, Reason: reason})
		}
	}
	for _, folder := range x.unlisted {
		found = append(found, Unseen{Kind: Unread, Path: folder, Reason: "the folder cannot be listed"})
	}
	return found
}

const maxErrorLength = 120

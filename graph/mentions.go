package graph

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// This file searches the files that are not analysed for the names of symbols.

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

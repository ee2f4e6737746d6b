package graph

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// This file searches the files that are not analysed, such as templates and settings, for the names of symbols.

var (
	// These hold no use of code: they are media, or tools write them, or they tell of the past.
	isUnsearchedEnding = lang.Words(`.png .jpg .jpeg .gif .webp .avif .ico .svg .woff .woff2 .ttf .otf .eot
		.mp3 .mp4 .webm .wav .ogg .pdf .zip .gz .tgz .jar .wasm .so .a .o .mo .po .pot .xlf .xliff
		.lock .sum .map .snap .patch .diff .log .csv .tsv`)
	isUnsearchedName = lang.Words("changelog changes history news license package-lock pnpm-lock npm-shrinkwrap")

	// In docs and data, a word is seldom a name unless it is written like one.
	isDocEnding  = lang.Words(".md .mdx .rst .txt .adoc")
	isDataEnding = lang.Words(".json .jsonl .xml .css .scss .less .sql")
)

func isSearched(file string) bool {
	name := strings.ToLower(path.Base(file))
	return !isUnsearchedEnding(path.Ext(name)) && !isUnsearchedName(lang.Stem(name))
}

func (s *nameSearch) inOtherFiles() []Unseen {
	files := s.index.others
	found := make([][]Unseen, len(files))
	inParallel(len(files), filesPerSearcher, func(i int) {
		if s.covers(files[i]) && isSearched(files[i]) {
			found[i] = s.inText(files[i], s.isMention)
		}
	})
	return slices.Concat(found...)
}

// wordInText is a whole word of a file, with all the text on either side.
type wordInText struct {
	path, word    string
	before, after []byte
}

// inText returns the lines of a file that have one of the names as a whole word, where counts agrees.
func (s *nameSearch) inText(file string, counts func(wordInText) bool) (found []Unseen) {
	snapshot := s.index.snapshot
	summary := snapshot.summaryOf(file)
	var content []byte
	for name := range s.symbols {
		if name == "" || !summary.words.mayHave(name) {
			continue
		}
		if content == nil {
			content, _ = snapshot.textOf(file) // it was readable a moment ago
		}
		line, previous := 1, 0
		for offset := range wholeWordOffsets(content, name) {
			line += bytes.Count(content[previous:offset], []byte("\n"))
			previous = offset
			if counts(wordInText{path: file, word: name, before: content[:offset], after: content[offset+len(name):]}) {
				found = append(found, Unseen{Kind: TextMention, Name: name, Path: file, Line: line})
			}
		}
	}
	return found
}

func wholeWordOffsets(content []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := bytes.Index(content[from:], []byte(word))
			if i < 0 {
				return
			}
			start := from + i
			end := start + len(word)
			startsWord := start == 0 || !isWordByte(content[start-1])
			endsWord := end == len(content) || !isWordByte(content[end])
			if startsWord && endsWord && !yield(start) {
				return
			}
			from = end
		}
	}
}

// isMention weighs a word in a file that is not analysed. A plain word such as `save` must look like code.
func (s *nameSearch) isMention(w wordInText) bool {
	ending := strings.ToLower(path.Ext(w.path))
	if isDocEnding(ending) && !s.countsInDocs[w.word] {
		return false
	}
	symbols := s.symbols[w.word]
	if !slices.ContainsFunc(symbols, w.canSee) {
		return false
	}
	if isDistinctive(w.word) {
		return true
	}
	areAllModules := !slices.ContainsFunc(symbols, func(symbol *Symbol) bool { return !isWholeModule(symbol) })
	if areAllModules { // cart.py, or shop.cart
		return w.isBefore(path.Ext(symbols[0].Path)) || w.isQualifiedBy(".")
	}
	looksLikeCode := w.isQualifiedBy(".:#") || w.isBefore("(")
	switch {
	case isDataEnding(ending):
		return false
	case isDocEnding(ending):
		return looksLikeCode
	}
	return looksLikeCode || w.standsAlone()
}

// canSee takes the file to be part of the package in its folder, as assembly code is in Go.
func (w wordInText) canSee(symbol *Symbol) bool {
	switch symbol.file.Language.Visibility(symbol.file, symbol.id) {
	case lang.PackagePrivate:
		return path.Dir(w.path) == path.Dir(symbol.Path)
	case lang.FilePrivate:
		return false
	}
	return true
}

func (w wordInText) isBefore(text string) bool { return bytes.HasPrefix(w.after, []byte(text)) }

// isQualifiedBy reports a word that one of some separators joins to the text before it, as in cart.save.
func (w wordInText) isQualifiedBy(separators string) bool {
	n := len(w.before)
	return n >= 2 && isOneOf(w.before[n-1], separators) && w.before[n-2] > ' '
}

// standsAlone reports a word by itself in braces, quotes or a tag, or after `=`, `|` or `: `, as in templates and settings.
func (w wordInText) standsAlone() bool {
	before := bytes.TrimRight(w.before, " \t")
	after := bytes.TrimLeft(w.after, " \t")
	opens := len(before) > 0 && isOneOf(before[len(before)-1], `{"'(<|=:,%`)
	closes := len(after) == 0 || isOneOf(after[0], "}\"'),|/>.%\n")
	isKeyOfData := bytes.HasPrefix(after, []byte(`":`))
	return opens && closes && !isKeyOfData
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

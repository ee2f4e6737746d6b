package python

import (
	"iter"
	"strings"

	"xfile/internal/code/lang"
)

// logicalLine is a statement or a block's header, without its margin or last comment.
type logicalLine struct {
	start, end, indent int
	// unclosed holds the quotes and brackets that would complete it.
	unclosedQuote, unclosed string
}

// These cannot start a line inside brackets, so they show that one was left open.
var isStatementKeyword = lang.Words(`def class return import while try with raise pass elif except finally del assert break
	continue global nonlocal`)

func leadingName(s string) string {
	end := 0
	for end < len(s) && isNameByte(s[end]) {
		end++
	}
	return s[:end]
}

// firstWord looks past an `async`.
func firstWord(s string) string {
	word := leadingName(s)
	if word == "async" {
		return firstWord(strings.TrimLeft(s[len(word):], " \t"))
	}
	return word
}

func logicalLines(text string) iter.Seq[logicalLine] {
	return func(yield func(logicalLine) bool) {
		for start := skipBlank(text, 0); start < len(text); {
			line := lineAt(text, start)
			if !yield(line) {
				return
			}
			start = skipBlank(text, line.end)
		}
	}
}

// lineAt reads the logical line that starts at an offset.
func lineAt(text string, start int) logicalLine {
	line := logicalLine{start: start, indent: indentAt(text, start)}
	// If a bracket turns out never to close, the line probably ended here.
	var likely *logicalLine
	for i := start; i < len(text) && line.unclosedQuote == ""; {
		switch text[i] {
		case ' ', '\t', '\f':
			i++
		case '#':
			i = endOfLine(text, i)
		case '\n':
			if line.unclosed == "" {
				return line
			}
			i = skipBlank(text, i)
			startsStatement := i == len(text) || isStatementKeyword(firstWord(text[i:]))
			if likely == nil && (startsStatement || !line.seemsToContinue(text, i)) {
				likely = new(line)
			}
			if startsStatement {
				return *likely
			}
		default:
			line.extend(text, i)
			i = line.end
		}
	}
	if line.unclosed != "" && line.unclosedQuote == "" && likely != nil {
		return *likely
	}
	return line
}

// seemsToContinue reports a line that breaks after a comma or a bracket, and goes on further indented.
func (l *logicalLine) seemsToContinue(text string, next int) bool {
	return indentAt(text, next) > l.indent && strings.IndexByte(",([{", text[l.end-1]) >= 0
}

// maxUnclosed bounds the brackets that a line remembers.
const maxUnclosed = 200

// extend adds the string, escape or single byte at an offset to the line.
func (l *logicalLine) extend(text string, at int) {
	l.end = at + 1
	switch c := text[at]; c {
	case '\\':
		l.end = min(at+2, len(text))
	case '"', '\'':
		l.end, l.unclosedQuote = skipString(text, at)
	case '(', '[', '{':
		closer := ")]}"[strings.IndexByte("([{", c)]
		l.unclosed = string(closer) + l.unclosed[:min(len(l.unclosed), maxUnclosed)]
	case ')', ']', '}':
		l.unclosed = l.unclosed[min(1, len(l.unclosed)):]
	}
}

func indentAt(text string, offset int) int {
	return offset - 1 - strings.LastIndexByte(text[:offset], '\n')
}

func endOfLine(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(text)
}

func skipBlank(text string, i int) int {
	for i < len(text) {
		switch text[i] {
		case ' ', '\t', '\f', '\n':
			i++
		case '#':
			i = endOfLine(text, i)
		default:
			return i
		}
	}
	return i
}

// skipString returns the offset after the string that opens at i, and its quote if it is never closed.
func skipString(text string, i int) (end int, unclosed string) {
	quote := text[i : i+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[i:], triple) {
		quote = triple
	}
	for i += len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote), ""
		case text[i] == '\n' && len(quote) == 1:
			return i, quote
		}
	}
	return len(text), quote
}

package python

import "strings"

// logicalLine is a statement or a block's header, without its margin or last comment.
type logicalLine struct {
	start, end, indent int
	// unclosed holds the quotes and brackets that would complete it.
	unclosedQuote, unclosed string
}

// These cannot start a line inside brackets, so they show that one was left open.
var statementKeywords = wordSet("def class return import while try with raise pass elif except finally del assert break continue global nonlocal")

func firstWord(s string) string {
	end := 0
	for end < len(s) && isNameByte(s[end]) {
		end++
	}
	if s[:end] == "async" {
		return firstWord(strings.TrimLeft(s[end:], " \t"))
	}
	return s[:end]
}

// nextLine returns the first logical line that starts after the offset from, which
// must not be inside one. It reports false at the end of the text.
func nextLine(text string, from int) (logicalLine, bool) {
	start := skipBlank(text, from)
	if start == len(text) {
		return logicalLine{}, false
	}
	line := logicalLine{start: start, indent: indentAt(text, start)}
	// If a bracket turns out never to close, the line probably ended here.
	var likely *logicalLine
	for i := start; i < len(text); {
		switch c := text[i]; c {
		case ' ', '\t', '\f':
			i++
			continue
		case '#':
			i = endOfLine(text, i)
			continue
		case '\n':
			if line.unclosed == "" {
				return line, true
			}
			i = skipBlank(text, i)
			isStatement := i == len(text) || statementKeywords[firstWord(text[i:])]
			if likely == nil && (isStatement || indentAt(text, i) <= line.indent || !strings.ContainsRune(",([{", rune(text[line.end-1]))) {
				likely = new(line)
			}
			if isStatement {
				return *likely, true
			}
			continue
		case '\\':
			i = min(i+2, len(text))
		case '"', '\'':
			if i, line.unclosedQuote = skipString(text, i); line.unclosedQuote != "" {
				line.end = i
				return line, true
			}
		case '(', '[', '{':
			line.unclosed, i = string(")]}"[strings.IndexByte("([{", c)])+line.unclosed[:min(len(line.unclosed), 200)], i+1
		case ')', ']', '}':
			line.unclosed, i = line.unclosed[min(1, len(line.unclosed)):], i+1
		default:
			i++
		}
		line.end = i
	}
	if line.unclosed != "" && likely != nil {
		return *likely, true
	}
	return line, true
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

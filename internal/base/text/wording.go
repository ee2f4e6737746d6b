package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Shorten cuts s to at most limit characters, marking the cut.
func Shorten(s string, limit int) string {
	count, cut := 0, 0
	for i := range s {
		count++
		switch {
		case count == limit:
			cut = i // the mark would take this character's place
		case count > limit:
			return strings.TrimRight(s[:cut], " ") + "…"
		}
	}
	return s
}

// Echo shortens a value that someone has passed, for repeating it in a message.
func Echo(value string) string { return Shorten(value, 200) }

// OneLine turns each run of spacing and control characters into a space, and drops the marks
// that reorder text. What is left cannot pose as another line, or send a code to a terminal.
func OneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || IsControl(r)
	}), " ")
}

// Printable replaces the characters that a terminal would obey, other than line ends and tabs.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		isCommand := unicode.IsControl(r) && r != '\n' && r != '\t'
		// The bidi marks, up to U+200F, belong in right-to-left prose. The embeddings and overrides above them can disguise code.
		reordersText := unicode.Is(unicode.Bidi_Control, r) && r > '\u200f'
		if isCommand || reordersText {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// IsControl reports a character that a terminal obeys, or that reorders text: C0, DEL, C1 and the bidi controls.
func IsControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// EscapeControls spells each control character as \uXXXX, and replaces bytes that are not UTF-8.
// JSON that is on one line keeps its meaning.
func EscapeControls(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, IsControl) {
		return s
	}
	var escaped strings.Builder
	for _, r := range s {
		if IsControl(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Count words a number of things: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Nearest returns the candidate that word most likely misspells, and how many
// edits lie between them.
func Nearest(word string, candidates []string) (nearest string, edits int) {
	word = strings.ToLower(Shorten(word, 200))
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		// A part of a name, such as "limit" for "token_limit", is a likely slip however much is missing.
		oneHoldsTheOther := strings.Contains(lower, word) || strings.Contains(word, lower)
		if oneHoldsTheOther && min(len(word), len(lower)) >= 3 {
			distance = min(distance, 2)
		}
		if nearest == "" || distance < edits {
			nearest, edits = candidate, distance
		}
	}
	return nearest, edits
}

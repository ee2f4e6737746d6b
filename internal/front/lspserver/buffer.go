package lspserver

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

// applyChanges returns a buffer's text after some edits.
func applyChanges(text string, changes []protocol.TextDocumentContentChangeEvent, utf8 bool) string {
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			start, end := offsetOf(text, change.Range.Start, utf8), offsetOf(text, change.Range.End, utf8)
			text = text[:min(start, end)] + change.Text + text[max(start, end):]
		}
	}
	return text
}

// offsetOf takes a place past the end of a line, or of the text, for that end.
func offsetOf(text string, at protocol.Position, utf8 bool) int {
	start := lineStart(text, at.Line)
	return start + byteColumn(text[start:], at.Character, utf8)
}

func lineStart(text string, line uint32) (start int) {
	for ; line > 0; line-- {
		length := strings.IndexAny(text[start:], "\r\n")
		if length < 0 {
			return len(text)
		}
		start += length + 1
		if strings.HasPrefix(text[start-1:], "\r\n") {
			start++
		}
	}
	return start
}

// byteColumn converts a column on the first line of text.
func byteColumn(text string, column uint32, utf8 bool) int {
	units := 0
	for i, r := range text {
		if utf8 {
			units = i
		}
		if r == '\n' || r == '\r' || int64(units) >= int64(column) {
			return i
		}
		units += utf16.RuneLen(r)
	}
	return len(text)
}

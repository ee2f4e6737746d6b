package walk

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// Limits on what is kept for showing, in characters.
const (
	// MaxSignature is for a list of parameters, a result, or the head of a type.
	MaxSignature = 1200
	// MaxType is for the type of a variable, or what an alias stands for.
	MaxType = 240
	// MaxValue is for what a variable is given.
	MaxValue = 60
	MaxDoc   = 2000
)

// Describe sets what a reader is shown of a declaration. Nothing may be decided from it.
func (r *Recorder) Describe(id facts.DeclID, signature, doc string) {
	detail := r.Detail(id)
	detail.Signature = r.Prose(signature)
	detail.Doc = r.Prose(text.Shorten(strings.TrimSpace(doc), MaxDoc))
}

// DescribeArguments sets what a caller of a constructor supplies.
func (r *Recorder) DescribeArguments(id facts.DeclID, arguments string) {
	r.Detail(id).Arguments = r.Prose(arguments)
}

// JoinParameters words a list of parameters, without its brackets.
func JoinParameters(parameters []string) string {
	return text.Shorten(strings.Join(parameters, ", "), MaxSignature)
}

// OneLine words a span for a signature: on one line, without comments, and in at most limit characters.
func (r *Recorder) OneLine(s syntax.Span, limit int) string { return r.fold(s, limit, ")]>}") }

// Excerpt words the start of a value. Unlike OneLine, it leaves the last comma of a table in braces.
func (r *Recorder) Excerpt(value syntax.Node) string { return r.fold(value.Span(), MaxValue, ")]>") }

// fold joins the lines of a span. It drops a comma that stands on the line before one of some closing brackets.
func (r *Recorder) fold(s syntax.Span, limit int, closers string) string {
	if s.IsEmpty() {
		return ""
	}
	if source := r.SourceOf(s); len(source) <= limit && !strings.Contains(source, "\n") && len(r.CommentsIn(s)) == 0 {
		return strings.TrimSpace(source)
	}
	hasStars := r.isInComment(s.Start) // as a type in a doc comment has, in its margin
	enough := utf8.UTFMax * (limit + 1)
	var joined []byte
	for code := range r.code(s) {
		for line := range strings.Lines(code) {
			line = strings.TrimSpace(strings.TrimSuffix(line, "\\\n")) // such a backslash only continues the line
			if hasStars && len(joined) > 0 {
				line = strings.TrimSpace(strings.TrimPrefix(line, "*"))
			}
			joined = appendLine(joined, line[:min(len(line), enough)], closers)
			if len(joined) >= enough {
				return text.Shorten(string(joined), limit)
			}
		}
	}
	return text.Shorten(string(joined), limit)
}

// appendLine joins two lines with a space, or with nothing inside a bracket.
func appendLine(line []byte, next, closers string) []byte {
	if len(line) == 0 || next == "" {
		return append(line, next...)
	}
	if strings.IndexByte(closers, next[0]) >= 0 {
		line = bytes.TrimSuffix(line, []byte(","))
	}
	followsOpener := len(line) > 0 && strings.IndexByte("([<", line[len(line)-1]) >= 0
	startsWithCloser := strings.IndexByte(")]>", next[0]) >= 0
	if !followsOpener && !startsWithCloser {
		line = append(line, ' ')
	}
	return append(line, next...)
}

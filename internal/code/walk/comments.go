package walk

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"xfile/internal/code/syntax"
)

// firstCommentFrom returns the position in Comments of the first that starts at or after an offset.
func (r *Recorder) firstCommentFrom(offset int32) int {
	return sort.Search(len(r.Comments), func(i int) bool { return r.Comments[i].Start >= offset })
}

// CommentsIn returns the comments that start within a span.
func (r *Recorder) CommentsIn(s syntax.Span) []syntax.Span {
	return r.Comments[r.firstCommentFrom(s.Start):r.firstCommentFrom(max(s.Start, s.End))]
}

func (r *Recorder) isInComment(offset int32) bool {
	next := r.firstCommentFrom(offset)
	return next > 0 && offset < r.Comments[next-1].End
}

// code yields the parts of a span that lie between its comments.
func (r *Recorder) code(s syntax.Span) iter.Seq[string] {
	return func(yield func(string) bool) {
		from := s.Start
		for _, comment := range r.Comments[r.firstCommentFrom(s.Start):] {
			if comment.Start >= s.End {
				break
			}
			if comment.Start > from && !yield(r.Source[from:comment.Start]) {
				return
			}
			from = max(from, comment.End) // some grammars nest them
		}
		if from < s.End {
			yield(r.Source[from:s.End])
		}
	}
}

func (r *Recorder) withoutComments(s syntax.Span) string {
	if s.IsEmpty() {
		return ""
	}
	if len(r.CommentsIn(s)) == 0 {
		return r.SourceOf(s)
	}
	return strings.Join(slices.Collect(r.code(s)), "")
}

// HiddenBetween returns the tokens between two neighbouring nodes that a repair has hidden from the grammar.
func (r *Recorder) HiddenBetween(before, after syntax.Node) string {
	return strings.TrimSpace(r.withoutComments(Between(before.End(), after.Start())))
}

// maxColumn keeps each declaration on one long line from searching all of it.
const maxColumn = 1000

// lineStart returns where the line of an offset starts, or -1 if that is far back.
func (r *Recorder) lineStart(offset int32) int32 {
	from := max(0, offset-maxColumn)
	lineBreak := strings.LastIndexByte(r.Source[from:offset], '\n')
	if lineBreak < 0 && from > 0 {
		return -1
	}
	return from + int32(lineBreak) + 1
}

func isBlank(text string) bool { return strings.TrimLeft(text, " \t\n") == "" }

// LinesAbove returns the comments that stand alone on the lines directly above that of an
// offset and start with a prefix such as "//". It cuts off the prefix, and one space after it.
func (r *Recorder) LinesAbove(offset int32, prefix string) (lines []string) {
	below := r.lineStart(offset)
	for _, comment := range slices.Backward(r.Comments[:r.firstCommentFrom(below)]) {
		start := r.lineStart(comment.Start)
		// A grammar may count the line break as part of the comment.
		endsAbove := comment.End == below-1 || comment.End == below
		if !endsAbove || start < 0 || !isBlank(r.Source[start:comment.Start]) {
			break
		}
		line, hasPrefix := strings.CutPrefix(r.Source[comment.Start:below-1], prefix)
		if !hasPrefix {
			break
		}
		lines = append(lines, strings.TrimPrefix(line, " "))
		below = start
	}
	slices.Reverse(lines)
	return lines
}

// IsDocBlock reports a comment of the form /** … */.
func (r *Recorder) IsDocBlock(comment syntax.Span) bool {
	text := r.SourceOf(comment)
	return len(text) > len("/**/") && strings.HasPrefix(text, "/**")
}

// DocBlockBefore returns the /** … */ that documents what starts at an offset. Line comments,
// such as a linter's, may stand between them.
func (r *Recorder) DocBlockBefore(offset int32) (comment syntax.Span, found bool) {
	for _, comment := range slices.Backward(r.Comments[:r.firstCommentFrom(offset)]) {
		if comment.End > offset || !isBlank(r.Source[comment.End:offset]) {
			break
		}
		if !strings.HasPrefix(r.SourceOf(comment), "//") {
			return comment, r.IsDocBlock(comment)
		}
		offset = comment.Start
	}
	return syntax.Span{}, false
}

// DocBlockText returns the text of a /** … */ without its stars.
func (r *Recorder) DocBlockText(comment syntax.Span) string {
	inner := r.Source[comment.Start+int32(len("/**")) : comment.End-int32(len("*/"))]
	var doc strings.Builder
	doc.Grow(min(len(inner), MaxDoc))
	for line := range strings.Lines(inner) {
		line = strings.TrimLeft(line, " \t")
		if rest, hasStar := strings.CutPrefix(line, "*"); hasStar {
			line = strings.TrimPrefix(rest, " ")
		}
		doc.WriteString(line)
		if doc.Len() > utf8.UTFMax*MaxDoc {
			break
		}
	}
	return strings.TrimSpace(doc.String())
}

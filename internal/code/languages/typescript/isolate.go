package typescript

import (
	"regexp"
	"strings"

	"xfile/internal/code/syntax"
)

var topLevelStart = regexp.MustCompile(`(?m)^(?:export|import|declare|abstract|async|class|const|enum|function|interface|let|type|var) `)

// maxIsolated bounds the work on a file that is in another language, such as Flow.
const maxIsolated = 8

// isolate is the last resort when one error has swallowed much of the file: the top-level statements
// that parse alone get one tree, and each run of those that do not gets its own.
func isolate(text string, grammar *syntax.Grammar, whole *syntax.Tree) []node {
	unchanged := []node{whole.Root()}
	if whole.Damage <= len(text)/4 {
		return unchanged
	}
	bridged := bridgeGaps(text).Text()
	var broken []span
	for _, chunk := range topLevelChunks(text) {
		if tree, err := grammar.Parse(bridged[chunk.start:chunk.end]); err == nil && tree.Damage == 0 {
			continue
		}
		if last := len(broken) - 1; last >= 0 && broken[last].end == chunk.start {
			broken[last].end = chunk.end
		} else if broken = append(broken, chunk); len(broken) > maxIsolated {
			return unchanged
		}
	}
	patches := []*syntax.Patch{syntax.NewPatch(text)}
	patches[0].Overwrite(0, bridged)
	for _, chunk := range broken {
		alone := syntax.NewPatch(text)
		alone.Blank(0, len(text))
		alone.Overwrite(int(chunk.start), bridged[chunk.start:chunk.end])
		patches[0].Blank(int(chunk.start), int(chunk.end))
		patches = append(patches, alone)
	}
	var roots []node
	for _, patch := range patches {
		tree, err := patch.Parse(grammar)
		if err != nil {
			return unchanged
		}
		roots = append(roots, tree.Root())
	}
	if len(broken) > 0 {
		whole.FirstError = max(whole.FirstError, broken[0].start)
	}
	return roots
}

// topLevelChunks splits where a line starts like a statement, unless that may be in a
// template or a comment.
func topLevelChunks(text string) (chunks []span) {
	start, seen, inTemplate, inComment := 0, 0, false, false
	for _, match := range topLevelStart.FindAllStringIndex(text, -1) {
		part := text[seen:match[0]]
		inTemplate = inTemplate != ((strings.Count(part, "`")-strings.Count(part, "\\`"))%2 == 1)
		if opened, closed := strings.LastIndex(part, "/*"), strings.LastIndex(part, "*/"); opened != closed {
			inComment = opened > closed
		}
		if seen = match[0]; !inTemplate && !inComment && seen > start {
			chunks, start = append(chunks, span{int32(start), int32(seen)}), seen
		}
	}
	return append(chunks, span{int32(start), int32(len(text))})
}

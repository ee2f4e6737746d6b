package python

import (
	"regexp"
	"strings"

	"xfile/internal/code/syntax"
)

// The parser's own recovery lets one open bracket swallow the definitions below it.
// So a text with errors is checked a logical line at a time, and parsed again with
// its broken lines completed or blanked.

// maxRepairs bounds the work on a file that is not Python at all.
const maxRepairs = 50

type repairer struct {
	grammar *syntax.Grammar
	patch   *syntax.Patch
}

func repair(grammar *syntax.Grammar, patch *syntax.Patch) {
	r := repairer{grammar, patch}
	for line := range logicalLines(patch.Original()) {
		if len(patch.Errors()) == maxRepairs {
			break
		}
		r.repairLine(line)
	}
}

func (r *repairer) repairLine(line logicalLine) {
	text := r.patch.Original()
	source := text[line.start:line.end]
	if line.unclosed == "" && line.unclosedQuote == "" {
		source = olderSyntax(source)
		if r.parses(source) {
			// The grammar can trip over a continuation line that is indented too little.
			r.patch.Overwrite(line.start, joinContinuations(source))
			return
		}
	}
	next := skipBlank(text, line.end)
	opensBlock := next < len(text) && indentAt(text, next) > line.indent
	kept, added := r.complete(source, line, opensBlock)
	r.patch.NoteError(line.start)
	r.patch.Blank(line.start, line.end)
	r.patch.Overwrite(line.start, kept)
	r.patch.Insert(line.start+len(kept), added)
}

// parses reports whether a line is valid, given what must stand around one of its kind.
func (r *repairer) parses(line string) bool {
	word, opensBlock := firstWord(line), strings.HasSuffix(line, ":")
	var before, body, after string
	if opensBlock {
		body = " _"
	}
	switch {
	case strings.HasPrefix(line, "@"):
		body = "\ndef _(): _"
	case word == "elif" || word == "else":
		before = "if _: _\n"
	case word == "except" || word == "finally":
		before = "try: _\n"
	case word == "try":
		after = "\nfinally: _"
	case word == "match" && opensBlock:
		body = "\n case _: _"
	case word == "case" && opensBlock:
		before = "match _:\n "
	}
	tree, err := r.grammar.Parse(before + joinContinuations(line) + body + after + "\n")
	return err == nil && tree.Damage == 0
}

// joinContinuations blanks the comments and line breaks inside a logical line.
func joinContinuations(line string) string {
	if !strings.Contains(line, "\n") {
		return line
	}
	joined := []byte(line)
	for i := 0; i < len(line); {
		end := i + 1
		switch line[i] {
		case '"', '\'':
			i, _ = skipString(line, i)
			continue
		case '#':
			end = endOfLine(line, i)
			fallthrough
		case '\n', '\\':
			copy(joined[i:], strings.Repeat(" ", end-i))
		}
		i = end
	}
	return string(joined)
}

var (
	definitionHead = regexp.MustCompile(`^(?:async\s+)?(?:def|class)\s+[\pL\pN_]+`)
	bindingHead    = regexp.MustCompile(`^(?:[\pL\pN_, .]+=|(?:async\s+)?for\s[\pL\pN_, ()]+\sin\b)`)
	words          = regexp.MustCompile(`[\pL_][\pL\pN_]*.?|.|\n`)
)

// complete returns what to keep of a broken line, no longer than it, and what to add.
func (r *repairer) complete(source string, line logicalLine, opensBlock bool) (kept, added string) {
	colon := ""
	if opensBlock || definitionHead.MatchString(source) {
		colon = ":"
	}
	for _, kept := range []string{source, strings.TrimSuffix(source, ":")} {
		for _, operand := range []string{"", "_", "()"} {
			added := line.unclosedQuote + operand + line.unclosed + colon
			if r.parses(kept + added) {
				return kept, added
			}
		}
	}
	// Keep what the line binds, so that a name which it shadows is not taken for an import.
	if head := definitionHead.FindString(source); head != "" {
		kept := head + asParameters(source[len(head):])
		if !strings.HasPrefix(head, "class") && r.parses(kept+"):") {
			return kept, "):"
		}
		return head, "(_):"
	}
	if head := bindingHead.FindString(source); head != "" && r.parses(head+" _"+colon) {
		return head, " _" + colon
	}
	if opensBlock {
		return "", "if _:"
	}
	return "", "_"
}

// asParameters keeps every word of a broken parameter list as a parameter, at the same length.
func asParameters(list string) string {
	if list == "" {
		return ""
	}
	return "(" + words.ReplaceAllStringFunc(list[1:], func(word string) string {
		name := leadingName(word)
		if name == "" || isDigit(name[0]) || isStatementKeyword(name) {
			return strings.Repeat(" ", len(word))
		}
		return name + strings.Repeat(",", len(word)-len(name))
	})
}

var (
	templatePrefix = regexp.MustCompile(`\b(?:[tT][rR]?|[rR][tT])["']`)
	genericHead    = regexp.MustCompile(`^(?:async\s+)?(?:def|class|type)\s+[\pL\pN_]+\s*\[`)
)

// olderSyntax rewrites, at the same length, what is newer than the grammar:
// t-strings, type parameter defaults, and `except A, B`.
func olderSyntax(line string) string {
	line = templatePrefix.ReplaceAllStringFunc(line, strings.NewReplacer("t", "f", "T", "f").Replace)
	if firstWord(line) == "except" && !strings.ContainsAny(line, "([") {
		return strings.ReplaceAll(line, ",", "|")
	}
	if head := genericHead.FindString(line); head != "" {
		return head + withoutDefaults(line[len(head):])
	}
	return line
}

// withoutDefaults blanks the defaults of type parameters, given what follows their opening bracket.
func withoutDefaults(rest string) string {
	rewritten := []byte(rest)
	depth, inDefault := 1, false
	for i, c := range rewritten {
		switch {
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case depth == 1 && (c == '=' || c == ','):
			inDefault = c == '='
		}
		if depth == 0 {
			break
		}
		if inDefault {
			rewritten[i] = ' '
		}
	}
	return string(rewritten)
}

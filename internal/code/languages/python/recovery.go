package python

import (
	"regexp"
	"strings"

	"xfile/internal/code/lang"
	"xfile/internal/code/syntax"
)

// The parser's own recovery lets one open bracket swallow the definitions below it.
// So a text with errors is checked a logical line at a time, and parsed again with
// its broken lines completed or blanked.

// maxRepairs bounds the work on a file that is not Python at all.
const maxRepairs = 50

// parse returns the best tree for a text, and the offset of its first syntax error or -1.
func parse(grammar *syntax.Grammar, text string) (*syntax.Tree, int32, error) {
	tree, err := grammar.Parse(text)
	if err != nil || tree.Damage == 0 {
		return tree, -1, err
	}
	r := repairer{grammar: grammar, patch: syntax.NewPatch(text), firstError: -1}
	r.repairLines(text)
	repaired, err := r.patch.Parse(grammar)
	switch {
	case err != nil || repaired.Damage > tree.Damage:
		return tree, tree.FirstError, nil
	case repaired.Damage > 0 && r.firstError < 0:
		return repaired, repaired.FirstError, nil
	}
	return repaired, r.firstError, nil
}

type repairer struct {
	grammar    *syntax.Grammar
	patch      *syntax.Patch
	firstError int32
}

func (r *repairer) repairLines(text string) {
	repairs := 0
	for line, ok := nextLine(text, 0); ok && repairs < maxRepairs; line, ok = nextLine(text, line.end) {
		source := text[line.start:line.end]
		if line.unclosed == "" && line.unclosedQuote == "" {
			// The grammar can trip over a continuation line that is indented too little.
			if source = olderSyntax(source); r.parses(source) {
				r.patch.Overwrite(line.start, joinContinuations(source))
				continue
			}
		}
		if repairs++; r.firstError < 0 {
			r.firstError = int32(line.start)
		}
		next := skipBlank(text, line.end)
		kept, added := r.complete(source, line, next < len(text) && indentAt(text, next) > line.indent)
		r.patch.Blank(line.start, line.end)
		r.patch.Overwrite(line.start, kept)
		r.patch.Insert(line.start+len(kept), added)
	}
}

// What must stand around a line of each kind for it to parse alone.
var surroundings = map[string][2]string{
	"elif": {"if _: _\n"}, "else": {"if _: _\n"}, "except": {"try: _\n"}, "finally": {"try: _\n"},
	"try": {"", "\nfinally: _"},
}

func (r *repairer) parses(line string) bool {
	word := firstWord(line)
	around := surroundings[word]
	switch opensBlock := strings.HasSuffix(line, ":"); {
	case strings.HasPrefix(line, "@"):
		around[1] = "\ndef _(): _"
	case opensBlock && word == "match":
		around[1] = "\n case _: _"
	case opensBlock && word == "case":
		around = [2]string{"match _:\n ", " _"}
	case opensBlock:
		line += " _"
	}
	tree, err := r.grammar.Parse(around[0] + joinContinuations(line) + around[1] + "\n")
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
			if added := line.unclosedQuote + operand + line.unclosed + colon; r.parses(kept + added) {
				return kept, added
			}
		}
	}
	// Keep what the line binds, so that a name which it shadows is not taken for an import.
	if head := definitionHead.FindString(source); head != "" {
		if kept := head + asParameters(source[len(head):]); !strings.HasPrefix(head, "class") && r.parses(kept+"):") {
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

// asParameters keeps every word of a broken parameter list as a parameter.
func asParameters(list string) string {
	if list == "" {
		return ""
	}
	return "(" + words.ReplaceAllStringFunc(list[1:], func(word string) string {
		name := word[:len(word)-len(strings.TrimLeftFunc(word, func(r rune) bool { return r >= 0x80 || isNameByte(byte(r)) }))]
		if name == "" || name[0] <= '9' || statementKeywords[name] {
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
	head := genericHead.FindString(line)
	rewritten, depth, inDefault := []byte(line), 1, false
	for i := len(head); head != "" && i < len(line) && depth > 0; i++ {
		switch c := line[i]; {
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case depth == 1 && (c == '=' || c == ','):
			inDefault = c == '='
		}
		if inDefault && depth > 0 {
			rewritten[i] = ' '
		}
	}
	return string(rewritten)
}

func recoveryDetectors() []detector {
	return []detector{lang.OnStatement((*walker).unreadable, syntax.ErrorKind)}
}

// unreadable takes what it safely can from an error that repair has left.
func (w *walker) unreadable(n node) {
	was := w.unknownNames
	w.unknownNames = was || n.Has("def") || n.Has("lambda") || n.Has("for") || n.Has("class")
	for child := range n.Children() {
		if strings.HasSuffix(child.Kind(), "_statement") || strings.HasSuffix(child.Kind(), "_definition") {
			w.visit(child)
		}
	}
	w.unknownNames = was
}

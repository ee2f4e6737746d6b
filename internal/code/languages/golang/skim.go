package golang

import (
	"go/build/constraint"
	"strings"

	"xfile/internal/code/lang"
)

// A name may be declared in any file of a package, and most of them are for other platforms or
// for tests. Skimming finds the one to parse, at a hundredth of the cost of parsing them all.

// skim implements lang.Skimmer.
func skim(text string) (outline lang.Outline, regular bool) {
	s := &skimmer{text: text}
	s.next()
	for s.token == ";" {
		s.next()
	}
	if s.token != "package" {
		return outline, false
	}
	head := text[:s.tokenStart()]
	outline.Constraint = strings.Clone(buildLine(head))
	s.next()
	outline.Package = strings.Clone(s.name())
	for s.token != "" && !s.irregular {
		keyword := s.token
		s.next()
		switch keyword {
		case ";":
		case "import":
			s.skipRest()
		case "func":
			s.function()
		case "type", "var", "const":
			s.declaration()
		default:
			s.irregular = true
		}
	}
	outline.Exports = string(s.exports)
	return outline, !s.irregular
}

// buildLine returns the //go:build line among the comments above a package clause. One inside a /* … */ does not count.
func buildLine(head string) (found string) {
	for s := (skimmer{text: head}); s.at < len(head); {
		start := s.at
		s.skipOne()
		if comment := head[start:s.at]; constraint.IsGoBuild(comment) {
			found = strings.TrimSpace(comment)
		}
	}
	return found
}

// skimmer reads the tokens of declarations' heads, and of all else only the brackets.
type skimmer struct {
	text string
	at   int
	// token is a word, a literal or one other byte. It is ";" where a statement ends, and "" at the end.
	token     string
	exports   []byte
	irregular bool
}

// tokenStart returns the offset of the current token, if that is a word.
func (s *skimmer) tokenStart() int { return s.at - len(s.token) }

func (s *skimmer) export(prefix, name string) {
	if name == "_" { // the blank identifier declares nothing
		return
	}
	s.exports = append(s.exports, prefix...)
	s.exports = append(s.exports, name...)
	s.exports = append(s.exports, ' ')
}

// name reads an identifier.
func (s *skimmer) name() string {
	name := s.token
	isWord := name != "" && isWordByte(name[0])
	if !isWord || startsDeclaration(name) {
		s.irregular = true
	}
	s.next()
	return name
}

// function reads what follows `func`.
func (s *skimmer) function() {
	prefix := ""
	if s.token == "(" {
		prefix = s.receiverType() + "."
	}
	s.export(prefix, s.name())
	s.skipRest()
}

// receiverType reads a receiver with its parentheses. The type is the last word outside square brackets.
func (s *skimmer) receiverType() (name string) {
	for depth := 0; !s.irregular; {
		switch s.token {
		case "(":
			depth++
		case ")":
			depth--
		case "[":
			s.skipBrackets()
		case "", "{":
			s.irregular = true
		default:
			if isWordByte(s.token[0]) {
				name = s.token
			}
		}
		s.next()
		if depth == 0 {
			break
		}
	}
	return name
}

// declaration reads what follows `type`, `var` or `const`.
func (s *skimmer) declaration() {
	if s.token != "(" {
		s.specification()
		return
	}
	s.next()
	for s.token != ")" && !s.irregular {
		if s.token == ";" {
			s.next()
		} else {
			s.specification()
		}
	}
	s.next()
}

func (s *skimmer) specification() {
	s.export("", s.name())
	for s.token == "," {
		s.next()
		s.export("", s.name())
	}
	s.skipRest()
}

// skipRest goes to the end of a statement, or of the group that it is in.
func (s *skimmer) skipRest() {
	for ; s.token != "" && s.token != ";" && s.token != ")" && !s.irregular; s.next() {
		switch s.token {
		case "(", "[", "{":
			s.skipBrackets()
		case "]", "}":
			s.irregular = true
		default: // as after `var x =`, which swallows the next declaration
			s.irregular = startsDeclaration(s.token) && s.text[s.tokenStart()-1] == '\n'
		}
	}
}

func startsDeclaration(word string) bool {
	return word == "func" || word == "type" || word == "var" || word == "const" || word == "import"
}

var mattersInBrackets = func() (matters [256]bool) {
	for _, c := range "()[]{}\"'`/" {
		matters[c] = true
	}
	return matters
}()

// skipBrackets goes from an opening bracket to its partner.
func (s *skimmer) skipBrackets() {
	for depth := 1; depth > 0; {
		at, text := s.at, s.text
		for at < len(text) && !mattersInBrackets[text[at]] {
			at++
		}
		s.at = at
		if at == len(text) {
			s.irregular = true
			break
		}
		switch text[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		s.skipOne()
	}
	s.token = ")"
}

// skipOne passes a comment, a quoted literal or else one byte.
func (s *skimmer) skipOne() {
	switch rest := s.text[s.at:]; {
	case strings.HasPrefix(rest, "//"):
		s.skipDelimited("//", "\n")
	case strings.HasPrefix(rest, "/*"):
		s.skipDelimited("/*", "*/")
	case rest[0] == '`':
		s.skipDelimited("`", "`")
	case rest[0] == '"' || rest[0] == '\'':
		s.skipQuoted(rest[0])
	default:
		s.at++
	}
}

func (s *skimmer) skipDelimited(opener, closer string) {
	_, after, isClosed := strings.Cut(s.text[s.at+len(opener):], closer)
	s.at = len(s.text) - len(after)
	if !isClosed && closer != "\n" { // the last line need not end
		s.irregular = true
	}
}

func (s *skimmer) skipQuoted(quote byte) {
	end := s.at + 1
	for end < len(s.text) && s.text[end] != quote && s.text[end] != '\n' {
		if s.text[end] == '\\' {
			end++
		}
		end++
	}
	if end >= len(s.text) || s.text[end] != quote {
		s.irregular = true
	}
	s.at = min(end+1, len(s.text))
}

func (s *skimmer) skipWord() {
	isNumber := s.text[s.at] <= '9'
	for s.at < len(s.text) && (isWordByte(s.text[s.at]) || isNumber && s.text[s.at] == '.') {
		s.at++
	}
}

// next reads a token. As in Go, a line break after a word, a literal or a closing bracket ends a statement.
func (s *skimmer) next() {
	// The last byte of a literal such as `1.` does not tell, but its first does.
	mayEnd := s.token != "" && (isWordByte(s.token[0]) || strings.IndexByte(")]}\"'`", s.token[0]) >= 0)
	for s.at < len(s.text) {
		start, first := s.at, s.text[s.at]
		switch {
		case first == ' ' || first == '\t':
			s.at++
			continue
		case isWordByte(first):
			s.skipWord()
		default:
			s.skipOne()
		}
		s.token = s.text[start:s.at]
		isComment := first == '/' && len(s.token) > 1
		if first != '\n' && !isComment {
			return
		}
		if mayEnd && strings.Contains(s.token, "\n") {
			s.token = ";"
			return
		}
	}
	s.token = ""
}

// isWordByte reports a byte of an identifier, a keyword or a number. Any byte outside ASCII counts.
// A byte below '0' or 'a' wraps around in the subtraction, and |0x20 makes a letter lower case.
func isWordByte(c byte) bool { return c == '_' || c >= 0x80 || c-'0' < 10 || (c|0x20)-'a' < 26 }

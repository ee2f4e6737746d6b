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
	for s.next(); s.token == ";"; {
		s.next()
	}
	if s.token != "package" {
		return outline, false
	}
	outline.Constraint = strings.Clone(buildLine(text[:s.at-len(s.token)]))
	s.next()
	outline.Package = strings.Clone(s.name())
	for s.token != "" && !s.irregular {
		switch keyword := s.token; keyword {
		case ";":
			s.next()
		case "import":
			s.next()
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

func buildLine(head string) (found string) {
	for line := range strings.Lines(head) {
		if constraint.IsGoBuild(line) {
			found = strings.TrimSpace(line)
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

func (s *skimmer) export(prefix, name string) {
	if name != "_" {
		s.exports = append(append(append(s.exports, prefix...), name...), ' ')
	}
}

func (s *skimmer) name() string {
	name := s.token
	s.irregular = s.irregular || name == "" || !isWordByte(name[0]) || startsDeclaration(name)
	s.next()
	return name
}

func (s *skimmer) function() {
	receiver := ""
	if s.next(); s.token == "(" {
		for depth := 0; !s.irregular; s.next() {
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
					receiver = s.token + "."
				}
			}
			if depth == 0 {
				break
			}
		}
		s.next()
	}
	s.export(receiver, s.name())
	s.skipRest()
}

func (s *skimmer) declaration() {
	if s.next(); s.token != "(" {
		s.specification()
		return
	}
	for s.next(); s.token != ")" && !s.irregular; {
		if s.token == ";" {
			s.next()
		} else {
			s.specification()
		}
	}
	s.next()
}

func (s *skimmer) specification() {
	for s.export("", s.name()); s.token == ","; s.export("", s.name()) {
		s.next()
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
			s.irregular = startsDeclaration(s.token) && s.text[s.at-len(s.token)-1] == '\n'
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
		if s.at = at; at == len(text) {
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
	rest := s.text[s.at:]
	until := func(from int, closer string) {
		if length := strings.Index(rest[from:], closer); length >= 0 {
			s.at += from + length + len(closer)
		} else {
			s.at, s.irregular = len(s.text), s.irregular || closer != "\n"
		}
	}
	switch first := rest[0]; {
	case strings.HasPrefix(rest, "//"):
		until(2, "\n")
	case strings.HasPrefix(rest, "/*"):
		until(2, "*/")
	case first == '`':
		until(1, "`")
	case first == '"' || first == '\'':
		end := 1
		for ; end < len(rest) && rest[end] != first && rest[end] != '\n'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		s.at, s.irregular = s.at+min(end+1, len(rest)), s.irregular || end >= len(rest) || rest[end] != first
	default:
		s.at++
	}
}

func (s *skimmer) next() {
	// The last byte of a literal such as `1.` does not tell, but its first does.
	mayEnd := s.token != "" && (isWordByte(s.token[0]) || strings.IndexByte(")]}\"'`", s.token[0]) >= 0)
	for s.token = ""; s.at < len(s.text) && s.token == ""; {
		start, first := s.at, s.text[s.at]
		switch {
		case first == ' ' || first == '\t':
			s.at++
			continue
		case isWordByte(first):
			for s.at < len(s.text) && (isWordByte(s.text[s.at]) || first <= '9' && s.text[s.at] == '.') {
				s.at++
			}
		default:
			s.skipOne()
		}
		s.token = s.text[start:s.at]
		if isBlank := first == '\n' || first == '/' && len(s.token) > 1; isBlank && mayEnd && strings.Contains(s.token, "\n") {
			s.token = ";"
		} else if isBlank {
			s.token = ""
		}
	}
}

func isWordByte(c byte) bool { return c == '_' || c >= 0x80 || c-'0' < 10 || c|0x20-'a' < 26 }

package typescript

import (
	"strings"

	"xfile/internal/code/walk"
)

// docParser reads a part of a JSDoc comment. This file has its tokens, and doctypes.go its types.
type docParser struct {
	w       *walker
	at, end int32
	// depth counts the types around the one being read.
	depth  int
	failed bool
}

// current returns the byte that the parser is at, or 0 at the end.
func (p *docParser) current() byte {
	if p.at >= p.end {
		return 0
	}
	return p.w.Source[p.at]
}

// skipBlanks stays on the line.
func (p *docParser) skipBlanks() {
	for p.current() == ' ' || p.current() == '\t' {
		p.at++
	}
}

// peek passes any space and the stars of the margin, and returns the byte after them.
func (p *docParser) peek() byte {
	p.skipBlanks()
	for p.current() == '\n' {
		p.at++
		p.skipBlanks()
		if p.current() == '*' {
			p.at++
		}
		p.skipBlanks()
	}
	return p.current()
}

// take passes a token if it comes next, and reports whether it did.
func (p *docParser) take(token string) bool {
	if p.peek() == 0 || !strings.HasPrefix(p.w.Source[p.at:p.end], token) {
		return false
	}
	p.at += int32(len(token))
	return true
}

func (p *docParser) expect(token string) {
	if !p.take(token) {
		p.failed = true
	}
}

// endItem passes the comma after an item, which the last of a list need not have.
func (p *docParser) endItem(closer string) {
	if !p.failed && p.peek() != closer[0] {
		p.expect(",")
	}
}

func (p *docParser) name() span {
	p.peek()
	start := p.at
	for isNameByte(p.current()) {
		p.at++
	}
	return walk.Between(start, p.at)
}

func (p *docParser) dottedName() span {
	start := p.at
	for isNameByte(p.current()) || p.current() == '.' {
		p.at++
	}
	return walk.Between(start, p.at)
}

// label passes an `a:` or `a?:` if it comes next, and returns the name.
func (p *docParser) label() string {
	ahead := *p
	name := ahead.name()
	ahead.take("?")
	if !ahead.take(":") {
		return ""
	}
	p.at = ahead.at
	return p.w.SourceOf(name)
}

// partner returns the offset of the bracket that closes the one which the parser is at, or -1.
func (p *docParser) partner(opener, closer byte) int32 {
	depth := 0
	for i := p.at; i < p.end; i++ {
		switch p.w.Source[i] {
		case opener:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

// braced returns what stands between balanced braces, if they come next on the line.
func (p *docParser) braced() span {
	p.skipBlanks()
	if p.current() != '{' {
		return span{}
	}
	closer := p.partner('{', '}')
	if closer < 0 {
		return span{}
	}
	inner := walk.Between(p.at+1, closer)
	p.at = closer + 1
	return inner
}

// isArrow looks past the parentheses that come next.
func (p *docParser) isArrow() bool {
	closer := p.partner('(', ')')
	ahead := docParser{w: p.w, at: closer + 1, end: p.end}
	return closer >= 0 && ahead.take("=>")
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// quoted passes a string, and returns it without its quotes.
func (p *docParser) quoted() span {
	quote := p.peek()
	if isQuote(quote) {
		start := p.at + 1
		if length := strings.IndexByte(p.w.Source[start:p.end], quote); length >= 0 {
			end := start + int32(length)
			p.at = end + 1
			return walk.Between(start, end)
		}
	}
	p.failed = true
	return span{}
}

package golang

import (
	"go/scanner"
	"go/token"
	"iter"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/syntax"
)

var (
	genericAlias = regexp.MustCompile(`(?m)^(?:type|\s)\s*\w+\[\w[\w, ]* [^=\n]*\] *=[^=]`)
	newCall      = regexp.MustCompile(`\bnew\(`)
	ownMake      = regexp.MustCompile(`\b(?:make :=|(?:var|func) make\b|make func\()`)
	// makeCall leaves out the calls whose first argument can only be a type.
	makeCall = regexp.MustCompile(`\bmake\((?:[^\[mc]|m[^a]|ma[^p]|c[^h]|ch[^a])`)
)

// repair hides what is newer than the grammar, and closes the brackets that would swallow the declarations below them.
func repair(_ *syntax.Grammar, patch *syntax.Patch) {
	source := patch.Original()
	for _, match := range genericAlias.FindAllStringIndex(source, -1) {
		start, equals := match[0], match[1]-2
		if strings.HasPrefix(source[start:], "type") || endsInTypeGroup(source[:start+1]) {
			patch.Blank(equals, equals+1)
		}
	}
	// The grammar takes only a type after new. The tree still shows the original name.
	for _, match := range newCall.FindAllStringIndex(source, -1) {
		if isExpression(source[match[1]:]) {
			patch.Overwrite(match[0], "New")
		}
	}
	// The same goes for make, which a file may have declared for itself.
	if ownMake.MatchString(source) {
		for _, match := range makeCall.FindAllStringIndex(source, -1) {
			patch.Overwrite(match[0], "Make")
		}
	}
	if hasOpenBracket(source) { // otherwise its declarations may only be indented unusually
		closeBrackets(source, patch)
	}
}

func endsInTypeGroup(text string) bool {
	return strings.LastIndex(text, "\ntype (") > strings.LastIndex(text, "\n)")
}

var typeArgument = regexp.MustCompile(`^(?:[\w.*\[\]]+\)|struct|interface|func|chan|map\[[^{]*\))`)

func isExpression(argument string) bool {
	return !typeArgument.MatchString(argument) || argument[0] >= '0' && argument[0] <= '9'
}

type openBracket struct {
	at     int
	closer token.Token
}

var closerOf = map[token.Token]token.Token{token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE}

// closeBrackets closes what is still open where the next declaration starts a line.
func closeBrackets(source string, patch *syntax.Patch) {
	var open []openBracket
	for at, kind := range tokens(source) {
		if closer, opens := closerOf[kind]; opens {
			open = append(open, openBracket{at, closer})
			continue
		}
		if len(open) == 0 {
			continue
		}
		startsLine := source[at-1] == '\n'
		switch innermost := len(open) - 1; {
		case kind == open[innermost].closer:
			open = open[:innermost]
		case startsLine && kind == token.RBRACE && open[0].closer == token.RBRACE: // the end of a function
			insertClosers(patch, at, open[1:])
			open = nil
		case startsLine && (kind == token.FUNC || kind == token.TYPE || kind == token.VAR || kind == token.CONST):
			insertClosers(patch, at, open)
			open = nil
		}
	}
	insertClosers(patch, len(source), open)
}

func insertClosers(patch *syntax.Patch, at int, open []openBracket) {
	if len(open) == 0 {
		return
	}
	var closers strings.Builder
	for _, bracket := range slices.Backward(open) {
		closers.WriteString(bracket.closer.String())
	}
	patch.Insert(at, closers.String()+"\n")
	patch.NoteError(open[len(open)-1].at)
	patch.IsEssential = true // to the parser, one missing bracket is little damage, however much it swallows
}

func hasOpenBracket(source string) bool {
	depth := 0
	for _, kind := range tokens(source) {
		switch kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
	}
	return depth > 0
}

// tokens yields each token with its offset.
func tokens(source string) iter.Seq2[int, token.Token] {
	return func(yield func(int, token.Token) bool) {
		var lexer scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(source))
		lexer.Init(file, []byte(source), nil, 0)
		for {
			position, kind, _ := lexer.Scan()
			if kind == token.EOF || !yield(file.Offset(position), kind) {
				return
			}
		}
	}
}

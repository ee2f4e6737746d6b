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

// parse returns the best tree for the text, and the offset of its first syntax error or -1.
// It retries a text with errors after hiding what is newer than the grammar, and closing
// the brackets that would swallow the declarations below them.
func (w *walker) parse() (*syntax.Tree, int32, error) {
	tree, err := w.dispatch.Grammar.Parse(w.source)
	if err != nil || tree.Damage == 0 {
		return tree, -1, err
	}
	patch := syntax.NewPatch(w.source)
	aliases := map[int32]bool{}
	for _, match := range genericAlias.FindAllStringIndex(w.source, -1) {
		if equals := match[1] - 2; strings.HasPrefix(w.source[match[0]:], "type") || endsInTypeGroup(w.source[:match[0]+1]) {
			patch.Blank(equals, equals+1)
			aliases[int32(equals)] = true
		}
	}
	// The grammar takes only a type after new. The tree still shows the original name.
	for _, match := range newCall.FindAllStringIndex(w.source, -1) {
		if isExpression(w.source[match[1]:]) {
			patch.Overwrite(match[0], "New")
		}
	}
	// The same goes for make, which a file may have declared for itself.
	if ownMake.MatchString(w.source) {
		for _, match := range makeCall.FindAllStringIndex(w.source, -1) {
			patch.Overwrite(match[0], "Make")
		}
	}
	unclosed := closeBrackets(w.source, patch)
	patched, err := patch.Parse(w.dispatch.Grammar)
	if err != nil || patched.Damage >= tree.Damage && unclosed < 0 {
		return tree, tree.FirstError, nil
	}
	if w.aliases = aliases; patched.Damage > 0 && (unclosed < 0 || patched.FirstError < unclosed) {
		return patched, patched.FirstError, nil
	}
	return patched, unclosed, nil
}

func endsInTypeGroup(text string) bool {
	return strings.LastIndex(text, "\ntype (") > strings.LastIndex(text, "\n)")
}

var typeArgument = regexp.MustCompile(`^(?:[\w.*\[\]]+\)|struct|interface|func|chan|map\[[^{]*\))`)

func isExpression(argument string) bool {
	return !typeArgument.MatchString(argument) || argument[0] >= '0' && argument[0] <= '9'
}

var closers = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}

// closeBrackets closes what is still open where the next declaration starts a line, and
// returns the offset of the first such bracket or -1.
func closeBrackets(source string, patch *syntax.Patch) (first int32) {
	type bracket struct {
		at     int
		closer string
	}
	var open []bracket
	if first = -1; isBalanced(source) { // its declarations are only indented unusually
		return first
	}
	closeDownTo := func(depth, at int) {
		var added strings.Builder
		for _, b := range slices.Backward(open[depth:]) {
			added.WriteString(b.closer)
		}
		if len(open) > depth {
			if patch.Insert(at, added.String()+"\n"); first < 0 {
				first = int32(open[len(open)-1].at)
			}
		}
		open = open[:depth]
	}
	for at, kind := range tokens(source) {
		startsLine := at == 0 || source[at-1] == '\n'
		switch {
		case closers[kind] != "":
			open = append(open, bracket{at, closers[kind]})
		case kind == token.RBRACE && startsLine && len(open) > 0 && open[0].closer == "}" && open[len(open)-1].closer != "}":
			closeDownTo(1, at)
			open = open[:0]
		case len(open) > 0 && kind.String() == open[len(open)-1].closer:
			open = open[:len(open)-1]
		case startsLine && (kind == token.FUNC || kind == token.TYPE || kind == token.VAR || kind == token.CONST):
			closeDownTo(0, at)
		}
	}
	closeDownTo(0, len(source))
	return first
}

func isBalanced(source string) bool {
	depth := 0
	for _, kind := range tokens(source) {
		if closers[kind] != "" {
			depth++
		} else if kind == token.RPAREN || kind == token.RBRACK || kind == token.RBRACE {
			depth--
		}
	}
	return depth <= 0
}

// tokens yields each token with its offset.
func tokens(source string) iter.Seq2[int, token.Token] {
	return func(yield func(int, token.Token) bool) {
		var lexer scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(source))
		lexer.Init(file, []byte(source), nil, 0)
		for {
			if position, kind, _ := lexer.Scan(); kind == token.EOF || !yield(file.Offset(position), kind) {
				return
			}
		}
	}
}

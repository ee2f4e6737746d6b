package typescript

import (
	"regexp"
	"strings"

	"xfile/internal/code/syntax"
	"xfile/internal/code/walk"
)

// gap is valid syntax that the grammars lack. The pattern's first group is overwritten with the filler, which keeps every offset.
type gap struct {
	// hint is in every match, and is far cheaper to look for.
	hint    string
	pattern *regexp.Regexp
	filler  string
}

var gaps = []gap{
	{"export type *", regexp.MustCompile(`export (type) \*`), " "},
	{"import defer", regexp.MustCompile(`import (defer) \*`), " "},
	{" with", regexp.MustCompile(`from\s*["'][^"'\n]*["']\s*(with\s*\{[^{}\n]*\})`), " "},
	// The variance of a type parameter.
	{"out ", regexp.MustCompile(`(?m)(?:[<,]|^|\*/)\s*((?:in )?out) [A-Z_$]\w*\s*(?:[,>=]|extends\b|$)`), " "},
	{"in ", regexp.MustCompile(`(?m)(?:[<,]|^|\*/)\s*(in) [A-Z_$]\w*\s*(?:[,>=]|extends\b|$)`), " "},
	// An import type becomes a name of the same length; importType reads it back.
	{"import(", regexp.MustCompile(`(import\(["'][^"'\n]*["']\))(?:\.[A-Z]|(?:\.[\w$]+)+\s*(?:<|\[))`), "_"},
	{"typeof import(", regexp.MustCompile(`typeof (import\(["'][^"'\n]*["']\))`), "_"},
	// Without a semicolon before it, a member called `in` reads as the operator.
	{" in", regexp.MustCompile(`[\w>\])"']\n\s*([ \t])in(?:stanceof)?(?:[\d_$]\w*)?\??:`), ";"},
	// And a generic call signature reads as type arguments.
	{"<", regexp.MustCompile(`[\w>\])}"'](?:[ \t]*//[^\n]*)?\n(?:\s*/\*(?:[^*]|\*+[^*/])*\*+/|\s*//[^\n]*)*\s*([ \t])` +
		`<(?:\n|(?:const )?[A-Z]\w*(?:,|>\(| extends | = ))`), ";"},
	// These words are reserved only in some places.
	{"using", regexp.MustCompile(`\b(using)\b\s*[^\s\w$]`), "_"},
	{"abstract", regexp.MustCompile(`\b(abstract)\??:`), "_"},
	{"typeof undefined", regexp.MustCompile(`typeof (undefined)\b`), "_"},
	// An & in the text of a JSX element need not be escaped.
	{"</", regexp.MustCompile(`(?m)(?:>|^)[^<>{}()=;&\n]*[^<>{}()=;&\n\\](&)[^&#=;(){}<>|\n]*(?:</|\{[^{}\n]*\}[^{}\n]*</)`), "_"},
}

var (
	// jsxAttribute finds the strings in which no & needs escaping either.
	jsxAttribute = regexp.MustCompile(`\s[\w-]+="[^"\n]*"`)
	// genericArgument finds a generic function type as the first type argument, where `<<` is no shift.
	genericArgument = regexp.MustCompile(`<<[A-Z]\w*(?: extends |>\(|, )`)
)

// repair hides the valid syntax that the grammars lack.
func repair(_ *syntax.Grammar, patch *syntax.Patch) {
	text := patch.Original()
	for _, gap := range gaps {
		if strings.Contains(text, gap.hint) {
			gap.bridge(patch)
		}
	}
	if strings.Contains(text, "</") {
		for _, match := range jsxAttribute.FindAllStringIndex(text, -1) {
			if attribute := text[match[0]:match[1]]; strings.Contains(attribute, "&") {
				patch.Overwrite(match[0], strings.ReplaceAll(attribute, "&", "_"))
			}
		}
	}
	for _, match := range genericArgument.FindAllStringIndex(text, -1) {
		patch.Insert(match[0]+1, " ")
	}
}

func (g gap) bridge(patch *syntax.Patch) {
	// A match may hold the comma that the next one needs, so each search starts after the group.
	for from := 0; ; {
		match := g.pattern.FindStringSubmatchIndex(patch.Original()[from:])
		if match == nil {
			return
		}
		start, end := from+match[2], from+match[3]
		patch.Overwrite(start, strings.Repeat(g.filler, end-start))
		from = end
	}
}

// importType returns the specifier of `import("…")` in a type, which repair may have disguised as a name.
func importType(n node) (specifier span, ok bool) {
	switch {
	case n.Kind() == "call_expression" && n.First().Kind() == "import":
		return inside(n.Field("arguments").First()), true
	case n.Kind() == "identifier" && strings.HasPrefix(n.Text(), "import("):
		return walk.Between(n.Start()+int32(len(`import("`)), n.End()-int32(len(`")`))), true
	}
	return span{}, false
}

var statementStart = regexp.MustCompile(`(?m)^(?:export|import|declare|abstract|async|class|const|enum|function|interface|let|type|var) `)

// topLevelStatements splits where a line starts like a statement, unless that may be in a template or a comment.
func topLevelStatements(text string) (statements []span) {
	start, scanned := 0, 0
	inTemplate, inComment := false, false
	for _, match := range statementStart.FindAllStringIndex(text, -1) {
		passed := text[scanned:match[0]]
		scanned = match[0]
		if backticks := strings.Count(passed, "`") - strings.Count(passed, "\\`"); backticks%2 == 1 {
			inTemplate = !inTemplate
		}
		if opened, closed := strings.LastIndex(passed, "/*"), strings.LastIndex(passed, "*/"); opened != closed {
			inComment = opened > closed
		}
		if !inTemplate && !inComment && scanned > start {
			statements = append(statements, walk.Between(int32(start), int32(scanned)))
			start = scanned
		}
	}
	return append(statements, walk.Between(int32(start), int32(len(text))))
}

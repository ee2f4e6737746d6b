package typescript

import (
	"regexp"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/syntax"
)

// A minified file is mostly made of very long lines of code.
const (
	minifiedLine = 2000
	minifiedSize = 10_000
)

// isMinified counts only the lines with many statements, and so spares embedded data.
func isMinified(text string) bool {
	if len(text) < minifiedSize {
		return false
	}
	packed := 0
	for line := range strings.Lines(text) {
		if len(line) > minifiedLine && strings.Count(line, "(")+strings.Count(line, ";") > len(line)/100 {
			packed += len(line)
		}
	}
	return packed > len(text)/2
}

// parse returns the least damaged tree that the dialects give, with or without rewriting.
func parse(text string, dialects []func() dialect) (best *syntax.Tree, chosen dialect, err error) {
	var patch *syntax.Patch
	for _, load := range dialects {
		d := load()
		tree, err := d.Grammar.Parse(text)
		if err != nil {
			return nil, nil, err
		}
		if tree.Damage > 0 {
			if patch == nil {
				patch = bridgeGaps(text)
			}
			if patch.Changed() {
				if patched, err := patch.Parse(d.Grammar); err == nil && patched.Damage < tree.Damage {
					tree = patched
				}
			}
		}
		if best == nil || tree.Damage < best.Damage {
			best, chosen = tree, d
		}
		if best.Damage == 0 {
			break
		}
	}
	return best, chosen, nil
}

// gaps lists valid syntax that the grammars lack. Each first group is overwritten with
// the filler, which keeps every offset.
var gaps = []struct {
	// hint is in every match, and is far cheaper to look for.
	hint    string
	pattern *regexp.Regexp
	filler  string
}{
	{"export type *", regexp.MustCompile(`export (type) \*`), " "},
	{"import defer", regexp.MustCompile(`import (defer) \*`), " "},
	{" with", regexp.MustCompile(`from\s*["'][^"'\n]*["']\s*(with\s*\{[^{}\n]*\})`), " "},
	{"out ", regexp.MustCompile(`(?m)(?:[<,]|^|\*/)\s*((?:in )?out) [A-Z_$]\w*\s*(?:[,>=]|extends\b|$)`), " "},
	{"in ", regexp.MustCompile(`(?m)(?:[<,]|^|\*/)\s*(in) [A-Z_$]\w*\s*(?:[,>=]|extends\b|$)`), " "},
	// An import type becomes a name of the same length; importType reads it back.
	{"import(", regexp.MustCompile(`(import\(["'][^"'\n]*["']\))(?:\.[A-Z]|(?:\.[\w$]+)+\s*(?:<|\[))`), "_"},
	// Without a semicolon before it, a member called `in` reads as the operator.
	{" in", regexp.MustCompile(`[\w>\])"']\n\s*([ \t])in(?:stanceof)?(?:[\d_$]\w*)?\??:`), ";"},
	// These words are reserved only in some places.
	{"using", regexp.MustCompile(`\b(using)\b\s*[^\s\w$]`), "_"},
	{"abstract", regexp.MustCompile(`\b(abstract)\??:`), "_"},
	{"typeof undefined", regexp.MustCompile(`typeof (undefined)\b`), "_"},
	{"typeof import(", regexp.MustCompile(`typeof (import\(["'][^"'\n]*["']\))`), "_"},
	{"</", regexp.MustCompile(`(?m)(?:>|^)[^<>{}()=;&\n]*[^<>{}()=;&\n\\](&)[^&#=;(){}<>|\n]*(?:</|\{[^{}\n]*\}[^{}\n]*</)`), "_"},
	{"</", regexp.MustCompile(`\s[\w-]+="[^"\n]*"`), ""},
}

var genericSignature = regexp.MustCompile(`[\w>\])}"'](?:[ \t]*//[^\n]*)?\n(?:\s*/\*(?:[^*]|\*+[^*/])*\*+/|\s*//[^\n]*)*\s*([ \t])<(?:\n|(?:const )?[A-Z]\w*(?:,|>\(| extends | = ))`)

func bridgeGaps(text string) *syntax.Patch {
	patch := syntax.NewPatch(text)
	for _, gap := range gaps {
		if !strings.Contains(text, gap.hint) {
			continue
		}
		// A match may hold the comma that the next one needs, so each search starts after the group.
		for at := 0; ; {
			match := gap.pattern.FindStringSubmatchIndex(text[at:])
			if match == nil {
				break
			}
			if gap.filler == "" { // a JSX attribute's string, in which no & needs escaping
				if attribute := text[at+match[0] : at+match[1]]; strings.Contains(attribute, "&") {
					patch.Overwrite(at+match[0], strings.ReplaceAll(attribute, "&", "_"))
				}
				at += match[1]
				continue
			}
			patch.Overwrite(at+match[2], strings.Repeat(gap.filler, match[3]-match[2]))
			at += match[3]
		}
	}
	// Without a semicolon before it, a generic call signature reads as type arguments.
	for _, match := range genericSignature.FindAllStringSubmatchIndex(text, -1) {
		patch.Overwrite(match[2], ";")
	}
	for _, match := range genericArgument.FindAllStringIndex(text, -1) {
		patch.Insert(match[0]+1, " ")
	}
	return patch
}

// genericArgument finds a generic function type as the first type argument, where `<<` is no shift.
var genericArgument = regexp.MustCompile(`<<[A-Z]\w*(?: extends |>\(|, )`)

// importType returns the specifier of `import("…")` in a type, which the grammar may
// have been shown as a name.
func (w *walker) importType(n node) (specifier span, ok bool) {
	switch {
	case n.Kind() == "call_expression" && n.First().Kind() == "import":
		return inside(n.Field("arguments").First()), true
	case n.Kind() == "identifier" && strings.HasPrefix(n.Text(), "import("):
		return span{n.Start() + int32(len(`import("`)), n.End() - int32(len(`")`))}, true
	}
	return span{}, false
}

func hasError(n node) bool { return n.Has(syntax.ErrorKind) }

// damaged walks the statements around and inside syntax errors. A name that lies loose in
// an error may be a parameter whose function was lost, so it is unknown in the indented
// statements that follow.
func (w *walker) damaged(block node) {
	var loose []string
	var walk func(parent node)
	walk = func(parent node) {
		for n := range parent.Children() {
			kind := n.Kind()
			switch {
			case kind == syntax.ErrorKind:
				walk(n)
			case !strings.HasSuffix(kind, "_statement") && !strings.HasSuffix(kind, "_declaration") && kind != "statement_block" &&
				kind != "function_signature":
				loose = appendNames(loose, n)
			case len(loose) == 0 || kind != "statement_block" && w.startsLine(n):
				loose = loose[:0]
				w.visit(n)
			default:
				w.block(func() {
					for _, name := range loose {
						w.hoistName(name, facts.AnySpace, false)
					}
					w.hoist(n, false)
					w.visit(n)
				})
			}
		}
	}
	walk(block)
}

func (w *walker) startsLine(n node) bool { return n.Start() == 0 || w.text[n.Start()-1] == '\n' }

// maxLooseNames bounds the work for each statement after an error.
const maxLooseNames = 200

func appendNames(names []string, n node) []string {
	add := func(n node) {
		if strings.Contains(n.Kind(), "identifier") && !n.FirstToken().Exists() && len(names) < maxLooseNames {
			names = append(names, n.Text())
		}
	}
	add(n)
	for inner := range n.Descendants() {
		add(inner)
	}
	return names
}

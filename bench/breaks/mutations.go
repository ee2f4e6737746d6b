package main

import (
	"fmt"
	"regexp"
	"strings"

	"xfile/graph"
)

// subject is a declaration with the text of its file.
type subject struct {
	*graph.Symbol
	text, language string
	// serial tells the edits of a batch apart.
	serial int
}

func (s subject) offset(p graph.Position) int {
	start := 0
	for range p.Line - 1 {
		start += strings.IndexByte(s.text[start:], '\n') + 1
	}
	return start + p.Column
}

func (s subject) isCallable() bool { return s.Kind == "function" || s.Kind == "method" }

const addedPrefix = "XfileExtra"

// addedName is that of the member which the subject gains.
func (s subject) addedName() string { return fmt.Sprint(addedPrefix, s.serial) }

// parameters returns where the parentheses after the name stand. A function with type parameters has none there.
func (s subject) parameters() (open, end int, found bool) {
	open = s.offset(s.NameRange.End)
	if !s.isCallable() || !strings.HasPrefix(s.text[open:], "(") || strings.Contains(s.Signature, "property") || s.hasOverloads() {
		return 0, 0, false
	}
	depth := 0
	for end = open; end < len(s.text); end++ {
		switch s.text[end] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return open, end, true
		}
	}
	return 0, 0, false
}

func (s subject) hasOverloads() bool {
	name := regexp.QuoteMeta(s.Name)
	declaration := regexp.MustCompile(`(?m)^(export )?(function|def) ` + name + `\b|^\s+` + name + `[<(].*\):.*(;| \{)$`)
	return len(declaration.FindAllString(s.text, 2)) > 1
}

// mutation is a kind of edit.
type mutation struct {
	name string
	// apply returns nothing if the edit does not suit the declaration.
	apply func(subject) []splice
}

var mutations = []mutation{
	{"parameter", addParameter}, {"rename", rename}, {"delete", remove}, {"result", addResult}, {"async", makeAsync}, {"method", addMethod},
}

func mutationNames() (names []string) {
	for _, m := range mutations {
		names = append(names, m.name)
	}
	return names
}

func insert(at int, text string) splice { return splice{at, at, text} }

func rename(s subject) []splice { return []splice{insert(s.offset(s.NameRange.End), "Renamed")} }

var leadingKeywords = regexp.MustCompile(`(export\s+)?(default\s+)?((const|let|var|type)\s+)?$`)

func remove(s subject) []splice {
	start, end := s.offset(s.Range.Start), s.offset(s.Range.End)
	lineStart := strings.LastIndexByte(s.text[:start], '\n') + 1
	start -= len(leadingKeywords.FindString(s.text[lineStart:start]))
	if strings.HasPrefix(s.text[end:], ",") || strings.HasPrefix(s.text[end:], ";") {
		end++
	}
	filler := ""
	if s.language == "python" {
		filler = "pass"
	}
	return []splice{{start, end, filler}}
}

// After an optional or variadic parameter, or a comment, a required one cannot simply be appended.
var endsOpenly = regexp.MustCompile(`=[^>]|[?/]|\.\.\.`)

func addParameter(s subject) []splice {
	open, end, found := s.parameters()
	if !found {
		return nil
	}
	existing := strings.TrimRight(s.text[open+1:end], ", \t\n")
	var added string
	switch {
	case s.language == "python" && !strings.ContainsAny(existing, "*#"):
		added = "*, xfile_extra"
	case s.language == "go" && !endsOpenly.MatchString(existing):
		added = "xfileExtra int"
	case s.language == "typescript" && !endsOpenly.MatchString(existing):
		added = "xfileExtra: number"
	default:
		return nil
	}
	if existing != "" {
		added = ", " + added
	}
	return []splice{insert(open+1+len(existing), added)}
}

var (
	goResults     = regexp.MustCompile(`^\) (.+) \{(\n| return)`)
	goNamedResult = regexp.MustCompile(`^\(\w+(, \w+)* [^,]`)
)

// addResult is for a Go function that has results. Without any, a call is a statement and stays valid.
func addResult(s subject) []splice {
	_, end, found := s.parameters()
	match := goResults.FindStringSubmatchIndex(s.text[end:])
	if !found || s.language != "go" || match == nil {
		return nil
	}
	start, stop := end+match[2], end+match[3]
	results := s.text[start:stop]
	switch {
	case goNamedResult.MatchString(results):
		return []splice{insert(stop-1, ", xfileExtra bool")}
	case strings.HasPrefix(results, "("):
		return []splice{insert(stop-1, ", bool")}
	}
	return []splice{{start, stop, "(" + results + ", bool)"}}
}

var (
	// What follows the parameters of a function with a body. The group is its result type.
	scriptResult = regexp.MustCompile(`^\)(?:: ([^\n]+))? \{(\n| return)`)
	// Making these async would not compile, or would change nothing for a caller.
	resistsAsync = regexp.MustCompile(`\b(async|yield|Promise|Awaitable|get|set|is|asserts)\b`)
)

func makeAsync(s subject) []splice {
	_, end, found := s.parameters()
	if !found || s.language == "go" {
		return nil
	}
	name := s.offset(s.NameRange.Start)
	lineStart := strings.LastIndexByte(s.text[:name], '\n') + 1
	before := s.text[lineStart:name]
	if s.language == "python" {
		body := s.text[name:s.offset(s.Range.End)]
		if strings.Contains(before, "async") || strings.Contains(body, "yield") {
			return nil
		}
		return []splice{insert(name-len("def "), "async ")}
	}
	match := scriptResult.FindStringSubmatchIndex(s.text[end:])
	if match == nil || strings.Contains(before, "*") || resistsAsync.MatchString(before+s.text[end:end+match[1]]) {
		return nil
	}
	if strings.HasSuffix(before, "function ") {
		name -= len("function ")
	}
	splices := []splice{insert(name, "async ")}
	if match[2] >= 0 {
		splices = append(splices, insert(end+match[2], "Promise<"), insert(end+match[3], ">"))
	}
	return splices
}

var (
	abstractInPython = regexp.MustCompile(`\b(ABC|ABCMeta|Protocol)\b`)
	pythonMethod     = regexp.MustCompile(`\n([ \t]+)(async )?def `)
)

// addMethod gives an interface or an abstract class one more method that has to be implemented.
func addMethod(s subject) []splice {
	start, end := s.offset(s.Range.Start), s.offset(s.Range.End)
	declaration := s.text[start:end]
	line := s.text[strings.LastIndexByte(s.text[:start], '\n')+1 : s.offset(s.NameRange.Start)]
	brace := start + strings.LastIndexByte(declaration, '}')
	hasMethods := strings.Contains(declaration, "(") && brace > start
	switch {
	case s.language == "go" && s.Kind == "interface" && hasMethods:
		return []splice{insert(brace, "\n\t"+s.addedName()+"()\n")}
	case s.language == "typescript" && s.Kind == "interface" && hasMethods:
		return []splice{insert(brace, "\n  "+s.addedName()+"(): void;\n")}
	case s.language == "typescript" && s.Kind == "class" && strings.Contains(line, "abstract "):
		return []splice{insert(brace, "\n  abstract "+s.addedName()+"(): void;\n")}
	case s.language == "python" && s.Kind == "class" && abstractInPython.MatchString(s.Signature):
		method := pythonMethod.FindStringSubmatch(declaration)
		if method == nil || s.Range.Start.Column > 0 {
			return nil
		}
		lineEnd := end + strings.IndexByte(s.text[end:]+"\n", '\n')
		added := fmt.Sprintf("\n%[1]s@abstractmethod\n%[1]sdef %[2]s(self) -> None: ...", method[1], s.addedName())
		// The import goes right before the class, since `from __future__` must stay first in the file.
		return []splice{insert(start, "from abc import abstractmethod\n"), insert(lineEnd, added)}
	}
	return nil
}

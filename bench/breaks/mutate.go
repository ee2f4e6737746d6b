package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"xfile/analysis"
	"xfile/graph"
)

type corpus struct {
	files    fs.FS
	snapshot *graph.Snapshot
	index    *graph.Index
	verbose  bool
}

// subject is a declaration with the lines of its file.
type subject struct {
	*graph.Symbol
	lines []string
}

func (s subject) offset(p graph.Position) int {
	return len(strings.Join(s.lines[:p.Line-1], "")) + p.Column
}
func (s subject) text() string     { return strings.Join(s.lines, "") }
func (s subject) language() string { return analysis.Language(s.Path) }

type mutation struct {
	name    string
	removes bool
	// apply returns the file's new text, or "" if the edit does not suit the declaration.
	apply func(subject) string
	// breaks says which uses the edit breaks, by a rule that owes nothing to the detection.
	breaks func(c *corpus, s subject, use graph.Relationship, after *graph.Query) bool
}

var mutations = []mutation{{"add a required parameter", false, addParameter, callFails}, {"rename", true, rename, namesNothing}, {"delete", true, remove, namesNothing}}

func rename(s subject) string {
	at := s.offset(s.NameRange.End)
	return s.text()[:at] + "Renamed" + s.text()[at:]
}

func remove(s subject) string {
	filler := map[string]string{"python": "pass"}[s.language()]
	start, end := s.offset(s.Range.Start), s.offset(s.Range.End)
	return regexp.MustCompile(`(export\s+)?(default\s+)?((const|let|var|type)\s+)?$`).ReplaceAllString(s.text()[:start], "") + filler + strings.TrimPrefix(s.text()[end:], ",")
}

var (
	// Before these, a new parameter would take an argument that was meant for another.
	shiftsArguments = regexp.MustCompile(`[=*?/]|\.\.\.`)
	plainPython     = regexp.MustCompile(`^[^*]*$`)
)

func addParameter(s subject) string {
	text := s.text()
	open := s.offset(s.NameRange.End)
	if s.Kind != "function" && s.Kind != "method" || s.language() == "javascript" || !strings.HasPrefix(text[open:], "(") || strings.Contains(s.Signature, "property") {
		return ""
	}
	if name := regexp.QuoteMeta(s.Name); len(regexp.MustCompile(`(?m)^(export )?(function|def) `+name+`\b|^\s+`+name+`[<(].*\):.*(;| \{)$`).FindAllString(text, 2)) > 1 {
		return "" // another overload may take the call
	}
	end, depth := open, 0
	for ; end < len(text); end++ {
		if depth += strings.Count(text[end:end+1], "(") - strings.Count(text[end:end+1], ")"); depth == 0 {
			break
		}
	}
	params := strings.TrimRight(text[open+1:end], ", \t\n")
	added := map[string]string{"python": "*, xfile_extra", "go": "xfileExtra int", "typescript": "xfileExtra: number"}[s.language()]
	if s.language() == "python" && !plainPython.MatchString(params) || s.language() != "python" && shiftsArguments.MatchString(strings.NewReplacer("*", "", "=>", "").Replace(params)) {
		return ""
	}
	if params != "" {
		params += ", "
	}
	return text[:open+1] + params + added + text[end:]
}

// callFails holds for every call that spreads nothing, from a file whose calls are checked.
func callFails(c *corpus, _ subject, use graph.Relationship, _ *graph.Query) bool {
	lines := c.lines(use.Path)
	rest := strings.Join(lines[use.Range.End.Line-1:min(len(lines), use.Range.End.Line+30)], "")[use.Range.End.Column:]
	if use.Type != graph.Call || analysis.Language(use.Path) == "javascript" || !strings.HasPrefix(rest, "(") {
		return false
	}
	depth := 0
	arguments := rest[:1+max(0, strings.IndexFunc(rest, func(r rune) bool {
		depth += map[rune]int{'(': 1, ')': -1}[r]
		return depth == 0
	}))]
	return !strings.Contains(arguments, "**") && !strings.Contains(arguments, "...")
}

// namesNothing holds for a use that no other declaration of the project takes over.
func namesNothing(c *corpus, s subject, use graph.Relationship, after *graph.Query) bool {
	if use.Type == graph.Override || use.Implicit || use.Path == s.Path {
		return false
	}
	rest := c.lines(use.Path)[use.Range.End.Line-1][use.Range.End.Column:]
	if language := analysis.Language(use.Path); (language == "python" || language == "javascript") && strings.HasPrefix(rest, " = ") {
		return false // assigning makes the member anew
	}
	found := after.At(use.Path, use.Range.Start.Line, use.Range.Start.Column)
	return found == nil || found.Targets[0].Kind == "field"
}

var (
	bases      = regexp.MustCompile(`^class \w+(\[.*?\])?\((.*)\)|extends (\S+)`)
	emptyBases = regexp.MustCompile(`\[.*\]|\b(Generic|Protocol|(abc\.)?ABC|object|metaclass=[\w.]+)\b`)
)

// hasForeignBase reports a class with an ancestor from outside the folder. Whether that has
// some member, and so whether removing the member breaks anything, cannot be told from here.
func (c *corpus) hasForeignBase(class *graph.Symbol) bool {
	match := bases.FindStringSubmatch(class.Signature)
	if match == nil || class.Kind != "class" {
		return false
	}
	unresolved := len(strings.FieldsFunc(emptyBases.ReplaceAllString(match[2], "")+match[3], func(r rune) bool { return r == ',' || r == ' ' }))
	for _, use := range c.index.Query().Uses(class.Path) {
		if use.Type == graph.Inheritance && use.From == class.QualifiedName && use.Target.String() != class.String() {
			if unresolved--; c.hasForeignBase(use.Target) {
				return true
			}
		}
	}
	return unresolved > 0
}

func (c *corpus) lines(path string) []string {
	content, err := fs.ReadFile(c.files, path)
	if err != nil {
		log.Fatal(err)
	}
	return strings.SplitAfter(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n")
}

// subjects returns the functions, methods and classes that other files use, and whose names are unique in their files.
func (c *corpus) subjects() (all []*graph.Symbol) {
	for _, path := range c.index.Files() {
		symbols, count := c.index.Query().Symbols(path), map[string]int{}
		for _, s := range symbols {
			count[s.QualifiedName]++
		}
		all = append(all, slices.DeleteFunc(symbols, func(s *graph.Symbol) bool {
			return s.Kind != "function" && s.Kind != "method" && s.Kind != "class" || count[s.QualifiedName] > 1 || len(c.index.Usage(path)[s.QualifiedName]) == 0
		})...)
	}
	return all
}

func (c *corpus) measure(m mutation, count int, random *rand.Rand) {
	subjects := c.subjects()
	random.Shuffle(len(subjects), func(i, j int) { subjects[i], subjects[j] = subjects[j], subjects[i] })
	var edits, broken, reported, doubted, undecidable int
	for _, symbol := range subjects {
		s := subject{symbol, c.lines(symbol.Path)}
		if class := c.index.Query().Lookup(s.Path, strings.TrimSuffix(s.QualifiedName, "."+s.Name)); m.removes && s.Kind == "method" && class != nil && c.hasForeignBase(class) {
			undecidable++
			continue
		}
		text := m.apply(s)
		mutated := c.snapshot.With(graph.Edit(s.Path, text))
		if text == "" || mutated.Query().File(s.Path).SyntaxErrorLine != 0 {
			continue
		}
		index, _ := mutated.Index(context.Background(), nil) // it fails only when cancelled
		comparison, err := index.Compare(context.Background(), nil, graph.Edit(s.Path, s.text()))
		if err != nil {
			log.Fatal(err)
		}
		for _, use := range c.index.Users(symbol) {
			if use.Path == s.Path || !m.breaks(c, s, use, index.Query()) {
				continue
			}
			isHere := func(b graph.Break) bool { return b.Path == use.Path && b.Range.Start.Line == use.Range.Start.Line }
			outcome := "missed"
			if broken++; slices.ContainsFunc(comparison.Breaks, isHere) {
				reported++
				continue
			} else if slices.ContainsFunc(comparison.Doubts, isHere) {
				doubted, outcome = doubted+1, "in doubt"
			}
			if c.verbose {
				fmt.Printf("   %s: %s at %s:%d\n", outcome, symbol, use.Path, use.Range.Start.Line)
			}
		}
		if edits++; edits == count {
			break
		}
	}
	fmt.Printf("%s: %d edits break %d uses in other files; %d are reported (%.1f%%), and %d more as \"used here\"; %d methods with a foreign base were passed over\n",
		m.name, edits, broken, reported, 100*float64(reported)/float64(max(broken, 1)), doubted, undecidable)
}

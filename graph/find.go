package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// How well a name matches a query, best first.
const (
	matchExact = iota
	matchIgnoringCase
	matchPrefix
	matchInside
	matchAllWords
	matchNone
)

// Match is a symbol that Find found.
type Match struct {
	*Symbol
	// Exact is set if the query is the symbol's name, or the end of its qualified name.
	Exact bool
}

// Find returns the best matches for a name, a part of one, or some of its words, and
// the number of all matches. It searches the file or folder within, which is "." for
// everything. `Class.method` and `path::name` narrow the search.
// Better matches come first; then code before tests, and what more files use.
func (x *Index) Find(query, within string, limit int) (matches []Match, total int) {
	type candidate struct {
		file                *lang.File
		id                  facts.DeclID
		match, minor, users int
	}
	inPath, name, hasPath := strings.Cut(strings.TrimSpace(query), "::")
	if !hasPath {
		inPath, name = "", inPath
	}
	m := newMatcher(name)
	r := newReader(x.snapshot)
	var found []candidate
	x.each(func(d *describer) {
		if !strings.Contains(d.file.Path, inPath) || within != "." && !strings.HasPrefix(d.file.Path+"/", within+"/") {
			return
		}
		first := len(found)
		for id := range d.file.Outline() {
			if match := m.match(d.file, id); match != matchNone {
				found = append(found, candidate{file: d.file, id: id, match: match, minor: minority(d.file, id)})
			}
		}
		if len(found) > first && isTest(r, d.file.Path) {
			for i := first; i < len(found); i++ {
				found[i].minor += 2
			}
		}
	})
	byRank := func(a, b candidate) int {
		return cmp.Or(a.match-b.match, a.minor-b.minor, b.users-a.users, len(a.file.Name(a.id))-len(b.file.Name(b.id)))
	}
	// Counting users is the costly part, so only the contenders get it.
	slices.SortStableFunc(found, byRank)
	total, found = len(found), found[:min(len(found), 10*limit)]
	for i, c := range found {
		found[i].users = len(x.Usage(c.file.Path)[c.file.QualifiedName(c.id)])
	}
	slices.SortStableFunc(found, byRank)
	for _, c := range found[:min(len(found), limit)] {
		matches = append(matches, Match{newSymbol(c.file, c.id), c.match == matchExact})
	}
	return matches, total
}

// minority puts data after the code that has the same name.
func minority(f *lang.File, id facts.DeclID) int {
	if kind := f.Decls[id].Kind; kind == facts.KindField || kind == facts.KindVariable {
		return 1
	}
	return 0
}

type matcher struct {
	// qualifier is what stands before the query's last dot.
	qualifier, name, lower string
	words                  []string
}

func newMatcher(query string) matcher {
	m := matcher{name: query}
	if i := strings.LastIndexByte(query, '.'); i >= 0 {
		m.qualifier, m.name = query[:i], query[i+1:]
	}
	m.lower = strings.ToLower(m.name)
	m.words = strings.FieldsFunc(m.lower, func(r rune) bool { return r == ' ' || r == '_' || r == '-' })
	return m
}

func (m matcher) match(f *lang.File, id facts.DeclID) int {
	name := f.Name(id)
	match := matchNone
	switch lower := strings.ToLower(name); {
	case name == m.name:
		match = matchExact
	case lower == m.lower:
		match = matchIgnoringCase
	case strings.HasPrefix(lower, m.lower):
		match = matchPrefix
	case strings.Contains(lower, m.lower):
		match = matchInside
	case len(m.words) > 1 && slices.ContainsFunc(m.words, func(word string) bool { return strings.Contains(lower, word) }):
		whole := strings.ToLower(f.QualifiedName(id))
		if !slices.ContainsFunc(m.words, func(word string) bool { return !strings.Contains(whole, word) }) {
			match = matchAllWords
		}
	}
	if match == matchNone || m.qualifier == "" {
		return match
	}
	return max(match, m.matchQualifier(f, id))
}

// matchQualifier accepts enclosing classes and modules, as in `client.Client.send`.
func (m matcher) matchQualifier(f *lang.File, id facts.DeclID) int {
	module := strings.TrimSuffix(f.Path, path.Ext(f.Path))
	outer := "." + strings.ReplaceAll(module, "/", ".")
	if owner, isMember := strings.CutSuffix(f.QualifiedName(id), "."+f.Name(id)); isMember {
		outer += "." + owner
	}
	switch {
	case strings.HasSuffix(outer, "."+m.qualifier):
		return matchExact
	case strings.Contains(strings.ToLower(outer), strings.ToLower(m.qualifier)):
		return matchInside
	}
	return matchNone
}

package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"xfile/internal/base/lists"
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// matchQuality says how well a name matches a query. Less is better.
type matchQuality int

const (
	matchExact matchQuality = iota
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

// contendersPerMatch is how many candidates get their users counted, for each match that is wanted.
const contendersPerMatch = 10

// Find returns the best matches for a name, a part of one, or some of its words, and
// the number of all matches. It searches the file or folder within, which is "." for
// everything. `Class.method`, `path::name` and `name@static` narrow the search.
// Better matches come first; then code before tests, and what more files use.
func (x *Index) Find(query, within string, limit int) (matches []Match, total int) {
	candidates := x.findCandidates(parseFindQuery(query), within)
	slices.SortStableFunc(candidates, compareCandidates)

	// Counting users is the costly part, so only the contenders get it.
	contenders := lists.First(candidates, contendersPerMatch*limit)
	for i, c := range contenders {
		contenders[i].users = len(x.Usage(c.file.Path)[uniqueName(c.file, c.id)])
	}
	slices.SortStableFunc(contenders, compareCandidates)

	for _, c := range lists.First(contenders, limit) {
		matches = append(matches, Match{Symbol: newSymbol(c.file, c.id), Exact: c.quality == matchExact})
	}
	return matches, len(candidates)
}

// findCandidate is a declaration that matches, with what ranks it.
type findCandidate struct {
	file     *lang.File
	id       facts.DeclID
	quality  matchQuality
	isInTest bool
	// isData is set for a variable or a field, which comes after code of the same name.
	isData bool
	users  int
}

func compareCandidates(a, b findCandidate) int {
	return cmp.Or(
		cmp.Compare(a.quality, b.quality),
		lists.TrueLast(a.isInTest, b.isInTest),
		lists.TrueLast(a.isData, b.isData),
		b.users-a.users,
		len(a.file.Name(a.id))-len(b.file.Name(b.id)),
	)
}

func (x *Index) findCandidates(query findQuery, within string) []findCandidate {
	var candidates []findCandidate
	r := newReader(x.snapshot)
	x.each(func(d *describer) {
		f := d.file
		isWithin := within == "." || strings.HasPrefix(f.Path+"/", within+"/")
		if !isWithin || !strings.Contains(f.Path, query.inPath) {
			return
		}
		earlier := len(candidates)
		for id := range f.Outline() {
			if quality := query.match(f, id); quality != matchNone {
				kind := f.Decls[id].Kind
				isData := kind == facts.KindField || kind == facts.KindVariable
				candidates = append(candidates, findCandidate{file: f, id: id, quality: quality, isData: isData})
			}
		}
		// Telling a test may take reading project files, so it is asked only of the files that match.
		if inFile := candidates[earlier:]; len(inFile) > 0 && isTest(r, f.Path) {
			for i := range inFile {
				inFile[i].isInTest = true
			}
		}
	})
	return candidates
}

// findQuery is inPath::qualifier.name@namespace, of which all but the name may be missing.
type findQuery struct {
	inPath, qualifier, name string
	namespace               Namespace
	// lower is the name in lower case, and words are its parts.
	lower string
	words []string
}

func parseFindQuery(text string) findQuery {
	var q findQuery
	text = strings.TrimSpace(text)
	if inPath, rest, hasPath := strings.Cut(text, "::"); hasPath {
		q.inPath, text = inPath, rest
	}
	q.name, q.namespace = SplitName(text)
	if dot := strings.LastIndexByte(q.name, '.'); dot >= 0 {
		q.qualifier, q.name = q.name[:dot], q.name[dot+1:]
	}
	q.lower = strings.ToLower(q.name)
	q.words = strings.FieldsFunc(q.lower, func(r rune) bool { return r == ' ' || r == '_' || r == '-' })
	return q
}

func (q *findQuery) match(f *lang.File, id facts.DeclID) matchQuality {
	quality := q.matchName(f, id)
	switch {
	case quality == matchNone, q.namespace != "" && namespaceOf(f, id) != q.namespace:
		return matchNone
	case q.qualifier == "":
		return quality
	}
	return max(quality, q.matchQualifier(f, id))
}

func (q *findQuery) matchName(f *lang.File, id facts.DeclID) matchQuality {
	name := f.Name(id)
	lower := strings.ToLower(name)
	switch {
	case name == q.name:
		return matchExact
	case lower == q.lower:
		return matchIgnoringCase
	case strings.HasPrefix(lower, q.lower):
		return matchPrefix
	case strings.Contains(lower, q.lower):
		return matchInside
	// The owners' names may supply some of the words, but not all.
	case len(q.words) > 1 && q.wordsIn(lower) > 0 && q.wordsIn(strings.ToLower(f.QualifiedName(id))) == len(q.words):
		return matchAllWords
	}
	return matchNone
}

func (q *findQuery) wordsIn(text string) (count int) {
	for _, word := range q.words {
		if strings.Contains(text, word) {
			count++
		}
	}
	return count
}

// matchQualifier accepts enclosing classes and modules, as in `client.Client.send`.
func (q *findQuery) matchQualifier(f *lang.File, id facts.DeclID) matchQuality {
	module := strings.TrimSuffix(f.Path, path.Ext(f.Path))
	enclosing := "." + strings.ReplaceAll(module, "/", ".")
	if owner, isMember := strings.CutSuffix(f.QualifiedName(id), "."+f.Name(id)); isMember {
		enclosing += "." + owner
	}
	switch {
	case strings.HasSuffix(enclosing, "."+q.qualifier):
		return matchExact
	case strings.Contains(strings.ToLower(enclosing), strings.ToLower(q.qualifier)):
		return matchInside
	}
	return matchNone
}

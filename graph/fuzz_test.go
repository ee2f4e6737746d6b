package graph_test

import (
	"flag"
	"io"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/fixture"
)

// askEverything puts every kind of question to a project in which one file has been
// replaced. It fails on a panic, on one that was recovered, and on a place that is not in its file.
func askEverything(t *testing.T, original map[string]string, path, content string) {
	t.Helper()
	files := maps.Clone(original)
	files[path] = content
	index := indexOf(t, snapshotOf(files))
	for file, reason := range index.Totals().Skipped {
		if strings.Contains(reason, "failed") {
			t.Fatalf("%s: %s, with %s as:\n%s", file, reason, path, content)
		}
	}
	query := index.Query()
	check := func(file string, r graph.Range) {
		last := 1 + strings.Count(files[file], "\n") + strings.Count(files[file], "\r")
		if r.Start.Line < 1 || r.End.Line > last || r.Start.Column < 0 || r.End.Line < r.Start.Line ||
			r.End.Line == r.Start.Line && r.End.Column < r.Start.Column {
			t.Fatalf("%v is no range of %s, with %s as:\n%s", r, file, path, content)
		}
	}
	for _, use := range query.Uses(path) {
		check(path, use.Range)
		check(use.Target.Path, use.Target.NameRange)
		if found := query.At(path, use.Range.Start.Line, use.Range.Start.Column); found != nil && len(found.Targets) > 0 {
			query.LocalUses(found.Targets[0])
		}
	}
	for _, warning := range query.Warnings(path) {
		check(path, warning.Range)
	}
	for _, symbol := range query.Symbols(path) {
		check(path, symbol.Range)
		query.Lookup(path, symbol.QualifiedName)
		query.Construction(symbol)
		symbol.Fingerprint()
		index.Users(symbol)
		index.Mentions(symbol)
		index.Implementers(symbol)
		index.Implemented(symbol)
	}
	if err := index.Export(io.Discard, graph.JSON, ""); err != nil {
		t.Fatal(err)
	}
	if analysis.Language(path) != "" {
		if _, err := index.Compare(t.Context(), nil, graph.Edit(path, original[path])); err != nil {
			t.Fatalf("%v, with %s as:\n%s", err, path, content)
		}
	}
}

type fixtureFile struct {
	project *fixture.Project
	path    string
}

// filesIn lists the fixtures' files in a language, or for "" their settings files.
func filesIn(t testing.TB, language string) (files []fixtureFile) {
	for _, project := range fixture.All(t) {
		for _, path := range slices.Sorted(maps.Keys(project.Files)) {
			if analysis.Language(path) == language && project.Files[path] != "" {
				files = append(files, fixtureFile{project, path})
			}
		}
	}
	return files
}

func fuzzFiles(f *testing.F, language string) {
	files := filesIn(f, language)
	for i, file := range files {
		// Without -fuzz, a seed only repeats what TestFixtures does.
		if i%10 == 0 || flag.Lookup("test.fuzz").Value.String() != "" {
			f.Add(uint16(i), file.project.Files[file.path])
		}
	}
	f.Fuzz(func(t *testing.T, which uint16, content string) {
		file := files[int(which)%len(files)]
		askEverything(t, file.project.Files, file.path, content)
	})
}

func FuzzPython(f *testing.F)     { fuzzFiles(f, "python") }
func FuzzTypeScript(f *testing.F) { fuzzFiles(f, "typescript") }
func FuzzJavaScript(f *testing.F) { fuzzFiles(f, "javascript") }
func FuzzGo(f *testing.F)         { fuzzFiles(f, "go") }
func FuzzSettings(f *testing.F)   { fuzzFiles(f, "") }

var (
	scrambles    = flag.Int("scrambles", 25, "files of each language in TestScrambledCodeFailsNothing")
	scrambleSeed = flag.Uint64("scramble-seed", 1, "the seed of TestScrambledCodeFailsNothing")
)

var (
	tokenSyntax = regexp.MustCompile(`\w+|\s+|.`)
	nameSyntax  = regexp.MustCompile(`^[A-Za-z_]`)
)

// scramble changes whole tokens. Changed bytes seldom get past the parser, while
// exchanged names make classes that extend themselves and calls of what is no function.
func scramble(random *rand.Rand, text, donor string) string {
	tokens, foreign := tokenSyntax.FindAllString(text, -1), tokenSyntax.FindAllString(donor, -1)
	var names []int
	for i, token := range tokens {
		if nameSyntax.MatchString(token) {
			names = append(names, i)
		}
	}
	for range min(len(names), 1<<random.IntN(6)) {
		to := random.IntN(len(names))
		from := min(max(0, to+random.IntN(61)-30), len(names)-1)
		tokens[names[to]] = tokens[names[from]]
	}
	for range random.IntN(4) {
		at, from := random.IntN(len(tokens)+1), random.IntN(len(foreign))
		removed, added := random.IntN(1<<random.IntN(4)), random.IntN(1<<random.IntN(6))
		tokens = slices.Replace(tokens, at, min(at+removed, len(tokens)), foreign[from:min(from+added, len(foreign))]...)
	}
	return strings.Join(tokens, "")
}

func TestScrambledCodeFailsNothing(t *testing.T) {
	for _, language := range append(slices.Sorted(maps.Keys(analysis.Extensions())), "") {
		files, random := filesIn(t, language), rand.New(rand.NewPCG(*scrambleSeed, 0))
		for range *scrambles {
			file, donor := files[random.IntN(len(files))], files[random.IntN(len(files))]
			askEverything(t, file.project.Files, file.path, scramble(random, file.project.Files[file.path], donor.project.Files[donor.path]))
		}
	}
}

// Package target works out which file, and which symbols in it, an argument means. It accepts
//
//	path                     a file
//	path::Qualified.name     a symbol that the file declares, imports or inherits
//	path::name               the end of a qualified name, if only one in the file has it
//	Qualified.name, name     the same without a path, if only one in the project has it
//
// A name may end in a namespace, such as @static. Without one it means all the symbols of that name.
package target

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/search"
)

// Target is a regular file that the client may read, and perhaps a name in it. Whoever gets one must release it.
type Target struct {
	workspace.Place
	// Name is "" for the whole file.
	Name string
}

// Locator finds targets for one client.
type Locator struct {
	Access *workspace.Access
	// Progress, if set, hears how indexing goes.
	Progress func(done, total int)
}

// Locate takes any of the forms. What could be a path or a name is first tried as a path.
func (l Locator) Locate(ctx context.Context, spelling string) (Target, error) {
	file, name, _ := strings.Cut(spelling, "::")
	place, err := l.File(file)
	if err == nil {
		name = strings.ReplaceAll(strings.TrimSpace(name), "::", ".") // test runners write Class::method
		return Target{Place: place, Name: name}, nil
	}
	noFile := fault.From(err)
	if noFile.Code != fault.NotFound || name != "" || !mayBeName(file) {
		return Target{}, err
	}
	matches, err := l.find(ctx, file)
	if err != nil {
		return Target{}, err
	}
	if hasExact(matches) {
		return l.onlyExact(file, matches)
	}
	noFile.Message += ", and no declaration has that name"
	if len(matches) > 0 {
		return Target{}, suggestMatch(noFile, matches[0])
	}
	return Target{}, noFile
}

// Either is Locate for a tool that takes a file and a symbol, of which one is enough.
func (l Locator) Either(ctx context.Context, file, symbol string) (Target, error) {
	switch {
	case file == "" && symbol == "":
		return Target{}, fault.New(fault.InvalidArgument, "filepath or symbol is required").With("field", "filepath").
			Suggest("Pass a file, path::Qualified.name, or a unique name.")
	case symbol == "":
		return l.Locate(ctx, file)
	case strings.Contains(symbol, "::"):
		return l.Locate(ctx, symbol)
	case file != "":
		return l.Locate(ctx, file+"::"+symbol)
	case mayBeName(symbol):
		return l.byName(ctx, symbol)
	}
	return l.Locate(ctx, symbol)
}

// File is Locate for what can only be a path.
func (l Locator) File(file string) (workspace.Place, error) {
	place, err := l.Access.Locate(file)
	if err != nil {
		return place, err
	}
	info, err := place.Stat()
	if err == nil {
		err = checkReadable(place, info)
	}
	if err != nil {
		place.Release()
	}
	return place, err
}

func mayBeName(spelling string) bool {
	looksLikePath := strings.ContainsAny(spelling, `/\ `) || strings.HasPrefix(spelling, ".") || analysis.Language(spelling) != ""
	return !looksLikePath
}

func checkReadable(place workspace.Place, info fs.FileInfo) error {
	name := text.Echo(place.Path)
	switch {
	case info.IsDir():
		return fault.New(fault.InvalidArgument, "%s is a folder, not a file", name).With("path", name).Suggest("Name a file in it.")
	case !info.Mode().IsRegular():
		return fault.New(fault.InvalidArgument, "%s is not a regular file", name).With("path", name).Suggest("Name a text file.")
	case analysis.Language(place.Path) == "" && isIgnored(place):
		return fault.New(fault.OutsideWorkspace, "%s is not served: it is ignored and is not source code, so it may hold secrets", name).
			With("path", name).Suggest("Read it with your own tools if you are meant to.")
	}
	return nil
}

func isIgnored(place workspace.Place) bool {
	// These two bring the rules up to date: those of the settings, and those of the file's folder.
	place.Settings()
	_, _ = place.Tree.ReadDir(path.Dir(place.Path))
	return place.Tree.IsIgnored(place.Path, false)
}

const (
	// maxCandidates is how many an error lists, and maxMatches how many it counts.
	maxCandidates = 20
	maxMatches    = 200
)

func (l Locator) find(ctx context.Context, name string) ([]search.Match, error) {
	matches, _, err := search.Find(ctx, l.Access, search.Request{Query: name, Limit: maxMatches, Progress: l.Progress})
	return matches, err
}

func hasExact(matches []search.Match) bool { return len(matches) > 0 && matches[0].Exact }

func suggestMatch(failure *fault.Error, match search.Match) error {
	return failure.Suggest("Did you mean %s?", match.Spelling())
}

// byName finds the one declaration that has a name.
func (l Locator) byName(ctx context.Context, name string) (Target, error) {
	matches, err := l.find(ctx, name)
	if err != nil {
		return Target{}, err
	}
	if hasExact(matches) {
		return l.onlyExact(name, matches)
	}
	missing := fault.New(fault.NotFound, "no declaration is named %q", text.Echo(name)).With("symbol", text.Echo(name))
	if len(matches) > 0 {
		return Target{}, suggestMatch(missing, matches[0])
	}
	return Target{}, missing.Suggest("Search for a part of the name, or pass path::Qualified.name.")
}

// onlyExact fails unless the exact matches all have one file and one qualified name.
func (l Locator) onlyExact(name string, matches []search.Match) (Target, error) {
	first := matches[0]
	var spellings []string
	isAmbiguous := false
	for _, match := range matches {
		if match.Exact {
			spellings = append(spellings, match.Spelling())
			isAmbiguous = isAmbiguous || match.AbsolutePath() != first.AbsolutePath() || match.QualifiedName != first.QualifiedName
		}
	}
	if isAmbiguous {
		spellings = lists.Distinct(spellings)
		declarations := text.Count(len(spellings), "declaration")
		failure := fault.New(fault.InvalidArgument, "%q is ambiguous: it names %s", text.Echo(name), declarations)
		return Target{}, suggestCandidates(failure, spellings)
	}
	_, namespace := graph.SplitName(name)
	place, err := l.Access.Locate(first.AbsolutePath())
	return Target{Place: place, Name: graph.JoinName(first.QualifiedName, namespace)}, err
}

func suggestCandidates(failure *fault.Error, spellings []string) error {
	return failure.With("candidates", lists.First(spellings, maxCandidates)).
		Suggest("Pass one of the candidates, such as %s.", spellings[0])
}

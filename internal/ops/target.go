package ops

import (
	"context"
	"os"
	"path"
	"strings"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
)

// target is a regular file that the client may read, and perhaps a symbol in it.
type target struct {
	workspace.Place
	// symbol is a qualified name, or "" for the whole file.
	symbol string
}

// locate understands `path`, `path::Qualified.name`, and a bare name that is unique.
// The caller must release the target.
func (c *Call) locate(ctx context.Context, spec string) (target, error) {
	file, symbol, _ := strings.Cut(spec, "::")
	place, err := c.locateFile(file)
	if err == nil {
		// Test runners write Class::method.
		return target{place, strings.ReplaceAll(strings.TrimSpace(symbol), "::", ".")}, nil
	}
	if missing := fault.From(err); missing.Code == fault.NotFound && symbol == "" && mayBeName(file) {
		named, err := c.locateName(ctx, file)
		if err != nil && fault.From(err).Code == fault.NotFound {
			missing.Message += ", and no declaration has that name"
			if strings.HasPrefix(fault.From(err).Suggestion, "Did") {
				missing.Suggestion = fault.From(err).Suggestion
			}
			return target{}, missing
		}
		return named, err
	}
	return target{}, err
}

// locateFile is locate for what can only be a path.
func (c *Call) locateFile(file string) (workspace.Place, error) {
	place, err := c.Access.Locate(file)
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

func mayBeName(spec string) bool {
	return !strings.ContainsAny(spec, `/\ `) && !strings.HasPrefix(spec, ".") && analysis.Language(spec) == ""
}

func checkReadable(place workspace.Place, info os.FileInfo) error {
	switch name := text.Echo(place.Path); {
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
	place.Settings() // brings the rules up to date
	_, _ = place.Tree.ReadDir(path.Dir(place.Path))
	return place.Tree.IsIgnored(place.Path, false)
}

const maxCandidates = 20

// locateName finds the one declaration that has a name.
func (c *Call) locateName(ctx context.Context, name string) (target, error) {
	found, _, err := c.find(ctx, name, "", 10*maxCandidates)
	if err != nil {
		return target{}, err
	}
	var exact []foundSymbol
	var candidates []string
	for _, match := range found {
		if match.Exact && (len(exact) == 0 || match.spec() != exact[len(exact)-1].spec()) {
			exact, candidates = append(exact, match), append(candidates, match.spec())
		}
	}
	switch {
	case len(exact) == 1:
		place, err := c.Access.Locate(exact[0].checkout.Tree.Abs(exact[0].Path))
		return target{place, exact[0].QualifiedName}, err
	case len(exact) > 1:
		candidates = candidates[:min(len(candidates), maxCandidates)]
		return target{}, fault.New(fault.InvalidArgument, "%q is ambiguous: it names %s", text.Echo(name), text.Count(len(exact), "declaration")).
			With("candidates", candidates).Suggest("Pass one of the candidates, such as %s.", candidates[0])
	}
	missing := fault.New(fault.NotFound, "no declaration is named %q", text.Echo(name)).With("symbol", text.Echo(name))
	if len(found) > 0 {
		return target{}, missing.Suggest("Did you mean %s?", found[0].spec())
	}
	return target{}, missing.Suggest("Search for a part of the name, or pass path::Qualified.name.")
}

// lookup returns the target as a symbol of a view. It may be in another file, if the
// target's file imports or inherits it.
func (t target) lookup(view *workspace.View) (*graph.Symbol, error) {
	info := view.File(t.Path)
	switch {
	case info.Language == "":
		return nil, fault.New(fault.InvalidArgument, "%s has no symbols or relationships: %v", text.Echo(t.Path), analysis.ErrUnsupported).
			With("path", text.Echo(t.Path)).Suggest("Read the file without a symbol, or search its text.")
	case t.symbol == "":
		return view.Module(t.Path), nil
	case info.Skipped != "":
		return nil, fault.New(fault.NotFound, "%s was not analysed: %s", text.Echo(t.Path), info.Skipped).
			With("path", text.Echo(t.Path)).Suggest("Read it by lines, with offset and limit.")
	}
	if symbol := view.Lookup(t.Path, t.symbol); symbol != nil {
		return symbol, nil
	}
	var all, candidates []string
	var match *graph.Symbol
	for _, symbol := range view.Symbols(t.Path) {
		if all = append(all, symbol.QualifiedName); strings.HasSuffix(symbol.QualifiedName, "."+t.symbol) {
			match, candidates = symbol, append(candidates, symbol.String())
		}
	}
	switch {
	case len(candidates) == 1:
		return match, nil
	case len(candidates) > 1:
		return nil, fault.New(fault.InvalidArgument, "%q is ambiguous in %s", text.Echo(t.symbol), t.Path).
			With("candidates", candidates[:min(len(candidates), maxCandidates)]).Suggest("Pass one of the candidates, such as %s.", candidates[0])
	}
	missing := fault.New(fault.NotFound, "%s declares no %q", t.Path, text.Echo(t.symbol)).With("symbol", text.Echo(t.symbol))
	if nearest, _ := text.Nearest(t.symbol, all); nearest != "" {
		return nil, missing.Suggest("Did you mean %s::%s?", t.Path, nearest)
	}
	return nil, missing.Suggest("Read the file without a symbol.")
}

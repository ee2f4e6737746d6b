package target

import (
	"slices"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
)

// Symbols returns what the target means in a view: its file as a module, or every symbol that its name
// means. There is at least one. They may be in another file, if the target's file imports or inherits them.
func (t Target) Symbols(view *workspace.View) ([]*graph.Symbol, error) {
	info := view.File(t.Path)
	path := text.Echo(t.Path)
	switch {
	case info.Language == "":
		return nil, fault.New(fault.InvalidArgument, "%s has no symbols or relationships: %v", path, analysis.ErrUnsupported).
			With("path", path).Suggest("Read the file without a symbol, or search its text.")
	case t.Name == "":
		return []*graph.Symbol{view.Module(t.Path)}, nil
	case info.Skipped != "":
		return nil, fault.New(fault.NotFound, "%s was not analysed: %s", path, info.Skipped).
			With("path", path).Suggest("Read it by lines, with offset and limit.")
	}
	if symbols := view.LookupAll(t.Path, t.Name); len(symbols) > 0 {
		return symbols, nil
	}
	return t.byEndOfName(view)
}

func (t Target) byEndOfName(view *workspace.View) ([]*graph.Symbol, error) {
	matches := view.LookupByEnding(t.Path, t.Name)
	if len(matches) == 0 {
		return nil, t.errUndeclared(view)
	}
	hasOtherName := func(s *graph.Symbol) bool { return s.QualifiedName != matches[0].QualifiedName }
	if slices.ContainsFunc(matches, hasOtherName) {
		failure := fault.New(fault.InvalidArgument, "%q is ambiguous in %s", text.Echo(t.Name), t.Path)
		return nil, suggestCandidates(failure, lists.Map(matches, (*graph.Symbol).String))
	}
	return matches, nil
}

func (t Target) errUndeclared(view *workspace.View) error {
	missing := fault.New(fault.NotFound, "%s declares no %q", t.Path, text.Echo(t.Name)).With("symbol", text.Echo(t.Name))
	if nearest := Nearest(view, t.Path, t.Name); nearest != "" {
		return missing.Suggest("Did you mean %s::%s?", t.Path, nearest)
	}
	return missing.Suggest("Read the file without a symbol.")
}

// Nearest returns the unique name in a file that is most like one that it lacks, or "".
func Nearest(view *workspace.View, path, name string) string {
	qualifiedName, _ := graph.SplitName(name)
	symbols := view.Symbols(path)
	names := lists.Map(symbols, func(s *graph.Symbol) string { return s.QualifiedName })
	nearest, _ := text.Nearest(qualifiedName, names)
	if i := slices.Index(names, nearest); i >= 0 {
		return symbols[i].UniqueName()
	}
	return ""
}

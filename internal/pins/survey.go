package pins

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"xfile/graph"
	"xfile/internal/disk"
	"xfile/internal/repo"
	"xfile/internal/text"
	"xfile/tasks"
)

const maxCallers = 12

// Survey describes the code behind new references, and says why any was not found. Such a
// link is lost until its code exists. Relative paths are tried in each folder of the checkout in turn.
func (c Code) Survey(ctx context.Context, references []string, folders ...string) (anchors map[string]tasks.Anchor, problems []string, err error) {
	if c.Checkout == nil || len(references) == 0 {
		return nil, nil, nil
	}
	err = c.look(ctx, patience, func(f *finder) {
		anchors, problems = map[string]tasks.Anchor{}, nil
		for _, reference := range references {
			r := tasks.ParseReference(reference)
			r.Path = f.relative(r.Path, folders)
			if pin, found := f.resolve(r); found {
				anchors[reference] = f.survey(pin, nil)
			} else {
				anchors[reference] = tasks.Anchor{Path: r.Path, Name: r.Symbol}
				problems = append(problems, fmt.Sprintf("the link %s is lost: %s", text.Shorten(reference, 200), f.whyNot(r)))
			}
		}
	})
	return anchors, problems, err
}

// relative leaves a path that is outside the checkout as it is.
func (f *finder) relative(file string, folders []string) string {
	if !filepath.IsAbs(file) && !path.IsAbs(file) {
		for _, folder := range folders {
			if joined := path.Join(folder, file); f.exists(joined) {
				return joined
			}
		}
		return path.Clean(file)
	}
	own, absolute := f.view.Checkout, filepath.FromSlash(file)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	root := own.Root
	if around := repo.Around(filepath.Dir(absolute)); around.IsWorktreeOf(own.Checkout) {
		root = around.Root
	}
	if rest, inside := disk.Inside(root, absolute); inside {
		return rest
	}
	if rest := path.Clean(file)[1:]; f.exists(rest) { // people write /src/app.py from the root
		return rest
	}
	return path.Clean(file)
}

func (f *finder) whyNot(r tasks.Reference) string {
	switch {
	case !f.exists(r.Path):
		return "there is no such file in the checkout"
	case r.Symbol == "":
		return "the file has no such line"
	}
	var names []string
	for _, symbol := range f.symbols(r.Path) {
		names = append(names, symbol.QualifiedName)
	}
	if nearest, _ := text.Nearest(r.Symbol, names); nearest != "" {
		return "the file declares no such name; the nearest is " + nearest
	}
	return "the file declares no such name"
}

// survey returns an anchor for a place. It keeps the rivals and callers of the link's earlier
// anchors: people move code by first copying it, and rename it by first changing its callers.
func (f *finder) survey(pin Pin, earlier []tasks.Anchor) tasks.Anchor {
	anchor, e := f.glanceAt(pin)
	e.Unchecked = true
	for _, old := range earlier {
		if known := evidenceOf(old); old.Fingerprint != "" {
			e.Callers, e.Rivals, e.Unchecked = known.Callers, known.Rivals, known.Unchecked
		}
	}
	if index := f.index(); index != nil && pin.Symbol != nil {
		e.Callers = mergeCallers(index.Users(pin.Symbol), pin.Symbol, e.Callers)
	}
	if e.Unchecked {
		e.Rivals, e.Unchecked = f.rivals(pin, anchor, e), f.index() == nil
	}
	anchor.Evidence = e.String()
	return anchor
}

// glanceAt gathers what one file can tell.
func (f *finder) glanceAt(pin Pin) (anchor tasks.Anchor, e evidence) {
	anchor = tasks.Anchor{Path: pin.Path, Name: pin.Name, Kind: "file"}
	symbol := pin.Symbol
	if symbol == nil {
		anchor.Fingerprint, e.Size = f.fileFingerprint(pin.Path)
		e.Sketch, e.Line, e.More, e.LineHash = sketchOf(f.lines(pin.Path), ""), pin.First, pin.Last-pin.First, lineHash(f.lines(pin.Path), pin.First)
		return anchor, e
	}
	anchor.Kind, e.Sketch = symbol.Kind, f.sketch(symbol)
	anchor.Fingerprint, e.Size = symbol.Fingerprint()
	container, _ := split(symbol.QualifiedName)
	siblings := f.siblings(symbol.Path, container, symbol.Kind == "field")
	if at := slices.IndexFunc(siblings, func(s *graph.Symbol) bool { return s.NameRange == symbol.NameRange }); at >= 0 {
		if at > 0 {
			e.Before = siblings[at-1].Name
		}
		if at+1 < len(siblings) {
			e.After = siblings[at+1].Name
		}
	}
	return anchor, e
}

func (f *finder) rivals(pin Pin, anchor tasks.Anchor, e evidence) (rivals hashes) {
	if pin.Symbol == nil {
		for _, file := range f.lookalikes(anchor, e) {
			rivals = append(rivals, hashOf(file))
		}
		return sorted(rivals)
	}
	alike := filter(f.symbols(pin.Path), func(s *graph.Symbol) bool { return s.Name == pin.Symbol.Name || fingerprintOf(s) == anchor.Fingerprint })
	if f.index() != nil {
		alike = append(alike, filter(f.index().Alike(anchor.Name, anchor.Fingerprint), func(s *graph.Symbol) bool {
			return e.Size >= substantial || s.QualifiedName == anchor.Name
		})...)
	}
	for _, s := range alike {
		if s.String() != pin.Symbol.String() {
			rivals = append(rivals, hashOf(s.String()))
		}
	}
	return sorted(rivals)
}

// mergeCallers puts the present ones first. A symbol's own code does not count.
func mergeCallers(uses []graph.Relationship, symbol *graph.Symbol, earlier []string) (callers []string) {
	for _, use := range uses {
		line := use.Range.Start.Line
		isOwn := use.Path == symbol.Path && symbol.Range.Start.Line <= line && line <= symbol.Range.End.Line
		if caller := use.Path + "::" + use.From; !isOwn && len(callers) < maxCallers && !slices.Contains(callers, caller) {
			callers = append(callers, caller)
		}
	}
	callers = append(callers, filter(earlier, func(caller string) bool { return !slices.Contains(callers, caller) })...)
	callers = callers[:min(len(callers), maxCallers)]
	slices.SortFunc(callers, cmp.Compare)
	return callers
}

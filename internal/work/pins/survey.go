package pins

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/tasks"
)

const (
	maxCallers = 12
	maxPeers   = 100
)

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
	wasEdited := false
	for _, old := range earlier {
		if known := evidenceOf(old); old.Fingerprint != "" {
			e.Callers, e.Peers, e.Rivals, e.Twins, e.Unchecked = known.Callers, known.Peers, known.Rivals, known.Twins, known.Unchecked
			wasEdited = old.Fingerprint != anchor.Fingerprint
		}
	}
	index := f.index()
	if index != nil && pin.Symbol != nil {
		present := callersOf(index.Users(pin.Symbol), pin.Symbol)
		e.Peers = f.peers(pin.Symbol, present, e.Peers)
		e.Callers = append(present, filter(e.Callers, func(caller string) bool { return !slices.Contains(present, caller) })...)
		e.Callers = slices.Sorted(slices.Values(e.Callers[:min(len(e.Callers), maxCallers)]))
	}
	switch {
	case pin.Symbol != nil && (e.Unchecked || wasEdited):
		e.Rivals, e.Twins = f.rivals(pin.Symbol, e)
	case e.Unchecked:
		for _, file := range f.lookalikes(anchor, e) {
			e.Rivals = sorted(append(e.Rivals, hashOf(file)))
		}
	}
	e.Unchecked = e.Unchecked && index == nil
	anchor.Evidence = e.String()
	return anchor
}

// glanceAt gathers what one file can tell.
func (f *finder) glanceAt(pin Pin) (anchor tasks.Anchor, e evidence) {
	anchor = tasks.Anchor{Path: pin.Path, Name: pin.Name, Kind: "file"}
	symbol := pin.Symbol
	if symbol == nil {
		anchor.Fingerprint, e.Size = f.fileFingerprint(pin.Path)
		lines := f.lines(pin.Path)
		if e.Sketch = sketchOf(lines, ""); pin.First != 0 {
			e.Line, e.More, e.LineHash, e.Context = pin.First, pin.Last-pin.First, lineHash(lines, pin.First), contextHash(lines, pin.First)
			e.Repeats = len(linesWith(lines, e.LineHash)) > 1
		}
		return anchor, e
	}
	anchor.Kind, e.Sketch = symbol.Kind, f.sketch(symbol)
	anchor.Fingerprint, e.Size = symbol.Fingerprint()
	for _, other := range f.symbols(symbol.Path) {
		if other.QualifiedName == symbol.QualifiedName && other.NameRange != symbol.NameRange {
			e.Doubles = sorted(append(e.Doubles, hashOf(fingerprintOf(other))))
		}
	}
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

// rivals adds to those that are known, and finds the twins anew.
func (f *finder) rivals(symbol *graph.Symbol, e evidence) (rivals, twins hashes) {
	fingerprint := fingerprintOf(symbol)
	isAlike := func(s *graph.Symbol) bool {
		return fingerprintOf(s) == fingerprint || likeness(e.Sketch, f.sketch(s)) >= alikeWithName
	}
	found := filter(f.symbols(symbol.Path), func(s *graph.Symbol) bool { return s.Name == symbol.Name || s.Kind == symbol.Kind && isAlike(s) })
	if f.index() != nil {
		found = append(found, filter(f.index().Alike(symbol.QualifiedName, fingerprint), func(s *graph.Symbol) bool {
			return e.Size >= substantial || s.QualifiedName == symbol.QualifiedName
		})...)
	}
	rivals = slices.Clone(e.Rivals)
	for i, s := range found {
		if s.String() == symbol.String() {
			continue
		}
		if rivals = append(rivals, hashOf(s.String())); fingerprintOf(s) == fingerprint || i < maxCompared && isAlike(s) {
			twins = append(twins, hashOf(s.String()))
		}
	}
	return sorted(rivals), sorted(twins)
}

// callersOf does not count a symbol's own code.
func callersOf(uses []graph.Relationship, symbol *graph.Symbol) (callers []string) {
	for _, use := range uses {
		line := use.Range.Start.Line
		isOwn := use.Path == symbol.Path && symbol.Range.Start.Line <= line && line <= symbol.Range.End.Line
		if caller := use.Path + "::" + use.From; !isOwn && len(callers) < maxCallers && !slices.Contains(callers, caller) {
			callers = append(callers, caller)
		}
	}
	return callers
}

// usedBy returns what a caller, as path::Qualified.name, uses.
func (f *finder) usedBy(caller string) (used []*graph.Symbol) {
	file, from, _ := strings.Cut(caller, "::")
	for _, use := range f.uses(file) {
		if use.From == from {
			used = append(used, use.Target)
		}
	}
	return used
}

// peers keeps, if there is no room for all, first those in the symbol's file and then the earlier ones.
func (f *finder) peers(symbol *graph.Symbol, callers []string, earlier hashes) (peers hashes) {
	var far hashes
	for _, caller := range callers {
		for _, used := range f.usedBy(caller) {
			switch {
			case used.Kind != symbol.Kind || used.String() == symbol.String():
			case used.Path == symbol.Path:
				peers = append(peers, hashOf(used.String()))
			default:
				far = append(far, hashOf(used.String()))
			}
		}
	}
	peers = sorted(peers)
	for _, hash := range slices.Concat(earlier, far) {
		if len(peers) < maxPeers && !slices.Contains(peers, hash) {
			peers = append(peers, hash)
		}
	}
	return sorted(peers)
}

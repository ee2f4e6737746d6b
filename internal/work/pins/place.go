package pins

import (
	"slices"

	"xfile/graph"
	"xfile/tasks"
)

func lostAt(anchor tasks.Anchor) Pin {
	return Pin{State: Lost, Path: anchor.Path, Line: 1, Name: NameOf(anchor)}
}

func newest(anchors []tasks.Anchor) tasks.Anchor { return anchors[len(anchors)-1] }

func pinOnFile(path string) Pin { return Pin{State: OK, Path: path, Line: 1} }

func pinOnLines(path string, first, last int) Pin {
	return Pin{State: OK, Path: path, Line: first, First: first, Last: last}
}

func pinOn(symbol *graph.Symbol) Pin {
	pin := pinOnLines(symbol.Path, symbol.Range.Start.Line, symbol.Range.End.Line)
	pin.Line = symbol.NameRange.Start.Line
	pin.Name = symbol.UniqueName()
	pin.Symbol = symbol
	return pin
}

// qualifiedName is the name that an anchor for the pin has.
func (p Pin) qualifiedName() string {
	if p.Symbol == nil {
		return ""
	}
	return p.Symbol.QualifiedName
}

// place finds where a link stands.
func (f *finder) place(link tasks.Link) Pin {
	first := link.Anchors[0]
	if first.Fingerprint == "" { // its code did not exist when it was made
		reference := tasks.ParseReference(link.Reference)
		reference.Path = first.Path
		if pin, found := f.resolve(reference); found {
			return pin
		}
		return f.lost(link)
	}
	pin, found := f.follow(link.Anchors)
	if !found {
		return f.lost(link)
	}
	if pin.Path != first.Path || pin.qualifiedName() != first.Name {
		pin.State = Moved
	}
	return pin
}

func (f *finder) follow(anchors []tasks.Anchor) (pin Pin, found bool) {
	if anchors[0].Name == "" {
		return f.findFile(anchors)
	}
	symbol := f.findSymbol(anchors)
	if symbol == nil {
		return Pin{}, false
	}
	return pinOn(symbol), true
}

// lost puts a link where it was last seen. Of the files that it has been in, only some may be in this checkout.
func (f *finder) lost(link tasks.Link) Pin {
	for _, anchor := range slices.Backward(link.Anchors) {
		if f.exists(anchor.Path) {
			return lostAt(anchor)
		}
	}
	return lostAt(newest(link.Anchors))
}

// resolve reads a reference, whose path is relative to the checkout, against the code as it is.
func (f *finder) resolve(r tasks.Reference) (pin Pin, found bool) {
	switch {
	case !f.exists(r.Path):
		return Pin{}, false
	case r.Symbol == "" && r.FirstLine == 0:
		return pinOnFile(r.Path), true
	case r.Symbol == "":
		return f.resolveLines(r.Path, r.FirstLine, r.LastLine)
	}
	meanings := f.meanings(r.Path, r.Symbol)
	if len(meanings) == 0 {
		return Pin{}, false
	}
	symbol := meanings[0]
	if symbol.Local { // it has no fingerprint, so the link goes on what is around it
		line := symbol.NameRange.Start.Line
		return f.resolveLines(symbol.Path, line, line)
	}
	return pinOn(symbol), true
}

// resolveLines prefers a declaration that holds all the lines, and then one that holds the first.
func (f *finder) resolveLines(path string, first, last int) (pin Pin, found bool) {
	for _, end := range []int{last, first} {
		if symbol := Around(f.symbols(path), first, end); symbol != nil {
			return pinOn(symbol), true
		}
	}
	return pinOnLines(path, first, last), first <= len(f.lines(path))
}

// meanings returns the symbols that a name means in a file. It also takes the end of a qualified name, if only one has it.
func (f *finder) meanings(path, name string) []*graph.Symbol {
	symbols := f.view.LookupAll(path, name)
	if len(symbols) > 0 && !symbols[0].IsModule() {
		return symbols
	}
	symbols = f.view.LookupByEnding(path, name)
	if slices.ContainsFunc(symbols, func(s *graph.Symbol) bool { return s.QualifiedName != symbols[0].QualifiedName }) {
		return nil
	}
	return symbols
}

// Around returns the innermost of a file's symbols that holds some lines, or nil. A field
// counts as a part of the class or method around it.
func Around(symbols []*graph.Symbol, first, last int) (around *graph.Symbol) {
	height := func(s *graph.Symbol) int { return s.Range.End.Line - s.Range.Start.Line }
	for _, s := range symbols {
		if !s.Spans(s.Path, first) || !s.Spans(s.Path, last) {
			continue
		}
		if around == nil || !isField(s) && (isField(around) || height(s) < height(around)) {
			around = s
		}
	}
	return around
}

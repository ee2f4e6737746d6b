package walk

import (
	"cmp"
	"slices"

	"xfile/internal/code/syntax"
)

// Syntax says how to parse a language, also where its grammar fails.
type Syntax struct {
	// Grammars are tried in order, until one finds no error. Otherwise the least damaged tree counts.
	Grammars []*syntax.Grammar
	// Repair, if set, patches a text in which the grammar has found errors. It hides valid syntax
	// that the grammar lacks. It may also mend real errors, which it notes in the patch.
	Repair func(grammar *syntax.Grammar, patch *syntax.Patch)
	// Statements, if set, guesses where a text's top-level statements are, leaving no gaps. It is the
	// last resort when one error has swallowed much of a file. Repair's insertions are then left out.
	Statements func(text string) []syntax.Span
}

// parsedFile is the best that the grammars could make of a text.
type parsedFile struct {
	grammar *syntax.Grammar
	trees   []*syntax.Tree
	// damage measures the errors that are left in the trees.
	damage int
	// errors holds the offsets of some syntax errors, mended or not. The first of the file is among them.
	errors []int32
}

func newParsedFile(grammar *syntax.Grammar, tree *syntax.Tree) parsedFile {
	file := parsedFile{grammar: grammar, trees: []*syntax.Tree{tree}, damage: tree.Damage}
	if tree.Damage > 0 {
		file.errors = []int32{tree.FirstError}
	}
	return file
}

func (f parsedFile) roots() (roots []syntax.Node) {
	for _, tree := range f.trees {
		roots = append(roots, tree.Root())
	}
	return roots
}

func (f parsedFile) comments() []syntax.Span {
	if len(f.trees) == 1 {
		return f.trees[0].Comments
	}
	var comments []syntax.Span
	for _, tree := range f.trees {
		comments = append(comments, tree.Comments...)
	}
	slices.SortFunc(comments, func(a, b syntax.Span) int { return cmp.Compare(a.Start, b.Start) })
	return comments
}

func (s Syntax) parse(text string) (best parsedFile, err error) {
	for i, grammar := range s.Grammars {
		file, err := s.parseWith(grammar, text)
		if err != nil {
			return parsedFile{}, err
		}
		if i == 0 || file.damage < best.damage {
			best = file
		}
		if best.damage == 0 {
			break
		}
	}
	if s.Statements != nil && best.damage > len(text)/4 {
		return s.isolateErrors(best, text), nil
	}
	return best, nil
}

// parseWith parses a text as it is and, if that leaves errors, as it is repaired.
func (s Syntax) parseWith(grammar *syntax.Grammar, text string) (parsedFile, error) {
	tree, err := grammar.Parse(text)
	if err != nil {
		return parsedFile{}, err
	}
	plain := newParsedFile(grammar, tree)
	if tree.Damage == 0 {
		return plain, nil
	}
	patch := s.patch(grammar, text)
	if !patch.Changed() {
		return plain, nil
	}
	patched, err := patch.Parse(grammar)
	if err != nil {
		return plain, nil
	}
	mended := patch.Errors()
	helps := patched.Damage < tree.Damage || patched.Damage == tree.Damage && len(mended) > 0
	if !helps && !patch.IsEssential {
		return plain, nil
	}
	repaired := newParsedFile(grammar, patched)
	// Damage that starts with the text says only that the parser gave up.
	if len(mended) > 0 && patched.FirstError == patched.Root().Start() {
		repaired.errors = nil
	}
	repaired.errors = append(repaired.errors, mended...)
	return repaired, nil
}

func (s Syntax) patch(grammar *syntax.Grammar, text string) *syntax.Patch {
	patch := syntax.NewPatch(text)
	if s.Repair != nil {
		s.Repair(grammar, patch)
	}
	return patch
}

// maxIsolated bounds the work on a file that is in another language altogether.
const maxIsolated = 8

// isolateErrors gives the top-level statements that parse alone one tree, and each run of those that do not its own.
func (s Syntax) isolateErrors(whole parsedFile, text string) parsedFile {
	repaired := s.patch(whole.grammar, text).Text()
	broken := brokenRuns(whole.grammar, repaired, s.Statements(text))
	if len(broken) > maxIsolated {
		return whole
	}
	sound := syntax.NewPatch(text)
	sound.Overwrite(0, repaired)
	patches := []*syntax.Patch{sound}
	for _, run := range broken {
		sound.Blank(int(run.Start), int(run.End))
		alone := syntax.NewPatch(text)
		alone.Blank(0, len(text))
		alone.Overwrite(int(run.Start), repaired[run.Start:run.End])
		patches = append(patches, alone)
	}

	split := parsedFile{grammar: whole.grammar, damage: whole.damage, errors: whole.errors}
	for _, patch := range patches {
		tree, err := patch.Parse(whole.grammar)
		if err != nil {
			return whole
		}
		split.trees = append(split.trees, tree)
	}
	if len(broken) > 0 { // the parser may have blamed sound statements before it
		split.errors = []int32{max(slices.Min(whole.errors), broken[0].Start)}
	}
	return split
}

// brokenRuns joins the neighbouring statements that do not parse alone. It stops once there are too many runs.
func brokenRuns(grammar *syntax.Grammar, text string, statements []syntax.Span) (runs []syntax.Span) {
	for _, statement := range statements {
		tree, err := grammar.Parse(text[statement.Start:statement.End])
		if err == nil && tree.Damage == 0 {
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].End == statement.Start {
			runs[last].End = statement.End
			continue
		}
		runs = append(runs, statement)
		if len(runs) > maxIsolated {
			break
		}
	}
	return runs
}

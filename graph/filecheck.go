package graph

import (
	"sync"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// fileCheck looks for what the edits have broken in one file. It is for one goroutine.
type fileCheck struct {
	*comparer
	// before and after ask about the two versions of the checkout.
	before, after *Query
	// file is the version after the edits, and resolved has its edges.
	file     *lang.File
	resolved *describer
	// earlierAbsences returns the uses of names that did not exist in the earlier version either.
	earlierAbsences func() []unresolvedUse
}

// newFileCheck returns nil for a file that does not exist.
func newFileCheck(shared *comparer, path string) *fileCheck {
	c := &fileCheck{comparer: shared, before: shared.earlier.Query(), after: shared.index.Query()}
	c.resolved = c.after.resolved(path)
	if c.resolved == nil {
		return nil
	}
	c.file = c.resolved.file
	c.earlierAbsences = sync.OnceValue(func() []unresolvedUse { return c.before.absentNames(path) })
	return c
}

// isNewlyDamaged reports a file that is being typed in. One that never parsed in full, as
// with syntax newer than the grammar, is as good as it was.
func (c *fileCheck) isNewlyDamaged(path string) bool {
	c.after.resolved(path) // File knows of a failure to resolve only once that has been tried
	was, now := c.before.File(path), c.after.File(path)
	hasNewSyntaxError := now.SyntaxErrorLine != 0 && was.SyntaxErrorLine == 0
	return now.Skipped != "" || hasNewSyntaxError
}

// reportUnlessExcused allows for a file that is being typed in, and for code that says it is wrong on purpose.
func (c *fileCheck) reportUnlessExcused(f fault, certainty lang.Certainty) {
	if c.isNewlyDamaged(f.Symbol.Path) {
		return
	}
	isExcused := c.file.IsSuppressed(f.offset) || c.file.IsSample()
	switch {
	case !isExcused:
		c.report(f.Break, certainty)
	case c.editStateOf(f.scope) == untouched: // the excuse is older than this fault, so it was about something else
		c.report(f.Break, min(certainty, lang.Probable))
	}
}

// editState is what the edits have done to a function or a class.
type editState int

const (
	untouched editState = iota
	edited
	newlyWritten
)

// editStateOf takes a scope of the version after the edits. In a changed file, all that is outside
// functions and classes counts as edited.
func (c *Comparison) editStateOf(scope *Symbol) editState {
	if !c.isChanged(scope.Path) {
		return untouched
	}
	was := c.earlier.Query().Counterpart(scope)
	if was == nil {
		return newlyWritten
	}
	if scope.id == facts.Module {
		return edited
	}
	// Of a name that is declared several times, both versions must be judged by the same declaration.
	now := c.index.Query().Counterpart(scope)
	if now != nil && was.hasSameText(now) {
		return untouched
	}
	return edited
}

// scopeSymbol returns the named function or class around an offset, or the module.
func (d *describer) scopeSymbol(offset int32) *Symbol { return newSymbol(d.file, d.namedScope(offset)) }

func (d *describer) namedScope(offset int32) facts.DeclID {
	id := d.scopeAt(offset)
	for id > facts.Module && d.file.Decls[id].Name == 0 {
		id = d.file.Decls[id].Parent
	}
	return id
}

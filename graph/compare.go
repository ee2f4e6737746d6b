package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"xfile/graph/internal/infer"
	"xfile/internal/facts"
	"xfile/internal/lang/all"
)

// Comparison is what some edits have done.
type Comparison struct {
	// Alterations are sorted by path.
	Alterations []Alteration
	// Breaks are the uses that fitted before, or are new, and now certainly do not fit.
	Breaks []Break
	// Doubts are the uses of something that is gone, and that code which cannot be seen may now supply.
	Doubts []Break

	after  *Index
	before *Snapshot
}

// Break is a use that does not fit.
type Break struct {
	// Path and Range locate the name that is used, and From is the function or class around it.
	Path  string
	Range Range
	From  string
	// Symbol is what a call does not fit or, if it IsGone, what the name meant before.
	Symbol *Symbol
	IsGone bool
	// Constructor is set if Symbol is a class that has one.
	Constructor *Symbol
	Reason      string
}

func (b Break) String() string { return fmt.Sprintf("%s:%d: %s", b.Path, b.Range.Start.Line, b.Reason) }

// Compare finds what the index's snapshot has changed and broken. undo lists the changes,
// made by Edit and Remove, that lead back to the earlier version. If pause is not nil, it is
// called between steps, from several goroutines; blocking in it slows the work down.
func (x *Index) Compare(ctx context.Context, pause func(), undo ...Change) (*Comparison, error) {
	var paths []string
	for _, change := range undo {
		paths = append(paths, change.path)
	}
	slices.Sort(paths)
	c := &comparer{Comparison: Comparison{after: x, before: x.snapshot.With(undo...)}, changed: slices.Compact(paths)}
	c.Alterations = Alterations(c.before.Query(), x.Query(), c.changed)
	if len(undo) == 0 {
		return &c.Comparison, nil
	}
	inParallel(len(x.files), 2, func(i int) {
		// If all that a file rests on was the same before, nothing in it has changed its meaning.
		isAffected := ctx.Err() == nil && c.before.carryOver(x.results[i]) == nil
		if isAffected {
			c.examine(x.files[i])
		}
		if pause != nil && (isAffected || i%filesPerStep == 0) {
			pause()
		}
	})
	for _, list := range [][]Break{c.Breaks, c.Doubts} {
		slices.SortFunc(list, func(a, b Break) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Column-b.Range.Start.Column)
		})
	}
	return &c.Comparison, cmp.Or(ctx.Err(), c.failure)
}

// filesPerStep is how many unaffected files count as one step of a comparison.
const filesPerStep = 128

type comparer struct {
	changed []string

	mu      sync.Mutex // guards failure, and the Breaks and Doubts
	failure error
	Comparison
}

func (c *comparer) examine(path string) {
	defer func() {
		if cause := recover(); cause != nil { // it would end the process, from this goroutine
			c.mu.Lock()
			defer c.mu.Unlock()
			c.failure = fmt.Errorf("checking %s failed: %v", path, cause)
		}
	}()
	before, after := c.before.Query(), c.after.Query()
	breaks, _ := after.misfits(path, c.after)
	if len(breaks) > 0 {
		earlier, _ := before.misfits(path, nil)
		breaks = slices.DeleteFunc(breaks, func(b Break) bool {
			i := slices.IndexFunc(earlier, func(old Break) bool { return old.From == b.From && old.Reason == b.Reason })
			if i >= 0 {
				earlier = slices.Delete(earlier, i, i+1)
			}
			return i >= 0 || c.isNewlyDamaged(b.Symbol.Path, before, after)
		})
	}
	gone, doubts := c.orphans(path, before, after)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Breaks, c.Doubts = slices.Concat(c.Breaks, breaks, gone), append(c.Doubts, doubts...)
}

// isNewlyDamaged reports a file that is being typed in. One that never parsed in full, as
// with syntax newer than the grammar, is as good as it was.
func (c *comparer) isNewlyDamaged(path string, before, after *Query) bool {
	after.resolved(path) // which may fail
	now, was := after.File(path), before.File(path)
	return now.Skipped != "" || now.SyntaxErrorLine != 0 && was.SyntaxErrorLine == 0
}

// Misfits returns the calls in a file that certainly fail because of their arguments, and
// the number of calls about which it could be sure either way.
func (x *Index) Misfits(path string) (misfits []Break, checked int) {
	return x.Query().misfits(path, x)
}

// misfits also reports, without an index, the calls that only an override would take.
func (q *Query) misfits(path string, index *Index) (misfits []Break, checked int) {
	d := q.resolved(path)
	if d == nil {
		return nil, 0
	}
	errorLine := q.File(path).SyntaxErrorLine
	q.withEngine(func(e *infer.Engine) {
		checked = e.Misfits(d.file, func(m infer.Misfit) {
			start, end := d.file.Span(m.At)
			b := Break{Path: path, Range: rangeIn(d.file, start, end), From: d.enclosing(start), Symbol: newSymbol(m.File, m.Decl)}
			if index != nil && m.File.Decls[m.Decl].Is(facts.Placeholder) && index.overrideFits(b.Symbol, m, 0) {
				return
			}
			for _, e := range d.edges {
				if e.link == infer.Constructs && e.from == int32(m.At) {
					b.Constructor = d.target(e)
				}
			}
			// Near a syntax error, the arguments may not all have been read.
			if b.Reason = cmp.Or(b.Symbol.QualifiedName, b.Symbol.Path) + " " + m.Reason; errorLine == 0 || b.Range.Start.Line < errorLine-maxCallLines {
				misfits = append(misfits, b)
			}
		})
	})
	return misfits, checked
}

const maxCallLines = 20

func (x *Index) overrideFits(method *Symbol, m infer.Misfit, depth int) bool {
	return depth < maxSubclassDepth && slices.ContainsFunc(x.Users(method), func(use Relationship) bool {
		if use.Type != Override {
			return false
		}
		override := x.Query().Lookup(use.Path, use.From)
		return override != nil && (m.WouldFit(override.file, override.id) || x.overrideFits(override, m, depth+1))
	})
}

// RunnableTest returns a shell command, for the checkout's root, that runs the tests around a
// declaration of a test file, or "" if there is none.
func RunnableTest(path, qualifiedName string) string {
	if language, _ := all.For(path); language != nil {
		return language.Rules().Edits.RunnableTest(path, qualifiedName)
	}
	return ""
}

// FormerUsers returns, for a declaration that is no longer under its name, the methods that
// still bear the name in what were its subclasses, and the strings that still spell its path.
func (c *Comparison) FormerUsers(was *Symbol) (overrides, mentions []Relationship) {
	after := c.after.Query()
	class, isMember := strings.CutSuffix(was.QualifiedName, "."+was.Name)
	if owner := after.Lookup(was.Path, class); isMember && owner != nil && was.Kind == "method" {
		for _, use := range c.after.Users(owner) {
			if method := after.Lookup(use.Path, use.From+"."+was.Name); use.Type == Inheritance && method != nil && method.QualifiedName == use.From+"."+was.Name {
				overrides = append(overrides, Relationship{Type: Override, Path: method.Path, Range: method.NameRange, From: method.QualifiedName, Target: was})
			}
		}
	}
	return overrides, c.after.mentions(c.before.Query(), was)
}

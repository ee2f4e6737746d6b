package graph

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"xfile/internal/code/checks"
	"xfile/internal/code/lang"
)

// Comparison is what some edits have done.
type Comparison struct {
	// Alterations are sorted by path.
	Alterations []Alteration
	// Breaks are the uses that fitted before, or are new, and now certainly do not fit.
	Breaks []Break
	// Doubts are those that probably do not fit, such as a use of something that is gone but that unseen code may supply.
	Doubts []Break

	after   *Index
	before  *Snapshot
	changed []string
	// unverified are the new uses of names that only something unread could supply.
	unverified []Break
}

// Break is a use that does not fit.
type Break struct {
	Kind BreakKind
	// Path and Range locate the name that is used, and From is the function or class around it.
	Path  string
	Range Range
	From  string
	// Symbol is what the use does not fit or, if it IsGone, what the name meant before. For a
	// name that never existed, it is the class or the module that lacks it.
	Symbol *Symbol
	IsGone bool
	// Constructor is set if Symbol is a class that has one.
	Constructor *Symbol
	Reason      string

	isApproximate bool
}

// BreakKind is the rule that a use breaks.
type BreakKind string

// The kinds of break.
const (
	RemovedName      BreakKind = "removed_name"
	UnknownName      BreakKind = "unknown_name"
	WrongArguments   BreakKind = "wrong_arguments"
	ResultCount                = BreakKind(checks.ResultCount)
	NotAwaited                 = BreakKind(checks.NotAwaited)
	MissingField               = BreakKind(checks.MissingField)
	MissingMethod              = BreakKind(checks.MissingMethod)
	OverrideMismatch           = BreakKind(checks.OverrideMismatch)
	TypeMismatch               = BreakKind(checks.TypeMismatch)
)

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
	c := &comparer{Comparison: Comparison{after: x, before: x.snapshot.With(undo...), changed: slices.Compact(paths)}}
	c.changedOthers = withoutSources(c.changed)
	c.Alterations = Alterations(c.before.Query(), x.Query(), c.changed)
	if len(undo) == 0 {
		return &c.Comparison, nil
	}
	holders := c.holdersOfAlteredTypes()
	inParallel(len(x.files), 2, func(i int) {
		// If all that a file rests on was the same before, nothing in it has changed its meaning.
		meaningsChanged := ctx.Err() == nil && c.before.carryOver(x.results[i]) == nil
		isAffected := meaningsChanged || ctx.Err() == nil && holders[x.files[i]]
		if isAffected {
			c.examine(x.files[i], meaningsChanged)
		}
		if pause != nil && (isAffected || i%filesPerStep == 0) {
			pause()
		}
	})
	c.checkFormerOverrides()
	c.dropDoubtsThatAreBreaks()
	c.checkDeletedAssets()
	for _, list := range [][]Break{c.Breaks, c.Doubts, c.unverified} {
		slices.SortFunc(list, func(a, b Break) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Column-b.Range.Start.Column,
				cmp.Compare(a.Reason, b.Reason))
		})
	}
	return &c.Comparison, cmp.Or(ctx.Err(), c.failure)
}

func (c *Comparison) dropDoubtsThatAreBreaks() {
	type place struct {
		path string
		at   Range
	}
	broken := map[place]bool{}
	for _, b := range c.Breaks {
		broken[place{b.Path, b.Range}] = true
	}
	c.Doubts = slices.DeleteFunc(c.Doubts, func(b Break) bool { return broken[place{b.Path, b.Range}] })
}

func (c *Comparison) isChanged(path string) bool {
	_, found := slices.BinarySearch(c.changed, path)
	return found
}

// filesPerStep is how many unaffected files count as one step of a comparison.
const filesPerStep = 128

type comparer struct {
	// changedOthers are the changed files that are no source.
	changedOthers []string
	spellings     sync.Map // name → *spellings

	mu      sync.Mutex // guards failure, and the lists of breaks
	failure error
	Comparison
}

// examine looks for what has broken in one file. Without meaningsChanged, all its names mean what they did.
func (c *comparer) examine(path string, meaningsChanged bool) {
	defer func() {
		if cause := recover(); cause != nil { // it would end the process, from this goroutine
			c.mu.Lock()
			defer c.mu.Unlock()
			c.failure = fmt.Errorf("checking %s failed: %v", path, cause)
		}
	}()
	x := &examination{comparer: c, path: path, before: c.before.Query(), after: c.after.Query()}
	if x.now = x.after.resolved(path); x.now == nil {
		return
	}
	x.earlierUnknown = sync.OnceValue(x.findEarlierUnknown)
	x.checkDiagnostics()
	if meaningsChanged {
		x.checkArguments()
		x.checkNames()
	}
}

// examination is the comparison of one file.
type examination struct {
	*comparer
	path          string
	before, after *Query
	now           *describer
	// earlierUnknown returns the names that the earlier version used, and that did not exist then.
	earlierUnknown func() []unknownName
}

// breakAt starts a Break at a span of the file.
func (x *examination) breakAt(kind BreakKind, start, end int32) Break {
	return Break{Kind: kind, Path: x.path, Range: rangeIn(x.now.file, start, end), From: x.now.enclosing(start)}
}

func (c *comparer) add(b Break, certainty lang.Certainty) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch certainty {
	case lang.Certain:
		c.Breaks = append(c.Breaks, b)
	case lang.Probable:
		c.Doubts = append(c.Doubts, b)
	case lang.Unseen:
		c.unverified = append(c.unverified, b)
	}
}

// withoutEarlier returns the faults that the earlier version did not have too. Those in the same
// declaration are paired first; the rest may have moved, or their function may have been renamed.
func withoutEarlier[Fault any](now, earlier []Fault, describe func(Fault) (from, what string)) []Fault {
	for _, anywhere := range []bool{false, true} {
		keyOf := func(fault Fault) [2]string {
			from, what := describe(fault)
			if anywhere {
				from = ""
			}
			return [2]string{from, what}
		}
		unpaired := map[[2]string][]Fault{}
		for _, fault := range earlier {
			unpaired[keyOf(fault)] = append(unpaired[keyOf(fault)], fault)
		}
		now = slices.DeleteFunc(now, func(fault Fault) bool {
			twins := unpaired[keyOf(fault)]
			unpaired[keyOf(fault)] = twins[min(1, len(twins)):]
			return len(twins) > 0
		})
		earlier = slices.Concat(slices.Collect(maps.Values(unpaired))...)
	}
	return now
}

// isNewlyDamaged reports a file that is being typed in. One that never parsed in full, as
// with syntax newer than the grammar, is as good as it was.
func (x *examination) isNewlyDamaged(path string) bool {
	x.after.resolved(path) // which may fail
	now, was := x.after.File(path), x.before.File(path)
	return now.Skipped != "" || now.SyntaxErrorLine != 0 && was.SyntaxErrorLine == 0
}

// FormerUsers returns, for a declaration that is no longer under its name, the methods that
// still bear the name in what were its subclasses, and the strings that still spell its path.
func (c *Comparison) FormerUsers(was *Symbol) (overrides, mentions []Relationship) {
	return c.formerOverrides(was), c.after.mentions(c.before.Query(), was)
}

func (c *Comparison) formerOverrides(was *Symbol) (overrides []Relationship) {
	after := c.after.Query()
	owner := after.Lookup(was.Path, was.ownerName())
	if owner == nil || was.Kind != "method" || !was.file.Language.CanOverride(was.Name) {
		return nil
	}
	for _, subclass := range c.after.subclasses(owner) {
		name := subclass.QualifiedName + "." + was.Name
		if method := after.Lookup(subclass.Path, name); method != nil && method.QualifiedName == name {
			overrides = append(overrides, Relationship{Type: Override, Path: method.Path, Range: method.NameRange, From: name, Target: was})
		}
	}
	return overrides
}

package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"xfile/internal/base/lists"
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

	// index has the code after the edits, and earlier the code before them.
	index   *Index
	earlier *Snapshot
	// changed has the paths at which the two differ, sorted.
	changed []string
	// unverified are the new uses of names that only something unread could supply.
	unverified []Break
	// limits are the places at which a limit cut the comparison short.
	limits []Unseen
}

// Compare finds what the index's snapshot has changed and broken. undo lists the changes,
// made by Edit and Remove, that lead back to the earlier version. If pause is not nil, it is
// called between steps, from several goroutines; blocking in it slows the work down.
func (x *Index) Compare(ctx context.Context, pause func(), undo ...Change) (*Comparison, error) {
	paths := lists.Map(undo, Change.Path)
	slices.Sort(paths)
	result := &Comparison{index: x, earlier: x.snapshot.With(undo...), changed: slices.Compact(paths)}
	if len(undo) == 0 {
		return result, nil
	}
	result.Alterations = Alterations(result.earlier.Query(), x.Query(), result.changed)

	c := newComparer(result)
	c.checkAffectedFiles(ctx, pause)
	// These two kinds of use have no edge that could lead to their files.
	c.checkFormerOverrides()
	c.checkDeletedAssets()

	result.dropDoubtsThatAreBreaks()
	sortBreaks(result.Breaks)
	sortBreaks(result.Doubts)
	sortBreaks(result.unverified)
	return result, cmp.Or(ctx.Err(), c.failure)
}

func (c *Comparison) isChanged(path string) bool {
	_, found := slices.BinarySearch(c.changed, path)
	return found
}

func (c *Comparison) dropDoubtsThatAreBreaks() {
	broken := map[breakPlace]bool{}
	for _, b := range c.Breaks {
		broken[b.place()] = true
	}
	c.Doubts = slices.DeleteFunc(c.Doubts, func(b Break) bool { return broken[b.place()] })
}

// comparer fills in a Comparison. The checks of all files share it, and run side by side.
type comparer struct {
	*Comparison
	// changedNonSources are the changed files in no language: project files and assets.
	changedNonSources []string
	// history says what the alterations mean for the faults of the earlier version.
	history func() *subjectHistory
	// surveys caches survey, by name.
	surveys sync.Map

	mu      sync.Mutex // guards failure, and the Comparison's lists of breaks and limits
	failure error
}

func newComparer(result *Comparison) *comparer {
	return &comparer{
		Comparison:        result,
		changedNonSources: withoutSources(result.changed),
		history:           sync.OnceValue(func() *subjectHistory { return newSubjectHistory(result.Alterations) }),
	}
}

// filesPerStep is how many unaffected files count as one step of a comparison.
const filesPerStep = 128

// checkAffectedFiles checks each file in which the edits can have broken something.
func (c *comparer) checkAffectedFiles(ctx context.Context, pause func()) {
	files := c.index.files
	mayHoldAlteredType := c.filesWithAlteredTypes()
	inParallel(len(files), 2, func(i int) {
		if ctx.Err() != nil {
			return
		}
		// If all that a file rests on was the same before, each of its names means what it did.
		namesMayDiffer := c.earlier.carryOver(c.index.results[i]) == nil
		isAffected := namesMayDiffer || mayHoldAlteredType[files[i]]
		if isAffected {
			c.checkFile(files[i], namesMayDiffer)
		}
		if pause != nil && (isAffected || i%filesPerStep == 0) {
			pause()
		}
	})
}

// checkFile runs the checks of one file. Each reports only what the earlier version did not have too.
func (c *comparer) checkFile(path string, namesMayDiffer bool) {
	defer c.recoverFromCheck(path)
	check := newFileCheck(c, path)
	if check == nil {
		return
	}
	check.checkDiagnostics()
	if namesMayDiffer {
		check.checkArguments()
		check.checkNames()
	}
}

// recoverFromCheck turns a panic into the comparison's error. On a worker's goroutine it would end the process.
func (c *comparer) recoverFromCheck(path string) {
	cause := recover()
	if cause == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failure = fmt.Errorf("checking %s failed: %v", path, cause)
}

// report files a break by how certain it is. One that is lang.Unfounded is dropped.
func (c *comparer) report(b Break, certainty lang.Certainty) {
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

// subclassesOf returns a class's subclasses, and whether those are all. If not, Unseen will say so.
func (c *comparer) subclassesOf(class *Symbol) (subclasses []*Symbol, isComplete bool) {
	subclasses = c.index.subclasses(class)
	if len(subclasses) < maxSubclasses {
		return subclasses, true
	}
	reason := fmt.Sprintf("the search for subclasses of %s stops after %d", class.QualifiedName, maxSubclasses)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limits = append(c.limits, Unseen{Kind: Unread, Path: class.Path, Line: class.NameRange.Start.Line, Reason: reason})
	return subclasses, false
}

// maySubclass reports whether a test holds of any subclass of a class, or may hold of one past the limit.
func (c *comparer) maySubclass(class *Symbol, test func(subclass *Symbol) bool) bool {
	subclasses, isComplete := c.subclassesOf(class)
	return !isComplete || slices.ContainsFunc(subclasses, test)
}

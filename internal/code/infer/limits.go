package infer

// Limits on evaluation. What lies beyond them is unknown.
const (
	maxDepth         = 600 // memoised evaluations within each other
	maxNesting       = 150 // other recursion
	stepsPerQuestion = 20_000
	stepsPerFile     = 3_000_000
	// stepsOnceExhausted is what a question gets once its file's steps are spent: enough to follow an import.
	stepsOnceExhausted = 50
	// Every file of a chain of re-exports or base classes follows it again, so these bound the cost of each.
	maxChain     = 128
	maxAncestors = 200
)

// The values of cycleDepth that are no depth.
const (
	// settled marks a result that rests on nothing unfinished.
	settled = maxDepth + 1
	// cutShort marks one that a limit has stopped. It is below every depth, so it holds until the question ends.
	cutShort = 0
)

// progress tracks how much work has been done, and how far its results can be trusted.
type progress struct {
	steps, stepLimit int
	// These count what is under way: memoised evaluations, other recursion, and links of a chain.
	depth, nesting, links int

	// cycleDepth is the depth of the outermost unfinished evaluation that the current one has run into.
	cycleDepth int
	// provisional undoes the memo entries that rest on an unfinished evaluation.
	provisional []func()
	// doubtful is set once any evaluation has run into itself or a limit.
	doubtful bool
	// approximate is set once the current evaluation has left out something that it could not
	// follow. Its result then leads to right declarations, but the value may also be something else.
	approximate bool
}

func (p *progress) renewAllowance() {
	p.doubtful = p.Doubtful()
	p.depth = 0
	p.cycleDepth = settled
	p.approximate = false
	p.stepLimit = p.steps + stepsPerQuestion
	if p.Exhausted() {
		p.stepLimit = p.steps + stepsOnceExhausted
	}
}

// Doubtful reports that an answer so far has met a cycle or a limit. Only then can it depend on
// which of the file's other references were resolved before it.
func (p *progress) Doubtful() bool { return p.doubtful || !p.IsSettled() }

// Exhausted reports that the file's allowance of work is spent.
func (p *progress) Exhausted() bool { return p.steps > stepsPerFile }

// IsSettled reports that the current question has met no cycle and no limit.
func (p *progress) IsSettled() bool { return p.cycleDepth == settled }

// IsApproximate reports that the current question has left out something that it could not follow.
func (p *progress) IsApproximate() bool { return p.approximate }

// IsExact reports that the answer to the current question is fit to base a diagnostic on.
func (p *progress) IsExact() bool { return p.IsSettled() && !p.approximate }

// MarkApproximate notes that the current evaluation leaves something out.
func (p *progress) MarkApproximate() { p.approximate = true }

// KeepingPrecision runs a side question, whose approximations do not count against the current one.
func (p *progress) KeepingPrecision(ask func()) {
	wasApproximate := p.approximate
	ask()
	p.approximate = wasApproximate
}

// Needed passes on a part that a type is put together from. If it is unknown, the whole is approximate.
func (p *progress) Needed(part *Type) *Type {
	if part == nil {
		p.approximate = true
	}
	return part
}

// step accounts for some work, and reports whether more may follow.
func (p *progress) step() bool {
	p.steps++
	if p.steps > p.stepLimit {
		p.cycleDepth = cutShort
		return false
	}
	return true
}

// Descend accounts for a step of a recursion that no memo guards. If it reports true, Ascend must follow.
func (p *progress) Descend() bool {
	if !p.step() || p.nesting >= maxNesting {
		p.cycleDepth = cutShort
		return false
	}
	p.nesting++
	return true
}

// Ascend ends what Descend began.
func (p *progress) Ascend() { p.nesting-- }

// endsSearch reports whether a search for a name stops at this place. One that a limit has cut
// short might have found the name here, so the next place to look would give a wrong answer.
func (p *progress) endsSearch(found []Meaning) bool {
	return len(found) > 0 || p.cycleDepth == cutShort
}

// followLink takes one link in a chain of re-exports or base classes, unless that has grown too long.
func followLink[V any](e *Engine, follow func() V) (value V) {
	if e.links >= maxChain {
		e.cycleDepth = cutShort
		return value
	}
	e.links++
	value = follow()
	e.links--
	return value
}

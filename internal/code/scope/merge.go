package scope

import "xfile/internal/code/facts"

// This file has a Binder's flowRules: a variable holds the union of the values that can reach it.

func (b *Binder) narrow(n Narrowing) {
	test, ok := b.singleOutcome(n.outcomes)
	if !ok {
		return
	}
	if v := b.Place(n.subject); v != nil {
		b.Refine(v, b.file.Guard(n.subject, test.test, test.passed))
	}
}

// singleOutcome turns "an instance of A, or of B" into one test for both classes. It gives up on
// other alternatives: merge could not tell their union from an assigned value, and would keep it.
func (b *Binder) singleOutcome(alternatives []outcome) (outcome, bool) {
	if len(alternatives) == 1 {
		return alternatives[0], true
	}
	var classes facts.ExprID
	for _, o := range alternatives {
		test := b.file.Exprs[o.test]
		if test.Op != facts.OpIsInstance || !o.passed {
			return outcome{}, false
		}
		classes = b.file.Union(classes, facts.ExprID(test.A))
	}
	return outcome{b.file.Add(facts.Expr{Op: facts.OpIsInstance, A: int32(classes)}), true}, true
}

// merger gathers what the paths into a Join leave in one variable.
type merger struct {
	variable *Variable
	// narrowed holds the values from the paths that only learned the old value's class, and others the rest.
	narrowed, others facts.ExprID
	since            int32
	// paths counts those that changed the variable, and lastPath numbers the latest of them.
	paths, lastPath int
	// keepsOld is set if some path leaves the old value without a class, and unknown if one leaves nothing.
	keepsOld, unknown bool
}

func (b *Binder) merge(_ Point, branches []Branch) {
	var mergers []merger
	positions := map[*Variable]int{}
	paths := 0
	for _, branch := range branches {
		if branch.stopped {
			continue
		}
		paths++
		for _, c := range branch.changes {
			i, known := positions[c.variable]
			if !known {
				i = len(mergers)
				positions[c.variable] = i
				mergers = append(mergers, merger{variable: c.variable, since: c.state.since})
			}
			b.addPath(&mergers[i], paths, c.state)
		}
	}
	for _, m := range mergers {
		b.set(m.variable, b.merged(m, paths))
	}
}

func (b *Binder) addPath(m *merger, path int, left state) {
	if m.lastPath == path { // a branch lists a variable once for each change, always with its final state
		return
	}
	m.lastPath = path
	m.paths++
	m.since = min(m.since, left.since)
	m.unknown = m.unknown || left.value == 0

	isAssigned := left.since > m.variable.since
	if !isAssigned && b.provesClass(left.value) {
		m.narrowed = b.file.Union(m.narrowed, left.value)
		return
	}
	m.others = b.file.Union(m.others, left.value)
	m.keepsOld = m.keepsOld || !isAssigned
}

// merged returns a variable's state where some number of paths meet.
func (b *Binder) merged(m merger, paths int) state {
	v := m.variable
	// The old value includes whatever it was narrowed to.
	oldReaches := m.paths < paths || m.keepsOld && m.narrowed != 0
	isUnknown := m.unknown || oldReaches && v.value == 0
	switch {
	case isUnknown && !v.isDeclared(): // on a path that says nothing about it, a name from outside can hold anything
		return state{}
	case oldReaches:
		return state{b.file.Union(v.value, m.others), min(m.since, v.since)}
	}
	return state{b.file.Union(m.narrowed, m.others), m.since}
}

// provesClass reports a value that has passed a test of its class.
func (b *Binder) provesClass(value facts.ExprID) bool {
	guard := b.file.Exprs[value]
	if guard.Op != facts.OpGuard || guard.Flags&facts.Negated != 0 {
		return false
	}
	test := b.file.Exprs[guard.B].Op
	return test == facts.OpIsInstance || test == facts.OpSatisfies
}

func (b *Binder) widen(assignment change) {
	v := assignment.variable
	if !v.isDeclared() {
		b.set(v, state{})
		return
	}
	b.set(v, state{b.file.Union(v.value, assignment.state.value), v.since})
	b.forgetMembers(v)
}

// repeat lets what the loop assigns reach the reads at its top.
func (b *Binder) repeat(body func()) {
	start, firstRead, entered := b.Here(), len(b.reads), b.clock
	b.loops++
	body()
	b.loops--

	assignments := b.history[start.history:]
	if len(assignments) == 0 {
		return
	}
	assigned := map[*Variable]facts.ExprID{}
	for _, c := range assignments {
		assigned[c.variable] = b.file.Union(assigned[c.variable], c.state.value)
	}
	for _, r := range b.reads[firstRead:] {
		later := assigned[r.variable]
		if later == 0 || r.since > entered { // the loop assigns it again on every path to the read
			continue
		}
		// A narrowed value gets the later ones through the read that it narrows.
		value := facts.ExprID(b.file.Exprs[r.expr].A)
		if b.file.Exprs[value].Op != facts.OpGuard {
			b.bindRead(r, b.file.Union(value, later))
		}
	}
}

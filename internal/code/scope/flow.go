package scope

import "xfile/internal/code/facts"

// state is what a variable holds at the point that the walk has reached.
type state struct {
	value facts.ExprID
	// since is the clock at the last assignment that every path has passed.
	since int32
}

type change struct {
	variable *Variable
	state    state
}

type suspended struct {
	// Unreachable is set after a statement that does not continue.
	Unreachable bool
	loops       int
	// trail holds each changed variable's earlier state, to undo a branch.
	trail []change
	// history holds every assignment, on whichever branch.
	history []change
}

type flow struct {
	suspended
	clock int32
}

func (f *flow) suspend() suspended {
	outer := f.suspended
	f.suspended = suspended{}
	return outer
}

func (f *flow) resume(outer suspended) { f.suspended = outer }

func (f *flow) set(v *Variable, s state) {
	f.trail = append(f.trail, change{v, v.state})
	v.state = s
}

func (f *flow) assign(v *Variable, value facts.ExprID) {
	f.clock++
	f.set(v, state{value, f.clock})
	f.history = append(f.history, change{v, v.state})
	f.forgetMembers(v)
}

func (f *flow) forgetMembers(v *Variable) {
	for _, member := range v.members {
		if member.value != 0 {
			f.set(member, state{})
			f.forgetMembers(member)
		}
	}
}

// Value returns what the variable holds at this point, or 0.
func (v *Variable) Value() facts.ExprID { return v.value }

// Refine changes what a variable is known to hold, without assigning to it.
func (f *flow) Refine(v *Variable, value facts.ExprID) {
	if v != nil {
		f.set(v, state{value, v.since})
	}
}

// Point is a place in the flow to which the walk can return.
type Point struct {
	trail, history, reads int
	clock                 int32
	unreachable           bool
}

// Branch is the effect of one path from a Point.
type Branch struct {
	changes     []change
	Unreachable bool
}

// Here returns the point that the walk has reached.
func (b *Binder) Here() Point {
	return Point{len(b.trail), len(b.history), len(b.reads), b.clock, b.Unreachable}
}

// Since returns the path from p to here, as a branch for Join.
func (b *Binder) Since(p Point) Branch {
	branch := Branch{Unreachable: b.Unreachable}
	for _, c := range b.trail[p.trail:] {
		branch.changes = append(branch.changes, change{c.variable, c.variable.state})
	}
	return branch
}

// Rewind undoes everything since p, and returns it as a branch for Join.
func (b *Binder) Rewind(p Point) Branch {
	branch := b.Since(p)
	b.undo(p)
	return branch
}

func (b *Binder) undo(p Point) {
	for i := len(b.trail) - 1; i >= p.trail; i-- {
		b.trail[i].variable.state = b.trail[i].state
	}
	b.trail, b.Unreachable = b.trail[:p.trail], p.unreachable
}

// merge gathers what the paths into a Join leave in one variable.
type merge struct {
	state
	// narrowed holds the paths that only learned the old value's class.
	narrowed        facts.ExprID
	paths, lastPath int
	// wide is set if some path leaves the old value without a class, and lost if one leaves nothing.
	wide, lost bool
}

// Join continues after branches that all began at the current point.
func (b *Binder) Join(branches ...Branch) {
	var order []*Variable
	var merges map[*Variable]*merge
	live := 0
	for _, branch := range branches {
		if branch.Unreachable {
			continue
		}
		live++
		for _, c := range branch.changes {
			m := merges[c.variable]
			if m == nil {
				if merges == nil {
					merges = map[*Variable]*merge{}
				}
				m = &merge{state: state{since: c.state.since}}
				merges[c.variable], order = m, append(order, c.variable)
			}
			if m.lastPath != live {
				m.paths, m.lastPath = m.paths+1, live
				b.addPath(m, c)
			}
		}
	}
	b.Unreachable = live == 0
	for _, v := range order {
		m := merges[v]
		if m.paths < live || m.wide && m.narrowed != 0 {
			m.state, m.lost = state{b.Union(v.value, m.value), min(m.since, v.since)}, m.lost || v.value == 0
		} else {
			m.value = b.Union(m.narrowed, m.value)
		}
		// On a path that says nothing about it, a name from outside can hold anything.
		if m.lost && len(v.Decls) == 0 {
			m.state = state{}
		}
		b.set(v, m.state)
	}
}

func (b *Binder) addPath(m *merge, c change) {
	assigned := c.state.since > c.variable.since
	m.since, m.lost = min(m.since, c.state.since), m.lost || c.state.value == 0
	if b.provesClass(c.state.value) && !assigned {
		m.narrowed = b.Union(m.narrowed, c.state.value)
		return
	}
	m.value, m.wide = b.Union(m.value, c.state.value), m.wide || !assigned
}

// provesClass reports a value that has passed a test of its class.
func (b *Binder) provesClass(value facts.ExprID) bool {
	guard := b.Exprs[value]
	if guard.Op != facts.OpGuard || guard.Flags&facts.Negated != 0 {
		return false
	}
	test := b.Exprs[guard.B].Op
	return test == facts.OpIsInstance || test == facts.OpSatisfies
}

// Interrupted makes the state that of a run which stopped anywhere between from and
// until, as in an exception handler. The walk must have been rewound to from.
func (b *Binder) Interrupted(from, until Point) {
	for _, c := range b.history[from.history:until.history] {
		if v := c.variable; len(v.Decls) == 0 {
			b.set(v, state{})
		} else {
			b.set(v, state{b.Union(v.value, c.state.value), v.since})
			b.forgetMembers(v)
		}
	}
}

// BeginLoop starts a part that may run any number of times.
func (b *Binder) BeginLoop() Point {
	b.loops++
	return b.Here()
}

// EndLoop lets what the loop assigns reach the reads at its top, and what follows it.
func (b *Binder) EndLoop(start Point) {
	b.loops--
	end := b.Here()
	if end.history > start.history {
		assigned := map[*Variable]facts.ExprID{}
		for _, c := range b.history[start.history:] {
			assigned[c.variable] = b.Union(assigned[c.variable], c.state.value)
		}
		for _, r := range b.reads[start.reads:] {
			x := b.Exprs[r.expr]
			// A narrowed value gets them through the read that it narrows.
			if value := assigned[r.variable]; value != 0 && r.since <= start.clock && !b.narrowedIn(x) {
				both := b.Union(facts.ExprID(x.A), value)
				b.Exprs[r.expr].A = int32(both)
			}
		}
	}
	b.Rewind(start)
	b.Interrupted(start, end)
}

func (b *Binder) narrowedIn(x facts.Expr) bool {
	return b.Exprs[x.A].Op == facts.OpGuard
}

package scope

import (
	"slices"

	"xfile/internal/code/facts"
)

// Flow knows what each variable holds at the point that the walk has reached. The walk
// visits one path at a time: it notes a Point, walks a branch, rewinds, and in the end
// joins the branches.
type Flow struct {
	file  *facts.Builder
	rules flowRules

	activation
	// clock counts the assignments so far.
	clock int32
	// latest is the last name or member that was read, which lets a.b find what is known of it.
	latest reference
}

// flowRules are the few things in which the ways to bind names differ.
type flowRules interface {
	// variableOf returns the variable that follows a name or a chain of members, or nil. It changes no value.
	variableOf(e facts.ExprID) *Variable
	// narrow makes a narrowing hold from here on.
	narrow(n Narrowing)
	// merge sets the variables to what some branches leave in them.
	merge(start Point, branches []Branch)
	// widen allows for an assignment that may or may not have happened.
	widen(assignment change)
	// repeat walks the body of a loop, in which a read may see an assignment below it.
	repeat(body func())
}

// activation is the flow within one function.
type activation struct {
	// stopped is set after a statement that does not continue.
	stopped bool
	// trail holds each changed variable's earlier state, to undo a branch.
	trail []change
	// history holds every assignment, on whichever branch.
	history []change
}

type change struct {
	variable *Variable
	state    state
}

type reference struct {
	expr     facts.ExprID
	variable *Variable
}

// Point is a place in the flow to which the walk can return.
type Point struct {
	trail, history int
	stopped        bool
}

// Branch is the effect of one path from a Point.
type Branch struct {
	changes []change
	stopped bool
}

// Continues reports whether the code after the branch can be reached through it.
func (b Branch) Continues() bool { return !b.stopped }

// Stop says that the statement just walked does not continue, as after a return.
func (f *Flow) Stop() { f.stopped = true }

// Resume undoes Stop, where the language may go on after all.
func (f *Flow) Resume() { f.stopped = false }

// IsStopped reports whether no path leads here.
func (f *Flow) IsStopped() bool { return f.stopped }

// Here returns the point that the walk has reached.
func (f *Flow) Here() Point { return Point{len(f.trail), len(f.history), f.stopped} }

// Since returns the path from p to here, as a branch for Join.
func (f *Flow) Since(p Point) Branch {
	branch := Branch{stopped: f.stopped}
	for _, c := range f.trail[p.trail:] {
		branch.changes = append(branch.changes, change{c.variable, c.variable.state})
	}
	return branch
}

// Rewind undoes everything since p, and returns it as a branch for Join.
func (f *Flow) Rewind(p Point) Branch {
	branch := f.Since(p)
	f.undo(p)
	return branch
}

// Join continues after branches that all began at start, to which the walk has been rewound.
func (f *Flow) Join(start Point, branches ...Branch) {
	f.rules.merge(start, branches)
	f.stopped = !slices.ContainsFunc(branches, Branch.Continues)
}

// Interrupted makes the state that of a run which stopped anywhere between from and
// until, as in an exception handler. The walk must have been rewound to from.
func (f *Flow) Interrupted(from, until Point) {
	for _, assignment := range f.history[from.history:until.history] {
		f.rules.widen(assignment)
	}
}

// Forget returns to p. What was assumed since no longer holds, and what was assigned may or may not have been.
func (f *Flow) Forget(p Point) {
	end := f.Here()
	f.undo(p)
	f.Interrupted(p, end)
}

// Optionally walks a part that may be skipped.
func (f *Flow) Optionally(walk func()) {
	start := f.Here()
	skipped := f.Since(start)
	walk()
	f.Join(start, f.Rewind(start), skipped)
}

// Loop walks a part that may run any number of times.
func (f *Flow) Loop(body func()) {
	start := f.Here()
	f.rules.repeat(body)
	f.Forget(start)
}

func (f *Flow) undo(p Point) {
	for _, c := range slices.Backward(f.trail[p.trail:]) {
		c.variable.state = c.state
	}
	f.trail = f.trail[:p.trail]
	f.stopped = p.stopped
}

func (f *Flow) set(v *Variable, s state) {
	f.trail = append(f.trail, change{v, v.state})
	v.state = s
}

func (f *Flow) assign(v *Variable, value facts.ExprID) {
	f.clock++
	f.set(v, state{value, f.clock})
	f.history = append(f.history, change{v, v.state})
	f.forgetMembers(v)
}

func (f *Flow) forgetMembers(v *Variable) {
	for _, member := range v.members {
		if member.value != 0 {
			f.set(member, state{})
			f.forgetMembers(member)
		}
	}
}

// Member adds a reference to a member of object, with what the flow knows of it.
func (f *Flow) Member(object facts.ExprID, name string, start int32, flags facts.ExprFlags) facts.ExprID {
	x := facts.Expr{Op: facts.OpMember, Role: facts.Read, Flags: flags, Name: f.file.Str(name), A: int32(object), Start: start}
	var tracked *Variable
	if f.latest.expr == object && f.latest.variable != nil {
		tracked = f.latest.variable.member(x.Name)
	}
	if tracked != nil {
		x.B = int32(tracked.value)
	}
	f.latest = reference{f.file.Add(x), tracked}
	return f.latest.expr
}

package scope

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
)

// Lexical binds names in a language where a declaration holds in all of its scope, and
// keeps its type whatever is assigned later. The walk announces a scope's names on
// entering it, so each read is bound at once. Types and values have separate names.
type Lexical struct {
	Flow

	// innermost holds the visible variables by name: values, then types.
	innermost [2][]*Variable
	hidden    []hiddenVariable
	depth     int32
	// functionDepth is the depth of the running function's scope.
	functionDepth int32
	// barrier is the clock when the innermost loop or function began. What was assigned
	// before then may have changed by the time that it runs.
	barrier int32
	// spare saves allocating the variables one by one.
	spare []Variable
}

type hiddenVariable struct {
	table    int
	name     facts.Str
	variable *Variable
}

// NewLexical starts a file, in its module scope.
func NewLexical(builder *facts.Builder) *Lexical {
	l := &Lexical{}
	l.Flow = Flow{file: builder, rules: l}
	return l
}

func tableOf(space facts.Space) int {
	if space == facts.TypeSpace {
		return 1
	}
	return 0
}

// Enter opens a scope, and returns what Leave needs.
func (l *Lexical) Enter() int {
	l.depth++
	return len(l.hidden)
}

// Leave closes a scope.
func (l *Lexical) Leave(mark int) {
	for _, h := range slices.Backward(l.hidden[mark:]) {
		l.innermost[h.table][h.name] = h.variable
	}
	l.hidden = l.hidden[:mark]
	l.depth--
}

// Find returns the variable that a name means here, or nil.
func (l *Lexical) Find(name facts.Str, space facts.Space) *Variable {
	if table := l.innermost[tableOf(space)]; int(name) < len(table) {
		return table[name]
	}
	return nil
}

// Hoist returns the current scope's variable of a name, adding it if need be.
func (l *Lexical) Hoist(name facts.Str, space facts.Space) *Variable {
	outer := l.Find(name, space)
	if outer != nil && outer.depth == l.depth {
		return outer
	}
	v, table := l.newVariable(name), tableOf(space)
	for len(l.innermost[table]) <= int(name) {
		l.innermost[table] = append(l.innermost[table], nil)
	}
	l.innermost[table][name] = v
	l.hidden = append(l.hidden, hiddenVariable{table, name, outer})
	return v
}

func (l *Lexical) newVariable(name facts.Str) *Variable {
	if len(l.spare) == 0 {
		l.spare = make([]Variable, 32)
	}
	v := &l.spare[0]
	l.spare = l.spare[1:]
	*v = Variable{Name: name, depth: l.depth, settled: l.file.Add(facts.Expr{})}
	return v
}

// Slot returns the expression that stands for a hoisted variable's declarations. It is
// unknown until the walk reaches them and grows it.
func (v *Variable) Slot() facts.ExprID { return v.settled }

// InFunction reports whether a variable belongs to the running function.
func (l *Lexical) InFunction(v *Variable) bool { return v.depth >= l.functionDepth }

// isStale reports a variable that was last assigned outside the innermost loop or function.
func (l *Lexical) isStale(v *Variable) bool { return v.since != 0 && v.since <= l.barrier }

// Current returns what a variable is known to hold here. For a member, that may be 0.
func (l *Lexical) Current(v *Variable) facts.ExprID {
	if v.value == 0 || l.isStale(v) {
		return v.settled
	}
	return v.value
}

// Read adds the name x, bound to v unless that is nil.
func (l *Lexical) Read(v *Variable, x facts.Expr) facts.ExprID {
	x.Op = facts.OpName
	if v != nil {
		x.A = int32(l.Current(v))
	}
	l.latest = reference{l.file.Add(x), v}
	return l.latest.expr
}

// Member is that of Flow, but drops what may have changed since it was learned.
func (l *Lexical) Member(object facts.ExprID, name string, start int32, flags facts.ExprFlags) facts.ExprID {
	member := l.Flow.Member(object, name, start, flags)
	if v := l.latest.variable; v != nil && l.isStale(v) {
		l.file.Exprs[member].B = 0
	}
	return member
}

// Place returns the variable that follows a name or a chain of members, or nil.
func (l *Lexical) Place(e facts.ExprID) *Variable {
	switch x := l.file.Exprs[e]; x.Op {
	case facts.OpName:
		return l.Find(x.Name, facts.ValueSpace)
	case facts.OpMember:
		if object := l.Place(facts.ExprID(x.A)); object != nil {
			return object.track(x.Name)
		}
	}
	return nil
}

// Refine changes what a variable is known to hold, without assigning to it.
func (l *Lexical) Refine(v *Variable, value facts.ExprID) {
	refined := state{value, v.since}
	if l.isStale(v) {
		refined.since = 0 // or the new value would count as stale too
	}
	l.set(v, refined)
}

// Assign gives a variable a new value.
func (l *Lexical) Assign(v *Variable, value facts.ExprID) { l.assign(v, value) }

// Function walks a part that runs later, in a scope of its own.
func (l *Lexical) Function(walk func()) {
	start, outerBarrier, outerDepth := l.Here(), l.barrier, l.functionDepth
	mark := l.Enter()
	l.barrier, l.functionDepth = l.clock, l.depth
	l.Resume()
	walk()
	l.Leave(mark)
	l.undo(start)
	l.history = l.history[:start.history]
	l.barrier, l.functionDepth = outerBarrier, outerDepth
}

// The rest are the flowRules: where the flow is in doubt, a variable has its declared type again.

func (l *Lexical) variableOf(e facts.ExprID) *Variable { return l.Place(e) }

func (l *Lexical) narrow(n Narrowing) {
	before := cmp.Or(l.Current(n.variable), n.subject)
	var value facts.ExprID
	for _, o := range n.outcomes {
		value = l.file.Union(value, l.file.Guard(before, o.test, o.passed))
	}
	l.Refine(n.variable, value)
}

// merge keeps what a branch has learned only if no other continues, as after an early return.
func (l *Lexical) merge(start Point, branches []Branch) {
	kept, continuing := branches[len(branches)-1], 0
	for _, branch := range branches {
		if branch.Continues() {
			kept = branch
			continuing++
		}
	}
	if continuing > 1 {
		l.Forget(start)
		return
	}
	for _, c := range kept.changes {
		l.set(c.variable, c.state)
	}
}

func (l *Lexical) widen(assignment change) {
	v := assignment.variable
	if v.value != 0 {
		l.set(v, state{})
	}
	l.forgetMembers(v)
}

func (l *Lexical) repeat(body func()) {
	outer := l.barrier
	l.barrier = l.clock
	body()
	l.barrier = outer
}

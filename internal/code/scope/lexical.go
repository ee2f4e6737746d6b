package scope

import "xfile/internal/code/facts"

// Lexical binds names in a language where a declaration holds in all of its scope, and
// keeps its type whatever is assigned later. The walk announces a scope's names on
// entering it, so each read is bound at once. Types and values have separate names.
type Lexical struct {
	*facts.Builder
	binder Binder

	// innermost holds the visible variables by name: values, then types.
	innermost [2][]*Variable
	hidden    []hiddenVariable
	depth     int32
	// functionDepth is the depth of the running function's scope.
	functionDepth int32
	// barrier is the clock when the innermost loop or function began. What was assigned
	// before then may have changed by the time that it runs.
	barrier int32
	spare   []Variable
}

type hiddenVariable struct {
	table    int
	name     facts.Str
	variable *Variable
}

// NewLexical starts a file, in its module scope.
func NewLexical(text string) *Lexical {
	b := facts.NewBuilder(text)
	return &Lexical{Builder: b, binder: Binder{Builder: b}}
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
	for i := len(l.hidden) - 1; i >= mark; i-- {
		h := l.hidden[i]
		l.innermost[h.table][h.name] = h.variable
	}
	l.hidden, l.depth = l.hidden[:mark], l.depth-1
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
	if len(l.spare) == 0 {
		l.spare = make([]Variable, 32)
	}
	v, table := &l.spare[0], tableOf(space)
	l.spare = l.spare[1:]
	v.Name, v.depth, v.settled = name, l.depth, l.Add(facts.Expr{})
	for len(l.innermost[table]) <= int(name) {
		l.innermost[table] = append(l.innermost[table], nil)
	}
	l.hidden, l.innermost[table][name] = append(l.hidden, hiddenVariable{table, name, outer}), v
	return v
}

// Slot returns the expression that stands for a hoisted variable's declarations. It is
// unknown until the walk reaches them and grows it.
func (v *Variable) Slot() facts.ExprID { return v.settled }

// InFunction reports whether a variable belongs to the running function.
func (l *Lexical) InFunction(v *Variable) bool { return v.depth >= l.functionDepth }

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
	if x.Op = facts.OpName; v != nil {
		x.A = int32(l.Current(v))
	}
	l.binder.latest.expr, l.binder.latest.variable = l.Add(x), v
	return l.binder.latest.expr
}

// Member adds a reference to a member of object.
func (l *Lexical) Member(object facts.ExprID, name string, start int32, flags facts.ExprFlags) facts.ExprID {
	member := l.binder.Member(object, name, start, flags)
	if v := l.binder.latest.variable; v != nil && l.isStale(v) {
		l.Exprs[member].B = 0
	}
	return member
}

// Place returns the variable that follows a name or a chain of members, or nil.
func (l *Lexical) Place(e facts.ExprID) *Variable {
	switch x := l.Exprs[e]; x.Op {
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
	if l.isStale(v) {
		l.binder.set(v, state{value: value})
	} else {
		l.binder.Refine(v, value)
	}
}

// Assign gives a variable a new value.
func (l *Lexical) Assign(v *Variable, value facts.ExprID) { l.binder.assign(v, value) }

// Stop says that the statement just walked does not continue.
func (l *Lexical) Stop() { l.binder.Unreachable = true }

// Here returns the point that the walk has reached.
func (l *Lexical) Here() Point { return l.binder.Here() }

// Rewind undoes everything since p, and returns it as a branch for Join.
func (l *Lexical) Rewind(p Point) Branch { return l.binder.Rewind(p) }

// Join continues after two branches from p, to which the walk has been rewound. If both
// complete, what either assigned has its declared type again.
func (l *Lexical) Join(p Point, a, b Branch) {
	if !a.Unreachable && !b.Unreachable {
		l.Forget(p)
		return
	}
	if a.Unreachable {
		a = b
	}
	for _, c := range a.changes {
		l.binder.set(c.variable, c.state)
	}
	l.binder.Unreachable = a.Unreachable
}

// Forget returns to p, knowing nothing more about what has been assigned since.
func (l *Lexical) Forget(p Point) {
	l.binder.undo(p)
	for _, c := range l.binder.history[p.history:] {
		if c.variable.value != 0 {
			l.binder.set(c.variable, state{})
		}
		l.binder.forgetMembers(c.variable)
	}
}

// Loop walks a part that may run any number of times.
func (l *Lexical) Loop(walk func()) {
	start, barrier := l.Here(), l.barrier
	l.barrier = l.binder.clock
	walk()
	l.barrier = barrier
	l.Forget(start)
}

// Function walks a part that runs later, in a scope of its own.
func (l *Lexical) Function(walk func()) {
	start, barrier, depth, mark := l.Here(), l.barrier, l.functionDepth, l.Enter()
	l.barrier, l.functionDepth, l.binder.Unreachable = l.binder.clock, l.depth, false
	walk()
	l.Leave(mark)
	l.binder.undo(start)
	l.barrier, l.functionDepth, l.binder.history = barrier, depth, l.binder.history[:start.history]
}

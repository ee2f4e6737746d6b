package scope

import (
	"cmp"

	"xfile/internal/code/facts"
)

// Kind is a scope's behaviour.
type Kind uint8

const (
	// Module is the outermost scope.
	Module Kind = iota
	// Function runs later, and a name bound anywhere in it is bound in all of it.
	Function
	// Class runs in place, and is invisible to the scopes inside it.
	Class
	// Block runs in place, and its names are bound from their declaration on.
	Block
	// Hoisting is a Block whose names are bound in all of it.
	Hoisting
)

// Scope is a region with its own names.
type Scope struct {
	Kind   Kind
	Parent *Scope
	// Owner is the parent of what is declared in the scope.
	Owner facts.DeclID
	// SeesClass lets the scope see the names of a Class directly around it.
	SeesClass bool

	variables map[facts.Str]*Variable
	ordered   []*Variable
	firstRead int
	// outer and outerLoops are what a Function interrupts.
	outer      activation
	outerLoops int
}

// Binder binds names in a language where they are bound by running a declaration or an
// assignment. A read that nothing has reached yet waits until its scope is complete.
type Binder struct {
	Flow
	Current, Root *Scope

	reads, globalReads []read
	// loops counts those around the walk, within the running function.
	loops int
}

// NewBinder starts a file, in its module scope.
func NewBinder(builder *facts.Builder) *Binder {
	root := &Scope{Kind: Module, Owner: facts.Module}
	b := &Binder{Current: root, Root: root}
	b.Flow = Flow{file: builder, rules: b}
	return b
}

// Open enters a new scope. An owner of 0 means that of the enclosing scope.
func (b *Binder) Open(kind Kind, owner facts.DeclID) *Scope {
	s := &Scope{Kind: kind, Parent: b.Current, Owner: cmp.Or(owner, b.Current.Owner), firstRead: len(b.reads)}
	if kind == Function {
		s.outer, s.outerLoops = b.activation, b.loops
		b.activation, b.loops = activation{}, 0
	}
	b.Current = s
	return s
}

// Close leaves the current scope, binding the reads that were waiting for it.
func (b *Binder) Close() {
	s := b.Current
	waiting := b.reads[:s.firstRead]
	for _, r := range b.reads[s.firstRead:] {
		if !b.settleRead(s, r) {
			r.deferred = r.deferred || s.Kind == Function
			waiting = append(waiting, r)
		}
	}
	b.reads = waiting
	if s.Kind == Function {
		b.activation, b.loops = s.outer, s.outerLoops
	}
	b.Current = s.Parent
}

func (s *Scope) variable(name facts.Str) *Variable {
	v := s.variables[name]
	if v == nil {
		if s.variables == nil {
			s.variables = map[facts.Str]*Variable{}
		}
		v = &Variable{Name: name, scope: s}
		s.variables[name] = v
		s.ordered = append(s.ordered, v)
	}
	return v
}

// Lookup returns the variable that the scope itself declares under a name, or nil.
func (s *Scope) Lookup(name facts.Str) *Variable {
	if v := s.variables[name]; v != nil && v.isDeclared() {
		return v
	}
	return nil
}

// Variables returns the scope's declared variables in the order they were met.
func (s *Scope) Variables() []*Variable {
	var declared []*Variable
	for _, v := range s.ordered {
		if v.isDeclared() {
			declared = append(declared, v)
		}
	}
	return declared
}

// Activation returns the function or module that the scope runs as part of.
func (s *Scope) Activation() *Scope {
	for s.Kind != Function && s.Kind != Module {
		s = s.Parent
	}
	return s
}

// Introduce adds a declaration to a scope, and leaves the name's value as it is.
func (b *Binder) Introduce(s *Scope, d facts.Decl) (facts.DeclID, *Variable) {
	v := s.variable(d.Name)
	if v.isDeclared() {
		d.First = v.FirstDecl()
	} else {
		v.firstSet = facts.ExprID(len(b.file.Exprs))
	}
	d.Parent = cmp.Or(d.Parent, s.Owner)
	if !s.hasMembers() || b.file.Decls[s.Owner].Is(facts.Local) {
		d.Flags |= facts.Local
	}
	id := b.file.Declare(d)
	v.Decls = append(v.Decls, id)
	return id, v
}

// hasMembers reports a scope whose names outlast it, as the members of its owner.
func (s *Scope) hasMembers() bool { return s.Kind == Module || s.Kind == Class }

// Bind declares a name in a scope, and makes that declaration its value.
func (b *Binder) Bind(s *Scope, d facts.Decl) facts.DeclID {
	id, v := b.Introduce(s, d)
	b.Assign(v, b.file.Binding(id))
	return id
}

// Assign gives a variable a new value, also from inside an inner function.
func (b *Binder) Assign(v *Variable, value facts.ExprID) {
	if v.isDeclared() {
		v.bindings = b.file.Union(v.bindings, value)
		if here := b.Current.Activation(); v.scope.Activation() != here {
			v.late = b.file.Union(v.late, value)
			v = here.variable(v.Name)
		}
	}
	b.assign(v, value)
}

// Refine changes what a variable is known to hold, without assigning to it.
func (b *Binder) Refine(v *Variable, value facts.ExprID) {
	if v != nil {
		b.set(v, state{value, v.since})
	}
}

// Settled returns a variable's value as seen from other functions and files. Call
// it only once the variable's scope is complete.
func (b *Binder) Settled(v *Variable) facts.ExprID {
	if v.settled != 0 {
		return v.settled
	}
	v.settled = v.bindings
	if v.value != 0 && v.scope.hasMembers() {
		v.settled = b.file.Union(v.value, v.late)
	}
	for _, id := range v.Decls { // a written type outweighs the values
		if d := &b.file.Decls[id]; d.Type != 0 && holdsValue(d.Kind) {
			v.settled = b.file.Add(facts.Expr{Op: facts.OpDeclared, A: int32(id)})
			break
		}
	}
	return v.settled
}

func holdsValue(k facts.Kind) bool {
	return k == facts.KindVariable || k == facts.KindField || k == facts.KindParameter
}

// CloseModule ends the walk's outermost scope.
func (b *Binder) CloseModule() {
	b.reads = append(b.reads, b.globalReads...)
	b.Close()
}

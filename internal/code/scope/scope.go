// Package scope binds names to declarations while a file is walked. It follows
// control flow, so each read points at just the bindings that can reach it.
package scope

import (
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
	outer     suspended
}

// Variable is a name in a scope. Without declarations, it stands for a name from
// outside, or for a member such as a.b, about which the flow knows something.
type Variable struct {
	Name  facts.Str
	Decls []facts.DeclID

	state
	scope    *Scope
	members  []*Variable
	bindings facts.ExprID // every value that it is ever given
	late     facts.ExprID // those given from inner functions
	settled  facts.ExprID
	firstSet facts.ExprID // the first expression added after its declaration
	depth    int32        // of its scope, in a Lexical
}

// read is a name whose declaring scope has not closed yet.
type read struct {
	expr facts.ExprID
	// variable is what the name was bound to when it was read, if anything.
	variable *Variable
	since    int32
	// deferred reads may run after the bindings that follow them.
	deferred bool
}

// Binder tracks the open scopes of one walk.
type Binder struct {
	*facts.Builder
	Current, Root *Scope

	flow
	reads, globalReads []read
	// latest is the variable behind the latest name or member read.
	latest struct {
		expr     facts.ExprID
		variable *Variable
	}
}

// NewBinder starts a file, in its module scope.
func NewBinder(text string) *Binder {
	root := &Scope{Kind: Module, Owner: facts.Module}
	return &Binder{Builder: facts.NewBuilder(text), Current: root, Root: root}
}

// Open enters a new scope. An owner of 0 means that of the enclosing scope.
func (b *Binder) Open(kind Kind, owner facts.DeclID) *Scope {
	if owner == 0 {
		owner = b.Current.Owner
	}
	b.Current = &Scope{Kind: kind, Parent: b.Current, Owner: owner, firstRead: len(b.reads)}
	if kind == Function {
		b.Current.outer = b.suspend()
	}
	return b.Current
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
		b.resume(s.outer)
	}
	b.Current = s.Parent
}

func (b *Binder) settleRead(s *Scope, r read) bool {
	if r.variable != nil && r.variable.scope == s {
		return true
	}
	v := s.variables[b.Exprs[r.expr].Name]
	switch {
	case v == nil || len(v.Decls) == 0, s.Kind == Class, s.Kind == Block && !b.declaredBefore(v, r):
		return false
	case s.Kind == Module && !r.deferred:
		// The module has not bound it yet, so unless a function did, it is a built-in.
		b.Exprs[r.expr].A = int32(v.late)
	default:
		value := b.Settled(v)
		b.Exprs[r.expr].A = int32(value)
	}
	return true
}

func (b *Binder) declaredBefore(v *Variable, r read) bool {
	return r.deferred && v.firstSet <= r.expr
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
	if v := s.variables[name]; v != nil && len(v.Decls) > 0 {
		return v
	}
	return nil
}

// Variables returns the scope's declared variables in the order they were met.
func (s *Scope) Variables() []*Variable {
	var declared []*Variable
	for _, v := range s.ordered {
		if len(v.Decls) > 0 {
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
	if len(v.Decls) > 0 {
		d.First = v.Decls[0]
	} else {
		v.firstSet = facts.ExprID(len(b.Exprs))
	}
	if d.Parent == 0 {
		d.Parent = s.Owner
	}
	if s.Kind != Module && s.Kind != Class || b.Decls[s.Owner].Is(facts.Local) {
		d.Flags |= facts.Local
	}
	id := b.Declare(d)
	v.Decls = append(v.Decls, id)
	return id, v
}

// Bind declares a name in a scope, and makes that declaration its value.
func (b *Binder) Bind(s *Scope, d facts.Decl) facts.DeclID {
	id, v := b.Introduce(s, d)
	b.Assign(v, b.Binding(id))
	return id
}

// Assign gives a variable a new value, also from inside an inner function.
func (b *Binder) Assign(v *Variable, value facts.ExprID) {
	if len(v.Decls) > 0 {
		v.bindings = b.Union(v.bindings, value)
		if here := b.Current.Activation(); v.scope.Activation() != here {
			v.late = b.Union(v.late, value)
			v = here.variable(v.Name)
		}
	}
	b.assign(v, value)
}

// Settled returns a variable's value as seen from other functions and files. Call
// it only once the variable's scope is complete.
func (b *Binder) Settled(v *Variable) facts.ExprID {
	if v.settled != 0 {
		return v.settled
	}
	v.settled = v.bindings
	if v.value != 0 && (v.scope.Kind == Module || v.scope.Kind == Class) {
		v.settled = b.Union(v.value, v.late)
	}
	for _, id := range v.Decls {
		if d := &b.Decls[id]; d.Type != 0 && holdsValue(d.Kind) {
			v.settled = b.Add(facts.Expr{Op: facts.OpDeclared, A: int32(id)})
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

package scope

import "xfile/internal/code/facts"

// read is a name whose declaring scope has not closed yet.
type read struct {
	expr facts.ExprID
	// variable is what the name was bound to when it was read, if anything.
	variable *Variable
	since    int32
	// deferred reads may run after the bindings that follow them.
	deferred bool
}

// Read adds a reference to a name. A deferred one, such as a type annotation, may
// name something that is bound further down.
func (b *Binder) Read(name string, start int32, flags facts.ExprFlags, deferred bool) facts.ExprID {
	x := facts.Expr{Op: facts.OpName, Role: facts.Read, Flags: flags, Name: b.file.Str(name), Start: start}
	v := b.visible(x.Name)
	r := read{variable: v, deferred: deferred || b.loops > 0}
	if v != nil {
		x.A, r.since = int32(v.value), v.since
	}
	r.expr = b.file.Add(x)
	isFinal := v != nil && v.scope == b.Current && b.loops == 0
	if !isFinal {
		b.reads = append(b.reads, r)
	}
	b.latest = reference{r.expr, v}
	return r.expr
}

// ReadGlobal adds a reference that passes over every scope but the module's.
func (b *Binder) ReadGlobal(name string, start int32) facts.ExprID {
	x := facts.Expr{Op: facts.OpName, Role: facts.Read, Name: b.file.Str(name), Start: start}
	if v := b.Current.Activation().variables[x.Name]; v != nil && v.value != 0 {
		x.A = int32(v.value)
		return b.file.Add(x)
	}
	e := b.file.Add(x)
	b.globalReads = append(b.globalReads, read{expr: e, deferred: true})
	return e
}

// settleRead binds a read to a name of a scope that is closing. It reports false if it must wait for an outer one.
func (b *Binder) settleRead(s *Scope, r read) bool {
	if r.variable != nil && r.variable.scope == s {
		return true
	}
	v := s.Lookup(b.file.Exprs[r.expr].Name)
	if v == nil || s.Kind == Class {
		return false
	}
	followsDeclaration := r.deferred && v.firstSet <= r.expr
	if s.Kind == Block && !followsDeclaration {
		return false
	}
	if s.Kind == Module && !r.deferred {
		// The module has not bound it yet, so unless a function did, it is a built-in.
		b.bindRead(r, v.late)
	} else {
		b.bindRead(r, b.Settled(v))
	}
	return true
}

func (b *Binder) bindRead(r read, value facts.ExprID) { b.file.Exprs[r.expr].A = int32(value) }

// visible returns the variable that has a value for a name in the running function.
func (b *Binder) visible(name facts.Str) *Variable {
	for s := b.Current; ; s = s.Parent {
		isSeen := s.Kind != Class || s == b.Current || s == b.Current.Parent && b.Current.SeesClass
		if isSeen {
			if v := s.variables[name]; v != nil && v.value != 0 {
				return v
			}
		}
		if s.Kind == Function || s.Kind == Module {
			return nil
		}
	}
}

// Place returns the variable that follows a name or a chain of members, or nil. From here on, reads of it see what it is given.
func (b *Binder) Place(e facts.ExprID) *Variable {
	if x := b.file.Exprs[e]; x.Op == facts.OpMember {
		// A read finds a member only through an object that has a value.
		object := b.Place(facts.ExprID(x.A))
		if object != nil && object.value == 0 && !object.isDeclared() {
			b.Refine(object, facts.ExprID(x.A))
		}
	}
	return b.variableOf(e)
}

func (b *Binder) variableOf(e facts.ExprID) *Variable {
	switch x := b.file.Exprs[e]; x.Op {
	case facts.OpName:
		if v := b.visible(x.Name); v != nil {
			return v
		}
		return b.Current.Activation().variable(x.Name)
	case facts.OpMember:
		object := b.variableOf(facts.ExprID(x.A))
		if object == nil || object.value == 0 && object.isDeclared() { // it is not bound on this path
			return nil
		}
		return object.track(x.Name)
	}
	return nil
}

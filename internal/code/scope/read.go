package scope

import "xfile/internal/code/facts"

// Read adds a reference to a name. A deferred one, such as a type annotation, may
// name something that is bound further down.
func (b *Binder) Read(name string, start int32, flags facts.ExprFlags, deferred bool) facts.ExprID {
	x := facts.Expr{Op: facts.OpName, Role: facts.Read, Flags: flags, Name: b.Str(name), Start: start}
	v := b.visible(x.Name)
	r := read{variable: v, deferred: deferred || b.loops > 0}
	if v != nil {
		x.A, r.since = int32(v.value), v.since
	}
	r.expr = b.Add(x)
	if v == nil || b.loops > 0 || v.scope != b.Current {
		b.reads = append(b.reads, r)
	}
	b.latest.expr, b.latest.variable = r.expr, v
	return r.expr
}

// ReadGlobal adds a reference that passes over every scope but the module's.
func (b *Binder) ReadGlobal(name string, start int32) facts.ExprID {
	x := facts.Expr{Op: facts.OpName, Role: facts.Read, Name: b.Str(name), Start: start}
	if v := b.Current.Activation().variables[x.Name]; v != nil && v.value != 0 {
		x.A = int32(v.value)
		return b.Add(x)
	}
	e := b.Add(x)
	b.globalReads = append(b.globalReads, read{expr: e, deferred: true})
	return e
}

// visible returns the variable that has a value for a name in the running function.
func (b *Binder) visible(name facts.Str) *Variable {
	for s := b.Current; ; s = s.Parent {
		if s.Kind != Class || s == b.Current || s == b.Current.Parent && b.Current.SeesClass {
			if v := s.variables[name]; v != nil && v.value != 0 {
				return v
			}
		}
		if s.Kind == Function || s.Kind == Module {
			return nil
		}
	}
}

// Member adds a reference to a member of object.
func (b *Binder) Member(object facts.ExprID, name string, start int32, flags facts.ExprFlags) facts.ExprID {
	x := facts.Expr{Op: facts.OpMember, Role: facts.Read, Flags: flags, Name: b.Str(name), A: int32(object), Start: start}
	var v *Variable
	if b.latest.expr == object && b.latest.variable != nil {
		if v = b.latest.variable.member(x.Name); v != nil {
			x.B = int32(v.value)
		}
	}
	b.latest.expr, b.latest.variable = b.Add(x), v
	return b.latest.expr
}

func (v *Variable) member(name facts.Str) *Variable {
	for _, member := range v.members {
		if member.Name == name {
			return member
		}
	}
	return nil
}

// maxTrackedMembers keeps the search of a variable's members short.
const maxTrackedMembers = 64

// Place returns the variable that follows a name or a chain of members, or nil.
func (b *Binder) Place(e facts.ExprID) *Variable {
	switch x := b.Exprs[e]; x.Op {
	case facts.OpName:
		v := b.visible(x.Name)
		if v == nil {
			v = b.Current.Activation().variable(x.Name)
		}
		return v
	case facts.OpMember:
		object := b.Place(facts.ExprID(x.A))
		if object == nil || object.value == 0 && len(object.Decls) > 0 {
			return nil
		}
		if object.value == 0 {
			b.Refine(object, facts.ExprID(x.A))
		}
		return object.track(x.Name)
	}
	return nil
}

// track returns the variable that follows a member of v, or nil if v has too many.
func (v *Variable) track(name facts.Str) *Variable {
	member := v.member(name)
	if member == nil && len(v.members) < maxTrackedMembers {
		member = &Variable{Name: name, scope: v.scope}
		v.members = append(v.members, member)
	}
	return member
}

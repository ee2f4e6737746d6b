package typescript

import (
	"cmp"
	"maps"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
)

// tables collects members and exports until the file ends, because declarations merge
// and assignments can add to them from anywhere.
type tables struct {
	members map[memberKey]member
	rows    []memberKey // in the order met
	mergers []merger
}

// merger pairs the class or interface that stands for a name with another declaration of it.
type merger struct{ main, other declID }

type memberKey struct {
	owner declID
	name  facts.Str
}

type member struct {
	slot exprID
	// first is the declaration that the member is known by, if it has one.
	first declID
}

// row returns the member under a key, adding an empty one if need be.
func (w *walker) row(key memberKey) member {
	m, known := w.members[key]
	if !known {
		if w.members == nil {
			w.members = map[memberKey]member{}
		}
		m.slot = w.Add(facts.Expr{})
		w.members[key] = m
		w.rows = append(w.rows, key)
	}
	return m
}

// export adds a value to what the current module or namespace exports under a name.
func (w *walker) export(name facts.Str, value exprID) {
	slot := w.row(memberKey{w.exporter, name}).slot
	if w.Exprs[slot].B != int32(value) { // each overload exports the same variable
		w.Grow(slot, value)
	}
}

func (w *walker) keyOf(owner declID, name string, static bool) memberKey {
	if static {
		name = staticPrefix + name
	}
	return memberKey{owner, w.Str(name)}
}

// addMember declares a member.
func (w *walker) addMember(key memberKey, d facts.Decl) declID {
	d.Space = facts.AnySpace
	if constant := w.computedKeys[d.NameStart]; constant != 0 && !d.Is(facts.Static) { // only inference knows its key
		d.Flags |= facts.Local
		id := w.Declare(d)
		pair := w.Operation(facts.OpTuple, 0, constant, w.Binding(id))
		w.Grow(w.row(w.keyOf(key.owner, computedKey, false)).slot, pair)
		return id
	}
	m := w.row(key)
	d.First = m.first
	id := w.Declare(d)
	if m.first == 0 {
		w.members[key] = member{m.slot, id}
	}
	w.bind(m.slot, id)
	return id
}

// define declares a name that has been hoisted, or else hoists it into the current scope.
func (w *walker) define(d facts.Decl) declID {
	id := w.Declare(d)
	if d.Space.Admits(facts.ValueSpace) {
		w.bind(w.addToVariable(id, facts.ValueSpace).Slot(), id)
	}
	if d.Space.Admits(facts.TypeSpace) {
		v := w.addToVariable(id, facts.TypeSpace)
		if !w.mergeType(v.Slot(), id) {
			w.bind(v.Slot(), id)
		}
	}
	return id
}

// addToVariable adds a declaration to the variable of its name. It repeats an earlier one of the same kind.
func (w *walker) addToVariable(id declID, space facts.Space) *scope.Variable {
	name, kind := w.Decls[id].Name, w.Decls[id].Kind
	v := w.Find(name, space)
	if v == nil || !w.InFunction(v) || kind == facts.KindParameter || kind == facts.KindTypeParameter {
		v = w.Hoist(name, space)
	}
	if i := slices.IndexFunc(v.Decls, func(earlier declID) bool { return w.Decls[earlier].Kind == kind }); i >= 0 {
		w.Decls[id].First = v.Decls[i]
	}
	v.Decls = append(v.Decls, id)
	return v
}

// bind adds a declaration to the earlier ones of its name.
func (w *walker) bind(slot exprID, id declID) {
	d := w.Decls[id]
	first := &w.Decls[d.First]
	followsSignature := d.First != id && d.Kind.IsCallable() && !d.Is(facts.Getter) && first.Is(facts.Bodiless)
	switch {
	case w.Exprs[slot].Op == facts.OpUnknown:
		w.Exprs[slot] = facts.Expr{Op: facts.OpBinding, A: int32(id)}
	case !followsSignature:
		w.Grow(slot, w.Binding(id))
	case d.Is(facts.Bodiless):
		first.Flags |= facts.Overload
		w.Decls[id].Flags |= facts.Overload
		w.Grow(slot, w.Binding(id))
	default: // the implementation goes first, as the place to show
		first.Flags = first.Flags&^facts.Bodiless | facts.Overload
		implementation := w.Binding(id)
		signatures := w.Add(w.Exprs[slot])
		w.Exprs[slot] = facts.Expr{Op: facts.OpUnion, A: int32(implementation), B: int32(signatures)}
	}
}

// mergeType joins a class or interface to an earlier one of its name, and reports whether there is one.
// The class, or else the first interface, stands for them all.
func (w *walker) mergeType(slot exprID, latest declID) bool {
	if !w.Decls[latest].Kind.HasInstances() {
		return false
	}
	var binding *facts.Expr
	w.Alternatives(slot, func(_ exprID, x *facts.Expr) {
		if x.Op == facts.OpBinding && w.Decls[x.A].Kind.HasInstances() {
			binding = x
		}
	})
	if binding == nil {
		return false
	}
	m := merger{main: declID(binding.A), other: latest}
	if w.Decls[latest].Kind == facts.KindClass {
		m.main, m.other = m.other, m.main
		binding.A = int32(latest)
	}
	w.mergers = append(w.mergers, m)
	return true
}

// finishMergers makes each merged declaration a base of the one that stands for it.
func (w *walker) finishMergers() {
	bases := map[declID][]exprID{}
	for _, m := range w.mergers {
		var arguments []exprID
		for _, param := range w.DeclList(w.Detail(m.main).TypeParams) {
			arguments = append(arguments, w.Binding(param))
		}
		other := w.Operation(facts.OpIndex, w.Binding(m.other), arguments...)
		if bases[m.main] == nil {
			bases[m.main] = slices.Clone(w.ExprList(w.Detail(m.main).Bases))
		}
		otherHasBases := w.Detail(m.other).Bases != 0 || bases[m.other] != nil
		if w.Decls[m.main].Kind == facts.KindClass && otherHasBases { // what the interface extends must not hide what the class does
			bases[m.main] = append(bases[m.main], other)
		} else {
			bases[m.main] = slices.Insert(bases[m.main], 0, other)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(bases)) {
		w.SetBases(id, bases[id]...)
	}
}

func (w *walker) finishTables() {
	w.finishMergers()
	slices.SortStableFunc(w.rows, func(a, b memberKey) int { return cmp.Compare(a.owner, b.owner) })
	var entries []facts.Entry
	for i, key := range w.rows {
		entries = append(entries, facts.Entry{Name: key.name, Value: w.members[key].slot})
		if isOwnersLast := i+1 == len(w.rows) || w.rows[i+1].owner != key.owner; isOwnersLast {
			w.SetMembers(key.owner, entries)
			entries = entries[:0]
		}
	}
}

package typescript

import (
	"slices"

	"xfile/internal/code/facts"
)

// tables collects members and exports until the file ends, because declarations merge
// and assignments can add to them from anywhere.
type tables struct {
	members map[memberKey]member
	rows    []memberKey // in the order met
	// merged pairs a class or interface with another declaration of it.
	merged [][2]declID
}

type memberKey struct {
	owner declID
	name  facts.Str
}

type member struct {
	slot exprID
	// first is the declaration that the member is known by, if it has one.
	first declID
}

func (w *walker) row(key memberKey) member {
	m, known := w.members[key]
	if !known {
		if w.members == nil {
			w.members = map[memberKey]member{}
		}
		m.slot = w.Add(facts.Expr{})
		w.members[key], w.rows = m, append(w.rows, key)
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
	if constant := w.computedKeys[d.NameStart]; constant != 0 && !d.Is(facts.Static) {
		d.Space, d.Flags = facts.AnySpace, d.Flags|facts.Local
		id := w.Declare(d)
		w.Grow(w.row(w.keyOf(key.owner, computedKey, false)).slot, w.operation(facts.OpTuple, 0, constant, w.Binding(id)))
		return id
	}
	m := w.row(key)
	d.First, d.Space = m.first, facts.AnySpace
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
	for _, space := range [...]facts.Space{facts.ValueSpace, facts.TypeSpace} {
		if !d.Space.Admits(space) {
			continue
		}
		v := w.Find(d.Name, space)
		if v == nil || !w.InFunction(v) || d.Kind == facts.KindParameter || d.Kind == facts.KindTypeParameter {
			v = w.Hoist(d.Name, space)
		}
		if i := slices.IndexFunc(v.Decls, func(earlier declID) bool { return w.Decls[earlier].Kind == d.Kind }); i >= 0 {
			w.Decls[id].First = v.Decls[i]
		}
		v.Decls = append(v.Decls, id)
		if space == facts.ValueSpace || !w.mergeTypes(v.Slot(), v.Decls) {
			w.bind(v.Slot(), id)
		}
	}
	return id
}

// bind adds a declaration to the earlier ones of its name.
func (w *walker) bind(slot exprID, id declID) {
	d := w.Decls[id]
	first := w.Decls[d.First]
	switch {
	case w.Exprs[slot].Op == facts.OpUnknown:
		w.Exprs[slot] = facts.Expr{Op: facts.OpBinding, A: int32(id)}
	case d.First == id || !d.Kind.IsCallable() || !first.Is(facts.Bodiless) || d.Is(facts.Getter):
		w.Grow(slot, w.Binding(id))
	case d.Is(facts.Bodiless):
		w.Decls[d.First].Flags |= facts.Overload
		w.Decls[id].Flags |= facts.Overload
		w.Grow(slot, w.Binding(id))
	default: // the implementation goes first, as the place to show
		w.Decls[d.First].Flags = first.Flags&^facts.Bodiless | facts.Overload
		both := facts.Expr{Op: facts.OpUnion, A: int32(w.Binding(id)), B: int32(w.Add(w.Exprs[slot]))}
		w.Exprs[slot] = both
	}
}

// mergeTypes joins the latest of a name's declarations to an earlier class or interface.
// The class, or else the first interface, stands for them all.
func (w *walker) mergeTypes(slot exprID, decls []declID) bool {
	latest := decls[len(decls)-1]
	if len(decls) == 1 || !w.Decls[latest].Kind.HasInstances() {
		return false
	}
	var main *facts.Expr
	w.Alternatives(slot, func(_ exprID, x *facts.Expr) {
		if x.Op == facts.OpBinding && w.Decls[x.A].Kind.HasInstances() {
			main = x
		}
	})
	if main == nil {
		return false
	}
	pair := [2]declID{declID(main.A), latest}
	if w.Decls[latest].Kind == facts.KindClass {
		pair, main.A = [2]declID{latest, pair[0]}, int32(latest)
	}
	w.merged = append(w.merged, pair)
	return true
}

// finishMergers makes each merged declaration a base of the one that stands for it.
func (w *walker) finishMergers() {
	var owners []declID
	merged := map[declID][]exprID{}
	for _, pair := range w.merged {
		var arguments []exprID
		for _, param := range w.DeclList(w.Detail(pair[0]).TypeParams) {
			arguments = append(arguments, w.Binding(param))
		}
		other := w.operation(facts.OpIndex, w.Binding(pair[1]), arguments...)
		bases := merged[pair[0]]
		if bases == nil {
			owners, bases = append(owners, pair[0]), slices.Clone(w.ExprList(w.Detail(pair[0]).Bases))
		}
		at := 0
		if w.Decls[pair[0]].Kind == facts.KindClass && (w.Detail(pair[1]).Bases != 0 || merged[pair[1]] != nil) {
			at = len(bases) // what the interface extends must not hide what the class does
		}
		merged[pair[0]] = slices.Insert(bases, at, other)
	}
	for _, owner := range owners {
		list := w.list(merged[owner]...)
		w.Detail(owner).Bases = list
	}
}

func (w *walker) finishTables() {
	w.finishMergers()
	slices.SortStableFunc(w.rows, func(a, b memberKey) int { return int(a.owner - b.owner) })
	var entries []facts.Entry
	for i, key := range w.rows {
		entries = append(entries, facts.Entry{Name: key.name, Value: w.members[key].slot})
		if i+1 == len(w.rows) || w.rows[i+1].owner != key.owner {
			table := w.NewTable(entries)
			w.Detail(key.owner).Members, entries = table, entries[:0]
		}
	}
}

package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// suppliers finds the function that gives a parameter its value: in the class, in the
// file, or in the files that the language adds. One that asks for its own name means the next.
func (e *Engine) suppliers(f *lang.File, x *facts.Expr) []meaning {
	name, rules, asking := f.Text(x.Name), f.Language.Rules(), ref{f, facts.DeclID(x.B)}
	search := func(lookup func(key string) []meaning) []meaning {
		if renamed := lookup(rules.SupplierPrefix + name); len(renamed) > 0 && renamed[0].id != 0 && renamed[0].ref != asking {
			return renamed
		}
		return slices.DeleteFunc(slices.Clone(lookup(name)), func(m meaning) bool {
			return m.id == 0 || m.ref == asking || !m.decl().Is(facts.Supplier)
		})
	}
	found := search(func(key string) []meaning { return e.member(f, e.value(f, facts.ExprID(x.A)), key) })
	if len(found) == 0 {
		found = search(func(key string) []meaning { return e.export(f, key) })
	}
	if len(found) > 0 {
		return found
	}
	for _, path := range rules.SupplierFiles(e.reader, f) {
		if file := e.reader.Source(path); file != nil {
			if found := search(func(key string) []meaning { return e.export(file, key) }); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// supplied returns what a supplier returns or, if it cleans up afterwards, what it yields.
func (e *Engine) supplied(f *lang.File, id facts.ExprID) (t *Type) {
	for _, m := range e.meaningsOf(f, id) {
		switch d, result := m.decl(), e.substitute(e.result(m.ref), nil, true); {
		case d.Is(facts.Generator):
			t = join(t, e.element(f, result, d.Is(facts.Async)))
		case d.Is(facts.Async):
			t = join(t, e.await(f, result))
		default:
			t = join(t, result)
		}
	}
	return t
}

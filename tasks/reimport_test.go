package tasks

import (
	"fmt"
	"testing"
)

func fileEntity(name, identifier string) EntityChange {
	return EntityChange{Type: new(FileEntity), Name: &name, Identifier: &identifier}
}

func TestAnIdentifierThatHasChangedHandsGoesToItsNewEntity(t *testing.T) {
	for name, giveUp := range map[string]func(s store){
		"deleted": func(s store) { ok(s.DeleteEntity(s.t.Context(), "kim", 1)) },
		"renamed": func(s store) { ok(s.UpdateEntity(s.t.Context(), "kim", 1, EntityChange{Identifier: new("legacy.py")})) },
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, on system) {
				source, old := on.newStore(t), on.newStore(t)
				source.create("Task", Change{})
				ok(source.CreateEntity(t.Context(), "kim", fileEntity("Old", "a.py")))
				old.load(source.export())
				giveUp(source)
				ok(source.CreateEntity(t.Context(), "kim", fileEntity("New", "a.py")))
				ok(source.LinkEntity(t.Context(), "kim", 1, 2))
				equal(t, old.load(source.export()).Notes, []string{})
				equal(t, old.export(), source.export())
			})
		})
	}
}

func TestEntitiesCanSwapIdentifiersBetweenImports(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		source, old := on.newStore(t), on.newStore(t)
		ok(source.CreateEntity(t.Context(), "kim", fileEntity("First", "a.py")))
		ok(source.CreateEntity(t.Context(), "kim", fileEntity("Second", "b.py")))
		old.load(source.export())
		for i, identifier := range []string{"c.py", "a.py", "b.py"} {
			ok(source.UpdateEntity(t.Context(), "kim", 1+i%2, EntityChange{Identifier: &identifier}))
		}
		old.load(source.export())
		equal(t, old.export(), source.export())
	})
}

func TestAnImportBringsTheStepsThatLinkedCodeHasTakenSince(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		source, old := on.newStore(t), on.newStore(t)
		source.create("Task", Change{References: &[]string{"a.py::f"}, Anchors: map[string]Anchor{"a.py::f": {Path: "a.py", Name: "f", Fingerprint: "0"}}})
		old.load(source.export())
		first := old.export()
		for step := range 2 * maxVersions {
			check(source.AddAnchors(t.Context(), []Link{{Owner{TaskID: 1}, "a.py::f", []Anchor{{Path: "b.py", Name: "g", Fingerprint: fmt.Sprint(step + 1)}}}}))
			for _, export := range []string{source.export(), first, source.export()} {
				old.load(export)
				equal(t, ok(old.AllLinks(t.Context())), ok(source.AllLinks(t.Context())))
			}
		}
	})
}

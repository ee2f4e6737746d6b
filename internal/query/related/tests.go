package related

import (
	"slices"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

// The views given to the functions in this file must have an Index.

// Test is a test function or, without a Name, a file of tests.
type Test struct {
	Path, Name string
	// Command runs it, from the checkout's root.
	Command string
}

func (t Test) String() string {
	if t.Name == "" {
		return t.Path
	}
	return t.Path + "::" + t.Name
}

const (
	// Beyond these, everything reaches everything.
	maxTestDistance = 4
	maxTestSearch   = 400
)

// NearestTests returns the tests that reach any of some symbols, those with the fewest calls between first.
// A helper or a fixture is no test, and leads on to the tests that use it.
func NearestTests(view *workspace.View, symbols ...*graph.Symbol) []Test {
	return TestsFrom(view, nil, symbols)
}

// TestsFrom is NearestTests that starts with some places in tests or their helpers. No two have the same command.
func TestsFrom(view *workspace.View, places []Test, symbols []*graph.Symbol) []Test {
	search := &testSearch{view: view, seen: map[Test]bool{}, commands: map[string]bool{"": true}}
	for _, place := range places {
		search.visit(place)
	}
	search.next = append(search.next, symbols...)
	for distance := 0; distance < maxTestDistance; distance++ {
		callees := search.next
		search.next = nil
		for _, symbol := range callees {
			search.searched++
			if distance > 0 && search.searched > maxTestSearch {
				return search.tests
			}
			search.visitAll(search.usersOf(symbol))
		}
	}
	return search.tests
}

// testSearch walks from callees to callers.
type testSearch struct {
	view  *workspace.View
	tests []Test
	// commands has those of the tests, and "", which runs nothing.
	commands map[string]bool
	seen     map[Test]bool
	// next has the callers outside the tests, for the next step.
	next []*graph.Symbol
	// searched counts the symbols of the code whose users were looked up, and helpers those among the tests.
	searched, helpers int
}

func (s *testSearch) usersOf(symbol *graph.Symbol) []graph.Relationship {
	return s.view.Index.UsersOf(symbol).Outside()
}

func (s *testSearch) visitAll(uses []graph.Relationship) {
	for _, use := range uses {
		if use.Type != graph.Override {
			s.visit(Test{Path: use.Path, Name: use.UniqueFrom})
		}
	}
}

func (s *testSearch) visit(place Test) {
	if s.seen[place] {
		return
	}
	s.seen[place] = true
	if !s.view.IsTest(place.Path) {
		s.goOnFrom(place)
		return
	}
	place.Command = s.view.TestCommand(place.Path, place.Name)
	isWholeFile := place.Command == s.view.TestCommand(place.Path, "")
	isInHelperFile := place.Command == ""
	uses := s.usesOf(place, isInHelperFile)
	leadsOn := len(uses) > 0 && s.helpers < maxTestSearch
	// The tests that call a helper say more than the file that holds it.
	if !isWholeFile || !leadsOn {
		s.add(place)
	}
	if leadsOn {
		s.helpers++
		s.visitAll(uses)
	}
}

func (s *testSearch) goOnFrom(place Test) {
	if caller := s.view.Lookup(place.Path, place.Name); caller != nil {
		s.next = append(s.next, caller)
	}
}

func (s *testSearch) add(test Test) {
	if !s.commands[test.Command] {
		s.commands[test.Command] = true
		s.tests = append(s.tests, test)
	}
}

// usesOf returns what leads on from a place among the tests.
func (s *testSearch) usesOf(place Test, isInHelperFile bool) []graph.Relationship {
	// A helper's top level runs for whatever imports it.
	module := s.view.Module(place.Path)
	if place.Name == "" && isInHelperFile && module != nil {
		return s.view.Index.UsersOf(module).All()
	}
	symbol := s.view.Lookup(place.Path, place.Name)
	if symbol == nil {
		return nil
	}
	uses := s.usersOf(symbol)
	owner := s.view.Lookup(symbol.Path, symbol.OwnerName())
	if symbol.Kind != "method" || owner == nil {
		return uses
	}
	isOverride := func(use graph.Relationship) bool { return use.Type == graph.Override }
	if len(uses) > 0 && !slices.ContainsFunc(uses, isOverride) {
		return uses
	}
	// The runner calls some methods itself, such as setUp and a mixin's tests, for every subclass.
	uses = slices.DeleteFunc(uses, isOverride)
	for _, use := range s.usersOf(owner) {
		if use.Type == graph.Inheritance || isInHelperFile {
			uses = append(uses, use)
		}
	}
	return uses
}

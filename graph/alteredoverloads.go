package graph

import (
	"slices"

	"xfile/internal/base/lists"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// This file compares the overloads of a function, and finds the calls that a change to one of them concerns.

func (a Alteration) isOfOverload() bool {
	return a.Kind == SignatureChanged && (a.Before.isOverload || a.After.isOverload)
}

// alteredOverloads returns the overloads that differ between two versions of a function.
func alteredOverloads(before, after *Symbol) (altered []Alteration) {
	if !before.isOverloaded() && !after.decl().Is(facts.Overload) {
		return nil // there was one signature, and its function's own alteration covers all calls
	}
	// An overload has no name of its own. One whose parameters have changed is known by its place among the rest.
	noKey := func(*Symbol) string { return "" }
	takesSameArguments := func(old, now *Symbol) bool { return old.file.ParameterKey(old.id) == now.file.ParameterKey(now.id) }
	// Those that JSDoc declares all have the text of their implementation.
	isUnchanged := func(old, now *Symbol) bool { return old.hasSameText(now) && takesSameArguments(old, now) }
	versions := pairUp(before.signatures(), after.signatures(), noKey, isUnchanged, takesSameArguments, anyPair)
	for _, pair := range versions.pairs {
		if signaturesDiffer(pair.before, pair.after) {
			altered = append(altered, Alteration{SignatureChanged, pair.before, pair.after})
		}
	}
	for _, removed := range versions.onlyBefore {
		altered = append(altered, Alteration{SignatureChanged, removed, after})
	}
	for _, added := range versions.onlyAfter {
		altered = append(altered, Alteration{SignatureChanged, before, added})
	}
	return altered
}

func (s *Symbol) isOverloaded() bool { return s.file.Decls[s.decl().First].Is(facts.Overload) }

// signatures returns those that a function's callers see: its overloads, or else its only one.
func (s *Symbol) signatures() []*Symbol {
	if s.isOverloaded() {
		return s.Overloads()
	}
	return []*Symbol{newOverload(s.file, s.id)}
}

// callersNoticeImplementation reports whether a new signature of an overloaded function's implementation can
// break a call. A compiler checks calls against the overloads alone; without one, the implementation takes them.
func callersNoticeImplementation(before, after *Symbol) bool {
	return !after.file.IsCompiled() && mayRefuseOldCalls(before, after)
}

// UsersOf lists the uses that an alteration concerns: those of the declaration as it is now. For an
// overload, it leaves out the calls that are known to choose another.
func (c *Comparison) UsersOf(a Alteration) Users {
	if a.After == nil {
		return Users{}
	}
	var uses []Relationship
	c.eachConcernedUse(a, func(d *describer, e edge) { uses = append(uses, d.relationship(e)) })
	sortByPlace(uses)
	return c.index.usersAmong(a.After, uses)
}

// eachConcernedUse visits the edges behind UsersOf.
func (c *Comparison) eachConcernedUse(a Alteration, visit func(*describer, edge)) {
	earlierChoices := map[string]map[int32]facts.DeclID{} // by path
	c.index.eachUse(a.After, func(d *describer, i int) {
		e, path := d.edges[i], d.file.Path
		if !a.isOfOverload() {
			visit(d, e)
			return
		}
		if earlierChoices[path] == nil {
			earlierChoices[path] = c.earlierChoices(a, d)
		}
		was, now := earlierChoices[path][e.from], e.overload.id()
		choseIt := a.Before.isOverload && was == a.Before.id || a.After.isOverload && now == a.After.id
		isUnknown := was == 0 && now == 0
		if choseIt || isUnknown {
			visit(d, e)
		}
	})
}

// addReorderedOverloads adds the calls that may choose another overload only because their order has changed.
func (u *unseenBreaks) addReorderedOverloads() {
	for _, path := range u.changed {
		for _, function := range pairByName(u.before.Symbols(path), u.after.Symbols(path)).pairs {
			if hasReorderedOverloads(function.before, function.after) {
				u.addCallsWithOtherChoice(function.before, function.after)
			}
		}
	}
}

// hasReorderedOverloads compares the order of those that both versions have.
func hasReorderedOverloads(before, after *Symbol) bool {
	if !before.isOverloaded() || !after.isOverloaded() {
		return false
	}
	oldKeys := lists.Map(before.file.Overloads(before.id), before.file.ParameterKey)
	var oldPlaces []int
	for _, id := range after.file.Overloads(after.id) {
		if place := slices.Index(oldKeys, after.file.ParameterKey(id)); place >= 0 {
			oldPlaces = append(oldPlaces, place)
		}
	}
	return !slices.IsSorted(oldPlaces)
}

func (u *unseenBreaks) addCallsWithOtherChoice(before, after *Symbol) {
	earlierChoices := map[string]map[int32]facts.DeclID{} // by path
	u.index.eachUse(after, func(d *describer, i int) {
		e, path := d.edges[i], d.file.Path
		start, _ := d.span(e)
		if relationshipType(d.file, e) != Call || u.editStateOf(d.scopeSymbol(start)) != untouched {
			return
		}
		if earlierChoices[path] == nil {
			earlierChoices[path] = u.earlierChoices(Alteration{SignatureChanged, before, after}, d)
		}
		was, now := earlierChoices[path][e.from], e.overload.id()
		choosesTheSame := was != 0 && now != 0 && before.file.ParameterKey(was) == after.file.ParameterKey(now)
		if !choosesTheSame {
			u.found = append(u.found, Unseen{Kind: Unchecked, Name: after.QualifiedName, Path: path, Line: d.file.Line(start)})
		}
	})
}

// earlierChoices maps a file's calls of an altered function to the overloads that they chose before the edits.
// A call is known again by its turn in its function, provided that this has as many as it had.
func (c *Comparison) earlierChoices(a Alteration, now *describer) map[int32]facts.DeclID {
	choices := map[int32]facts.DeclID{}
	was := c.earlier.Query().resolved(now.file.Path)
	if was == nil {
		return choices
	}
	earlierCalls := was.callsByScope(a.Before)
	for scope, calls := range now.callsByScope(a.After) {
		if len(calls) != len(earlierCalls[scope]) {
			continue
		}
		for i, call := range calls {
			choices[call.from] = earlierCalls[scope][i].overload.id()
		}
	}
	return choices
}

// callsByScope groups a file's calls of a function by the qualified name of the function or class around them.
func (d *describer) callsByScope(function *Symbol) map[string][]edge {
	calls := map[string][]edge{}
	for _, e := range d.edges {
		target := d.targetFile(e)
		isCall := e.link != infer.Overrides && d.file.Exprs[e.from].Role == facts.Called
		if isCall && target.Path == function.Path && function.isDeclaredBy(target, e.decl) {
			scope := d.enclosing(d.file.Exprs[e.from].Start)
			calls[scope] = append(calls[scope], e)
		}
	}
	return calls
}

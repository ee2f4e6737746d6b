package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file finds the methods that overrode one which is gone. They have no edge any more.

// FormerUsers returns, for a declaration that is no longer under its name, the methods that
// still bear the name in what were its subclasses, and the strings that still spell its path.
func (c *Comparison) FormerUsers(was *Symbol) (overrides, mentions []Relationship) {
	after := c.index.Query()
	if class := after.classOfOverridable(was); class != nil {
		overrides = after.formerOverrides(was, c.index.subclasses(class))
	}
	return overrides, c.index.mentions(c.earlier.Query(), was)
}

// checkFormerOverrides reports the methods that a base used to call under their name, and no longer does.
func (c *comparer) checkFormerOverrides() {
	after := c.index.Query()
	for _, a := range c.Alterations {
		if a.Kind != Renamed {
			continue
		}
		class := after.classOfOverridable(a.Before)
		if class == nil {
			continue
		}
		subclasses, _ := c.subclassesOf(class)
		for _, override := range after.formerOverrides(a.Before, subclasses) {
			if after.overridesAnother(override) {
				continue
			}
			reason := override.From + " overrides nothing: " + a.Before.QualifiedName + " was renamed to " + a.After.QualifiedName
			b := Break{Kind: OverrideMismatch, Path: override.Path, Range: override.Range, From: override.From,
				Symbol: a.Before, IsGone: true, Reason: reason}
			c.report(b, lang.Probable)
		}
	}
}

// classOfOverridable returns the query's version of a method's class. It returns nil for what nothing can override.
func (q *Query) classOfOverridable(method *Symbol) *Symbol {
	if method.decl().Kind != facts.KindMethod || !method.file.Language.CanOverride(method.Name) {
		return nil
	}
	return q.ownerOf(method)
}

// formerOverrides returns the methods that some classes declare themselves under the name of one that is gone.
func (q *Query) formerOverrides(was *Symbol, subclasses []*Symbol) (overrides []Relationship) {
	for _, subclass := range subclasses {
		method := q.memberLike(subclass, was)
		if method == nil || method.ownerName() != subclass.QualifiedName {
			continue
		}
		overrides = append(overrides, Relationship{Type: Override, Path: method.Path, Range: method.NameRange,
			From: method.QualifiedName, UniqueFrom: method.UniqueName(), Target: was})
	}
	return overrides
}

// overridesAnother reports a former override for which another base still has a method.
func (q *Query) overridesAnother(former Relationship) bool {
	line := former.Range.Start.Line
	return slices.ContainsFunc(q.UsesOnLines(former.Path, line, line), func(use Relationship) bool {
		return use.Type == Override && use.Range == former.Range
	})
}

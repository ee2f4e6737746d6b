package typescript

import (
	"cmp"
	"slices"
	"strings"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// This file tells which members a type certainly requires, and which an object certainly lacks.

// missingMembers returns the members of a contract that an object certainly lacks.
func missingMembers(c *checks.Checker, object, contract *infer.Type) []infer.Ref {
	return fewestMissing(c, onlyIfSingle(contract), func(name string) bool { return mayHave(c, object, name) })
}

// onlyIfSingle is for a class, which can implement no union.
func onlyIfSingle(t *infer.Type) *infer.Type {
	if t.Is(infer.Union) {
		return nil
	}
	return t
}

// fewestMissing returns what an object lacks for the option that it comes closest to. That is nothing if it fits any.
func fewestMissing(c *checks.Checker, options *infer.Type, mayHave func(name string) bool) (fewest []infer.Ref) {
	for _, option := range options.Alternatives() {
		missing := slices.DeleteFunc(requiredMembers(c, option), func(member infer.Ref) bool { return mayHave(member.Name()) })
		if len(missing) == 0 {
			return nil
		}
		if fewest == nil || len(missing) < len(fewest) {
			fewest = missing
		}
	}
	return fewest
}

// requiredMembers lists the members that the project's own declarations certainly require of a type.
func requiredMembers(c *checks.Checker, t *infer.Type) (required []infer.Ref) {
	if t.Kind == infer.Intersection {
		for _, part := range t.Args {
			required = append(required, requiredMembers(c, part)...)
		}
	}
	if t.Kind != infer.Instance {
		return required
	}
	// A base such as Partial<A> may make what follows optional.
	isComputedBase := func(ancestor *infer.Type) bool { return ancestor.Kind != infer.Instance }
	for key, member := range checks.VisibleMembers(c.Ancestors(t.Ref), isComputedBase) {
		if isRequiredMember(member, key) {
			required = append(required, member)
		}
	}
	slices.SortStableFunc(required, func(a, b infer.Ref) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.ID, b.ID))
	})
	return required
}

// isRequiredMember leaves out the properties of literals, whose types are inferred, and the keys that are no plain names.
func isRequiredMember(member infer.Ref, key string) bool {
	d := member.Decl()
	isWritten := d.Kind == facts.KindField && d.Type != 0 || d.Is(facts.Bodiless)
	isPlainName := key == member.Name() && !strings.HasPrefix(key, "[") && !isOnEveryObject(key)
	isChecked := !member.File.Builtin && isTypeScriptFile(member.File.Path)
	return isWritten && isPlainName && isChecked && !d.Is(facts.Optional)
}

// mayHave is false only of a type that certainly lacks a member.
func mayHave(c *checks.Checker, t *infer.Type, name string) (may bool) {
	t = c.Reduced(t)
	switch {
	case t.Is(infer.Null):
		return false
	case t.Is(infer.Union), t.Is(infer.Intersection), t.Is(infer.Merged):
		return slices.ContainsFunc(t.Args, func(part *infer.Type) bool { return mayHave(c, part, name) })
	case !t.Is(infer.Instance) || t.Declares(facts.ComputedKey):
		return true
	}
	// The types of members and of type arguments do not matter here.
	c.KeepingPrecision(func() { may = len(c.Member(t, name)) > 0 || !c.IsClosed(t) })
	return may
}

// hasOtherTag reports an object that is not meant as one alternative of a union, since a literal property rules that out.
func hasOtherTag(c *checks.Checker, object, option *infer.Type) (hasOther bool) {
	differs := func(member infer.Ref) bool {
		tag := c.Written(member.File, member.Decl().Type)
		if tag == nil || !tag.IsLiteral {
			return false
		}
		given := c.TypeOfAll(c.Member(object, member.Name()))
		return given != nil && given.IsLiteral && given.Text != tag.Text
	}
	c.KeepingPrecision(func() { hasOther = slices.ContainsFunc(requiredMembers(c, option), differs) })
	return hasOther
}

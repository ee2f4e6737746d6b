package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xfile/internal/code/facts"
)

// This file finds the objects that are made without a member which their place requires.

// maxLiteralDepth bounds how far into nested literals the check goes.
const maxLiteralDepth = 8

// checkObject checks a literal, a tag's attributes or a new object. at is the expression to report.
func (c *checker) checkObject(value, at facts.ExprID, wanted *Type, depth int) {
	f := c.file
	if wanted == nil || depth > maxLiteralDepth {
		return
	}
	inner := func(part facts.ExprID, wanted *Type) {
		place := part
		if at != value { // the literal stands elsewhere, and was not written for this place
			place = at
		}
		c.checkObject(part, place, wanted, depth+1)
	}
	switch x := &f.Exprs[value]; {
	case x.Op == facts.OpUnion:
		f.Alternatives(value, func(option facts.ExprID, _ *facts.Expr) { inner(option, wanted) })
	case x.Op == facts.OpName && c.constantLiteral(x) != 0:
		c.checkObject(c.constantLiteral(x), at, wanted, depth+1)
	case x.Op == facts.OpCall && x.Flags&facts.Constructs == 0:
		c.checkPromiseFits(value, wanted)
		c.checkInstance(value, at, wanted)
	case x.Op == facts.OpName, x.Op == facts.OpMember:
		c.checkInstance(value, at, wanted)
	case x.Op == facts.OpTuple, x.Op == facts.OpBuiltin:
		if list := c.apparent(wanted); list != nil && list.kind == instance && list.file.Builtin && len(list.items) == 0 {
			for _, item := range f.ExprList(facts.List(x.B)) {
				inner(item, c.indexed(f, list))
			}
		}
	case x.Op == facts.OpAttributes:
		c.checkAttributes(value, wanted)
	case x.Op == facts.OpMerge, x.Op == facts.OpCall && x.Flags&facts.Constructs != 0:
		c.checkMembers(at, c.value(f, value), wanted)
	case x.Op == facts.OpBinding && f.Decls[x.A].Kind == facts.KindInterface:
		// The compiler gives a literal just one error, so a comment inside it may silence ours.
		if literal := &f.Decls[x.A]; f.IsSuppressedWithin(literal.Start, literal.End) && !f.IsSuppressed(literal.Start) {
			return
		}
		fitting := c.checkMembers(at, c.value(f, value), wanted)
		for _, entry := range f.Entries(f.Detail(facts.DeclID(x.A)).Members) {
			if field := &f.Exprs[entry.Value]; fitting != nil && field.Op == facts.OpBinding && f.Decls[field.A].Kind == facts.KindField {
				c.checkProperty(f.Decls[field.A].Value, fitting, f.Text(entry.Name), inner)
			}
		}
	}
}

// checkProperty keeps one property of an unknown type from hiding the faults of the others.
func (c *checker) checkProperty(value facts.ExprID, owner *Type, name string, check func(facts.ExprID, *Type)) {
	if c.mayNotFit(value) {
		wasApproximate := c.approximate
		check(value, c.typeOfAll(c.memberOrIndexed(c.file, owner, name)))
		c.approximate = wasApproximate
	}
}

// constantLiteral returns the literal that a name holds, if it is a variable that has no type of its own and was never tested or assigned.
func (c *checker) constantLiteral(name *facts.Expr) facts.ExprID {
	binding := &c.file.Exprs[name.A]
	if binding.Op != facts.OpBinding {
		return 0
	}
	d := &c.file.Decls[binding.A]
	op := c.file.Exprs[d.Value].Op
	if d.Kind != facts.KindVariable || d.Type != 0 || op != facts.OpBinding && op != facts.OpMerge && op != facts.OpTuple {
		return 0
	}
	return d.Value
}

// checkInstance checks an object of a class that stands for an interface without saying that it implements it.
// A test that we cannot follow may have narrowed it, so it counts only where it fitted before.
func (c *checker) checkInstance(value, at facts.ExprID, wanted *Type) {
	contract := c.apparent(wanted)
	if contract == nil || contract.kind != instance || contract.file.Builtin || contract.decl().Kind != facts.KindInterface {
		return
	}
	object := c.apparent(c.value(c.file, value))
	if object == nil || object.kind != instance || object.decl().Kind != facts.KindClass {
		return
	}
	if d, lacks := c.lacksMembers(object, contract); lacks {
		d.Verdict = certainIfUntouched
		c.report(at, d)
	}
}

// lacksMembers compares a class with an interface.
func (c *checker) lacksMembers(object, contract *Type) (d Diagnostic, lacks bool) {
	missing := slices.DeleteFunc(c.requiredMembers(contract), func(member ref) bool { return c.mayHave(object, member.name()) })
	if len(missing) == 0 {
		return d, false
	}
	return lacking(object.ref, "member", missing), true
}

// checkMembers returns the one alternative of the wanted type that an object fits, if there is just one.
func (c *checker) checkMembers(at facts.ExprID, object, wanted *Type) (fitting *Type) {
	has := func(name string) bool { return c.mayHave(object, name) }
	var options []*Type
	for _, option := range c.apparent(wanted).alternatives() {
		if !isPrimitive(option) && !c.hasOtherTag(object, option) {
			options = append(options, option)
		}
	}
	c.reportMissing(at, "this object", "field", options, has)
	if len(options) != 1 {
		return nil
	}
	return options[0]
}

func (c *checker) checkAttributes(tag facts.ExprID, wanted *Type) {
	f := c.file
	component := facts.ExprID(f.Exprs[tag].A)
	for _, m := range c.meaningsOf(f, component) {
		if m.id != 0 && m.file.MayName(f.Language.Rules().Edits.DefaultProps) {
			return
		}
	}
	has := func(name string) bool {
		return slices.ContainsFunc(f.ExprList(facts.List(f.Exprs[tag].B)), func(id facts.ExprID) bool {
			if attribute := &f.Exprs[id]; attribute.Op == facts.OpMember {
				return f.Text(attribute.Name) == name
			}
			return c.mayHave(c.value(f, facts.ExprID(f.Exprs[id].A)), name)
		})
	}
	c.reportMissing(tag, f.Text(f.Exprs[component].Name), "prop", c.apparent(wanted).alternatives(), has)
}

// reportMissing reports an object that lacks something for each of some types, with the least that it lacks.
func (c *checker) reportMissing(at facts.ExprID, object, noun string, options []*Type, has func(name string) bool) {
	var least []ref
	for _, option := range options {
		missing := slices.DeleteFunc(c.requiredMembers(option), func(member ref) bool { return has(member.name()) })
		if len(missing) == 0 {
			return
		}
		if least == nil || len(missing) < len(least) {
			least = missing
		}
	}
	if least == nil {
		return
	}
	message := fmt.Sprintf("%s lacks the %s %s", object, plural(noun, len(least)), namesOf(least))
	if owner := nameOf(least[0].parent()); noun == "field" && !least[0].decl().Is(facts.Local) {
		message += " of " + cmp.Or(owner, least[0].file.Path)
	}
	c.report(at, Diagnostic{Kind: MissingField, Subject: declarationOf(least[0]), Message: message, Verdict: alwaysCertain})
}

// requiredMembers lists the members that the project's own declarations certainly require of a type.
func (c *checker) requiredMembers(t *Type) (required []ref) {
	if t.kind == intersection && t.name != merged {
		for _, part := range t.args {
			required = append(required, c.requiredMembers(part)...)
		}
	}
	if t.kind != instance {
		return required
	}
	seen := map[string]bool{}
	for _, ancestor := range c.ancestors(t.ref) {
		if ancestor.kind != instance { // it may make what follows optional
			break
		}
		for _, entry := range ancestor.file.Entries(ancestor.detail().Members) {
			name, member := ancestor.file.Text(entry.Name), firstDeclaration(ancestor.ref, entry.Value)
			if !seen[name] && member.id != 0 && isRequired(member, name) {
				required = append(required, member)
			}
			seen[name] = true
		}
	}
	slices.SortStableFunc(required, func(a, b ref) int { return cmp.Or(strings.Compare(a.file.Path, b.file.Path), int(a.id-b.id)) })
	return required
}

func firstDeclaration(owner ref, value facts.ExprID) (first ref) {
	owner.file.Reaching(value, func(id facts.DeclID) {
		if first.id == 0 {
			first = ref{owner.file, id}
		}
	})
	return first
}

// isRequired leaves out the properties of literals, whose types are inferred, and the keys that are no plain names.
func isRequired(member ref, key string) bool {
	d, edits := member.decl(), &member.rules().Edits
	isWritten := d.Kind == facts.KindField && d.Type != 0 || d.Is(facts.Bodiless)
	isPlain := key == member.name() && !strings.HasPrefix(key, "[") && !edits.Predefined(key, true)
	return isWritten && isPlain && !d.Is(facts.Optional) && !member.file.Builtin && edits.Compiled(member.file.Path)
}

// mayHave is false only of a type that certainly lacks a member.
func (c *checker) mayHave(t *Type, name string) bool {
	switch t = c.reduced(t); {
	case t == nil:
		return true
	case t.kind == nothing:
		return false
	case t.kind == union || t.kind == intersection:
		return slices.ContainsFunc(t.args, func(part *Type) bool { return c.mayHave(part, name) })
	case t.kind != instance || t.file.Lookup(t.id, t.rules().Computed) != 0:
		return true
	}
	wasApproximate := c.approximate // the types of members and of type arguments do not matter here
	has := len(c.member(c.file, t, name)) > 0 || !c.isClosed(t)
	c.approximate = wasApproximate
	return has
}

// hasOtherTag reports an object that is not meant as one alternative of a union, since a literal property rules that out.
func (c *checker) hasOtherTag(object, option *Type) bool {
	wasApproximate := c.approximate
	defer func() { c.approximate = wasApproximate }()
	return slices.ContainsFunc(c.requiredMembers(option), func(member ref) bool {
		tag := c.written(member.file, member.decl().Type)
		if tag == nil || !tag.isLiteral {
			return false
		}
		given := c.typeOfAll(c.member(c.file, object, member.name()))
		return given != nil && given.isLiteral && given.name != tag.name
	})
}

// checkDictionary checks a dictionary display that stands for a typed dictionary.
func (c *checker) checkDictionary(value facts.ExprID, wanted *Type) {
	f := c.file
	display := &f.Exprs[value]
	if display.Start == 0 || wanted.kind != instance || !c.isKeyedRecord(wanted) {
		return
	}
	given, isPlain := map[string]bool{}, true
	if keys := f.ExprList(facts.List(display.B))[0]; keys != 0 {
		f.Alternatives(keys, func(_ facts.ExprID, key *facts.Expr) {
			given[f.Text(key.Name)] = true
			isPlain = isPlain && key.Op == facts.OpString
		})
	}
	missing := slices.DeleteFunc(inheritedFields(c.ancestors(wanted.ref)), func(field ref) bool {
		return field.decl().Is(facts.Optional) || given[field.name()]
	})
	if isPlain && len(missing) > 0 {
		message := fmt.Sprintf("this dictionary lacks the %s %s of %s", plural("key", len(missing)), namesOf(missing), nameOf(wanted.ref))
		// Only a type checker objects, and new code often fills the rest in afterwards.
		c.report(value, Diagnostic{Kind: MissingField, Subject: declarationOf(missing[0]), Message: message, Verdict: certainIfUntouched})
	}
}

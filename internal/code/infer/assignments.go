package infer

import (
	"fmt"
	"slices"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
)

// This file checks assignments in a language where a type implements each interface whose methods it has.

func (c *checker) checkAssignment(value facts.ExprID, wanted *Type) {
	switch x := &c.file.Exprs[value]; {
	case x.Op == facts.OpNumber:
		c.checkUnkeyedLiteral(value, int(x.B), wanted)
	case wanted.kind == instance && wanted.decl().Kind == facts.KindInterface:
		c.checkImplements(value, wanted)
	case c.asFunction(wanted) != nil:
		c.checkFunctionValue(value, c.asFunction(wanted))
	}
}

// checkUnkeyedLiteral checks a struct literal without keys, which must give every field.
func (c *checker) checkUnkeyedLiteral(at facts.ExprID, given int, wanted *Type) {
	if wanted.kind != instance || wanted.file.Builtin || wanted.decl().Type != 0 {
		return
	}
	if fields := len(wanted.file.Entries(wanted.detail().Members)); fields != given && fields > 0 {
		message := fmt.Sprintf("%s has %s, but this literal gives %d", nameOf(wanted.ref), text.Count(fields, "field"), given)
		c.report(at, Diagnostic{Kind: MissingField, Subject: declarationOf(wanted.ref), Message: message, Verdict: alwaysCertain})
	}
}

func (c *checker) checkFunctionValue(value facts.ExprID, wanted *Type) {
	given := c.value(c.file, value)
	if given == nil || given.kind != function || given.file.Builtin || wanted.file.Builtin || isUnboundMethod(given) {
		return
	}
	shape := func(function *Type) string {
		params, _ := positional(function)
		return text.Count(len(params), "parameter") + " and " + text.Count(resultCount(function.ref), "result")
	}
	if shape(given) == shape(wanted) {
		return
	}
	subject, name := given.ref, nameOf(given.ref)
	if given.decl().Name == 0 {
		subject, name = wanted.ref, "this function"
	}
	message := fmt.Sprintf("%s has %s, but its place wants %s", name, shape(given), shape(wanted))
	c.report(value, Diagnostic{Kind: TypeMismatch, Subject: declarationOf(subject), Message: message, Verdict: alwaysCertain})
}

func (c *checker) checkImplements(value facts.ExprID, contract *Type) {
	object := c.value(c.file, value)
	if object == nil || object.kind != instance || object.file.Builtin || object.ref == contract.ref {
		return
	}
	if d, fails := c.firstUnfitMethod(object, contract); fails {
		d.Message = fmt.Sprintf("%s does not implement %s: %s", nameOf(object.ref), nameOf(contract.ref), d.Message)
		c.report(value, d)
	}
}

func (c *checker) firstUnfitMethod(object, contract *Type) (d Diagnostic, fails bool) {
	for _, part := range c.ancestors(contract.ref) {
		if part.kind != instance || part.decl().Kind != facts.KindInterface {
			continue
		}
		for _, entry := range part.file.Entries(part.detail().Members) {
			wanted := meaning{ref: firstDeclaration(part.ref, entry.Value), owner: part}
			if d, fails = c.compareMethod(object, contract, wanted); fails {
				return d, true
			}
		}
	}
	return d, false
}

func (c *checker) compareMethod(object, contract *Type, wanted meaning) (d Diagnostic, fails bool) {
	name := wanted.file.Name(wanted.id)
	d = Diagnostic{Kind: MissingMethod, Subject: declarationOf(wanted.ref), Verdict: alwaysCertain}
	if wanted.file.Builtin {
		d.Subject = declarationOf(object.ref)
	}
	supplied := c.member(object.file, object, name)
	if len(supplied) == 0 {
		d.Message = "it lacks the method " + name
		d.Lacking = &Absence{File: c.file, Name: name, Owners: c.ownersOf(object)}
		return d, c.isClosed(object)
	}
	method := supplied[0]
	if method.id == 0 || method.file.Builtin || method.decl().Kind != facts.KindMethod || method.owner == nil {
		return d, false
	}
	d.Kind, d.Message = OverrideMismatch, "its method "+name+" has another signature"
	return d, c.exactMethod(wanted, contract.ref).differs(c.exactMethod(method, object.ref))
}

// differs reports two types that are certainly not the same. It is not the opposite of matches.
func (t *exactType) differs(other *exactType) bool {
	if t.isUncertain() || other.isUncertain() {
		return false
	}
	if t.isLibrarys() || other.isLibrarys() { // it may be an alias of anything but the project's own types
		return t.isProjects() || other.isProjects()
	}
	if t.form != other.form || t.named != other.named || len(t.parts) != len(other.parts) {
		return true
	}
	for i, part := range t.parts {
		if part.differs(other.parts[i]) {
			return true
		}
	}
	return false
}

// These forms have more than one spelling: lengths may be constants, members may be embedded, and generic types may be aliases.
var looseForms = []string{"[n]", "struct", "interface", "instance"}

func (t *exactType) isUncertain() bool {
	return t == nil || t.isVariable || slices.ContainsFunc(looseForms, func(form string) bool { return strings.HasPrefix(t.form, form) })
}

func (t *exactType) isLibrarys() bool {
	return t.isExternal && !t.isPredeclared || t.named.file != nil && t.named.file.Builtin && t.named.file.Path != t.named.rules().Builtins
}

func (t *exactType) isProjects() bool { return t.named.file != nil && !t.named.file.Builtin }

// ReceiverOf returns the type of a method that is declared beside it.
func (e *Engine) ReceiverOf(method Ref) (receiver Ref, ok bool) {
	e.startQuestion(method.File)
	found := e.atTopLevel(method.File, method.File.Text(method.File.Detail(method.ID).Extends))
	if len(found) != 1 || found[0].id == 0 {
		return receiver, false
	}
	return declarationOf(found[0].ref), true
}

// MayImplement is Implements for a caller that must not miss an implementation: what cannot be seen is taken to fit.
func (e *Engine) MayImplement(concrete, abstract Ref) bool {
	e.startQuestion(concrete.File)
	c := &checker{Engine: e, file: concrete.File}
	_, fails := c.firstUnfitMethod(&Type{ref: ref{concrete.File, concrete.ID}}, &Type{ref: ref{abstract.File, abstract.ID}})
	return !fails
}

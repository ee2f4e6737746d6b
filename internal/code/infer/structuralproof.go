package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// Prove implements Assignability.
func (s Structural) Prove(p *Proof, source, target *Type, lenient Answer, depth int) Answer {
	switch target.Kind {
	case External:
		return lenient
	case Class:
		return max(Maybe, yesOrNo(source.Kind == Class && p.AncestorAs(source.Of, target.Of.Ref) != nil))
	case Function:
		return s.proveFunction(p, source, target, depth)
	case Instance:
		return s.proveInstance(p, source, target, lenient, depth)
	case Intersection:
		// The members that one part lacks may be another's, so they are not excess.
		part := *p
		part.isSpelled = false
		fit := Yes
		for _, wanted := range target.Args {
			fit = min(fit, part.Fits(source, wanted, depth))
		}
		return fit
	}
	return max(Maybe, yesOrNo(source.Equals(target)))
}

func (s Structural) proveInstance(p *Proof, source, target *Type, lenient Answer, depth int) Answer {
	switch {
	case source.Kind == Null, source.Kind == External:
		return Maybe
	case target.IsLiteral:
		return min(lenient, s.proveLiteral(p, source, target))
	case p.IsPrimitive(target):
		return lenient
	}
	if ancestor := p.AncestorAs(source, target.Ref); ancestor != nil && (len(target.Env) == 0 || source.Equals(target)) {
		return s.proveTypeArguments(p, ancestor, target, depth)
	}
	// A stub lists only some members, and a class may have private ones, which only its own instances match.
	if target.File.Builtin || target.Decl().Kind == facts.KindClass {
		names, _ := p.memberNames(target)
		takesAnyObject := len(names) == 0 && source.IsProjectInstance() && lenient == Yes
		return max(Maybe, yesOrNo(takesAnyObject))
	}
	return s.proveMembers(p, source, target, depth)
}

// proveLiteral is given two literals of one text.
func (Structural) proveLiteral(p *Proof, source, target *Type) Answer {
	if target.isValue { // a member of an enum, which its mere text does not match
		return max(Maybe, yesOrNo(source.isValue && !p.isSpelled))
	}
	// After `let mode = "r"`, the variable is any string.
	return max(Maybe, yesOrNo(!source.isValue || p.isSpelled))
}

func (Structural) proveTypeArguments(p *Proof, source, target *Type, depth int) Answer {
	given, wanted := source.Args, target.Args
	if len(target.Items) > 0 {
		given, wanted = source.Items, target.Items
	}
	if len(given) != len(wanted) {
		return Maybe
	}
	fit := Yes
	for i := range wanted {
		fit = min(fit, p.Fits(given[i], wanted[i], depth+1))
	}
	return max(fit, Maybe) // we do not know the variance of the type parameters
}

func (s Structural) proveMembers(p *Proof, source, target *Type, depth int) Answer {
	wantedNames, isOpen := p.memberNames(target)
	fit := max(Maybe, yesOrNo(!isOpen))
	for _, name := range wantedNames {
		fit = min(fit, s.proveMember(p, source, target, name, depth))
		if fit == No {
			return No
		}
	}
	if !p.isSpelled || source.Kind == Function {
		return fit
	}
	// An object literal may have no members beyond those that are wanted.
	givenNames, _ := p.memberNames(source)
	isExcess := func(name string) bool { return !slices.Contains(wantedNames, name) }
	if slices.ContainsFunc(givenNames, isExcess) {
		return Maybe
	}
	return fit
}

func (Structural) proveMember(p *Proof, source, target *Type, name string, depth int) Answer {
	wanted, given := p.Member(target, name), p.Member(source, name)
	switch {
	case isSignatureKey(name), name == p.policies.Vocabulary.Index, len(wanted) != 1:
		return Maybe
	case len(given) == 0:
		// The compiler prefers an overload in which a declared type lacks no member, even an optional one.
		return max(Maybe, yesOrNo(wanted[0].isOptional() && p.isSpelled && source.IsProjectInstance()))
	case given[0].isOptional() && !wanted[0].isOptional():
		return Maybe
	}
	return p.Fits(p.TypeOfAll(given), p.TypeOfAll(wanted), depth+1)
}

func (Structural) proveFunction(p *Proof, source, target *Type, depth int) Answer {
	if source.Kind != Function || source.Decl().Is(facts.Overload) {
		return Maybe
	}
	needed, _ := p.arity(source)
	_, passed := p.arity(target)
	if passed < 0 {
		passed = needed
	}
	if needed > passed { // in a script, any parameter may be left out
		return maybeOrNo(!source.File.IsCompiled())
	}
	fit := Yes
	for position := range passed {
		fit = min(fit, p.parameterFits(source, position, p.ParameterAt(target, position), depth))
	}
	wanted := p.resultOf(target)
	if isIgnored := wanted.Is(Null); isIgnored || fit == No {
		return fit
	}
	return min(fit, p.Fits(p.resultOf(source), wanted, depth+1))
}

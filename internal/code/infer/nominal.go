package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// Assignable says whether a value of one type can stand for another. depth counts the comparisons around this one.
func (e *Engine) Assignable(source, target *Type, depth int) Answer {
	return e.policies.Assignability.Assignable(e, source, target, depth)
}

// Nominal is the Assignability under which a value fits a class by extending it. Type arguments are not compared.
type Nominal struct{}

// Assignable implements Assignability.
func (p Nominal) Assignable(e *Engine, source, target *Type, _ int) Answer {
	if source == nil || target == nil {
		return Maybe
	}
	if source.Kind == Null && target.Kind != Null { // a union does not record that it allows null
		return Maybe
	}
	fitsAll, fitsAny := Yes, No
	for _, given := range source.Alternatives() {
		fit := No
		for _, option := range target.Alternatives() {
			fit = max(fit, p.fits(e, given, option))
		}
		fitsAll, fitsAny = min(fitsAll, fit), max(fitsAny, fit)
	}
	// Of a union that fits in part, the part that the value really is may fit.
	return max(fitsAll, min(fitsAny, Maybe))
}

// fits compares two types that are no unions.
func (p Nominal) fits(e *Engine, source, target *Type) Answer {
	switch target.Kind {
	case Null:
		return yesOrNo(source.Kind == Null)
	case Variable:
		if target.Decl().Type == 0 { // it has no bound
			return Yes
		}
	case Class:
		return p.fitsClass(e, source, target)
	case Instance:
		fit := p.fitsInstance(e, source, target)
		if target.IsLiteral { // being of its class is not enough
			return min(fit, Maybe)
		}
		return fit
	}
	return Maybe
}

func (p Nominal) fitsClass(e *Engine, source, target *Type) Answer {
	switch source.Kind {
	case Class:
		return p.fits(e, source.Of, target.Of)
	case Function:
		return No
	case Instance: // an instance of a metaclass is a class
		return maybeOrNo(!source.File.Builtin && slices.ContainsFunc(e.Ancestors(source.Ref), IsExternal))
	}
	return Maybe
}

func (Nominal) fitsInstance(e *Engine, source, target *Type) Answer {
	isCode := source.Kind == Function || source.Kind == Class
	switch {
	case e.extends(source, target), isCode && e.isBuiltinCallable(target):
		return Yes
	case e.isProtocol(target):
		return Maybe
	case source.Kind == Function, source.Kind == Class && target.File.Builtin:
		return No
	}
	return maybeOrNo(!e.Concrete(source).Is(Instance))
}

// isProtocol reports a class that an object may match without extending it. Outside the module of
// built-ins, stubs describe mostly those.
func (e *Engine) isProtocol(t *Type) bool {
	if t.File.Builtin {
		return t.File.Path != t.File.Language.Builtins() || e.isBuiltinCallable(t)
	}
	return t.Decl().Kind == facts.KindInterface || t.Decl().Is(facts.Structural)
}

// InferFromUnrelated implements Assignability. Anything that can be called is a built-in callable.
func (Nominal) InferFromUnrelated(n *Inference, wanted, actual *Type, depth int) {
	if n.isBuiltinCallable(wanted) && n.isOpen(wanted.Arg(0)) {
		n.Infer(wanted.Arg(0), n.ResultOfAnyCall(actual), depth+1)
	}
}

// Both implements Assignability. The value is of some subclass of the two, and the code has asked for the tested one.
func (Nominal) Both(_ *Engine, _, tested *Type) *Type { return tested }

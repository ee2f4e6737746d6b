package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// Assignable says whether a value of one type can stand for another. depth counts the comparisons around this one.
func (e *Engine) Assignable(source, target *Type, depth int) Answer {
	return e.policies.Assignability.Assignable(e, source, target, depth)
}

// Nominal is the Assignability under which a value fits a class by extending it.
type Nominal struct {
	// Widens, if set, reports an instance that fits a class which it is not seen to extend, as an integer fits a float.
	Widens func(e *Engine, source, target *Type) bool
	// IsCovariant, if set, reports a generic class whose instances also fit with wider type arguments.
	IsCovariant func(class *Type) bool
}

// Assignable implements Assignability.
func (p Nominal) Assignable(e *Engine, source, target *Type, depth int) Answer {
	if source == nil || target == nil {
		return Maybe
	}
	if source.Kind == Null && target.Kind != Null { // only a proof asks which nulls a type allows
		return Maybe
	}
	fitsAll, fitsAny := Yes, No
	for _, given := range source.Alternatives() {
		fit := No
		for _, option := range target.Alternatives() {
			fit = max(fit, p.fits(e, given, option, depth))
		}
		fitsAll, fitsAny = min(fitsAll, fit), max(fitsAny, fit)
	}
	// Of a union that fits in part, the part that the value really is may fit.
	return max(fitsAll, min(fitsAny, Maybe))
}

// fits compares two types that are no unions.
func (p Nominal) fits(e *Engine, source, target *Type, depth int) Answer {
	switch target.Kind {
	case Null:
		return yesOrNo(source.Kind == Null)
	case Variable:
		if target.Decl().Type == 0 { // it has no bound
			return Yes
		}
	case Class:
		return p.fitsClass(e, source, target, depth)
	case Instance:
		fit := p.fitsInstance(e, source, target, depth)
		if target.IsLiteral { // being of its class is not enough
			return min(fit, isSameLiteral(source, target))
		}
		return fit
	}
	return Maybe
}

// isSameLiteral is in doubt unless both texts are known.
func isSameLiteral(source, target *Type) Answer {
	if !source.IsLiteral || source.Text == "" || target.Text == "" {
		return Maybe
	}
	return yesOrNo(source.Text == target.Text)
}

func (p Nominal) fitsClass(e *Engine, source, target *Type, depth int) Answer {
	switch source.Kind {
	case Class:
		return p.fits(e, source.Of, target.Of, depth)
	case Function:
		return No
	case Instance: // an instance of a metaclass is a class
		return maybeOrNo(!source.File.Builtin && slices.ContainsFunc(e.Ancestors(source.Ref), IsExternal))
	}
	return Maybe
}

func (p Nominal) fitsInstance(e *Engine, source, target *Type, depth int) Answer {
	if inherited := e.AncestorAs(source, target.Ref); inherited != nil {
		return p.argumentsFit(e, inherited, target, depth)
	}
	isCode := source.Kind == Function || source.Kind == Class
	switch {
	case isCode && e.isBuiltinCallable(target):
		return p.callableFits(e, source, target, depth)
	case p.Widens != nil && source.Kind == Instance && p.Widens(e, source, target):
		return Yes
	case e.isProtocol(target):
		return Maybe
	case source.Kind == Function, source.Kind == Class && target.File.Builtin:
		return No
	}
	return maybeOrNo(!e.Concrete(source).Is(Instance))
}

// argumentsFit compares two instances of one class. We do not know the variance of its type
// parameters, so an argument only rules a value out if it fits in neither direction.
func (p Nominal) argumentsFit(e *Engine, source, target *Type, depth int) Answer {
	given, wanted := source.Args, target.Args
	if isTuple := len(source.Items) > 0 && len(target.Items) > 0 && !e.isBuiltinCallable(target); isTuple {
		given, wanted = source.Items, target.Items
		if len(given) != len(wanted) {
			return No
		}
	}
	fit := Yes
	for i := range wanted {
		switch {
		case takesAnything(wanted[i]):
		case i >= len(given) || depth >= maxComparison:
			fit = min(fit, Maybe)
		default:
			forwards := p.Assignable(e, given[i], wanted[i], depth+1)
			backwards := p.Assignable(e, wanted[i], given[i], depth+1)
			fit = min(fit, max(forwards, min(backwards, Maybe)))
		}
	}
	return fit
}

// callableFits compares a function or a class with a built-in callable, by its result alone.
func (p Nominal) callableFits(e *Engine, source, target *Type, depth int) Answer {
	wantedResult := target.Arg(0)
	switch {
	case takesAnything(wantedResult):
		return Yes
	case depth >= maxComparison:
		return Maybe
	}
	return p.Assignable(e, e.ResultOfAnyCall(source), wantedResult, depth+1)
}

// takesAnything reports a type argument that rules nothing out, or that we cannot read.
func takesAnything(wanted *Type) bool {
	return wanted == nil || wanted.Kind == Top || wanted.Kind == Variable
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

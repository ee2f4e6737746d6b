package infer

import (
	"cmp"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Assignable gives types the benefit of the doubt, which keeps them flowing. Telling a reader which
// overload a call chose takes more: a proof. It says Yes or No only of what it has looked at, and
// Maybe of the rest. Each Assignability has its own rules, and this file has what they share.

// Proof compares the arguments of one call with the parameters of one signature.
type Proof struct {
	*Engine
	// isSpelled is set while the argument is written out in the call. It is then no value of a
	// wider type, and nothing else holds it.
	isSpelled bool
	// taken is the first type that each of the signature's type variables has been given.
	taken map[Ref]*Type
}

// prove says whether a call's arguments certainly fit a signature. It passes over those that the caller cannot ask about yet.
func (e *Engine) prove(s Signature, call *Call, mustWait func(argument int) bool) Answer {
	proof := &Proof{Engine: e}
	bindings, _ := e.bind(s.Function, call)
	written := BindAll(e.unknownsOf(s), e.WrittenAll(call.File, call.TypeArguments))[:len(call.TypeArguments)]
	fit := proof.receiverFits(s)
	for i, b := range bindings {
		parameter := &s.Function.File.Decls[b.parameter]
		if takesAnything := parameter.Type == 0 && parameter.Spelling == 0; takesAnything {
			continue
		}
		if mustWait(i) {
			fit = min(fit, Maybe)
			continue
		}
		wanted := e.Substitute(e.wantedType(s.Function, b), written)
		fit = min(fit, proof.argumentFits(call, i, e.withOmitted(wanted, Ref{s.Function.File, b.parameter})))
		if fit == No {
			return No
		}
	}
	if call.HasSpread {
		return min(fit, Maybe)
	}
	return fit
}

// receiverFits is for the overloads that differ in the type of their receiver: def read(self: File[str]).
func (p *Proof) receiverFits(s Signature) Answer {
	_, receiver := p.ParametersOf(s.Function)
	if receiver == 0 || s.Made != nil { // a constructor's says what it makes
		return Yes
	}
	wanted := p.declaredType(s.Function, receiver)
	if wanted.IsVacant() || wanted.Kind == Variable || wanted.Kind == Class {
		return Yes
	}
	fit := Maybe
	p.KeepingPrecision(func() { fit = p.Fits(s.Function.Of, wanted, 1) })
	return fit
}

// withOmitted adds the null that stands for an argument which is left out, since a caller may also pass it.
func (e *Engine) withOmitted(wanted *Type, parameter Ref) *Type {
	d := parameter.Decl()
	if wanted == nil || !d.Is(facts.Optional) {
		return wanted
	}
	if parameter.File.Exprs[d.Value].Op == facts.OpNothing { // limit: int = None
		wanted = Join(wanted, e.Value(parameter.File, d.Value))
	}
	return Join(wanted, e.policies.Vocabulary.Omitted)
}

func (p *Proof) argumentFits(call *Call, argument int, wanted *Type) Answer {
	var given *Type
	isWhole := true
	p.KeepingPrecision(func() {
		p.approximate = false
		given = p.ArgumentType(call, argument)
		if expr := call.Arguments[argument].Expr; expr != 0 {
			given = cmp.Or(p.LiteralAt(call.File, expr), given)
		}
		isWhole = !p.approximate
	})
	p.isSpelled = call.File != nil && p.spellsValue(call.File, call.Arguments[argument].Expr)
	fit := Maybe
	p.KeepingPrecision(func() { fit = p.Fits(given, wanted, 1) })
	if !isWhole && p.needsType(wanted) { // the part that we could not follow may not fit
		return min(fit, Maybe)
	}
	return fit
}

// needsType is false of a parameter that takes any value.
func (p *Proof) needsType(wanted *Type) bool {
	isFree := wanted.Is(Variable) && wanted.isTypeParameter() && wanted.Decl().Type == 0
	return !isFree && !p.isTop(wanted)
}

func (p *Proof) isTop(t *Type) bool {
	return t.Is(Top) || t.Is(External) && p.policies.Annotations.IsTop(t)
}

// spellsValue reports a literal, a display of items or members, or a constant that is a literal.
func (e *Engine) spellsValue(f *lang.File, id facts.ExprID) bool {
	switch f.Exprs[id].Op {
	case facts.OpLiteral, facts.OpTuple, facts.OpBuiltin, facts.OpBinding:
		return true
	case facts.OpName, facts.OpMember:
		found := e.MeaningsOf(f, id)
		return len(found) == 1 && found[0].Has(facts.Constant) && found[0].File.Exprs[found[0].Decl().Value].Op == facts.OpLiteral
	}
	return false
}

// Fits takes two types apart, and leaves each pair of alternatives to the Assignability.
func (p *Proof) Fits(source, target *Type, depth int) Answer {
	if !p.Descend() {
		return Maybe
	}
	defer p.Ascend()
	allowed := target.allNulls()
	target = p.Reduced(target)
	allowed |= target.allNulls()
	switch {
	case p.isTop(target):
		return Yes
	case target.Is(Variable) && target.isTypeParameter():
		return p.fitsVariable(source, target, allowed, depth)
	}
	held := source.allNulls()
	source = p.Apparent(source)
	held |= source.allNulls()
	if source == nil || target == nil || p.isTop(source) {
		return Maybe
	}
	// We do not follow tests for null, so the value may have lost its own on the way.
	allowsNulls := held&^allowed == 0
	if source.Kind == Null && allowsNulls {
		return Yes
	}
	fit := p.alternativesFit(source, target, depth)
	if !allowsNulls {
		return min(fit, Maybe)
	}
	return fit
}

func (p *Proof) fitsVariable(source, variable *Type, allowed nulls, depth int) Answer {
	fit := Yes
	if bound := variable.Decl().Type; bound != 0 {
		fit = p.Fits(source, p.Written(variable.File, bound).withNulls(allowed), depth)
	}
	earlier, isTaken := p.taken[variable.Ref]
	if !isTaken {
		if p.taken == nil {
			p.taken = map[Ref]*Type{}
		}
		p.taken[variable.Ref] = source
		return fit
	}
	// In f<T>(a: T, b: T), the two must also agree with each other.
	if agrees := SameClass(earlier, source); !agrees {
		return min(fit, Maybe)
	}
	return fit
}

// alternativesFit is in doubt of a union that fits in part, since the value may have been narrowed to that part.
func (p *Proof) alternativesFit(source, target *Type, depth int) Answer {
	worst, best := Yes, No
	for _, given := range source.Alternatives() {
		fit := No
		for _, option := range target.Alternatives() {
			fit = max(fit, p.alternativeFits(given, option, depth))
			if fit == Yes {
				break
			}
		}
		worst, best = min(worst, fit), max(best, fit)
	}
	return max(worst, min(best, Maybe))
}

func (p *Proof) alternativeFits(source, target *Type, depth int) Answer {
	switch {
	case p.isTop(target):
		return Yes
	case target.Kind == Variable && target.isTypeParameter():
		return p.fitsVariable(source, target, 0, depth)
	case p.isTop(source):
		return Maybe
	case source.Kind == Null && target.Kind == Null: // Fits has found that they are not the same null
		return Maybe
	}
	lenient := p.Assignable(source, target, 1)
	switch {
	case lenient == No:
		return No
	case target.subset != nil && target.subset != source.subset:
		return Maybe
	case depth > maxComparison && !p.IsPrimitive(target):
		return max(Maybe, yesOrNo(source.Equals(target)))
	}
	return p.policies.Assignability.Prove(p, source, target, lenient, depth)
}

// arity returns how many positional arguments a function needs, and how many it can take. The latter is -1 for any number.
func (e *Engine) arity(function *Type) (least, most int) {
	parameters, _ := e.ParametersOf(function)
	for _, id := range parameters {
		d := &function.File.Decls[id]
		switch {
		case d.Is(facts.Variadic):
			return least, -1
		case d.Is(facts.KeywordOnly | facts.KeywordRest):
			return least, most
		case !d.Is(facts.Optional):
			least++
		}
		most++
	}
	return least, most
}

// parameterFits says whether a callback takes what it will be passed at a position.
func (p *Proof) parameterFits(callback *Type, position int, passed *Type, depth int) Answer {
	parameters, _ := p.ParametersOf(callback)
	b := bindPosition(callback.File, parameters, position)
	if b.parameter == 0 || callback.File.Decls[b.parameter].Type == 0 || !p.needsType(passed) {
		return Yes
	}
	declared := p.wantedType(callback, b)
	fit := p.Fits(passed, declared, depth+1)
	if fit == No { // some checkers also let a callback ask for more than it is promised
		return min(Maybe, p.Fits(declared, passed, depth+1))
	}
	return fit
}

// awaitsContext reports an argument whose type rests on the choice of an overload, as that of `x => x.name` does.
func (c *Call) awaitsContext(argument int) bool {
	if !c.isContextual(argument) {
		return false
	}
	x := &c.File.Exprs[c.Arguments[argument].Expr]
	if x.Op != facts.OpBinding || !c.File.Decls[x.A].Kind.IsCallable() {
		return true
	}
	isUntyped := func(parameter facts.DeclID) bool { return c.File.Decls[parameter].Type == 0 }
	return slices.ContainsFunc(Ref{c.File, facts.DeclID(x.A)}.Params(), isUntyped)
}

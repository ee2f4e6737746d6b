package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

// Structural is the Assignability under which a value fits a type by having its members.
type Structural struct{}

// maxComparison is how deep into members and type arguments two types are compared. Types that
// agree so far are taken to agree.
const maxComparison = 3

// Assignable implements Assignability.
func (p Structural) Assignable(e *Engine, source, target *Type, depth int) Answer {
	if source != nil && source == target || depth > maxComparison {
		return Yes
	}
	if !e.Descend() {
		return Maybe
	}
	defer e.Ascend()
	target = e.Reduced(target)
	if target.Is(Variable) {
		if isUnbounded := target.isTypeParameter() && target.Decl().Type == 0; isUnbounded {
			return Yes
		}
		target = e.Apparent(target)
	}
	if target.Is(Top) {
		return Yes
	}
	source = e.Apparent(source)
	switch {
	case source == nil || target == nil:
		return Maybe
	case source.Kind == Top:
		return Yes
	case source.Kind == Union:
		return p.eachFits(e, source.Args, target, depth)
	case target.Kind == Union:
		return p.fitsAny(e, source, target.Args, depth)
	case target.Kind == Intersection, target.Kind == Merged:
		return p.fitsAll(e, source, target.Args, depth)
	}
	return p.fits(e, source, target, depth)
}

// eachFits is in doubt unless all the alternatives give the same answer.
func (p Structural) eachFits(e *Engine, alternatives []*Type, target *Type, depth int) Answer {
	first := p.Assignable(e, alternatives[0], target, depth)
	for _, alternative := range alternatives[1:] {
		if first == Maybe || p.Assignable(e, alternative, target, depth) != first {
			return Maybe
		}
	}
	return first
}

func (p Structural) fitsAny(e *Engine, source *Type, options []*Type, depth int) Answer {
	best := No
	for _, option := range options {
		best = max(best, p.Assignable(e, source, option, depth))
		if best == Yes {
			break
		}
	}
	return best
}

func (p Structural) fitsAll(e *Engine, source *Type, parts []*Type, depth int) Answer {
	worst := Yes
	for _, part := range parts {
		worst = min(worst, p.Assignable(e, source, part, depth))
		if worst == No {
			break
		}
	}
	return worst
}

// fits compares two types that are neither unions nor variables.
func (p Structural) fits(e *Engine, source, target *Type, depth int) Answer {
	switch {
	case target.Kind == Null:
		return yesOrNo(source.Kind == Null)
	case source.Kind == Null: // only a proof asks which nulls a member allows
		return maybeOrNo(depth > 0)
	case source.Kind == External:
		return max(Maybe, yesOrNo(target.Kind == External && source.Text == target.Text))
	}
	switch target.Kind {
	case External:
		return p.fitsExternal(e, source, target)
	case Function:
		return p.fitsFunction(e, source, target, depth)
	case Class:
		return maybeOrNo(source.Kind == Class)
	case Mapped:
		if e.IsPrimitive(source) {
			return No
		}
		// Any object is a Record<K, V>, as far as we look.
		takesKeysOfAType := target.definition().A != 0
		return max(Maybe, yesOrNo(!takesKeysOfAType))
	case Instance:
		return p.fitsInstance(e, source, target, depth)
	}
	return Maybe
}

func (Structural) fitsExternal(e *Engine, source, target *Type) Answer {
	name, isGlobal := e.globalName(target)
	if isGlobal && name == e.policies.Vocabulary.Callable {
		return yesOrNo(e.isCallable(source))
	}
	// The platform's own classes are neither primitives nor functions. A library's name may be an alias of one.
	isObject := !e.IsPrimitive(source) && source.Kind != Function
	return maybeOrNo(isObject || !isGlobal)
}

func (p Structural) fitsInstance(e *Engine, source, target *Type, depth int) Answer {
	if e.IsPrimitive(target) {
		isThatPrimitive := func(part *Type) bool {
			return part.Ref == target.Ref && (!target.IsLiteral || part.IsLiteral && part.Text == target.Text)
		}
		return yesOrNo(slices.ContainsFunc(source.Parts(), isThatPrimitive))
	}
	for _, part := range source.Parts() {
		// With an Env, two uses of one declaration may still differ in their members.
		if ancestor := e.AncestorAs(part, target.Ref); ancestor != nil && len(target.Env) == 0 {
			return p.typeArgumentsFit(e, ancestor, target, depth)
		}
	}
	return p.membersFit(e, source, target, depth)
}

// typeArgumentsFit compares two instances of one class.
func (p Structural) typeArgumentsFit(e *Engine, source, target *Type, depth int) Answer {
	given, wanted := source.Args, target.Args
	if len(target.Items) > 0 {
		given, wanted = source.Items, target.Items
		if len(given) != len(wanted) { // the last items may be optional
			return maybeOrNo(len(given) > 0 && len(given) < len(wanted))
		}
	}
	worst := Yes
	for i := 0; i < min(len(given), len(wanted)) && worst != No; i++ {
		if wanted[i] != nil {
			worst = min(worst, p.Assignable(e, given[i], wanted[i], depth+1))
		}
	}
	// The project's type may only take its parameter in, and then compares the other way round.
	isLiteral := func(t *Type) bool { return t != nil && t.IsLiteral }
	if worst == No && !target.File.Builtin && !slices.ContainsFunc(wanted, isLiteral) {
		return Maybe
	}
	return worst
}

func (p Structural) fitsFunction(e *Engine, source, target *Type, depth int) Answer {
	signatures := e.Signatures(source, false)
	if len(signatures) == 0 {
		return maybeOrNo(p.mayHaveUnlisted(e, source))
	}
	// Only a written result is looked at: an inferred one may rest on this very choice.
	given := signatures[len(signatures)-1].Function
	hasWrittenResult := given.Decl().Type != 0
	wanted := e.Result(target.Ref)
	isPredicate := func(t *Type) bool { return t != nil && t.isPredicate }
	if isPredicate(wanted) {
		return yesOrNo(hasWrittenResult && isPredicate(e.Result(given.Ref)))
	}
	if hasWrittenResult && depth == 0 && !wanted.IsVacant() {
		return max(Maybe, p.Assignable(e, e.resultOf(given), e.resultOf(target), maxComparison))
	}
	return Yes
}

// mayHaveUnlisted reports a type that may have members which the project wants. A stub is
// incomplete, but what it leaves out is the platform's own.
func (Structural) mayHaveUnlisted(e *Engine, t *Type) bool {
	_, isOpen := e.memberNames(t)
	return isOpen && !t.IsBuiltinInstance()
}

func (p Structural) membersFit(e *Engine, source, target *Type, depth int) Answer {
	names, isOpen := e.memberNames(target)
	if isMarker := len(names) == 0 && target.File.Builtin && !target.isNested(); isMarker { // such as `object`
		return yesOrNo(!isOpen && !e.IsPrimitive(source))
	}
	worst := Yes
	matched := 0
	for _, name := range names {
		fit, isMatched := p.memberFits(e, source, target, name, depth)
		if !isMatched && fit != Yes {
			return fit
		}
		worst = min(worst, fit)
		if worst == No {
			return No
		}
		if isMatched {
			matched++
		}
	}
	// A type whose members are all optional takes no primitive or function that has none of them.
	if len(names) > 0 && matched == 0 && (e.IsPrimitive(source) || source.Kind == Function) {
		return No
	}
	return worst
}

// memberFits compares one member, and reports whether the source has something to match it.
func (p Structural) memberFits(e *Engine, source, target *Type, name string, depth int) (fit Answer, isMatched bool) {
	if isSignatureKey(name) {
		has := len(e.Signatures(source, name == facts.NewKey)) > 0
		return yesOrNo(has), has
	}
	wanted := e.Member(target, name)
	if name == e.policies.Vocabulary.Index || len(wanted) == 0 {
		return Yes, true
	}
	given := e.Member(source, name)
	switch {
	case len(given) == 0 && wanted[0].isOptional():
		return Yes, false
	case len(given) == 0:
		return maybeOrNo(p.mayHaveUnlisted(e, source)), false
	case wanted[0].IsKind(facts.KindField) && depth < maxComparison:
		return p.Assignable(e, e.TypeOfAll(given), e.TypeOfAll(wanted), depth+1), true
	}
	return Yes, true
}

// InferFromUnrelated implements Assignability, by pairing the members of one name.
func (Structural) InferFromUnrelated(n *Inference, wanted, actual *Type, depth int) {
	if n.IsPrimitive(actual) {
		return
	}
	names, _ := n.memberNames(wanted)
	for _, name := range names {
		if !n.isOpen(wanted) {
			return
		}
		n.inferMember(wanted, actual, name, depth)
	}
}

func (n *Inference) inferMember(wanted, actual *Type, name string, depth int) {
	if isSignatureKey(name) {
		isNew := name == facts.NewKey
		for _, s := range n.Signatures(wanted, isNew) {
			n.inferSignature(s.Function, n.Signatures(actual, isNew), depth)
		}
		return
	}
	// Members count double, since their types reach further than type arguments do.
	given := n.Member(actual, name)
	if len(given) > 0 {
		if declared := n.TypeOfAll(n.Member(wanted, name)); n.isOpen(declared) {
			n.Infer(declared, n.TypeOfAll(given), depth+2)
		}
		return
	}
	// { [key: string]: T } takes its T from all of an object's members.
	if name == n.policies.Vocabulary.Index && !wanted.File.Builtin {
		n.Infer(n.Indexed(wanted), n.memberValues(actual), depth+2)
	}
}

// Both implements Assignability.
func (Structural) Both(_ *Engine, declared, tested *Type) *Type { return intersect(tested, declared) }

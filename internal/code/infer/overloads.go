package infer

import (
	"slices"

	"xfile/internal/code/facts"
)

type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func isOverload(t *Type) bool { return t.kind == function && t.decl().Is(facts.Overload) }

// chooseOverloads replaces each overloaded function in callee by the signature that
// the arguments select. If they could select several with different results, it drops it.
func (e *Engine) chooseOverloads(callee *Type, args arguments) *Type {
	all := callee.alternatives()
	if !slices.ContainsFunc(all, isOverload) {
		return callee
	}
	return callee.each(func(t *Type) *Type {
		var group []*Type
		for _, other := range all {
			if t.kind == function && isOverload(other) && other.file == t.file && other.decl().First == t.decl().First {
				group = append(group, other)
			}
		}
		if len(group) == 0 {
			return t
		}
		if t != group[0] {
			return nil
		}
		return e.chooseOverload(group, args)
	})
}

func (e *Engine) chooseOverload(group []*Type, args arguments) (chosen *Type) {
	for _, candidate := range group {
		fit := yes
		if !e.match(candidate, args, func(param ref, a argument) {
			if d := param.decl(); d.Type != 0 && !d.Is(facts.Receiver) && fit != no {
				fit = min(fit, e.accepts(param, args, a))
			}
		}) || fit == no {
			continue
		}
		if chosen == nil {
			chosen = candidate
		} else if !e.result(chosen.ref).equals(e.result(candidate.ref)) {
			return nil
		}
		if fit == yes && !args.spread {
			break
		}
	}
	return chosen
}

func (e *Engine) accepts(param ref, args arguments, a argument) verdict {
	wanted, actual := e.written(param.file, param.decl().Type), e.argumentType(args, a)
	if wanted == nil || actual == nil {
		return maybe
	}
	if actual.kind == nothing && wanted.kind != nothing {
		return maybe // a union does not record that it allows null
	}
	best := no
	for _, option := range wanted.alternatives() {
		worst := yes
		for _, t := range actual.alternatives() {
			worst = min(worst, e.fits(t, option))
		}
		best = max(best, worst)
	}
	// Literal types are not kept apart, so matching their class proves nothing.
	if best == yes && param.file.Exprs[param.decl().Type].Op == facts.OpIndex && wanted.kind == instance && len(wanted.args) == 0 {
		return maybe
	}
	return best
}

func (e *Engine) fits(t, wanted *Type) verdict {
	switch {
	case wanted.kind == nothing:
		return verdictOf(t.kind == nothing)
	case wanted.kind == variable && wanted.decl().Type == 0:
		return yes
	case wanted.kind == class && t.kind == class:
		return e.fits(t.of, wanted.of)
	case wanted.kind == class:
		return keepMaybe(t.kind != function && (t.kind != instance || !t.file.Builtin && slices.ContainsFunc(e.ancestors(t.ref), isExternal)))
	case wanted.kind != instance:
		return maybe
	case t.kind == class && wanted.file.Builtin && !e.isStructural(wanted), t.kind == function && !e.isStructural(wanted):
		return no
	case e.isInstance(t, wanted):
		return yes
	case e.isCallable(wanted) && (t.kind == function || t.kind == class):
		return yes
	}
	if t = e.concrete(t); t == nil || t.kind != instance || e.isStructural(wanted) {
		return maybe
	}
	return no
}

// isStructural reports a class that an object may match without extending it.
func (e *Engine) isStructural(t *Type) bool {
	rules := t.rules()
	if t.file.Builtin {
		return t.file.Path != rules.Builtins || e.isCallable(t)
	}
	return t.decl().Kind == facts.KindInterface || t.decl().Is(facts.Structural)
}

func verdictOf(ok bool) verdict {
	if ok {
		return yes
	}
	return no
}

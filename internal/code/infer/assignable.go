package infer

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// maxComparison is how deep into members and type arguments two types are compared.
// Types that agree so far are taken to agree.
const maxComparison = 3

// assignable says whether a value of one type can stand for another, by their structure.
func (e *Engine) assignable(f *lang.File, source, target *Type, depth int) verdict {
	if source != nil && source == target || depth > maxComparison {
		return yes
	}
	if !e.descend() {
		return maybe
	}
	defer e.ascend()
	if target = e.reduced(target); target != nil && target.kind == variable {
		if target.decl().Kind == facts.KindTypeParameter && target.decl().Type == 0 {
			return yes
		}
		target = e.apparent(target)
	}
	if target != nil && target.kind == anything {
		return yes
	}
	switch source = e.apparent(source); {
	case source == nil || target == nil:
		return maybe
	case source.kind == anything:
		return yes
	case source.kind == union:
		all := e.assignable(f, source.args[0], target, depth)
		for _, alternative := range source.args[1:] {
			if all == maybe || e.assignable(f, alternative, target, depth) != all {
				return maybe
			}
		}
		return all
	case target.kind == union:
		best := no
		for i := 0; i < len(target.args) && best != yes; i++ {
			best = max(best, e.assignable(f, source, target.args[i], depth))
		}
		return best
	case target.kind == intersection:
		worst := yes
		for i := 0; i < len(target.args) && worst != no; i++ {
			worst = min(worst, e.assignable(f, source, target.args[i], depth))
		}
		return worst
	}
	return e.assignableAlternative(f, source, target, depth)
}

// assignableAlternative compares two types that are neither unions nor variables.
func (e *Engine) assignableAlternative(f *lang.File, source, target *Type, depth int) verdict {
	rules := f.Language.Rules()
	switch {
	case target.kind == nothing:
		return verdictOf(source.kind == nothing)
	case source.kind == nothing:
		return keepMaybe(depth > 0) // a member's union does not record that it allows null
	case source.kind == external:
		if target.kind == external && source.name == target.name {
			return yes
		}
		return maybe
	case target.kind == external:
		if target.name == rules.Builtins+"."+rules.Callable {
			return verdictOf(source.kind == class || len(e.signatures(f, source, false)) > 0)
		}
		// A library's own class is neither a primitive nor a function.
		return keepMaybe(!isPrimitive(source) && source.kind != function || target.name == "" || !e.isPlatformName(f, target))
	case target.kind == function:
		return e.assignableToFunction(f, source, target, depth)
	case target.kind == class:
		return keepMaybe(source.kind == class)
	case target.kind == mapped:
		if isPrimitive(source) || target.definition().A != 0 {
			return keepMaybe(!isPrimitive(source))
		}
		return yes
	case target.kind != instance:
		return maybe
	case isPrimitive(target):
		return verdictOf(slices.ContainsFunc(source.parts(), func(t *Type) bool {
			return t.ref == target.ref && (!target.isLiteral || t.isLiteral && t.name == target.name)
		}))
	}
	for _, part := range source.parts() {
		if ancestor := e.ancestorAs(part, target.ref); ancestor != nil && len(target.env) == 0 {
			return e.argumentsAssignable(f, ancestor, target, depth)
		}
	}
	return e.assignableByMembers(f, source, target, depth)
}

func keepMaybe(possible bool) verdict {
	if possible {
		return maybe
	}
	return no
}

func (e *Engine) isPlatformName(f *lang.File, t *Type) bool {
	prefix := f.Language.Rules().Builtins + "."
	return len(t.name) > len(prefix) && t.name[:len(prefix)] == prefix
}

func (e *Engine) argumentsAssignable(f *lang.File, source, target *Type, depth int) verdict {
	from, to := source.args, target.args
	if len(target.items) > 0 {
		if from, to = source.items, target.items; len(from) != len(to) {
			return keepMaybe(len(from) > 0 && len(from) < len(to)) // the last may be optional
		}
	}
	worst := yes
	for i := 0; i < min(len(from), len(to)) && worst != no; i++ {
		if to[i] != nil {
			worst = min(worst, e.assignable(f, from[i], to[i], depth+1))
		}
	}
	if worst == no && !target.file.Builtin && !slices.ContainsFunc(to, func(t *Type) bool { return t != nil && t.isLiteral }) {
		return maybe // the parameter may be one that is only taken in
	}
	return worst
}

func (e *Engine) assignableToFunction(f *lang.File, source, target *Type, depth int) verdict {
	given := e.signatures(f, source, false)
	if len(given) == 0 {
		_, open := e.memberNames(source)
		return keepMaybe(open && (source.kind != instance || !source.file.Builtin))
	}
	// Only a written result is looked at: an inferred one may rest on this very choice.
	last := given[len(given)-1].function
	if wanted := e.result(target.ref); isPredicate(wanted) {
		return verdictOf(last.decl().Type != 0 && isPredicate(e.result(last.ref)))
	}
	if last.decl().Type != 0 && depth == 0 && !e.result(target.ref).isVacant() {
		return max(maybe, e.assignable(f, e.resultOf(last), e.resultOf(target), maxComparison))
	}
	return yes
}

func (e *Engine) assignableByMembers(f *lang.File, source, target *Type, depth int) verdict {
	rules := f.Language.Rules()
	wanted, open := e.memberNames(target)
	if len(wanted) == 0 && target.file.Builtin && !target.isNested() {
		return verdictOf(!open && !isPrimitive(source))
	}
	worst, shared, required := yes, false, false
	for _, name := range wanted {
		if name == rules.Call || name == rules.New {
			if required = true; len(e.signatures(f, source, name == rules.New)) == 0 {
				return no
			}
			continue
		}
		declared := e.member(f, target, name)
		if name == rules.Index || len(declared) == 0 {
			shared = true
			continue
		}
		supplied := e.member(f, source, name)
		switch required = required || !isOptional(declared[0]); {
		case len(supplied) == 0 && isOptional(declared[0]):
			continue
		case len(supplied) == 0:
			_, hidden := e.memberNames(source)
			return keepMaybe(hidden && (source.kind != instance || !source.file.Builtin))
		case declared[0].id != 0 && declared[0].decl().Kind == facts.KindField && depth < maxComparison:
			if worst = min(worst, e.assignable(f, e.typeOfAll(supplied), e.typeOfAll(declared), depth+1)); worst == no {
				return no
			}
		}
		shared = true
	}
	// A type of only optional members takes nothing that has other members and none of them.
	if len(wanted) > 0 && !required && !shared && (isPrimitive(source) || source.kind == function) {
		return no
	}
	return worst
}

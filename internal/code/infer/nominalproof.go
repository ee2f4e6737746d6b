package infer

// Prove implements Assignability.
func (n Nominal) Prove(p *Proof, source, target *Type, lenient Answer, depth int) Answer {
	switch {
	case source.Kind == Null:
		return maybeOrNo(target.Kind != Instance || p.isProtocol(target) && !target.File.Builtin)
	case target.Kind == External && source.Kind == External:
		return max(Maybe, yesOrNo(source.Equals(target)))
	case target.Kind != Instance:
		return lenient
	case p.isBuiltinCallable(target):
		return min(lenient, n.proveParameters(p, source, target, depth))
	case len(target.Args) == 0:
		return lenient
	}
	inherited := p.AncestorAs(source, target.Ref)
	if inherited == nil {
		return Maybe
	}
	return n.proveTypeArguments(p, inherited, target, depth)
}

func (n Nominal) proveTypeArguments(p *Proof, source, target *Type, depth int) Answer {
	given, wanted := source.Args, target.Args
	if len(target.Items) > 0 {
		given, wanted = source.Items, target.Items
	}
	if len(given) != len(wanted) {
		takesAnyItem := len(target.Items) == 0 && len(wanted) == 1 && !p.needsType(wanted[0])
		return max(Maybe, yesOrNo(takesAnyItem))
	}
	// A list[Dog] is no list[Animal], but the display [Dog()] can be either.
	mayBeNarrower := p.isSpelled || n.IsCovariant != nil && n.IsCovariant(target)
	fit := Yes
	for i := range wanted {
		fit = min(fit, p.Fits(given[i], wanted[i], depth+1))
		if !mayBeNarrower && !takesAnything(wanted[i]) && p.needsType(wanted[i]) {
			fit = min(fit, p.Fits(wanted[i], given[i], depth+1))
		}
	}
	return max(fit, Maybe)
}

// proveParameters compares a function with a built-in callable, whose result Assignable has looked at.
func (Nominal) proveParameters(p *Proof, source, target *Type, depth int) Answer {
	passed := target.Items
	if !target.ListsParameters {
		return Yes
	}
	if source.Kind != Function {
		return max(Maybe, yesOrNo(source.Equals(target)))
	}
	least, most := p.arity(source)
	if len(passed) < least || most >= 0 && len(passed) > most {
		return No
	}
	fit := Yes
	for position, t := range passed {
		fit = min(fit, p.parameterFits(source, position, t, depth))
	}
	return fit
}

package infer

import (
	"fmt"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// checkInheritance checks what classes owe to their bases and interfaces.
func (c *checker) checkInheritance() {
	f := c.file
	for i := range f.Decls {
		id := facts.DeclID(i)
		switch d := &f.Decls[id]; {
		case d.Kind == facts.KindClass:
			c.checkClass(ref{f, id})
		case d.Kind == facts.KindMethod && d.First == id && f.Decls[d.Parent].Kind == facts.KindClass:
			c.checkOverride(ref{f, id})
		}
	}
	if !f.Language.Rules().Structural {
		c.checkInstantiations()
	}
}

func (c *checker) checkClass(class ref) {
	f := c.file
	isCompiled := f.Language.Rules().Edits.Compiled(f.Path)
	if c.startQuestion(f); class.detail().Bases != 0 && !class.decl().Is(facts.Abstract) {
		missing := c.unimplemented(class)
		isMeantAbstract := slices.ContainsFunc(missing, func(member ref) bool { return member.parent() == class })
		if len(missing) > 0 && !isMeantAbstract {
			d := lacking(class, "abstract member", missing)
			if !isCompiled { // it fails only once someone makes an instance
				d.Verdict = probableUnlessNew
			}
			c.reportAtDeclaration(class.id, d)
		}
	}
	for _, promised := range f.ExprList(class.detail().Implements) {
		if c.startQuestion(f); isCompiled {
			c.checkPromise(class, c.reduced(c.written(f, promised)))
		}
	}
}

// lacking is the diagnostic of a class without some members, which the noun describes.
func lacking(class ref, noun string, missing []ref) Diagnostic {
	what := plural(noun, len(missing)) + " " + namesOf(missing)
	message := fmt.Sprintf("%s lacks the %s of %s", nameOf(class), what, nameOf(missing[0].parent()))
	return Diagnostic{Kind: MissingMethod, Subject: declarationOf(missing[0]), Message: message, Verdict: alwaysCertain}
}

func (c *checker) checkPromise(class ref, contract *Type) {
	if contract == nil {
		return
	}
	if d, lacks := c.lacksMembers(&Type{ref: class}, contract); lacks {
		c.reportAtDeclaration(class.id, d)
	}
}

// unimplemented returns the abstract members that nothing before them in a class's line supplies.
func (c *checker) unimplemented(class ref) (missing []ref) {
	line := c.ancestors(class)
	isAbstract := func(ancestor *Type) bool { return ancestor.kind == instance && ancestor.decl().Is(facts.Abstract) }
	if !slices.ContainsFunc(line, isAbstract) { // in Python, nothing else enforces them
		return nil
	}
	seen := map[string]bool{}
	for _, ancestor := range line {
		if ancestor.kind != instance || ancestor.file.Builtin || c.isDynamic(Ref{ancestor.file, ancestor.id}) {
			break
		}
		for _, entry := range ancestor.file.Entries(ancestor.detail().Members) {
			name, member := ancestor.file.Text(entry.Name), firstDeclaration(ancestor.ref, entry.Value)
			if !seen[name] && member.id != 0 && member.decl().Is(facts.Abstract) && !member.decl().Is(facts.Optional) {
				missing = append(missing, member)
			}
			seen[name] = true
		}
	}
	return missing
}

// checkInstantiations finds the calls of classes that are still abstract.
func (c *checker) checkInstantiations() {
	f := c.file
	if f.MayName(f.Language.Rules().Edits.AbstractMembers) { // tests empty it to make such an object
		return
	}
	for i, call := range f.Exprs {
		callee := facts.ExprID(call.A)
		if call.Op != facts.OpCall || call.Flags&facts.Tolerated != 0 || f.Exprs[callee].Role == facts.NoRole {
			continue
		}
		c.startQuestion(f)
		if !c.namesCode(f, callee) {
			continue
		}
		class := c.meaningsOf(f, callee)[0].ref
		if class.decl().Kind != facts.KindClass || class.file.Builtin || c.hasCreator(class) {
			continue
		}
		if missing := c.unimplemented(class); len(missing) > 0 {
			c.report(facts.ExprID(i), lacking(class, "abstract member", missing))
		}
	}
}

// hasCreator reports a class whose call may give an object of another class.
func (e *Engine) hasCreator(class ref) bool {
	return slices.ContainsFunc(e.ancestors(class), func(ancestor *Type) bool {
		return ancestor.kind == instance && ancestor.file.Lookup(ancestor.id, class.rules().Edits.Creator) != 0
	})
}

func (c *checker) checkOverride(method ref) {
	f, name := c.file, c.file.Name(method.id)
	if f.Language.Rules().Edits.Predefined(name, true) || name == "" {
		return
	}
	c.startQuestion(f)
	bases := c.overridden(method)
	class := method.parent()
	if len(bases) == 0 && method.decl().Is(facts.Overriding) && c.isClosed(&Type{ref: class}) {
		d := Diagnostic{Kind: OverrideMismatch, Subject: declarationOf(method), Verdict: alwaysCertain}
		d.Message = nameOf(method) + " is marked as an override, but no base has that member"
		c.reportAtDeclaration(method.id, d)
	}
	for _, base := range bases {
		if base.id == 0 || base.file.Builtin || !c.isComparable(base.ref) || !c.isComparable(method) {
			continue
		}
		reason, verdict := c.compareOverride(method, base.ref)
		if reason != "" {
			message := fmt.Sprintf("%s does not fit %s: %s", nameOf(method), nameOf(base.ref), reason)
			d := Diagnostic{Kind: OverrideMismatch, Subject: declarationOf(base.ref), Message: message, Verdict: verdict}
			c.reportAtDeclaration(method.id, d)
		}
	}
}

// isComparable reports a plain method whose parameters are the ones that callers see.
func (c *checker) isComparable(method ref) bool {
	d := method.decl()
	isOverloaded := method.file.Decls[d.First].Is(facts.Overload)
	return d.Kind == facts.KindMethod && !d.Is(facts.Getter) && !isOverloaded && c.keepsParameters(method)
}

func (c *checker) compareOverride(method, base ref) (reason string, verdict Verdict) {
	own, inherited := wayOf(method, true), wayOf(base, true)
	least, most := inherited.calls()
	edits := &method.rules().Edits
	switch {
	case most.moreValues || most.moreKeywords:
	case edits.LooseCalls && edits.Compiled(method.file.Path) && edits.Compiled(base.file.Path):
		// An override may ignore arguments, but cannot ask for more than there are.
		if required, _ := own.calls(); required.positional > most.positional {
			return "it " + own.refuses(most), alwaysCertain
		}
	case edits.LooseCalls:
	case own.refuses(least) != "":
		verdict = certainIfUntouched
		if base.decl().Is(facts.Abstract) {
			verdict.New = lang.Probable
		}
		return "it " + own.refuses(least), verdict
	case own.refuses(most) != "":
		return "it " + own.refuses(most), probableUnlessNew
	}
	switch {
	case c.isAsync(base) && c.isSynchronous(method):
		return "it is not async", certainIfUntouched
	case c.isAsync(method) && c.isSynchronous(base) && (edits.RunsWhenAwaited || !c.result(base).isVacant()):
		return "it is async", probableUnlessNew
	}
	return "", verdict
}

// isSynchronous reports a function that certainly returns nothing to await.
func (c *checker) isSynchronous(function ref) bool {
	d := function.decl()
	if d.Is(facts.Async | facts.Generator) {
		return false
	}
	if d.Type == 0 && d.Value == 0 {
		return !d.Is(facts.Placeholder|facts.Bodiless) || d.Is(facts.Abstract)
	}
	result, rules := c.result(function), function.rules()
	return result != nil && (result.kind == nothing || isPrimitive(result) || isBuiltin(result, rules.Keywords) || c.isClosed(result))
}

// calls returns the shortest and the longest call that some parameters take.
func (w way) calls() (least, most supply) {
	for _, p := range w.params {
		switch {
		case p.is(facts.Variadic):
			most.moreValues = true
		case p.is(facts.KeywordRest):
			most.moreKeywords = true
		case p.is(facts.KeywordOnly):
			most.keywords = append(most.keywords, p.name)
			if !p.is(facts.Optional) {
				least.keywords = append(least.keywords, p.name)
			}
		default:
			most.positional++
			if !p.is(facts.Optional) {
				least.positional = most.positional
			}
		}
	}
	return least, most
}

package checks

import (
	"fmt"
	"iter"
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// AbstractMembers finds the classes that leave an inherited abstract member without an implementation.
func AbstractMembers(c *Checker) {
	for class := range c.Declarations(facts.KindClass) {
		if class.Detail().Bases == 0 || class.Decl().Is(facts.Abstract) {
			continue
		}
		c.Next()
		missing := c.Unimplemented(class)
		isMeantAbstract := slices.ContainsFunc(missing, func(member infer.Ref) bool { return member.Parent() == class })
		if len(missing) == 0 || isMeantAbstract {
			continue
		}
		d := LacksMembers(class, "abstract member", missing)
		if !c.File.Language.IsCompiled(c.File.Path) { // it fails only once someone makes an instance
			d.Verdict = ProbableUnlessNew
		}
		c.ReportAtDeclaration(class.ID, d)
	}
}

// Declarations yields the file's declarations of one kind.
func (c *Checker) Declarations(kind facts.Kind) iter.Seq[infer.Ref] {
	return func(yield func(infer.Ref) bool) {
		for i := range c.File.Decls {
			if c.File.Decls[i].Kind == kind && !yield(infer.Ref{File: c.File, ID: facts.DeclID(i)}) {
				return
			}
		}
	}
}

// LacksMembers is the diagnostic of a class without some members, which the noun describes.
func LacksMembers(class infer.Ref, noun string, missing []infer.Ref) Diagnostic {
	owner := missing[0].Parent()
	message := fmt.Sprintf("%s lacks the %s of %s", class.QualifiedName(), Listed(noun, missing), owner.QualifiedName())
	return Diagnostic{Kind: MissingMethod, Subject: missing[0], Message: message, Verdict: AlwaysCertain}
}

// Unimplemented returns the abstract members that nothing before them in a class's line supplies.
func (c *Checker) Unimplemented(class infer.Ref) (missing []infer.Ref) {
	line := c.Ancestors(class)
	isAbstract := func(ancestor *infer.Type) bool {
		return ancestor.Is(infer.Instance) && ancestor.Decl().Is(facts.Abstract)
	}
	if !slices.ContainsFunc(line, isAbstract) { // then nothing enforces them
		return nil
	}
	// From an ancestor that we cannot see into, any member may be supplied.
	isOpaque := func(ancestor *infer.Type) bool { return !ancestor.IsProjectInstance() || c.IsDynamic(ancestor.Ref) }
	for _, member := range VisibleMembers(line, isOpaque) {
		if d := member.Decl(); d.Is(facts.Abstract) && !d.Is(facts.Optional) {
			missing = append(missing, member)
		}
	}
	return missing
}

// VisibleMembers yields each key in a line of ancestors with the declaration that hides the others,
// as far as the first ancestor at which to stop.
func VisibleMembers(line []*infer.Type, stopsAt func(*infer.Type) bool) iter.Seq2[string, infer.Ref] {
	return func(yield func(string, infer.Ref) bool) {
		seen := map[string]bool{}
		for _, ancestor := range line {
			if stopsAt(ancestor) {
				return
			}
			for _, entry := range ancestor.OwnMembers() {
				key := ancestor.File.Text(entry.Name)
				member := ancestor.FirstDeclaration(entry)
				if !seen[key] && member.ID != 0 && !yield(key, member) {
					return
				}
				seen[key] = true
			}
		}
	}
}

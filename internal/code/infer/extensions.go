package infer

import (
	"iter"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// Extension is a place where members are declared away from their type. It is an export of a
// file, which is one of two things:
//
//   - a single member, whose Detail.Extends names the type, as a method in Go;
//   - a block with members of its own, as an interface in TypeScript's `declare global`.
type Extension struct {
	File   *lang.File
	Export string
}

// extensionMember returns a member from the first extension of a type that has it.
func (e *Engine) extensionMember(from *lang.File, extended *Type, name string) []Meaning {
	if e.policies.Extensions == nil {
		return nil
	}
	extensions := e.policies.Extensions.Find(e, from, extended, name)
	// A block's own bases may lead back to the type that it extends.
	if extensions == nil || !e.Descend() {
		return nil
	}
	defer e.Ascend()
	return e.firstInExtensions(extensions, memberSearch{e, from, extended, name})
}

func (e *Engine) firstInExtensions(extensions iter.Seq[Extension], search memberSearch) []Meaning {
	for extension := range extensions {
		for _, m := range e.Export(extension.File, extension.Export) {
			if m.IsDeclaration() && m.Detail().Extends != 0 {
				return []Meaning{m}
			}
			if !m.IsKind(facts.KindInterface) {
				continue
			}
			if found := search.inAncestors(nil, &Type{Ref: m.Ref}, 0); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// ReceiverOf returns the type that a member extends, if it is declared away from that.
func (e *Engine) ReceiverOf(member Ref) (extended Ref, ok bool) {
	e.StartQuestion(member.File)
	found := e.AtTopLevel(member.File, member.File.Text(member.Detail().Extends))
	if len(found) != 1 || !found[0].IsDeclaration() {
		return Ref{}, false
	}
	return found[0].Ref, true
}

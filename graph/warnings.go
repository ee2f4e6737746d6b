package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// Warning is a place where code does something that the graph cannot follow.
type Warning struct {
	// Kind is dynamic_dispatch, monkey_patching, exec_eval, decorator, metaclass or wildcard.
	Kind  string
	Range Range
	// Message continues a sentence that starts with the place: "calls through getattr; …".
	Message string
}

// warningWording has the text that goes before and after the culprit's name.
var warningWording = map[facts.WarningKind]struct{ kind, before, after string }{
	facts.DynamicDispatch:  {"dynamic_dispatch", "calls through ", "; its target is not tracked"},
	facts.DynamicImport:    {"dynamic_dispatch", "loads a module with ", "; which one is not tracked"},
	facts.MonkeyPatching:   {"monkey_patching", "replaces ", " at run time; its callers are tracked to the original"},
	facts.ExecEval:         {"exec_eval", "runs code with ", "; what it uses is not tracked"},
	facts.UnusualDecorator: {"decorator", "applies @", ", which may change the signature"},
	facts.UnusualMetaclass: {"metaclass", "uses the metaclass ", ", which may add or change members"},
	facts.WildcardImport:   {"wildcard", "imports * from ", ", which hides where names come from"},
}

// Warnings lists a file's dynamic patterns and wildcard imports in order. Tests have none.
func (q *Query) Warnings(path string) (warnings []Warning) {
	f := q.reader.whole(path)
	if f == nil || len(f.Warnings) == 0 || q.IsTest(path) {
		return nil
	}
	q.withEngine(func(e *infer.Engine) {
		for _, w := range f.Warnings {
			if !e.WarningHolds(f, w) {
				continue
			}
			wording := warningWording[w.Kind]
			message := wording.before + f.Text(w.Text) + wording.after
			warnings = append(warnings, Warning{Kind: wording.kind, Range: rangeIn(f, w.Start, w.End), Message: message})
		}
	})
	slices.SortStableFunc(warnings, func(a, b Warning) int { return a.Range.Start.Line - b.Range.Start.Line })
	return warnings
}

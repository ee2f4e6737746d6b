package lspserver

import (
	"cmp"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"xfile/graph"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/query/related"
)

// maxBreaksShown keeps a deleted package from burying the editor.
const maxBreaksShown = 1000

// checkouts returns those of the roots and of the open buffers, each once.
func (r *request) checkouts(roots []workspace.Place) (all []*workspace.Checkout) {
	for _, doc := range r.documents {
		roots = append(roots, doc.Place)
	}
	for _, place := range roots {
		if place.Checkout != nil && !slices.Contains(all, place.Checkout) {
			all = append(all, place.Checkout)
		}
	}
	return all
}

// addBreaks adds an error at each use that no longer fits, and a warning at the declaration that it does not fit.
func (p *pusher) addBreaks(r *request, checkout *workspace.Checkout, into map[string][]protocol.Diagnostic) {
	if !p.options.has("breaks") || checkout.LatestIndex() == nil { // another round follows the index
		return
	}
	opened, isOpen := map[string]graph.Change{}, map[string]bool{}
	for _, doc := range r.documents {
		if doc.Checkout == checkout && doc.isSource() {
			isOpen[doc.Path] = true
			if doc.original != nil {
				opened[doc.Path] = *doc.original
			}
		}
	}
	result, err := changes.InEditor(p.ctx, checkout, r.edits(checkout), opened)
	if err != nil {
		return
	}
	f := file{r, workspace.Place{Checkout: checkout}}
	add := func(path string, d protocol.Diagnostic) {
		link := string(r.uriOf(checkout, path))
		into[link] = append(into[link], d)
	}
	breaks := result.Breaks[:min(len(result.Breaks), maxBreaksShown)]
	for _, b := range breaks {
		if !isOpen[b.Path] || !p.options.isCompanion(b.Path) { // there, the other server says so
			add(b.Path, p.diagnostic(protocol.DiagnosticSeverityError, "broken_use", b.Range, b.Reason))
		}
	}
	for _, b := range result.Doubts[:min(len(result.Doubts), maxBreaksShown)] {
		if !isOpen[b.Path] || !p.options.isCompanion(b.Path) {
			add(b.Path, p.diagnostic(protocol.DiagnosticSeverityWarning, "probably_broken_use", b.Range, b.Reason))
		}
	}
	for _, a := range result.Alterations {
		uses := slices.DeleteFunc(slices.Clone(breaks), func(b graph.Break) bool { return !b.IsCausedBy(a) })
		if len(uses) == 0 {
			continue
		}
		path, at := causeAt(result.View, a)
		var places []string
		var information []protocol.DiagnosticRelatedInformation
		for _, b := range uses {
			places = append(places, fmt.Sprintf("%s:%d", b.Path, b.Range.Start.Line))
			location := f.location(b.Path, b.Range)
			information = append(information, protocol.DiagnosticRelatedInformation{Location: location, Message: b.Reason})
		}
		edit := verbs[a.Kind] + " " + cmp.Or(a.Before, a.After).UniqueName()
		d := p.diagnostic(protocol.DiagnosticSeverityWarning, "breaking_change", at,
			fmt.Sprintf("%s breaks %s: %s", edit, text.Count(len(uses), "use"), related.ListSome(slices.Compact(places), 3)))
		d.RelatedInformation = information[:min(len(information), 50)]
		if path != "" {
			add(path, d)
		}
	}
}

var verbs = map[graph.AlterationKind]string{
	graph.Added: "Adding", graph.Removed: "Removing", graph.Renamed: "Renaming", graph.Moved: "Moving",
	graph.SignatureChanged: "This change to",
}

// causeAt returns a declaration's name or, for one that is gone, the line where it was. The path is "" if its file is gone too.
func causeAt(view *workspace.View, a graph.Alteration) (path string, at graph.Range) {
	if a.After != nil {
		return a.After.Path, a.After.NameRange
	}
	module := view.Module(a.Before.Path)
	if module == nil {
		return "", at
	}
	line := graph.Position{Line: min(a.Before.Range.Start.Line, module.Range.End.Line)}
	return module.Path, graph.Range{Start: line, End: line}
}

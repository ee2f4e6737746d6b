package lspserver

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

// publishDiagnostics sends those that differ from what the editor has.
func (p *pusher) publishDiagnostics() {
	r := &request{p.server, p.openDocuments()}
	current := map[string][]protocol.Diagnostic{}
	for _, doc := range r.documents {
		if doc.isSource() {
			current[doc.uri] = p.hints(file{r, doc.Place})
		}
	}
	roots, _ := p.access.Roots() // with no folders, there are no settings
	for _, checkout := range r.checkouts(roots) {
		p.addBreaks(r, checkout, current)
	}
	for _, doc := range r.documents {
		if doc.isLost { // places in the text on disk mean nothing in it
			const reason = "the editor sent more of it at once than can be read. Close it, and open it again."
			current[doc.uri] = []protocol.Diagnostic{p.notAnalysed(reason)}
		}
	}
	for _, root := range roots {
		for _, problem := range root.Settings().Problems {
			link, line := string(r.uriOf(root.Checkout, problem.File)), graph.Position{Line: problem.Line}
			current[link] = append(current[link], p.diagnostic(protocol.DiagnosticSeverityWarning, "settings",
				graph.Range{Start: line, End: graph.Position{Line: problem.Line + 1}}, problem.Message))
		}
	}
	for link := range p.published {
		if _, kept := current[link]; !kept {
			delete(p.published, link)
			p.publish(link, nil)
		}
	}
	for link, diagnostics := range current {
		if text := fmt.Sprint(diagnostics); p.published[link] != text && p.ctx.Err() == nil {
			p.published[link] = text
			p.publish(link, diagnostics)
		}
	}
}

func (p *pusher) publish(link string, diagnostics []protocol.Diagnostic) {
	p.notify("textDocument/publishDiagnostics",
		&protocol.PublishDiagnosticsParams{URI: uri.URI(link), Diagnostics: append([]protocol.Diagnostic{}, diagnostics...)})
}

func (p *pusher) hints(f file) (hints []protocol.Diagnostic) {
	index := f.LatestIndex()
	// It fails only as the connection ends.
	_, _ = f.ask(p.ctx, func(view *workspace.View) any {
		hints = nil
		if reason := view.File(f.Path).Skipped; reason != "" {
			hints = append(hints, p.notAnalysed(reason))
		}
		for _, w := range append(related.Warnings(view, f.Path), related.CycleWarnings(view, index, f.Path)...) {
			sentence := strings.ToUpper(w.Message[:1]) + w.Message[1:]
			hints = append(hints, p.diagnostic(protocol.DiagnosticSeverityHint, w.Kind, w.Range, sentence))
		}
		return nil
	})
	return hints
}

func (p *pusher) notAnalysed(reason string) protocol.Diagnostic {
	top := graph.Position{Line: 1}
	message := "This file was not analysed, because " + reason
	return p.diagnostic(protocol.DiagnosticSeverityInformation, "not_analysed", graph.Range{Start: top, End: top}, message)
}

func (p *pusher) diagnostic(severity protocol.DiagnosticSeverity, code string, at graph.Range, message string) protocol.Diagnostic {
	return protocol.Diagnostic{Range: p.rangeOf(at), Severity: severity, Code: protocol.String(code),
		Source: protocol.NewOptional("xfile"), Message: protocol.String(message)}
}

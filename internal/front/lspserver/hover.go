package lspserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"xfile/analysis"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
)

func hover(ctx context.Context, r *request, params *protocol.HoverParams) (any, error) {
	return r.withFile(params.TextDocument.URI, func(f file) (any, error) {
		if !r.options.has("hover") {
			return nil, nil
		}
		index := f.LatestIndex()
		return f.ask(ctx, func(view *workspace.View) any {
			found := f.at(view, params.Position)
			if found == nil {
				return nil
			}
			p := page{markdown: r.client.markdown, language: analysis.Language(f.Path)}
			h := related.HoverOn(view, index, f.Path, found)
			if !r.options.isCompanion(f.Path) {
				p.declaration(h)
			}
			p.relations(h)
			if labels := f.tasksOn(ctx, h.Symbol); len(labels) > 0 {
				p.parts = append(p.parts, p.label("Tasks")+"\n"+p.block("text", strings.Join(labels, "\n")))
			}
			if len(p.parts) == 0 {
				return nil
			}
			return &protocol.Hover{Contents: p.content(), Range: new(r.rangeOf(found.Range))}
		})
	})
}

// page builds a hover. All that comes from the repository goes into code spans and
// blocks, where it cannot become a link or an image.
type page struct {
	markdown bool
	language string
	parts    []string
}

func (p *page) content() *protocol.MarkupContent {
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(p.parts, "\n\n")}
	if p.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return content
}

// fence returns a run of backticks that text does not contain.
func fence(text, shortest string) string {
	for strings.Contains(text, shortest) {
		shortest += "`"
	}
	return shortest
}

func (p *page) block(language, text string) string {
	if !p.markdown {
		return text
	}
	return fence(text, "```") + language + "\n" + text + "\n" + fence(text, "```")
}

func (p *page) span(text string) string {
	text = strings.NewReplacer("\n", " ", "\r", " ").Replace(text)
	if !p.markdown {
		return text
	}
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence(text, "`") + text + fence(text, "`")
}

func (p *page) label(text string) string {
	if p.markdown {
		return "**" + text + "**"
	}
	return text + ":"
}

func (p *page) declaration(h related.Hover) {
	signature := cmp.Or(h.Signature, fmt.Sprintf("(%s) %s", h.Kind, cmp.Or(h.Name, h.Path)))
	if h.Construction != "" {
		signature += "\n" + h.Construction
	}
	if h.Overloads != "" {
		signature += "  " + h.CommentPrefix() + " " + h.Overloads
	}
	p.parts = append(p.parts, p.block(p.language, signature))
	if h.Doc != "" {
		p.parts = append(p.parts, p.block("text", h.Doc))
	}
	if !h.Local && h.QualifiedName != "" {
		place := p.span(fmt.Sprintf("%s:%d", h.Path, h.NameRange.Start.Line))
		if h.IsAmbiguous() {
			place += " " + p.span(h.UniqueName())
		}
		p.parts = append(p.parts, place)
	}
}

func (p *page) relations(h related.Hover) {
	if len(h.Related) > 0 {
		title := "Related"
		if h.QualifiedName == "" {
			title = "Used here"
		}
		var lines []string
		for _, signature := range h.Related {
			lines = append(lines, fmt.Sprintf("%s  %s %s:%d", signature.Text, h.CommentPrefix(), signature.Path, signature.Line))
		}
		if h.More > 0 {
			lines = append(lines, fmt.Sprintf("%s and %d more", h.CommentPrefix(), h.More))
		}
		p.parts = append(p.parts, p.label(title)+"\n"+p.block(p.language, strings.Join(lines, "\n")))
	}
	if h.Users.Count() > 0 {
		p.parts = append(p.parts, p.label("Used by")+" "+p.span(h.Users.String()))
	}
}

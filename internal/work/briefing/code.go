package briefing

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"xfile/internal/base/lists"
	"xfile/internal/base/tokens"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/related"
	"xfile/internal/query/window"
	"xfile/internal/work/pins"
	"xfile/internal/work/projects"
	"xfile/internal/work/taskview"
)

// Locator finds a file that the caller may read.
type Locator func(file string) (workspace.Place, error)

// placesToShow returns each place once. Declarations come first, since whole files would take any room there is.
func placesToShow(links []taskview.CodeLink) (places []pins.Pin) {
	for _, link := range links {
		isShown := slices.ContainsFunc(places, func(pin pins.Pin) bool { return pin.Path == link.Path && pin.Line == link.Line })
		if link.State != pins.Lost && !isShown {
			places = append(places, link.Pin)
		}
	}
	slices.SortStableFunc(places, func(a, b pins.Pin) int { return lists.TrueLast(isWholeFile(a), isWholeFile(b)) })
	return places
}

func isWholeFile(pin pins.Pin) bool { return pin.First == 0 }

// frameTokens is kept free for a section's heading and its note.
const frameTokens = 50

// linkedCode returns the source at a pin, with the signatures that it uses, its callers and its tests.
func linkedCode(ctx context.Context, p *projects.Project, locate Locator, pin pins.Pin, budget int) (section string, err error) {
	place, err := locate(p.Code().Checkout.Tree.Abs(pin.Path))
	if err != nil {
		return "", err
	}
	defer place.Release()
	users := callersAndTests(ctx, place, pin, budget/5)
	lines := related.Lines{First: max(pin.First, 1), Last: cmp.Or(pin.Last, math.MaxInt32)}
	err = place.Ask(ctx, nil, func(view *workspace.View) error {
		request := related.Request{Path: pin.Path, Symbol: pin.Name, Lines: lines, Budget: min(budget/4, view.Settings.TokenLimit)}
		source, err := window.Read(ctx, place, lines, budget-request.Budget-tokens.Count(users)-frameTokens)
		if err != nil {
			return err
		}
		section = source.String()
		if source.CutShort {
			section += fmt.Sprintf("Note: it goes on; read_with_context with offset=%d has the rest.\n", source.Shown.Last+1)
		}
		section += related.Block(view, request) + users
		return nil
	})
	return section, err
}

// callersAndTests names as many of each as fit, and at least one.
func callersAndTests(ctx context.Context, place workspace.Place, pin pins.Pin, budget int) string {
	if pin.Symbol == nil && !isWholeFile(pin) { // mere lines have no callers
		return ""
	}
	view, err := place.AskIndex(ctx, nil, nil)
	if err != nil {
		return ""
	}
	symbol := related.SymbolOrModule(view, pin.Path, pin.Name)
	if symbol == nil {
		return ""
	}
	callers := related.CallerPlaces(view, symbol)
	tests := lists.Map(related.NearestTests(view, symbol), related.Test.String)
	for most := 10; ; most-- {
		lines := listLine("Callers", callers, most) + listLine("Tests", tests, most)
		if most == 1 || tokens.Fits(lines, budget) {
			return lines
		}
	}
}

func listLine(label string, items []string, most int) string {
	if len(items) == 0 {
		return ""
	}
	return label + ": " + related.ListSome(items, most) + "\n"
}

package ops

import (
	"context"
	"time"
)

// Indexed is the result of indexing a checkout.
type Indexed struct {
	Root          string `json:"root"`
	Files         int    `json:"files"`
	Parsed        int    `json:"parsed"`
	Symbols       int    `json:"symbols"`
	Relationships int    `json:"relationships"`
	Cycles        int    `json:"cycles"`
	// Skipped maps the files that were not analysed to the reason.
	Skipped          map[string]string `json:"skipped,omitempty"`
	WithSyntaxErrors []string          `json:"syntax_errors,omitempty"`
	SettingsProblems []string          `json:"settings_problems,omitempty"`
	Seconds          float64           `json:"seconds"`
}

var indexCheckout = define(Operation{
	Name: "index",
}, func(ctx context.Context, c *Call, _ struct{}) (Indexed, error) {
	roots, err := c.Access.Roots()
	if err != nil {
		return Indexed{}, err
	}
	checkout := roots[0].Checkout
	start := time.Now()
	parsedBefore, _ := checkout.Work()
	view, err := checkout.AskIndex(ctx, nil, c.Progress)
	if err != nil {
		return Indexed{}, err
	}
	parsedAfter, _ := checkout.Work()
	totals := view.Index.Totals()
	result := Indexed{
		Root:             checkout.Root,
		Files:            totals.Files,
		Parsed:           max(0, parsedAfter-parsedBefore),
		Symbols:          totals.Symbols,
		Relationships:    totals.Relationships,
		Cycles:           len(view.Index.Cycles()),
		Skipped:          totals.Skipped,
		WithSyntaxErrors: totals.WithSyntaxErrors,
		Seconds:          time.Since(start).Round(time.Millisecond).Seconds(),
	}
	for _, problem := range view.Settings.Problems {
		result.SettingsProblems = append(result.SettingsProblems, problem.String())
	}
	return result, nil
})

package related

import (
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/checkout/workspace"
)

// Warnings returns the warnings of a file that the settings ask for.
func Warnings(view *workspace.View, path string) []graph.Warning {
	return slices.DeleteFunc(view.Warnings(path), func(w graph.Warning) bool { return !view.Settings.Warns(w.Kind, path) })
}

const (
	cycleKind = "circular_import"
	// A package that re-exports its modules can be in dozens of cycles with one cause.
	maxCyclesInTangle = 3
)

// CycleWarnings returns a warning for each import cycle that is reported in a file. A cycle
// is reported in just one of its files.
func CycleWarnings(view *workspace.View, index *graph.Index, path string) (warnings []graph.Warning) {
	if index == nil || !view.Settings.Warns(cycleKind, path) {
		return nil
	}
	cyclesInTangle := map[int]int{}
	for _, cycle := range index.Cycles() {
		cyclesInTangle[cycle.Tangle]++
		if cycle.Files[0] != path || cyclesInTangle[cycle.Tangle] > maxCyclesInTangle {
			continue
		}
		if at, found := firstImport(view, cycle); found {
			ring := strings.Join(cycle.Files, " → ") + " → " + path
			warnings = append(warnings, graph.Warning{Kind: cycleKind, Range: at, Message: "is part of an import cycle: " + ring})
		}
	}
	return warnings
}

// firstImport finds a cycle's first import again, since the index may trail the file.
func firstImport(view *workspace.View, cycle graph.Cycle) (at graph.Range, found bool) {
	for _, use := range view.Uses(cycle.Files[0]) {
		if use.Type == graph.Import && (use.Range.Start.Line == cycle.Range.Start.Line || use.Target.Path == cycle.Files[1]) {
			return use.Range, true
		}
	}
	return at, false
}

package codemap

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/base/lists"
	"xfile/internal/base/text"
	"xfile/internal/query/unseen"
)

// FileMap is a file between those that it uses and those that use it.
type FileMap struct {
	Checkout string       `json:"checkout"`
	File     MappedFile   `json:"file"`
	Uses     []MappedFile `json:"uses"`
	UsedBy   []MappedFile `json:"used_by"`
	// Cycle lists files that each import the next, and the last the first.
	Cycle []string `json:"cycle"`
	Notes []string `json:"notes"`
}

// Around maps a file, whose name is relative to the checkout.
func (m *Map) Around(ctx context.Context, name string) (FileMap, error) {
	file := path.Clean(withSlashes(name))
	root := m.project.Root.Root
	if !slices.Contains(m.View.Index.Files(), file) {
		return FileMap{}, fault.New(fault.NotFound, "%s is not a source file of %s", text.Echo(file), root).
			With("path", text.Echo(file)).
			Suggest("The map has Python, TypeScript, JavaScript and Go files that are not ignored. Search for one by a part of its path.")
	}
	used, users := neighbours{}, neighbours{}
	for _, use := range m.View.Uses(file) {
		used.count(use.Target.Path, use)
	}
	if module := m.View.Module(file); module != nil {
		for _, use := range m.View.Index.UsersOf(module).All() {
			users.count(use.Path, use)
		}
	}
	open, notes := m.openTasksIn(ctx, slices.Concat([]string{file}, used.paths(), users.paths()))
	notes = append(notes, unseen.AnalysisNotes(m.View.File(file))...)
	notes = append(notes, unseen.Notes(m.View, file)...)
	result := FileMap{
		Checkout: root,
		File:     m.file(file, open),
		Uses:     m.neighbourFiles(used, open),
		UsedBy:   m.neighbourFiles(users, open),
		Cycle:    []string{},
		Notes:    notes,
	}
	if cycle := m.View.Index.CycleThrough(file); cycle != nil {
		result.Cycle = cycle.Files
	}
	return result, nil
}

// neighbours has the files at the other end of some uses, and for each the number of uses by qualified name.
type neighbours map[string]map[string]int

func (n neighbours) count(file string, use graph.Relationship) {
	if use.Path == use.Target.Path || use.Implicit {
		return
	}
	if n[file] == nil {
		n[file] = map[string]int{}
	}
	n[file][use.Target.UniqueName()]++
}

func (n neighbours) paths() []string { return slices.Sorted(maps.Keys(n)) }

func (m *Map) neighbourFiles(n neighbours, open tasksByPath) []MappedFile {
	return lists.Map(n.paths(), func(file string) MappedFile {
		mapped := m.file(file, open)
		counts := n[file]
		for name, count := range counts {
			mapped.Uses += count
			if name != "" { // that is the module itself
				mapped.Symbols = append(mapped.Symbols, name)
			}
		}
		slices.SortFunc(mapped.Symbols, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		return mapped
	})
}

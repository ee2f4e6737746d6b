package ops

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/unseen"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// MappedFile is a file on a map.
type MappedFile struct {
	Path string `json:"path"`
	Test bool   `json:"test"`
	// Users counts the files that use it.
	Users int `json:"user_count"`
	// Symbols are those that pass between it and the file in the middle, the most used first, and Uses counts their uses.
	Symbols []string     `json:"symbols"`
	Uses    int          `json:"use_count"`
	Tasks   []MappedTask `json:"tasks"`
}

// MappedTask is an open task in a file.
type MappedTask struct {
	ID     int          `json:"id"`
	Title  string       `json:"title"`
	Status tasks.Status `json:"status"`
	Symbol string       `json:"symbol,omitempty"`
}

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

func (c *projectCall) index(ctx context.Context) (*workspace.View, error) {
	checkout := c.code().Checkout
	if checkout == nil {
		return nil, fault.New(fault.NotFound, "there is no checkout at %s", c.Info.Path).Suggest("If the project has moved, run xfile project relink.")
	}
	return checkout.AskIndex(ctx, nil, nil)
}

// openTasksIn returns, by path, the open tasks whose links now stand in some files. A map can
// do without them, so a failure is only a note.
func (c *projectCall) openTasksIn(ctx context.Context, paths []string) (byPath map[string][]MappedTask, notes []string) {
	links, unread := c.OpenLinks(ctx, tasks.Clues{Paths: paths})
	places, unplaced := c.code().Place(ctx, mapAll(links, func(l tasks.TaskLink) tasks.Link { return l.Link }))
	if err := cmp.Or(unread, unplaced); err != nil {
		return nil, []string{"no tasks are marked: " + err.Error()}
	}
	byPath = map[string][]MappedTask{}
	for i, pin := range places {
		t, here := links[i].Task, byPath[pin.Path]
		if pin.State == pins.Lost {
			pin.Name = ""
		}
		if len(here) == 0 || here[len(here)-1].ID != t.ID { // links come by task
			byPath[pin.Path] = append(here, MappedTask{t.ID, t.Title, t.Status, pin.Name})
		}
	}
	return byPath, []string{}
}

func mapped(view *workspace.View, file string, open map[string][]MappedTask) MappedFile {
	return MappedFile{Path: file, Test: view.IsTest(file), Users: len(view.Index.Usage(file)[""]), Symbols: []string{}, Tasks: append([]MappedTask{}, open[file]...)}
}

// traffic counts the uses of each symbol, by the file at the other end.
type traffic map[string]map[string]int

func trafficOf(uses []graph.Relationship, otherEnd func(graph.Relationship) string) traffic {
	t := traffic{}
	for _, use := range uses {
		if file := otherEnd(use); use.Path != use.Target.Path && !use.Implicit {
			if t[file] == nil {
				t[file] = map[string]int{}
			}
			t[file][use.Target.QualifiedName]++
		}
	}
	return t
}

func (t traffic) files(view *workspace.View, open map[string][]MappedTask) []MappedFile {
	return mapAll(slices.Sorted(maps.Keys(t)), func(file string) MappedFile {
		m, counts := mapped(view, file, open), t[file]
		for symbol, count := range counts {
			if m.Uses += count; symbol != "" {
				m.Symbols = append(m.Symbols, symbol)
			}
		}
		slices.SortFunc(m.Symbols, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		return m
	})
}

type mapInput struct {
	Filepath string `arg:"filepath,file_path" required:"" help:"Relative to the checkout."`
	inProject
}

var mapFile = defineInProject(Operation{Name: "map_file", Description: "Get the files that a file uses and those that use it, with their open tasks."},
	func(ctx context.Context, c *projectCall, in mapInput) (FileMap, error) {
		view, err := c.index(ctx)
		if err != nil {
			return FileMap{}, err
		}
		file := path.Clean(strings.ReplaceAll(in.Filepath, `\`, "/"))
		if !slices.Contains(view.Index.Files(), file) {
			return FileMap{}, fault.New(fault.NotFound, "%s is not a source file of %s", shown(file), c.root.Root).With("path", shown(file)).
				Suggest("The map has Python, TypeScript, JavaScript and Go files that are not ignored. Search for one by a part of its path.")
		}
		uses, users := trafficOf(view.Uses(file), func(use graph.Relationship) string { return use.Target.Path }), traffic{}
		if module := view.Module(file); module != nil {
			users = trafficOf(view.Index.Users(module), func(use graph.Relationship) string { return use.Path })
		}
		open, notes := c.openTasksIn(ctx, slices.AppendSeq(slices.AppendSeq([]string{file}, maps.Keys(uses)), maps.Keys(users)))
		notes = append(notes, unseen.AnalysisNotes(view.File(file))...)
		notes = append(notes, unseen.Notes(view, file)...)
		result := FileMap{c.root.Root, mapped(view, file, open), uses.files(view, open), users.files(view, open), []string{}, notes}
		if cycle := view.Index.CycleThrough(file); cycle != nil {
			result.Cycle = cycle.Files
		}
		return result, nil
	})

type findCodeInput struct {
	Query string `arg:"query" help:"Words in a path, or a declaration's name. Without it, the files with open tasks and those most used."`
	Limit int    `arg:"limit" min:"1" max:"200" help:"Default 30."`
	inProject
}

// FoundCode is the result of find_code.
type FoundCode struct {
	Files   []MappedFile  `json:"files"`
	Total   int           `json:"total_count"`
	Symbols []Declaration `json:"symbols"`
	Notes   []string      `json:"notes"`
}

var findCode = defineInProject(Operation{Name: "find_code", Description: "Find source files and declarations."},
	func(ctx context.Context, c *projectCall, in findCodeInput) (FoundCode, error) {
		view, err := c.index(ctx)
		if err != nil {
			return FoundCode{}, err
		}
		limit, wanted := cmp.Or(in.Limit, 30), strings.Fields(strings.ToLower(strings.ReplaceAll(in.Query, `\`, "/")))
		files := slices.DeleteFunc(slices.Clone(view.Index.Files()), func(file string) bool {
			file = strings.ToLower(file)
			return slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(file, word) })
		})
		open, notes := c.openTasksIn(ctx, files)
		all := mapAll(files, func(file string) MappedFile { return mapped(view, file, open) })
		slices.SortStableFunc(all, func(a, b MappedFile) int { return cmp.Or(len(b.Tasks)-len(a.Tasks), b.Users-a.Users) })
		found := FoundCode{all[:min(len(all), limit)], len(all), []Declaration{}, notes}
		if len(wanted) > 0 {
			matches, _ := view.Index.Find(in.Query, ".", limit)
			found.Symbols = mapAll(matches, func(match graph.Match) Declaration { return declarationOf(view, match.Symbol) })
		}
		return found, nil
	})

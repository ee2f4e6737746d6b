package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/repo"
)

// Task MCP keeps a database for each folder that it was called with. Here a repository's
// subfolders and worktrees are one project, which therefore takes several.

// taskMCPSource is one of those databases.
type taskMCPSource struct {
	file string
	// workspace is the folder that it was made for, and name what Task MCP calls that.
	workspace, name string
	// checkout is the root of the project's checkout that holds the workspace, or "" if none does.
	checkout string
	// subfolder leads from there to the workspace, with forward slashes. It is "." for the root.
	subfolder string
	// isMain is set for the database of the project's own path, and for one that comes from nowhere in it.
	isMain bool
	tables map[string][]foreignRow
}

// taskMCPImport is what to bring, with the main database first.
type taskMCPImport struct {
	sources []*taskMCPSource
	// main has the tables of the main database, also if that is not among the sources.
	main  map[string][]foreignRow
	name  string
	notes []string
}

func (plan *taskMCPImport) note(format string, args ...any) {
	plan.notes = append(plan.notes, fmt.Sprintf(format, args...))
}

// placeSources returns the databases that Task MCP's master.db lists, with those of the project's own path first.
func (p *Project) placeSources(ctx context.Context, master string, rows []foreignRow) (all []*taskMCPSource) {
	for _, row := range rows {
		s := &taskMCPSource{
			file:      filepath.Join(filepath.Dir(master), "databases", "project_"+filepath.Base(row["id"])+".db"),
			workspace: row["workspace_path"],
			name:      shortName(row["friendly_name"]),
		}
		s.place(ctx, p.Info.Path)
		all = append(all, s)
	}
	main := slices.IndexFunc(all, func(s *taskMCPSource) bool { return s.checkout == p.Info.Path && s.subfolder == "." })
	if main < 0 {
		return all
	}
	first := all[main]
	first.isMain = true
	return append([]*taskMCPSource{first}, slices.Delete(all, main, main+1)...)
}

// resolved returns a path with the symlinks resolved in as much of it as exists, and that part.
func resolved(path string) (whole, existing string) {
	existing, err := filepath.EvalSymlinks(path)
	if err == nil || filepath.Dir(path) == path {
		existing = cmp.Or(existing, path)
		return existing, existing
	}
	whole, existing = resolved(filepath.Dir(path))
	return filepath.Join(whole, filepath.Base(path)), existing
}

// below returns the relative path from a folder to a path in it, or "".
func below(folder, path string) string {
	relative, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// place finds the checkout of a project that holds the workspace, whose folder may be gone.
func (s *taskMCPSource) place(ctx context.Context, project string) {
	if !filepath.IsAbs(s.workspace) {
		return
	}
	workspace, existing := resolved(filepath.Clean(s.workspace))
	roots := repo.OfProject(project).Worktrees()
	isGone := existing != workspace
	around := repo.Around(existing)
	switch {
	case around.Project == project:
		roots = append(roots, around.Root)
	case workspace == project:
		roots = append(roots, project)
	case !isGone:
		return // it is another project's, also if it lies inside this one
	}
	// The longest is the innermost.
	slices.SortFunc(roots, func(a, b string) int { return len(b) - len(a) })
	for _, root := range roots {
		if subfolder := below(root, workspace); subfolder != "" {
			s.checkout = root
			s.subfolder = subfolder
			break
		}
	}
	if s.checkout == project && isGone {
		s.placeRemovedWorktree(ctx, workspace)
	}
}

// placeRemovedWorktree corrects the place of a folder that is gone from inside the project, if its
// tasks say that it was in a checkout of its own.
func (s *taskMCPSource) placeRemovedWorktree(ctx context.Context, workspace string) {
	tables, _ := readTables(ctx, s.file) // importing it reports a failure
	for _, row := range tables["tasks"] {
		var origin struct {
			GitRoot string `json:"git_root"`
		}
		if json.Unmarshal([]byte(row["workspace_metadata"]), &origin) != nil || origin.GitRoot == "" {
			continue
		}
		root, _ := resolved(origin.GitRoot)
		subfolder := below(root, workspace)
		if subfolder != "" && below(s.checkout, root) != "" {
			s.checkout = root
			s.subfolder = subfolder
			return
		}
	}
}

// planFolder takes all the databases of the project that a master.db lists.
func (p *Project) planFolder(ctx context.Context, master string, rows []foreignRow) (plan taskMCPImport, err error) {
	var others []string
	isListed := false
	for _, s := range p.placeSources(ctx, master, rows) {
		if s.checkout == "" {
			others = append(others, s.file+" for "+s.workspace)
			plan.noteOther(p.Info.Path, s)
			continue
		}
		isListed = true
		plan.takeName(s)
		if !exists(s.file) {
			plan.note("Task MCP lists %s, but its database %s is missing", s.workspace, s.file)
			continue
		}
		s.tables, err = readTaskMCPTables(ctx, s.file)
		if err != nil {
			return plan, err
		}
		if s.isMain {
			plan.main = s.tables
		}
		plan.sources = append(plan.sources, s)
	}
	if !isListed {
		return plan, fault.New(fault.NotFound, "Task MCP has no project at %s", p.Info.Path).
			Suggest("Name one of its databases: %s", strings.Join(others, "; "))
	}
	return plan, nil
}

// noteOther mentions a database that is left out, if it may be taken for the project's.
func (plan *taskMCPImport) noteOther(project string, s *taskMCPSource) {
	workspace, existing := resolved(filepath.Clean(s.workspace))
	switch {
	case !exists(s.file):
	case workspace != existing:
		plan.note("the tasks of %s were left out: that folder is gone. If it was this project's: xfile task import %s", s.workspace, s.file)
	case below(project, workspace) != "":
		plan.note("the tasks of %s were left out: it is a project of its own, so import them there", s.workspace)
	}
}

// takeName prefers the first name, which is the main database's if that has one.
func (plan *taskMCPImport) takeName(s *taskMCPSource) {
	if plan.name == "" {
		plan.name = s.name
	} else if s.name != "" && s.name != plan.name {
		plan.note("the name %q of %s was left out: a project has one", s.name, s.workspace)
	}
}

// planFile takes one database. It treats it as planFolder would, if the master.db above it lists it.
func (p *Project) planFile(ctx context.Context, file string, tables map[string][]foreignRow) taskMCPImport {
	plan := taskMCPImport{sources: []*taskMCPSource{{file: file, subfolder: ".", isMain: true, tables: tables}}}
	master := filepath.Join(filepath.Dir(filepath.Dir(file)), "master.db")
	if !exists(master) {
		return plan
	}
	listing, _ := readTables(ctx, master) // the database is whole without it
	named, _ := os.Stat(file)
	for _, s := range p.placeSources(ctx, master, listing["projects"]) {
		listed, _ := os.Stat(s.file)
		if os.SameFile(named, listed) {
			s.tables = tables
			s.subfolder = cmp.Or(s.subfolder, ".")
			plan.sources[0] = s
			plan.name = s.name
		} else if s.isMain && listed != nil {
			plan.main, _ = readTables(ctx, s.file)
		}
	}
	return plan
}

// fromRoot spells a reference from the checkout's root, if it is relative to a subfolder.
func (s *taskMCPSource) fromRoot(reference string) string {
	typed := strings.TrimSpace(reference)
	file := ParseReference(typed).Path
	isRelative := file != "" && !path.IsAbs(file) && !filepath.IsAbs(file) && !strings.Contains(file, "://")
	if s.subfolder == "." || !isRelative {
		return reference
	}
	within := path.Join(s.subfolder, file)
	isFromRoot := !exists(filepath.Join(s.checkout, within)) && exists(filepath.Join(s.checkout, file))
	if isFromRoot {
		return reference
	}
	return within + typed[len(file):]
}

// anchorOf places an absolute reference in the workspace, which may have been elsewhere when its task was made.
func (s *taskMCPSource) anchorOf(reference string, then *Workspace) (Anchor, bool) {
	r := ParseReference(reference)
	type folder struct{ absolute, inCheckout string }
	var folders []folder
	if then != nil {
		folders = append(folders, folder{then.Path, s.subfolder})
	}
	folders = append(folders, folder{s.workspace, s.subfolder}, folder{s.checkout, "."})
	for _, f := range folders {
		rest, isInside := strings.CutPrefix(r.Path, ParseReference(f.absolute).Path+"/")
		if isInside && f.absolute != "" {
			return Anchor{Path: plainText(path.Join(f.inCheckout, rest)), Name: plainText(r.Symbol)}, true
		}
	}
	return Anchor{}, false
}

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/front/setup"
	"xfile/internal/ops"
)

func (a *app) setup() *cobra.Command {
	var names []string
	for _, client := range setup.Clients {
		names = append(names, client.Name)
	}
	var client *setup.Client
	var dryRun, remove bool
	command := withJSONFlag(&cobra.Command{
		Use:   "setup CLIENT",
		Short: "Register xfile with an agent client, for this project",
		Long: "Register xfile's MCP server and hooks in a client's files for this project. All else in those files stays as it is.\n" +
			"CLIENT is one of " + strings.Join(names, ", ") + ".",
		Example:   "  xfile setup claude\n  xfile setup codex --dry-run\n  xfile setup cursor --remove",
		ValidArgs: names,
		Args: func(_ *cobra.Command, args []string) error {
			i := slices.Index(names, strings.ToLower(strings.Join(args, " ")))
			if i < 0 {
				return fmt.Errorf("name one of these clients: %s", strings.Join(names, ", "))
			}
			client = setup.Clients[i]
			return nil
		},
		RunE: runs(func(command *cobra.Command, _ []string) error {
			options, err := a.setupOptions(remove)
			if err != nil {
				return err
			}
			changes, err := client.Plan(options, remove)
			if err != nil {
				return fault.New(fault.InvalidArgument, "%v", err).Suggest("No file was changed. Put that right, then run this again.")
			}
			if !dryRun {
				if err := applyAll(changes); err != nil {
					return err
				}
			}
			report := setupReport{Client: client.Name, Project: options.Project, DryRun: dryRun}
			for _, change := range changes {
				report.Files = append(report.Files, setupFile{change.Path, change.Action(), difference(change)})
			}
			out := newPrinter(command.OutOrStdout())
			if wantsJSON(command) {
				out.json(ops.Encode(report))
			} else {
				report.show(out, client, remove)
			}
			return out.err
		}),
	})
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes, and make none")
	command.Flags().BoolVar(&remove, "remove", false, "take xfile out of the client's files")
	return command
}

func applyAll(changes []*setup.Change) error {
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			return fault.New(fault.Unavailable, "%s cannot be written: %v", change.Path, err).
				Suggest("Check its folder, then run this again.")
		}
	}
	return nil
}

func (a *app) setupOptions(remove bool) (setup.Options, error) {
	target, err := targetOf(a.roots...)
	if err != nil {
		return setup.Options{}, err
	}
	if len(target.Roots) != 1 {
		return setup.Options{}, fault.New(fault.WorkspaceRequired, "setup needs exactly one project").
			Suggest("Run it in a project's folder, or pass one --root DIR.")
	}
	xfile, err := installedPath()
	if err != nil && !remove {
		return setup.Options{}, err
	}
	server := []string{filepath.Join(filepath.Dir(xfile), "xfile-mcp"+filepath.Ext(xfile))}
	if _, err := os.Stat(server[0]); err != nil {
		server = []string{xfile, "mcp"}
	}
	return setup.Options{Project: target.Roots[0].Folder(), Xfile: xfile, Server: server, Data: home.Find().Data}, nil
}

// installedPath is absolute, since a client that is started from a desktop has a PATH of its
// own. It prefers a link on PATH, which outlasts an upgrade.
func installedPath() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	if link, err := exec.LookPath("xfile"); err == nil {
		linked, _ := os.Stat(link)
		if own, err := os.Stat(executable); err == nil && os.SameFile(own, linked) {
			executable = link
		}
	}
	if strings.Contains(filepath.ToSlash(executable), "/go-build") {
		return "", fault.New(fault.Unavailable, "this xfile is a temporary build, which a client could not start later").
			Suggest("Install it with `go install ./cmd/...`, then run `xfile setup`.")
	}
	return executable, nil
}

type setupReport struct {
	Client  string      `json:"client"`
	Project string      `json:"project"`
	DryRun  bool        `json:"dry_run"`
	Files   []setupFile `json:"files"`
}

type setupFile struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	Diff   string `json:"diff,omitempty"`
}

func difference(change *setup.Change) string {
	side := func(content *string) (label, text string) {
		if content == nil {
			return "/dev/null", ""
		}
		return change.Path, *content
	}
	oldLabel, before := side(change.Before)
	newLabel, after := side(change.After)
	return udiff.Unified(oldLabel, newLabel, before, after)
}

func (r setupReport) show(out *printer, client *setup.Client, remove bool) {
	changed := slices.DeleteFunc(r.Files, func(file setupFile) bool { return file.Action == "none" })
	for _, file := range changed {
		if r.DryRun {
			out.heading("Would %s %s", file.Action, file.Path)
			out.line("%s", file.Diff)
		} else {
			out.line("%sd %s", strings.ToUpper(file.Action[:1])+file.Action[1:], file.Path)
		}
	}
	switch {
	case len(changed) == 0 && remove:
		out.line("%s has no xfile entries in %s.", client.Title, r.Project)
	case len(changed) == 0:
		out.line("%s is already set up in %s.", client.Title, r.Project)
	case r.DryRun:
		out.line("Nothing was written.")
	case remove:
		out.line("%s no longer uses xfile in %s.", client.Title, r.Project)
	default:
		out.line("%s is set up in %s.\n%s", client.Title, r.Project, client.Next)
	}
}

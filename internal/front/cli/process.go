package cli

import (
	"github.com/spf13/cobra"

	"xfile/internal/base/text"
	"xfile/internal/ops"
)

func (a *app) status() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "status",
		Short: "Show the project's shared process and its clients",
		Args:  cobra.NoArgs,
		RunE: runs(func(command *cobra.Command, _ []string) error {
			target, err := targetOf(a.roots...)
			if err != nil {
				return err
			}
			status, err := a.backend.Status(target)
			if err != nil {
				return err
			}
			out := newPrinter(command.OutOrStdout())
			if wantsJSON(command) {
				out.json(ops.Encode(status))
			} else {
				showStatus(out, status)
			}
			return out.err
		}),
	})
}

func showStatus(out *printer, status Status) {
	if status.PID == nil {
		out.line("No shared process runs for %s. The first editor or agent starts one.", status.Project)
		return
	}
	count := map[string]int{}
	for _, client := range status.Clients {
		count[client.Protocol]++
	}
	out.line("Process %d (xfile %s) serves %s and %s.", *status.PID, status.Version,
		text.Count(count["lsp"], "editor"), text.Count(count["mcp"], "agent"))
	for _, checkout := range status.Checkouts {
		switch {
		case !checkout.Indexed:
			out.line("  %s: indexing", checkout.Root)
		case checkout.Watches == 0:
			out.line("  %s: %s indexed, polled for changes", checkout.Root, text.Count(checkout.Files, "file"))
		default:
			out.line("  %s: %s indexed, %s watched", checkout.Root,
				text.Count(checkout.Files, "file"), text.Count(checkout.Watches, "folder"))
		}
		for _, problem := range checkout.Problems {
			out.line("    %s", problem)
		}
	}
}

func (a *app) stop() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the project's shared process",
		Long:  "Stop the project's shared process. An editor or agent that is still open starts another with its next request.",
		Args:  cobra.NoArgs,
		RunE: runs(func(command *cobra.Command, _ []string) error {
			target, err := targetOf(a.roots...)
			if err != nil {
				return err
			}
			wasRunning, err := a.backend.Stop(target)
			switch {
			case err != nil:
				return err
			case wasRunning:
				newPrinter(command.OutOrStdout()).line("Stopped.")
			default:
				newPrinter(command.OutOrStdout()).line("No shared process runs for this project.")
			}
			return nil
		}),
	}
}

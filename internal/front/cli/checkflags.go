package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/fault"
	"xfile/internal/ops"
)

var checkFormats = []string{"text", "json", "sarif", "github"}

func addCheckFlags(command *cobra.Command) {
	command.Flags().String("base", "HEAD", "the `revision` to compare with, or two commits as A..B or A...B")
	command.Flags().Bool("staged", false, "check what is staged, whatever the working tree holds")
	command.Flags().String("format", "text", "the `form` of the output: "+strings.Join(checkFormats, ", "))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(checkFormats, cobra.ShellCompDirectiveNoFileComp))
}

// fetchCheck runs the check that the flags ask for, and prints it in their format.
func (a *app) fetchCheck(command *cobra.Command) (ops.Checked, error) {
	show, err := a.checkPrinter(command)
	if err != nil {
		return ops.Checked{}, err
	}
	// `git commit -a` gives its hooks a temporary index, which the shared process knows nothing of.
	staged, _ := command.Flags().GetBool("staged")
	if staged && os.Getenv("GIT_INDEX_FILE") != "" {
		a.input = strings.NewReader("")
	}
	args := arguments{}.withFlags(command, argumentByFlag{"base": "base", "staged": "staged"})
	return fetchAndPrint(a, command, "check_changes", args, show)
}

func (a *app) checkPrinter(command *cobra.Command) (func(*printer, ops.Checked), error) {
	format, _ := command.Flags().GetString("format")
	refuse := func(message string) error {
		return fault.New(fault.InvalidArgument, "%s", message).With("field", "format")
	}
	if wantsJSON(command) && command.Flags().Changed("format") && format != "json" {
		return nil, refuse(fmt.Sprintf("--json and --format %s ask for two formats; leave out one", format))
	}
	switch format {
	case "text":
		return showChecked, nil
	case "json":
		return showChecked, command.Flags().Set("json", "true") // which also prints an error as JSON
	case "sarif":
		return a.showSARIF, nil
	case "github":
		return showAnnotations, nil
	}
	return nil, refuse(fmt.Sprintf("there is no format %q; choose from %s", format, strings.Join(checkFormats, ", ")))
}

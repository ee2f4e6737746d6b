package cli

import (
	"os"

	"github.com/spf13/cobra"

	"xfile/internal/base/userconfig"
)

func databaseVariables() []string { return userconfig.Env(os.Environ()).ForDatabase() }

// withLocalFlag returns the target with this machine's own tasks, if a command has the flag for that.
func (t Target) withLocalFlag(command *cobra.Command) Target {
	if local, _ := command.Flags().GetBool("local"); local {
		t.Database = []string{userconfig.DatabaseVariable + "=" + userconfig.LocalDatabase}
		if t.Env != nil {
			t.Env = append(t.Env, t.Database...)
		}
	}
	return t
}

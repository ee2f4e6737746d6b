// Package cli is the command line of the three commands.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/user"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/checkout/workspace"
	"xfile/internal/ops"
)

// Exit codes besides 0.
const (
	exitFailure = 1
	exitUsage   = 2
)

// Target says where a client runs and what it may read.
type Target struct {
	// Folder is the working directory.
	Folder string
	// Roots is empty if none was named and Folder implies none.
	Roots []workspace.Root
	// Named is set if the user chose the roots.
	Named bool
	// User is the name that the history gives to a person.
	User string
	// Env is set only for a client that may start programs, which then get it.
	Env []string
	// Database holds the variables that say where its tasks are.
	Database []string
}

// Request is one operation for a Backend.
type Request struct {
	Target
	Operation string
	Arguments []byte
	// Input is set for an operation that has to run in the command's own process.
	Input io.Reader `json:"-"`
}

// Status describes the shared process of a project.
type Status struct {
	// PID is nil if none runs.
	PID       *int               `json:"pid"`
	Project   string             `json:"project"`
	Version   string             `json:"version"`
	Clients   []Client           `json:"clients"`
	Checkouts []workspace.Status `json:"checkouts"`
	// LiveHeap is as of the last garbage collection.
	LiveHeap   uint64 `json:"live_heap_bytes,omitempty"`
	Goroutines int    `json:"goroutines,omitempty"`
}

// Client is an editor or agent that is connected.
type Client struct {
	Protocol string `json:"protocol"`
}

// Backend does the work behind the commands.
type Backend interface {
	// Version is what --version prints.
	Version() string
	// Call runs an operation, in the shared process if there is one.
	Call(ctx context.Context, request Request, output io.Writer, progress func(done, total int)) (string, error)
	// CallApart never runs it in this process, which therefore neither a crash nor a long wait can hold up.
	// It starts the shared process if it can.
	CallApart(request Request) (string, error)
	Status(target Target) (Status, error)
	// Stop reports whether a process was running.
	Stop(target Target) (bool, error)
	// ServeMCP and ServeLSP serve the standard streams. ServeLSP reports whether the editor ended in order.
	ServeMCP(target Target, tools Tools) error
	ServeLSP(target Target) (orderly bool, err error)
	// ServeBoard serves HTTP until ctx ends.
	ServeBoard(ctx context.Context, listener net.Listener, target Target, tools Tools, board Board)
}

// failure is an error in doing the work. Any other error is one of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// errSilent fails a command that has already said why.
var errSilent = errors.New("")

var usageCodes = []fault.Code{fault.InvalidArgument, fault.InvalidFilter, fault.InvalidMode, fault.PaginationInvalid}

// runs marks a command's errors as failures, unless they are about a flag's value.
func runs(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		err := run(command, args)
		if err == nil {
			return nil
		}
		if known := fault.From(err); slices.Contains(usageCodes, known.Code) && known.Details["field"] != nil {
			return err
		}
		return failure{err}
	}
}

// Execute runs a command, and returns the exit code.
func Execute(root *cobra.Command) int {
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errSilent):
		return exitFailure
	}
	lines := []string{root.Name() + ": " + strings.TrimSpace(err.Error())}
	if known, isFault := errors.AsType[*fault.Error](err); isFault {
		lines = append(lines, adviceOn(known)...)
		if wantsJSON(command) {
			newPrinter(command.OutOrStdout()).json(ops.Encode(fault.Wrap(known)))
		}
	}
	code := exitFailure
	if _, isFailure := errors.AsType[failure](err); !isFailure {
		code = exitUsage
		lines = append(lines, fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath()))
	}
	newPrinter(root.ErrOrStderr()).line("%s", strings.Join(lines, "\n"))
	return code
}

// adviceOn returns the lines below an error's message.
func adviceOn(known *fault.Error) (lines []string) {
	// The details have another type when they come from the shared process, as JSON.
	var candidates []string
	_ = json.Unmarshal([]byte(ops.Encode(known.Details["candidates"])), &candidates)
	for _, candidate := range candidates {
		lines = append(lines, "  "+candidate)
	}
	return append(lines, known.Suggestion)
}

func wantsJSON(command *cobra.Command) bool {
	wanted, _ := command.Flags().GetBool("json")
	return wanted
}

func userName() string {
	name := cmp.Or(os.Getenv("XFILE_USER"), os.Getenv("USER"), os.Getenv("USERNAME"))
	if name == "" {
		if current, err := user.Current(); err == nil {
			name = current.Username
		}
	}
	return cmp.Or(text.Shorten(text.OneLine(name), 100), "user")
}

// targetOf returns the named roots, or else the checkout around the working directory.
func targetOf(named ...string) (target Target, err error) {
	target = Target{Named: len(named) > 0, User: userName(), Database: databaseVariables()}
	target.Folder, err = os.Getwd()
	if err != nil && len(named) == 0 {
		return target, fault.New(fault.WorkspaceRequired, "the working directory is gone: %v", err).Suggest("Change to a project's folder.")
	}
	for _, folder := range named {
		root, err := workspace.NamedRoot(folder)
		if err != nil {
			return target, err
		}
		target.Roots = append(target.Roots, root)
	}
	if len(named) == 0 {
		if root, ok := workspace.ImpliedRoot(target.Folder); ok {
			target.Roots = []workspace.Root{root}
		}
	}
	return target, nil
}

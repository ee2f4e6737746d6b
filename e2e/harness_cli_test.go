package e2e

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// command prepares one of our commands, or a program given by its absolute path.
func (s *sandbox) command(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = filepath.Join(cmp.Or(s.bin, commands), program)
	}
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.WaitDelay = s.folder, patience/4
	command.Env = append(slices.Clip(s.env), "XFILE_HOME="+s.home, "PWD="+s.folder)
	return command
}

type outcome struct {
	stdout, stderr string
	code           int
}

// run runs a program to its end, whatever its exit code.
func (s *sandbox) run(program string, arguments ...string) outcome {
	s.t.Helper()
	return s.runWithInput("", program, arguments...)
}

func (s *sandbox) runWithInput(input, program string, arguments ...string) outcome {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience) // the test's own ends before its cleanup
	defer cancel()
	var stdout, stderr strings.Builder
	command := s.command(ctx, program, arguments...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, arguments, errors.Join(err, ctx.Err()), stderr.String())
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// xfile runs a subcommand that must succeed, and returns what it printed.
func (s *sandbox) xfile(arguments ...string) string {
	s.t.Helper()
	result := s.run("xfile", arguments...)
	if result.code != 0 || result.stderr != "" {
		s.t.Fatalf("xfile %q: exit code %d\n%s", arguments, result.code, result.stderr)
	}
	return result.stdout
}

// xfileFails expects an exit code, and returns the standard error.
func (s *sandbox) xfileFails(code int, arguments ...string) string {
	s.t.Helper()
	result := s.run("xfile", arguments...)
	if result.code != code {
		s.t.Errorf("xfile %q: exit code %d, want %d\n%s%s", arguments, result.code, code, result.stdout, result.stderr)
	}
	return result.stderr
}

// xfileJSON runs a subcommand with --json.
func xfileJSON[T any](s *sandbox, arguments ...string) T {
	s.t.Helper()
	return decode[T](s.t, s.xfile(append(arguments, "--json")...))
}

type status struct {
	// PID is 0 if no process runs.
	PID       int
	Clients   []struct{ Protocol string }
	Checkouts []checkoutStatus
}

type checkoutStatus struct {
	Root                   string
	Indexed                bool
	Files, Parsed, Watches int
}

func (s *sandbox) status() status {
	s.t.Helper()
	return xfileJSON[status](s, "status")
}

func (s status) protocols() (protocols []string) {
	for _, client := range s.Clients {
		protocols = append(protocols, client.Protocol)
	}
	return protocols
}

// indexed waits until the shared process has an index of the checkout.
func (s *sandbox) indexed() (found checkoutStatus) {
	s.t.Helper()
	eventually(s.t, true, func() bool {
		return slices.ContainsFunc(s.status().Checkouts, func(checkout checkoutStatus) bool {
			found = checkout
			return checkout.Root == s.root && checkout.Indexed
		})
	})
	return found
}

// killShared ends the shared process without warning, and returns its id.
func (s *sandbox) killShared() int {
	s.t.Helper()
	pid := s.status().PID
	if pid == 0 {
		s.t.Fatal("no shared process runs")
	}
	process, err := os.FindProcess(pid)
	must(s.t, err)
	must(s.t, process.Kill())
	return pid
}

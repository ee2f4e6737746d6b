// Package runner runs a program under a detached supervisor, so that it outlives whoever
// asked for it. A run is a folder; it is running for as long as its lock is held.
package runner

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"xfile/internal/base/userconfig"
)

// Argument turns any of xfile's commands into a supervisor.
const Argument = "--supervise"

// runVariable is a variable that all of a run's processes inherit, and by which they can be found.
const runVariable = "XFILE_RUN"

// Run is the path of a run's folder.
type Run string

// Job is what a run does.
type Job struct {
	Run     Run
	Command []string
	Folder  string
	Input   string
	// Cleanup, if set, runs when the command has ended or is to be stopped.
	Cleanup []string
}

// Outcome is how a run ended.
type Outcome struct {
	ExitCode int       `json:"exit_code"`
	Stopped  bool      `json:"stopped,omitempty"`
	EndedAt  time.Time `json:"ended_at"`
}

// Process identifies a run's processes.
type Process struct {
	PID        int `json:"pid"`
	Supervisor int `json:"supervisor_pid"`
}

func (r Run) file(name string) string { return filepath.Join(string(r), name) }

// Log is the file with all that the program has printed.
func (r Run) Log() string { return r.file("log") }

// IsRunning reports whether the supervisor lives.
func (r Run) IsRunning() bool { return IsLocked(r.file("lock")) }

// IsLocked reports whether some process holds a file's lock.
func IsLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// Outcome returns nil while the run goes on, and if its supervisor was killed.
func (r Run) Outcome() (outcome *Outcome) {
	content, _ := os.ReadFile(r.file("outcome.json"))
	if json.Unmarshal(content, &outcome) != nil {
		return nil
	}
	return outcome
}

// Start returns once the program runs.
func Start(job Job, env userconfig.Env) (process Process, err error) {
	executable, err := os.Executable()
	if err != nil {
		return process, err
	}
	if err := os.MkdirAll(string(job.Run), 0o700); err != nil {
		return process, err
	}
	encoded, _ := json.Marshal(job) // it is plain data
	supervisor := exec.Command(executable, Argument)
	supervisor.Dir = string(job.Run)
	supervisor.Stdin = bytes.NewReader(encoded)
	supervisor.SysProcAttr = detached()
	// If a run has started this one, the end of that run must not take this supervisor with it.
	supervisor.Env = append(slices.Clip(env), runVariable+"=")
	output, err := supervisor.StdoutPipe()
	if err != nil {
		return process, err
	}
	if err := supervisor.Start(); err != nil {
		return process, err
	}
	reply, _ := bufio.NewReader(output).ReadString('\n')
	go func() { _ = supervisor.Wait() }()
	if err := json.Unmarshal([]byte(reply), &process); err != nil {
		return process, fmt.Errorf("it did not start: %s", strings.TrimSpace(reply))
	}
	return process, nil
}

// Stop ends the program and all that it has started, and waits for that.
func (r Run) Stop(ctx context.Context) error {
	if r.IsRunning() {
		if err := os.WriteFile(r.file("stop"), nil, 0o600); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 6*gracePeriod, errors.New("its supervisor does not answer"))
	defer cancel()
	for r.IsRunning() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
	if r.Outcome() == nil { // its supervisor was killed, and may have left them behind
		endProcesses(0, r)
	}
	return nil
}

// Tail returns up to size bytes from the end of the log, from the start of a line.
func (r Run) Tail(size int64) string {
	file, err := os.Open(r.Log())
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	length, _ := file.Seek(0, io.SeekEnd)
	content, _ := io.ReadAll(io.NewSectionReader(file, max(0, length-size), size))
	tail := string(content)
	startsMidLine := length > size
	if _, rest, _ := strings.Cut(tail, "\n"); startsMidLine && rest != "" {
		tail = rest
	}
	return strings.ToValidUTF8(tail, "\ufffd")
}

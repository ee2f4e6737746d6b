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
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"xfile/internal/base/userconfig"
)

const (
	// gracePeriod is how long a program has between being asked to end and being killed.
	gracePeriod = 5 * time.Second
	maxLogSize  = 100 << 20
)

// Supervise is the supervisor's whole life, and returns its exit code. It reads a Job, and
// prints one line: the Process, or why there is none.
func Supervise() int {
	runtime.LockOSThread() // the program dies with the thread that started it
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGHUP)
	var job Job
	err := json.NewDecoder(os.Stdin).Decode(&job)
	if err == nil {
		err = job.supervise()
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

func (job Job) supervise() error {
	lock := flock.New(job.Run.file("lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	log, err := os.OpenFile(job.Run.Log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	output, printed, err := os.Pipe()
	if err != nil {
		return err
	}
	command := exec.Command(job.Command[0], job.Command[1:]...)
	command.Dir = job.Folder
	command.Env = append(command.Environ(), runVariable+"="+string(job.Run))
	command.Stdin = strings.NewReader(job.Input)
	command.Stdout, command.Stderr = printed, printed
	command.SysProcAttr = inOwnGroup()
	command.WaitDelay = time.Second
	if err := errors.Join(command.Start(), printed.Close()); err != nil {
		return err
	}
	_ = json.NewEncoder(os.Stdout).Encode(Process{command.Process.Pid, os.Getpid()})
	copied, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(copied)
		copyLog(log, output)
	}()
	go func() {
		defer close(ended)
		_ = command.Wait()
	}()
	outcome := Outcome{Stopped: job.awaitStop(ended)}
	job.cleanUp()
	endProcesses(command.Process.Pid, job.Run)
	<-ended
	select {
	case <-copied:
	case <-time.After(time.Second): // something that escaped still has the pipe
	}
	outcome.ExitCode = command.ProcessState.ExitCode()
	outcome.EndedAt = time.Now().UTC()
	encoded, _ := json.Marshal(outcome) // it is plain data
	return errors.Join(log.Close(), os.WriteFile(job.Run.file("outcome.json"), encoded, 0o600))
}

// awaitStop reports whether the run was asked to stop before it ended.
func (job Job) awaitStop(ended <-chan struct{}) bool {
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for {
		select {
		case <-ended:
			return false
		case <-signalled.Done():
			return true
		case <-time.After(100 * time.Millisecond):
			if _, err := os.Stat(job.Run.file("stop")); err == nil {
				return true
			}
		}
	}
}

func (job Job) cleanUp() {
	if job.Cleanup != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 3*gracePeriod)
		defer cancel()
		_ = exec.CommandContext(ctx, job.Cleanup[0], job.Cleanup[1:]...).Run() // there may be nothing left to do
	}
}

// copyLog goes by lines, so that no secret is split between two writes. It reads on past the
// limit, since a program that cannot print would hang.
func copyLog(log io.Writer, output io.Reader) {
	redact := userconfig.Env(os.Environ()).Redactor()
	lines := bufio.NewReaderSize(output, 1<<20)
	for size := 0; ; {
		batch, err := readLines(lines)
		if size < maxLogSize {
			_, _ = io.WriteString(log, redact(batch))
			size += len(batch)
			if size >= maxLogSize {
				_, _ = fmt.Fprintf(log, "\n[the log has reached its limit of %d MB]\n", maxLogSize>>20)
			}
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// readLines returns the next line and all the whole ones that came with it. A write for each
// would fall behind a program that prints much, whose last words would then be lost.
func readLines(in *bufio.Reader) (string, error) {
	first, err := in.ReadSlice('\n')
	batch := string(first)
	rest, _ := in.Peek(in.Buffered())
	rest = rest[:bytes.LastIndexByte(rest, '\n')+1]
	batch += string(rest)
	_, _ = in.Discard(len(rest))
	return batch, err
}

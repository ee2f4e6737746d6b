//go:build unix

package runner

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// RunTracked runs a command so that AwaitOrphan can wait for it, should this process be killed first.
// The command inherits a lock on the file at path, which also holds its process id. Its Stdout and Stderr must be set.
func RunTracked(command *exec.Cmd, path string) error {
	// A daemon that an earlier command started may still have the lock of the old file.
	_ = os.Remove(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() {
		_ = os.Remove(path)
		_ = file.Close()
	}()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	command.ExtraFiles = append(command.ExtraFiles, file)
	// A pipe would break with this process, and end the command halfway at its next word.
	for _, stream := range []*io.Writer{&command.Stdout, &command.Stderr} {
		flush, err := throughFile(stream, filepath.Dir(path))
		if err != nil {
			return err
		}
		defer flush()
	}
	if err := command.Start(); err != nil {
		return err
	}
	_, _ = fmt.Fprint(file, command.Process.Pid) // without it, the lock alone decides
	return command.Wait()
}

// throughFile puts a nameless file in a writer's place. flush passes on what was written to it.
func throughFile(stream *io.Writer, folder string) (flush func(), err error) {
	file, err := os.CreateTemp(folder, "output-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name())
	writer := *stream
	*stream = file
	return func() {
		_, _ = io.Copy(writer, io.NewSectionReader(file, 0, maxLogSize))
		_ = file.Close()
	}, nil
}

func hasEnded(pid int) bool { return syscall.Kill(pid, 0) != nil }

package runner

import "os/exec"

// RunTracked only runs the command: on Windows a lock ends with the process that took it, and a child cannot inherit it.
func RunTracked(command *exec.Cmd, _ string) error { return command.Run() }

func hasEnded(int) bool { return true }

package runner

import "syscall"

// An agent whose supervisor is killed must not go on working unseen.
func inOwnGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}

//go:build unix && !linux

package runner

import "syscall"

func inOwnGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

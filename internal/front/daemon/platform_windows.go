package daemon

import (
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// socketFolder is in the user's profile, which only that user can enter.
func socketFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "xfile", "run")
	return folder, os.MkdirAll(folder, 0o700)
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

//go:build unix

package daemon

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// socketFolder ignores TMPDIR and XDG_RUNTIME_DIR, which differ from one client to the next.
func socketFolder() (string, error) {
	folder := fmt.Sprintf("/tmp/xfile-%d", os.Getuid())
	return folder, makePrivate(folder)
}

// makePrivate creates a folder, and refuses one that someone else could have prepared.
func makePrivate(folder string) error {
	_ = os.Mkdir(folder, 0o700)
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a private folder of this user: %w", folder, fs.ErrPermission)
	}
	return nil
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

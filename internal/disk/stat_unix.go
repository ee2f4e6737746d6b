//go:build linux || darwin

package disk

import (
	"io/fs"
	"syscall"
	"time"
)

const (
	openFlags   = syscall.O_NONBLOCK | syscall.O_NOFOLLOW
	folderFlags = syscall.O_DIRECTORY
)

// identity returns a file's inode and its change time, which no program can set back.
func identity(info fs.FileInfo) (inode uint64, changed time.Time) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, time.Unix(changeTime(stat).Unix())
}

//go:build linux || darwin

package disk

import (
	"errors"

	"golang.org/x/sys/unix"
)

const (
	openFlags   = unix.O_NONBLOCK | unix.O_NOFOLLOW
	folderFlags = unix.O_DIRECTORY
)

// stat spares the garbage of os.Stat, since a question about callers calls it for every file.
func stat(absolute string) status {
	var s unix.Stat_t
	err := unix.Stat(absolute, &s)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(absolute, &s)
	}
	if err != nil {
		return status{}
	}
	return status{exists: true, isFolder: s.Mode&unix.S_IFMT == unix.S_IFDIR,
		size: s.Size, inode: s.Ino, modified: s.Mtim.Nano(), changed: s.Ctim.Nano()}
}

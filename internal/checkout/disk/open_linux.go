package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// openWithoutLinks has the kernel check that no part of a path is a symlink, which saves asking
// about each. On any failure it returns nil, and leaves the reason to the slower check in Tree.resolve.
func openWithoutLinks(absolute string, flags int) *os.File {
	descriptor, err := unix.Openat2(unix.AT_FDCWD, absolute,
		&unix.OpenHow{Flags: uint64(unix.O_RDONLY | unix.O_CLOEXEC | openFlags | flags), Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(descriptor), absolute)
}

//go:build !linux && !darwin

package disk

import (
	"io/fs"
	"time"
)

const openFlags, folderFlags = 0, 0

func identity(info fs.FileInfo) (inode uint64, changed time.Time) { return 0, info.ModTime() }

//go:build !linux && !darwin

package disk

import (
	"io/fs"
	"time"
)

const openFlags = 0

func identity(info fs.FileInfo) (inode uint64, changed time.Time) { return 0, info.ModTime() }

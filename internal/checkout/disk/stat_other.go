//go:build !linux && !darwin

package disk

import "os"

const openFlags, folderFlags = 0, 0

func stat(absolute string) status {
	info, err := os.Stat(absolute)
	if err != nil {
		return status{}
	}
	modified := info.ModTime().UnixNano()
	return status{exists: true, isFolder: info.IsDir(), size: info.Size(), modified: modified, changed: modified}
}

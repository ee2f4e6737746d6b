package disk

import (
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"
)

// settleTime is more than a tick of any file system's clock. Within it, a file can be
// written again and keep its times.
const settleTime = 3 * time.Second

const absentStamp = 1

// status is what tells one version of a file from another. Times are in Unix nanoseconds.
type status struct {
	exists, isFolder bool
	size             int64
	inode            uint64
	// No program can set changed back.
	modified, changed int64
}

// rawStamp sums it up. It is odd, and so never 0.
func (s status) rawStamp() uint64 {
	if !s.exists {
		return absentStamp
	}
	var bytes [32]byte
	for i, part := range [...]uint64{uint64(s.size), uint64(s.modified), uint64(s.changed), s.inode} {
		binary.LittleEndian.PutUint64(bytes[8*i:], part)
	}
	return xxh3.Hash(bytes[:]) | 1
}

// trustedStamp is rawStamp, or 0 for a file that changed too recently to rely on it.
func (s status) trustedStamp() uint64 {
	now := time.Now().UnixNano()
	if s.exists && min(time.Duration(now-s.changed).Abs(), time.Duration(now-s.modified).Abs()) < settleTime {
		return 0
	}
	return s.rawStamp()
}

// SmallFile follows the content of a settings file at the cost of one stat a check.
// It is not safe for concurrent use.
type SmallFile struct {
	absolute string
	read     func() ([]byte, error)
	stamp    uint64
	// Content is empty if the file is missing or cannot be read. Err then says why.
	Content string
	Err     error
}

// SmallFile starts to follow a file of the tree.
func (t *Tree) SmallFile(file string) *SmallFile {
	f := &SmallFile{absolute: t.Abs(file), read: func() ([]byte, error) { return t.ReadFile(file) }}
	f.Refresh()
	return f
}

// gitFile starts to follow one of git's own files of ignore rules.
func gitFile(absolute string) *SmallFile {
	f := &SmallFile{absolute: absolute, read: func() ([]byte, error) { return readAll(openRegular(absolute)) }}
	f.Refresh()
	return f
}

// Refresh reports whether the content has changed.
func (f *SmallFile) Refresh() bool {
	stamp := stat(f.absolute).trustedStamp()
	if stamp != 0 && stamp == f.stamp {
		return false
	}
	content, err := f.read()
	changed := string(content) != f.Content || (err == nil) != (f.Err == nil)
	f.stamp, f.Content, f.Err = stamp, string(content), err
	return changed
}

package disk

import (
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"
)

// settleTime is more than a tick of any file system's clock. Within it, a file can be
// written again and keep its times.
const settleTime = 3 * time.Second

// A stamp stands for one version of a file, so that a reader who sees the same stamp again need
// not read the file. These two have a meaning of their own.
const (
	// untrustedStamp is that of a file that changed too recently. It proves nothing, not even when seen twice.
	untrustedStamp = 0
	absentStamp    = 1
)

// status is what tells one version of a file from another. Times are in Unix nanoseconds.
type status struct {
	exists, isFolder bool
	size             int64
	inode            uint64
	modified         int64
	// changed is the ctime, which moves even if a program sets modified back, as cp -p and rsync do.
	changed int64
}

// rawStamp sums it up. It is odd, and so never untrustedStamp.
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

// isSettled reports whether any further write would give the file other times.
func (s status) isSettled(now time.Time) bool {
	// A time in the future counts too, since a file server's clock may be ahead of ours.
	isRecent := func(at int64) bool { return time.Duration(now.UnixNano()-at).Abs() < settleTime }
	return !isRecent(s.modified) && !isRecent(s.changed)
}

// stamper has the two clocks that a stamp depends on: ours, and that of the file system as stat shows it.
type stamper struct {
	now  func() time.Time
	stat func(absolute string) status
}

func (s *stamper) stamp(absolute string) (uint64, status) {
	found := s.stat(absolute)
	if found.exists && !found.isSettled(s.now()) {
		return untrustedStamp, found
	}
	return found.rawStamp(), found
}

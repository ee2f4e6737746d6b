package database

import (
	"encoding/binary"
	"os"
	"sync"
)

// The -shm file is the index of the write-ahead log. It also holds the database's length, and
// lives as long as any process has it open. After the database has been replaced, that length is
// wrong, and SQLite would take the new file for a damaged one.

// The index starts with a header, in the machine's byte order. See "WAL-mode File Format" in SQLite's documentation.
const (
	indexHeaderSize = 48
	isValidOffset   = 12
	pageSizeOffset  = 14
	framesOffset    = 16
	pagesOffset     = 20
)

// indexUsers counts, by path, this process's pools. Closing any descriptor of a file drops all of
// the process's POSIX locks on it, so an index may be opened only while no pool uses it.
var indexUsers = struct {
	sync.Mutex
	byPath map[string]int
}{byPath: map[string]int{}}

// holdIndex prepares for connections to the database at a path, until release is called.
func holdIndex(path string) (release func()) {
	indexUsers.Lock()
	defer indexUsers.Unlock()
	if indexUsers.byPath[path] == 0 {
		invalidateStaleIndex(path)
	}
	indexUsers.byPath[path]++
	return func() {
		indexUsers.Lock()
		defer indexUsers.Unlock()
		indexUsers.byPath[path]--
		if indexUsers.byPath[path] == 0 {
			delete(indexUsers.byPath, path)
		}
	}
}

// invalidateStaleIndex leaves an index that is for another file as a crash would, so that SQLite rebuilds it.
func invalidateStaleIndex(path string) {
	index, err := os.OpenFile(path+"-shm", os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer func() { _ = index.Close() }()
	readHeader := func() (header [indexHeaderSize]byte) {
		_, _ = index.ReadAt(header[:], 0) // zeros describe no database
		return header
	}
	header := readHeader()
	file, err := os.Stat(path)
	if err != nil || readHeader() != header { // a writer is at work, and has seen to it
		return
	}
	isLogEmpty := binary.NativeEndian.Uint32(header[framesOffset:]) == 0
	pages := int64(binary.NativeEndian.Uint32(header[pagesOffset:]))
	pageSize := decodePageSize(binary.NativeEndian.Uint16(header[pageSizeOffset:]))
	length := pages * int64(pageSize)
	if isLogEmpty && pages > 0 && length != file.Size() {
		_, _ = index.WriteAt([]byte{0}, isValidOffset)
	}
}

// decodePageSize undoes the way that SQLite fits 65536 into two bytes.
func decodePageSize(stored uint16) int {
	if stored == 1 {
		return 1 << 16
	}
	return int(stored)
}

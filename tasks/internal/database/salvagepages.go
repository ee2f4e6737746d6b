package database

import (
	"bytes"
	"encoding/binary"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// SQLite gives up on a table at its first bad page, and on a file whose first page is bad, and
// the driver lacks its recovery extension. So this reads rows straight from the pages, as
// "Database File Format" in SQLite's documentation describes them. Any byte may be wrong.

const (
	defaultPageSize = 4096

	// A page's first byte gives its type.
	interiorPage = 0x05
	leafPage     = 0x0d

	interiorHeaderSize = 12
	leafHeaderSize     = 8
)

// Offsets in the file's header, and in that of a page.
const (
	filePageSizeOffset = 16
	freelistOffset     = 32

	cellCountOffset  = 3
	rightChildOffset = 8
)

// IsSQLite reports whether a file starts as an SQLite database does.
func IsSQLite(content []byte) bool { return bytes.HasPrefix(content, []byte("SQLite format 3\x00")) }

// pageFile is a database's pages, by their numbers, which start at 1.
type pageFile struct {
	pageSize int
	pages    map[int][]byte
}

// readUint reads a big-endian number. Beyond the data it is 0.
func readUint(data []byte, offset, size int) (n int) {
	if offset < 0 || offset+size > len(data) {
		return 0
	}
	for _, b := range data[offset : offset+size] {
		n = n<<8 | int(b)
	}
	return n
}

func newPageFile(content []byte) *pageFile {
	f := &pageFile{pageSize: defaultPageSize, pages: map[int][]byte{}}
	stated := decodePageSize(uint16(readUint(content, filePageSizeOffset, 2)))
	if IsSQLite(content) && stated >= 512 && bits.OnesCount(uint(stated)) == 1 {
		f.pageSize = stated
	}
	for page := range slices.Chunk(content, f.pageSize) {
		f.pages[len(f.pages)+1] = page
	}
	return f
}

// applyLog takes the pages of the transactions that a write-ahead log has in full.
func (f *pageFile) applyLog(log []byte) {
	const logHeaderSize, frameHeaderSize = 32, 24
	if len(log) < logHeaderSize || readUint(log, 8, 4) != f.pageSize {
		return
	}
	salt := log[16:24] // a frame with another is left from before the last checkpoint
	uncommitted := map[int][]byte{}
	for frame := range slices.Chunk(log[logHeaderSize:], frameHeaderSize+f.pageSize) {
		if len(frame) < frameHeaderSize+f.pageSize || !bytes.Equal(frame[8:16], salt) {
			return
		}
		uncommitted[readUint(frame, 0, 4)] = frame[frameHeaderSize:]
		if isCommit := readUint(frame, 4, 4) != 0; isCommit {
			maps.Copy(f.pages, uncommitted)
			clear(uncommitted)
		}
	}
}

// freePages returns those on the freelist, which may still hold rows that were deleted or changed.
func (f *pageFile) freePages() map[int]bool {
	free := map[int]bool{}
	if !IsSQLite(f.pages[1]) {
		return free
	}
	// A trunk page has the number of the next one, a count, and that many numbers of free pages.
	trunk := readUint(f.pages[1], freelistOffset, 4)
	for f.pages[trunk] != nil && !free[trunk] {
		page := f.pages[trunk]
		count := readUint(page, 4, 4)
		if count > f.pageSize/4 {
			break
		}
		free[trunk] = true
		for i := range count {
			free[readUint(page, 8+4*i, 4)] = true
		}
		trunk = readUint(page, 0, 4)
	}
	return free
}

// cellsOf returns a page's cells, each with the rest of the page after it.
func cellsOf(page []byte, headerSize int) (cells [][]byte) {
	count := min(readUint(page, cellCountOffset, 2), len(page)/2)
	for i := range count {
		offset := readUint(page, headerSize+2*i, 2)
		if offset >= headerSize && offset < len(page) {
			cells = append(cells, page[offset:])
		}
	}
	return cells
}

// leaves returns the pages that hold rows. Those that another page leads to come first: the others may be out of date.
func (f *pageFile) leaves() [][]byte {
	free := f.freePages()
	isLinked := map[int]bool{}
	for n, page := range f.pages {
		if page[0] != interiorPage || free[n] {
			continue
		}
		isLinked[readUint(page, rightChildOffset, 4)] = true
		for _, cell := range cellsOf(page, interiorHeaderSize) {
			isLinked[readUint(cell, 0, 4)] = true
		}
	}
	var linked, others [][]byte
	for _, n := range slices.Sorted(maps.Keys(f.pages)) {
		page := f.pages[n]
		switch {
		case page[0] != leafPage:
		case isLinked[n]:
			linked = append(linked, page)
		case !free[n]:
			others = append(others, page)
		}
	}
	return append(linked, others...)
}

// rows yields those that have only integers and texts, as all of xfile's do.
func (f *pageFile) rows() iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		for _, page := range f.leaves() {
			for _, cell := range cellsOf(page, leafHeaderSize) {
				row := decodeRecord(f.payloadOf(cell))
				if row != nil && !yield(row) {
					return
				}
			}
		}
	}
}

// varint reads one of SQLite's, and returns what follows it. One that is too large to be a length or a row's id is 0.
func varint(data []byte) (n int, rest []byte) {
	for i, b := range data[:min(len(data), binary.MaxVarintLen32)] {
		n = n<<7 | int(b&0x7f)
		if b < 0x80 {
			return max(n, 0), data[i+1:]
		}
	}
	return 0, nil
}

// payloadOf returns as much of a leaf cell's record as there is, in the cell and in its overflow pages.
func (f *pageFile) payloadOf(cell []byte) []byte {
	size, rest := varint(cell)
	_, rest = varint(rest) // the row's id
	// The file format's formulas for how much of a record stays in its cell.
	maxLocal := f.pageSize - 35
	minLocal := (f.pageSize-12)*32/255 - 23
	if size <= maxLocal {
		return rest[:min(size, len(rest))]
	}
	local := minLocal + (size-minLocal)%(f.pageSize-4)
	if local > maxLocal {
		local = minLocal
	}
	payload := slices.Clone(rest[:min(local, len(rest))])
	next := readUint(rest, local, 4)
	seen := map[int]bool{}
	for len(payload) < size && len(f.pages[next]) > 4 && !seen[next] {
		seen[next] = true
		payload = append(payload, f.pages[next][4:]...)
		next = readUint(f.pages[next], 0, 4)
	}
	return payload[:min(size, len(payload))]
}

// integerSizes are in bytes, by serial type.
var integerSizes = map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}

// decodeRecord returns nil for one that is damaged before its last column.
func decodeRecord(record []byte) (row []any) {
	headerSize, types := varint(record)
	sizeOfSize := len(record) - len(types)
	if headerSize <= sizeOfSize || headerSize > len(record) {
		return nil
	}
	types = record[sizeOfSize:headerSize]
	body := record[headerSize:]
	for len(types) > 0 {
		var serialType int
		serialType, types = varint(types)
		size := integerSizes[serialType]
		switch {
		case serialType == 8 || serialType == 9: // the integers 0 and 1, which take no bytes
			row = append(row, int64(serialType-8))
		case size > 0 && size <= len(body):
			row = append(row, decodeInteger(body[:size]))
		case serialType >= 13 && serialType%2 == 1: // a text
			size = (serialType - 13) / 2
			text := readableStart(body[:min(size, len(body))])
			if len(text) < size {
				if isLastColumn := len(types) == 0; !isLastColumn {
					return nil
				}
				return append(row, text+LostText)
			}
			row = append(row, text)
		default:
			return nil
		}
		body = body[size:]
	}
	return row
}

func decodeInteger(data []byte) int64 {
	n := int64(int8(data[0]))
	for _, b := range data[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

// readableStart stops at a NUL or at bytes that are not UTF-8, neither of which xfile stores.
func readableStart(data []byte) string {
	end := 0
	for end < len(data) {
		r, size := utf8.DecodeRune(data[end:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		end += size
	}
	return string(data[:end])
}

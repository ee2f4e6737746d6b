package facts

import (
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A blob is a checksum followed by each array's length and memory. The layout is
// that of the build that wrote it, which is why caches are named by build.

// ErrDamaged reports a blob that Encode did not write.
var ErrDamaged = errors.New("damaged facts")

const checksumSize = 8

// cast views a slice as one of another pointer-free type with 4-byte alignment or less.
func cast[To, From any](from []From) []To {
	if len(from) == 0 {
		return nil
	}
	var to To
	size := len(from) * int(unsafe.Sizeof(from[0])) / int(unsafe.Sizeof(to))
	return unsafe.Slice((*To)(unsafe.Pointer(&from[0])), size)
}

func (f *File) encode(strings []byte) []byte {
	sections := [][]byte{
		cast[byte]([]Header{f.Header}), cast[byte](f.Decls), cast[byte](f.Exprs), cast[byte](f.Warnings),
		cast[byte](f.details), cast[byte](f.lists), cast[byte](f.lines), cast[byte](f.wide), cast[byte](f.offsets),
		strings, // last, because it alone can end unaligned
	}
	size := checksumSize
	for _, section := range sections {
		size += 4 + len(section)
	}
	blob := make([]byte, checksumSize, size)
	for _, section := range sections {
		blob = append(binary.LittleEndian.AppendUint32(blob, uint32(len(section))), section...)
	}
	binary.LittleEndian.PutUint64(blob, xxh3.Hash(blob[checksumSize:]))
	return blob
}

// Decode returns the facts in a blob, without copying: the blob must not change afterwards.
func Decode(blob []byte) (*File, error) {
	if len(blob) <= checksumSize || binary.LittleEndian.Uint64(blob) != xxh3.Hash(blob[checksumSize:]) {
		return nil, ErrDamaged
	}
	if uintptr(unsafe.Pointer(&blob[0]))%4 != 0 {
		blob = slices.Clone(blob)
	}
	rest := blob[checksumSize:]
	next := func() []byte {
		size := binary.LittleEndian.Uint32(rest)
		section := rest[4 : 4+size]
		rest = rest[4+size:]
		return section
	}
	f := &File{
		Header: cast[Header](next())[0], Decls: cast[Decl](next()), Exprs: cast[Expr](next()),
		Warnings: cast[Warning](next()), details: cast[Detail](next()), lists: cast[int32](next()),
		lines: cast[int32](next()), wide: cast[wideRun](next()), offsets: cast[int32](next()),
	}
	strings := next()
	f.strings = unsafe.String(unsafe.SliceData(strings), len(strings))
	return f, nil
}

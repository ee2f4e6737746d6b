package pins

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"xfile/internal/base/lists"
)

func hashOf(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) }

// hashes is a set of texts, kept as their hashes. Once stored they are sorted and distinct.
type hashes []uint32

func (h hashes) has(s string) bool { return slices.Contains(h, hashOf(s)) }

// missingFrom counts those that are the hash of none of some texts.
func (h hashes) missingFrom(texts []string) int {
	isPresent := map[uint32]bool{}
	for _, s := range texts {
		isPresent[hashOf(s)] = true
	}
	return len(filter(h, func(hash uint32) bool { return !isPresent[hash] }))
}

// sorted sorts in place, and drops repeats.
func sorted(h hashes) hashes {
	slices.Sort(h)
	return slices.Compact(h)
}

func (h hashes) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []uint32(h))
	return base64.RawStdEncoding.AppendEncode(nil, raw), err
}

func (h *hashes) UnmarshalText(text []byte) error {
	raw, err := base64.RawStdEncoding.AppendDecode(nil, text)
	for ; len(raw) >= 4; raw = raw[4:] {
		*h = append(*h, binary.LittleEndian.Uint32(raw))
	}
	return err
}

// A sketch is a MinHash: a small sample of a text, from which its likeness to another can be estimated.
const (
	sketchSize = 48
	// minSketch is the least that says anything: short texts are all much alike.
	minSketch = 12
	// distinctiveSketch is the least at which a text is no stub or boilerplate either.
	distinctiveSketch = 30
)

// How alike a text must be to an anchor's.
const (
	// alikeInPart is what remains in each piece of something that was split.
	alikeInPart = 0.25
	// alikeInPlace is for code under a path and name that the link has had.
	alikeInPlace = 0.4
	// alikeWithName is for code that has kept only its name, and alikeWithoutName for code that has not.
	alikeWithName    = 0.6
	alikeWithoutName = 0.7
)

// substantialSize is the least size of a text at which an equal fingerprint is no coincidence.
const substantialSize = 40

// sketchOf samples a text's words and pairs of words, leaving out its own name. It keeps the
// lowest hashes, so that two sketches sample the same things.
func sketchOf(lines []string, name string) hashes {
	isSeparator := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var sketch hashes
	previous := ""
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(line, isSeparator) {
			if word != name {
				sketch = append(sketch, hashOf(word), hashOf(previous+" "+word))
				previous = word
			}
		}
	}
	return lists.First(sorted(sketch), sketchSize)
}

// likeness estimates what share of two texts' words and pairs both have.
func likeness(a, b hashes) float64 {
	if min(len(a), len(b)) < minSketch {
		return 0
	}
	either := sorted(slices.Concat(a, b))
	if max(len(a), len(b)) == sketchSize { // beyond this, one of them is not known
		either = either[:sketchSize]
	}
	both := filter(either, func(h uint32) bool { return slices.Contains(a, h) && slices.Contains(b, h) })
	return float64(len(both)) / float64(len(either))
}

package pins

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"xfile/tasks"
)

// evidence is an anchor's Evidence. It is stored, so its JSON and its hashes must stay as they are.
type evidence struct {
	// Size is that of the text behind the fingerprint.
	Size   int    `json:"size,omitempty"`
	Sketch hashes `json:"sketch,omitempty"`
	// Before and After are the names of the declarations next to it, and empty at an end.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Callers are path::Qualified.name of some code that used it.
	Callers []string `json:"callers,omitempty"`
	// Rivals are what looked like it while it was still there, and so cannot be what it became.
	Rivals hashes `json:"rivals,omitempty"`
	// Twins are the rivals that could pass for it if they moved.
	Twins hashes `json:"twins,omitempty"`
	// Peers are what its callers used besides it. Their using those now says nothing.
	Peers hashes `json:"peers,omitempty"`
	// Doubles are the fingerprints of the other declarations of its name in its file.
	Doubles hashes `json:"doubles,omitempty"`
	// Unchecked is set if there was no index to look for rivals in.
	Unchecked bool `json:"unchecked,omitempty"`
	// For a link to lines outside any declaration: the first, how many follow, and the hash of its text.
	Line     int    `json:"line,omitempty"`
	More     int    `json:"more,omitempty"`
	LineHash uint32 `json:"line_hash,omitempty"`
	// Context is the hash of the lines around the first, and Repeats is set if others had its text.
	Context uint32 `json:"context,omitempty"`
	Repeats bool   `json:"repeats,omitempty"`
}

func evidenceOf(anchor tasks.Anchor) (e evidence) {
	_ = json.Unmarshal([]byte(anchor.Evidence), &e) // what cannot be read proves nothing
	return e
}

func (e evidence) String() string {
	encoded, _ := json.Marshal(e) // it is plain data
	return string(encoded)
}

func hashOf(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) }

// hashes are sorted, and distinct.
type hashes []uint32

func (h hashes) has(s string) bool { return slices.Contains(h, hashOf(s)) }

// missingFrom counts those that are the hash of none of some texts.
func (h hashes) missingFrom(texts []string) int {
	present := map[uint32]bool{}
	for _, s := range texts {
		present[hashOf(s)] = true
	}
	return len(filter(h, func(hash uint32) bool { return !present[hash] }))
}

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

const (
	sketchSize = 48
	// minSketch is the least that says anything: short texts are all much alike.
	minSketch = 12
)

// sketchOf samples a text's words and pairs of words, leaving out its own name. It keeps the
// lowest hashes, so that two sketches sample the same things.
func sketchOf(lines []string, name string) (sketch hashes) {
	previous := ""
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if word != name {
				sketch, previous = append(sketch, hashOf(word), hashOf(previous+" "+word)), word
			}
		}
	}
	sketch = sorted(sketch)
	return sketch[:min(len(sketch), sketchSize)]
}

// likeness estimates what share of two texts' words and pairs both have.
func likeness(a, b hashes) float64 {
	if min(len(a), len(b)) < minSketch {
		return 0
	}
	both := sorted(slices.Concat(a, b))
	if max(len(a), len(b)) == sketchSize { // beyond this, one of them is not known
		both = both[:sketchSize]
	}
	return float64(len(filter(both, func(h uint32) bool { return slices.Contains(a, h) && slices.Contains(b, h) }))) / float64(len(both))
}

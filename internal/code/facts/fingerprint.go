package facts

import (
	"strings"

	"github.com/zeebo/xxh3"
)

// Fingerprint sums up a declaration's text without its own name and its spacing, so that
// it is the same after a rename, a move or a reformatting.
type Fingerprint struct {
	Hash [2]uint32
	// Size is the number of bytes that went into it.
	Size int32
}

// maxFingerprintDepth bounds how often the same text is read.
const maxFingerprintDepth = 4

func fingerprintOf(text []byte) Fingerprint {
	sum := xxh3.Hash(text)
	return Fingerprint{[2]uint32{uint32(sum >> 32), uint32(sum)}, int32(len(text))}
}

func (b *Builder) addFingerprints() {
	for id := Module; int(id) < len(b.Decls); id++ {
		d := b.Decls[id]
		if id != Module && (d.Is(Local) || d.Kind == KindImport || d.Name == 0) {
			continue
		}
		depth := 0
		for parent := d.Parent; parent > Module && depth < maxFingerprintDepth; parent = b.Decls[parent].Parent {
			depth++
		}
		text := b.text[min(d.Start, d.End):d.End]
		if depth == maxFingerprintDepth {
			text = text[:min(len(text), 200)]
		}
		if id == Module {
			b.scratch = append(b.scratch[:0], text...)
		} else {
			b.scratch = appendEssence(b.scratch[:0], text, b.Name(id))
		}
		b.Detail(id).Fingerprint = fingerprintOf(b.scratch)
	}
}

// appendEssence leaves out spacing, and name where it is a whole word.
func appendEssence(essence []byte, text, name string) []byte {
	start := len(essence)
	essence = append(essence, text...)
	for from := 0; ; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		at, from = from+at, from+at+len(name)
		if (at == 0 || !isWordByte(text[at-1])) && (from == len(text) || !isWordByte(text[from])) {
			clear(essence[start+at : start+from])
		}
	}
	end := start
	for _, c := range essence[start:] {
		if essence[end] = c; c > ' ' {
			end++
		}
	}
	return essence[:end]
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c-'0' < 10 || c|0x20-'a' < 26
}

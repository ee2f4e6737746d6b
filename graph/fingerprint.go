package graph

import (
	"fmt"
	"strings"

	"xfile/internal/code/facts"
)

// Fingerprint returns 16 hex digits that stay the same when a declaration is renamed, moved
// or spaced anew, and the number of bytes that they stand for. A module's is that of its
// exact text, and a Local symbol has none.
func (s *Symbol) Fingerprint() (fingerprint string, size int) {
	f := s.file.Detail(s.id).Fingerprint
	if f == (facts.Fingerprint{}) {
		return "", 0
	}
	return fmt.Sprintf("%08x%08x", f.Hash[0], f.Hash[1]), int(f.Size)
}

// Alike returns the symbols that have a qualified name or a fingerprint. For the name ""
// it returns the modules that have the fingerprint.
func (x *Index) Alike(qualifiedName, fingerprint string) (symbols []*Symbol) {
	var hash [2]uint32
	_, _ = fmt.Sscanf(fingerprint, "%8x%8x", &hash[0], &hash[1]) // what is no fingerprint matches none
	x.each(func(d *describer) {
		f := d.file
		if qualifiedName == "" {
			if f.Detail(facts.Module).Fingerprint.Hash == hash {
				symbols = append(symbols, newSymbol(f, facts.Module))
			}
			return
		}
		for id := range f.Outline() {
			// Testing the plain name first spares most declarations the building of a qualified one.
			hasName := strings.HasSuffix(qualifiedName, f.Name(id)) && f.QualifiedName(id) == qualifiedName
			if hasName || f.Detail(id).Fingerprint.Hash == hash {
				symbols = append(symbols, newSymbol(f, id))
			}
		}
	})
	return symbols
}

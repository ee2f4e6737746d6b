package syntax

// #include "flatten.h"
import "C"

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// Grammar is a tree-sitter language. Its names are read out once, when it is first used.
type Grammar struct {
	source func() *sitter.Language
	loaded sync.Once

	language unsafe.Pointer
	// unpacked is a faster copy, which is worth making once enough has been parsed.
	unpacked func() unsafe.Pointer
	parsed   atomic.Int64

	kinds  []string
	named  []bool
	fields []string
}

// registered holds every grammar of the program, so that the tests can check layout.h against each.
var registered []*Grammar

// Register wraps one of go-tree-sitter's languages, given its GetLanguage. Call it to
// initialise a variable of a package; it costs nothing until the grammar is used.
func Register(source func() *sitter.Language) *Grammar {
	g := &Grammar{source: source}
	registered = append(registered, g)
	return g
}

func (g *Grammar) load() {
	g.loaded.Do(func() {
		// The C pointer is the struct's first word; a test guards that layout.
		g.language = *(*unsafe.Pointer)(unsafe.Pointer(g.source()))
		g.unpacked = sync.OnceValue(func() unsafe.Pointer { return C.xf_unpack_grammar(g.language) })
		g.readNames()
	})
}

func (g *Grammar) readNames() {
	const regularSymbol = 0 // the runtime's TSSymbolTypeRegular
	for symbol := range C.uint16_t(C.ts_language_symbol_count(g.language)) {
		g.kinds = append(g.kinds, C.GoString(C.ts_language_symbol_name(g.language, symbol)))
		g.named = append(g.named, C.ts_language_symbol_type(g.language, symbol) == regularSymbol)
	}
	g.kinds = append(g.kinds, ErrorKind)
	g.named = append(g.named, true)

	g.fields = []string{""} // they are numbered from 1
	for field := range C.uint16_t(C.ts_language_field_count(g.language)) {
		g.fields = append(g.fields, C.GoString(C.ts_language_field_name_for_id(g.language, field+1)))
	}
}

// checkLayout is here for the tests, which cannot use cgo themselves.
func (g *Grammar) checkLayout() error {
	g.load()
	if mismatch := C.xf_layout_mismatch(g.language); mismatch != nil {
		return fmt.Errorf("layout.h is wrong about %s", C.GoString(mismatch))
	}
	return nil
}

// SymbolCount is one more than the largest value of Node.Symbol.
func (g *Grammar) SymbolCount() int {
	g.load()
	return len(g.kinds)
}

// Symbols returns the symbols of the named nodes of one kind.
func (g *Grammar) Symbols(kind string) []int {
	g.load()
	var symbols []int
	for symbol, name := range g.kinds {
		if name == kind && g.named[symbol] {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

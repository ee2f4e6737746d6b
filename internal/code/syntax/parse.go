// Package syntax holds the only cgo. It parses with tree-sitter and flattens the
// tree in the same call, because crossing into C for each node costs more than
// the parse itself.
package syntax

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

const (
	// MaxDepth bounds the recursion of everything that walks a tree.
	MaxDepth = 2000
	// Timeout stops error recovery that has gone quadratic.
	Timeout = 20 * time.Second
	// unpackAfter is in bytes of source.
	unpackAfter = 128 << 10
)

// The reasons why Parse gives no tree.
var (
	ErrTooDeep  = errors.New("nested too deeply")
	ErrTimedOut = errors.New("parsing took too long")
	errNoMemory = errors.New("out of memory")
)

func init() { C.xf_install_arena() }

// Grammar is a tree-sitter language with its names read out once.
type Grammar struct {
	language unsafe.Pointer
	// unpacked is a faster copy, which is worth making once enough has been parsed.
	unpacked func() unsafe.Pointer
	parsed   atomic.Int64

	kinds  []string
	named  []bool
	fields []string
}

// NewGrammar wraps one of go-tree-sitter's languages.
func NewGrammar(language *sitter.Language) *Grammar {
	// The C pointer is the struct's first word; a test guards that layout.
	pointer := *(*unsafe.Pointer)(unsafe.Pointer(language))
	g := &Grammar{language: pointer, fields: []string{""}}
	g.unpacked = sync.OnceValue(func() unsafe.Pointer { return C.xf_unpack_grammar(pointer) })
	for symbol := range C.uint16_t(C.ts_language_symbol_count(pointer)) {
		g.kinds = append(g.kinds, C.GoString(C.ts_language_symbol_name(pointer, symbol)))
		g.named = append(g.named, C.ts_language_symbol_type(pointer, symbol) == 0)
	}
	for field := range C.uint16_t(C.ts_language_field_count(pointer)) {
		g.fields = append(g.fields, C.GoString(C.ts_language_field_name_for_id(pointer, field+1)))
	}
	g.kinds, g.named = append(g.kinds, ErrorKind), append(g.named, true)
	return g
}

// SymbolCount is one more than the largest value of Node.Symbol.
func (g *Grammar) SymbolCount() int { return len(g.kinds) }

// Symbols returns the symbols of the named nodes of one kind.
func (g *Grammar) Symbols(kind string) []int {
	var symbols []int
	for symbol, name := range g.kinds {
		if name == kind && g.named[symbol] {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// arena is memory for one parse. Reusing it saves the system from clearing it.
type arena struct{ block unsafe.Pointer }

var arenas = sync.Pool{New: func() any {
	a := &arena{C.malloc(C.XF_ARENA_SIZE)}
	runtime.AddCleanup(a, func(block unsafe.Pointer) {
		C.free(block)
		C.xf_return_memory()
	}, a.block)
	return a
}}

// Parse parses UTF-8 text. Syntax errors do not fail it: they become nodes.
func (g *Grammar) Parse(text string) (*Tree, error) {
	language := g.language
	if g.parsed.Add(int64(len(text))) > unpackAfter {
		language = g.unpacked()
	}
	memory := arenas.Get().(*arena)
	defer arenas.Put(memory)
	flat := C.xf_parse(language, memory.block, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)),
		MaxDepth, C.uint64_t(Timeout.Microseconds()))
	defer C.free(unsafe.Pointer(flat.nodes))
	switch flat.status {
	case C.XF_TOO_DEEP:
		return nil, ErrTooDeep
	case C.XF_TIMED_OUT:
		return nil, ErrTimedOut
	case C.XF_NO_MEMORY:
		return nil, errNoMemory
	}
	nodes := slices.Clone(unsafe.Slice((*rawNode)(unsafe.Pointer(flat.nodes)), flat.count))
	return newTree(g, text, nodes), nil
}

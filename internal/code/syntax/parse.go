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
	"time"
	"unsafe"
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
	g.load()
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

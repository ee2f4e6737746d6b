package infer

import "xfile/internal/code/lang"

// slot is one question about an expression or a declaration.
type slot struct {
	file     *lang.File
	id       int32
	question question
}

// A question is wide enough to leave no padding in a slot, which can then be hashed in one piece.
type question int32

const (
	askValue question = iota
	askWritten
	askBinding
	askDeclared
	askResult
	askAncestors
	askTypeParameters
)

// memo holds the answers to one kind of question.
type memo[K comparable, V any] map[K]memoEntry[V]

type memoEntry[V any] struct {
	value V
	// These are the engine's fields of the same names, as the evaluation left them.
	cycleDepth  int32
	approximate bool
}

// get evaluates a key once.
//
// Code is full of cycles, such as `x = x.next` in a loop. Meeting a key that is still being
// evaluated gives nothing, and what was computed from that nothing is provisional: it is kept
// only until that key is done. The same goes for results that a limit cut short.
func (m memo[K, V]) get(e *Engine, key K, compute func() V) (value V) {
	if entry, ok := m[key]; ok {
		e.cycleDepth = min(e.cycleDepth, int(entry.cycleDepth))
		e.approximate = e.approximate || entry.approximate
		return entry.value
	}
	if !e.step() || e.depth >= maxDepth {
		e.cycleDepth = cutShort
		return value
	}
	outerCycleDepth := e.cycleDepth
	outerApproximate := e.approximate
	firstProvisional := len(e.provisional)

	e.depth++
	e.cycleDepth = settled
	e.approximate = false
	m[key] = memoEntry[V]{cycleDepth: int32(e.depth), approximate: true}
	value = compute()
	e.doubtful = e.Doubtful()

	if restsOnOuter := e.cycleDepth < e.depth; restsOnOuter {
		e.provisional = append(e.provisional, func() { delete(m, key) })
	} else {
		e.forgetProvisional(firstProvisional)
		e.cycleDepth = settled
	}
	m[key] = memoEntry[V]{value, int32(e.cycleDepth), e.approximate}

	e.depth--
	e.cycleDepth = min(e.cycleDepth, outerCycleDepth)
	e.approximate = e.approximate || outerApproximate
	return value
}

func (p *progress) forgetProvisional(from int) {
	for _, forget := range p.provisional[from:] {
		forget()
	}
	clear(p.provisional[from:])
	p.provisional = p.provisional[:from]
}

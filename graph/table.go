package graph

import (
	"iter"
	"sync"
	"sync/atomic"
)

const pageSize = 256

// table maps the ids of inputs to values. Reading takes no lock, since checking an index
// reads every dependency of every file. The zero table is empty.
type table[T any] struct {
	mu sync.Mutex // held to add a page
	// pages is replaced whole, never changed, so readers need no lock. It has nil for a page that was never written.
	pages atomic.Pointer[[]*page[T]]
}

type page[T any] [pageSize]atomic.Pointer[T]

func (t *table[T]) loadPages() []*page[T] {
	if pages := t.pages.Load(); pages != nil {
		return *pages
	}
	return nil
}

func (t *table[T]) get(id int32) *T {
	if slot := t.find(id); slot != nil {
		return slot.Load()
	}
	return nil
}

// find returns nil for an id whose page does not exist.
func (t *table[T]) find(id int32) *atomic.Pointer[T] {
	pages, number := t.loadPages(), int(id/pageSize)
	if number >= len(pages) || pages[number] == nil {
		return nil
	}
	return &pages[number][id%pageSize]
}

// slot is find that adds the page if need be.
func (t *table[T]) slot(id int32) *atomic.Pointer[T] {
	if slot := t.find(id); slot != nil {
		return slot
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if slot := t.find(id); slot != nil { // another goroutine has added it meanwhile
		return slot
	}
	old, number := t.loadPages(), int(id/pageSize)
	pages := make([]*page[T], max(len(old), number+1))
	copy(pages, old)
	pages[number] = new(page[T])
	t.pages.Store(&pages)
	return t.find(id)
}

func (t *table[T]) set(id int32, value *T) { t.slot(id).Store(value) }

// settle stores a value unless another came first, and returns the one that stands.
func (t *table[T]) settle(id int32, value *T) *T {
	slot := t.slot(id)
	slot.CompareAndSwap(nil, value)
	return slot.Load()
}

func (t *table[T]) all() iter.Seq2[int32, *T] {
	return func(yield func(int32, *T) bool) {
		for id := range int32(len(t.loadPages()) * pageSize) {
			value := t.get(id)
			if value != nil && !yield(id, value) {
				return
			}
		}
	}
}

func (t *table[T]) clone() *table[T] {
	copied := &table[T]{}
	for id, value := range t.all() {
		copied.set(id, value)
	}
	return copied
}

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
	mu    sync.Mutex // held to add a page
	pages atomic.Pointer[[]*[pageSize]atomic.Pointer[T]]
}

func (t *table[T]) get(id int32) *T {
	if slot := t.find(id); slot != nil {
		return slot.Load()
	}
	return nil
}

func (t *table[T]) find(id int32) *atomic.Pointer[T] {
	if pages := t.pages.Load(); pages != nil && int(id/pageSize) < len(*pages) && (*pages)[id/pageSize] != nil {
		return &(*pages)[id/pageSize][id%pageSize]
	}
	return nil
}

func (t *table[T]) slot(id int32) *atomic.Pointer[T] {
	if slot := t.find(id); slot != nil {
		return slot
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.find(id) == nil {
		var old []*[pageSize]atomic.Pointer[T]
		if pages := t.pages.Load(); pages != nil {
			old = *pages
		}
		pages := make([]*[pageSize]atomic.Pointer[T], max(len(old), int(id/pageSize)+1))
		copy(pages, old)
		pages[id/pageSize] = new([pageSize]atomic.Pointer[T])
		t.pages.Store(&pages)
	}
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
		pages := t.pages.Load()
		for id := int32(0); pages != nil && int(id/pageSize) < len(*pages); id++ {
			if value := t.get(id); value != nil && !yield(id, value) {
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

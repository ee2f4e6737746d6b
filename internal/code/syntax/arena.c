// A parse makes millions of small allocations that all die together, so it takes
// them from one block. Outside a parse, the runtime gets the C library's allocator.
#include "flatten.h"

#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Past the block's end, allocations fall back to malloc, so that a large or
// pathological parse can reuse what it frees.
enum { LARGEST_IN_BLOCK = 4 << 10 };

static _Thread_local char *block;
static _Thread_local size_t used, outside;

static void *checked(void *memory, size_t size) {
  if (!memory && size) abort();
  return memory;
}

static bool in_block(const void *memory) {
  return block && (uintptr_t)memory - (uintptr_t)block < XF_ARENA_SIZE;
}

static void *arena_malloc(size_t size) {
  size_t total = sizeof(uint64_t) + ((size + 7) & ~(size_t)7);
  if (!block || size > LARGEST_IN_BLOCK || used + total >= XF_ARENA_SIZE) {
    outside++;
    return checked(malloc(size), size);
  }
  uint64_t *header = (uint64_t *)(block + used);
  used += total;
  *header = size;
  return header + 1;
}

static void *arena_calloc(size_t count, size_t size) {
  return memset(arena_malloc(count * size), 0, count * size);
}

static void *arena_realloc(void *memory, size_t size) {
  if (!memory) return arena_malloc(size);
  if (!in_block(memory)) return checked(realloc(memory, size), size);
  size_t old_size = ((uint64_t *)memory)[-1];
  return size <= old_size ? memory : memcpy(arena_malloc(size), memory, old_size);
}

static void arena_free(void *memory) {
  if (memory && !in_block(memory)) {
    outside--;
    free(memory);
  }
}

void xf_install_arena(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

void xf_arena_begin(void *start) {
  block = start;
  used = outside = 0;
}

bool xf_arena_overflowed(void) { return !block || outside != 0; }

void xf_return_memory(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

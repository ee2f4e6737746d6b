#include <stdbool.h>
#include <stdint.h>

// One node of a tree in preorder. Keep in step with rawNode in tree.go.
typedef struct {
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
  uint32_t start, end;
  uint32_t after; // index of the first node past this one's descendants
} xf_node;

enum { XF_NAMED = 1, XF_MISSING = 2, XF_EXTRA = 4 };
enum { XF_OK, XF_TOO_DEEP, XF_TIMED_OUT, XF_NO_MEMORY };

typedef struct {
  xf_node *nodes; // the caller frees it
  uint32_t count;
  int status;
} xf_tree;

enum { XF_ARENA_SIZE = 4 << 20 };

void xf_install_arena(void);
// This thread's allocations come from a block of XF_ARENA_SIZE bytes, until it is given NULL.
void xf_arena_begin(void *block);
// It reports whether anything outside the block is still to be freed.
bool xf_arena_overflowed(void);
// glibc would keep what an arena or a large tree took, for each thread that has parsed one.
void xf_return_memory(void);
// It names the first part of layout.h that contradicts what the runtime says of a grammar, or returns NULL.
const char *xf_layout_mismatch(const void *language);
const void *xf_unpack_grammar(const void *language);
xf_tree xf_parse(const void *language, void *arena, const char *text, uint32_t length, uint32_t max_depth, uint64_t timeout_micros);

// The runtime is linked in by go-tree-sitter, whose headers cgo cannot reach.
uint32_t ts_language_version(const void *);
uint32_t ts_language_state_count(const void *);
uint32_t ts_language_symbol_count(const void *);
uint32_t ts_language_field_count(const void *);
const char *ts_language_symbol_name(const void *, uint16_t);
const char *ts_language_field_name_for_id(const void *, uint16_t);
int ts_language_symbol_type(const void *, uint16_t);

// The runtime's own records, as far as we read them. go-tree-sitter links the runtime in, but
// cgo cannot reach its headers. For every grammar that is linked, layout_test.go compares what
// we read with what the runtime's public API gives.
#include <stdbool.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the runtime lays out its leaves differently on big-endian machines"
#endif

typedef struct { uint16_t first, count; } field_range;
typedef struct { uint16_t field; uint8_t child; bool inherited; } field_entry;
typedef struct { bool visible, named, supertype; } symbol_traits;

enum { LAYOUT_VERSION = 14 };

// A generated grammar, in that version of the interface to the runtime.
typedef struct {
  uint32_t version, symbols, aliases, tokens, external_tokens, states, dense_states, productions, fields;
  uint16_t aliases_per_production;
  const uint16_t *dense_table, *packed_table;
  const uint32_t *packed_offsets;
  const void *actions;
  const char *const *symbol_names, *const *field_names;
  const field_range *field_ranges;
  const field_entry *field_entries;
  const symbol_traits *traits;
  const uint16_t *public_symbols, *alias_map, *production_aliases;
  const void *lexer[3];
  uint16_t keyword_token;
  const void *scanner[7], *primary_states;
} grammar;

typedef struct { uint32_t bytes, rows, columns; } extent;

// A node on the heap. Its children are stored just before it.
typedef struct {
  uint32_t references;
  extent padding, size;
  uint32_t lookahead, error_cost, children;
  uint16_t symbol, state;
  bool visible : 1, named : 1, extra : 1;
  bool : 1, : 1, : 1, : 1, : 1, : 1;
  bool missing : 1;
  // The rest is set only if it has children.
  uint32_t visible_children, named_children, visible_descendants, precedence;
  uint16_t repeat_depth, production;
} heap_node;

// A small leaf is stored in place of the pointer.
typedef union {
  struct {
    bool is_leaf : 1, visible : 1, named : 1, extra : 1, : 1, missing : 1;
    uint8_t symbol;
    uint16_t state;
    uint8_t padding_columns, padding_rows, padding, size;
  } leaf;
  const heap_node *node;
} subtree;

typedef struct { subtree root; } syntax_tree;

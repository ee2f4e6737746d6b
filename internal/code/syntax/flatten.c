#include "flatten.h"
#include "layout.h"

#include <stdlib.h>

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
syntax_tree *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);

#define OF(tree, member) ((tree).leaf.is_leaf ? (tree).leaf.member : (tree).node->member)

static uint32_t padding_of(subtree tree) { return tree.leaf.is_leaf ? tree.leaf.padding : tree.node->padding.bytes; }
static uint32_t size_of(subtree tree) { return tree.leaf.is_leaf ? tree.leaf.size : tree.node->size.bytes; }

static bool shows_children(subtree tree) {
  return !tree.leaf.is_leaf && tree.node->children > 0 && tree.node->visible_children > 0;
}

// A node whose children are being listed. A hidden one lends its field to those that have none.
typedef struct {
  const heap_node *node;
  uint32_t index; // in the output, or HIDDEN
  uint32_t next, position;
  uint32_t structural; // counts the children so far, comments aside
  uint8_t field;
} frame;

#define HIDDEN UINT32_MAX

static uint8_t field_of(const grammar *g, const frame *parent) {
  field_range range = g->field_ranges[parent->node->production];
  for (const field_entry *entry = g->field_entries + range.first; range.count > 0; range.count--, entry++) {
    if (!entry->inherited && entry->child == parent->structural) return entry->field;
  }
  return parent->field;
}

static xf_node describe(const grammar *g, subtree tree, uint16_t alias, uint8_t field, uint32_t start, uint32_t after) {
  uint16_t symbol = alias ? alias : OF(tree, symbol);
  bool named = alias ? g->traits[alias].named : OF(tree, named);
  return (xf_node){symbol < g->symbols + g->aliases ? g->public_symbols[symbol] : symbol, field,
                   named * XF_NAMED | OF(tree, missing) * XF_MISSING | OF(tree, extra) * XF_EXTRA, start, start + size_of(tree), after};
}

// make_room reports whether an array can take one more item.
static bool make_room(void **items, uint32_t count, uint32_t *capacity, size_t item_size) {
  if (*items && count < *capacity) return true;
  if (*items) *capacity *= 2;
  void *grown = realloc(*items, *capacity * item_size);
  if (grown) *items = grown;
  return grown;
}

// It reads the runtime's nodes directly, at a third of the cost of its cursor.
static xf_tree flatten(const grammar *g, subtree root, uint32_t max_depth) {
  uint32_t capacity = 1 + (shows_children(root) ? root.node->visible_descendants : 0), room = 64, open = 0, depth = 0;
  void *nodes = NULL, *frames = NULL;
  xf_tree out = {NULL, 0, XF_OK};
  subtree tree = root;
  uint32_t start = padding_of(root);
  uint16_t alias = 0;
  uint8_t field = 0;
  for (bool visible = true;; visible = alias || OF(tree, visible)) {
    if (visible) {
      if (!make_room(&nodes, out.count, &capacity, sizeof(xf_node))) {
        out.status = XF_NO_MEMORY;
        break;
      }
      ((xf_node *)nodes)[out.count] = describe(g, tree, alias, field, start, out.count + 1);
      out.count++;
    }
    if (shows_children(tree)) {
      if (visible && ++depth > max_depth) out.status = XF_TOO_DEEP;
      else if (!make_room(&frames, open, &room, sizeof(frame))) out.status = XF_NO_MEMORY;
      else ((frame *)frames)[open++] = (frame){tree.node, visible ? out.count - 1 : HIDDEN, 0, start, 0, visible ? 0 : field};
    }
    if (out.status != XF_OK) break;

    frame *parent = NULL;
    for (; open > 0; open--) {
      parent = (frame *)frames + open - 1;
      if (parent->next < parent->node->children) break;
      if (parent->index != HIDDEN) {
        ((xf_node *)nodes)[parent->index].after = out.count;
        depth--;
      }
    }
    if (open == 0) break;
    tree = ((const subtree *)parent->node - parent->node->children)[parent->next];
    start = parent->position + (parent->next++ > 0 ? padding_of(tree) : 0); // the first one's padding is its parent's
    parent->position = start + size_of(tree);
    alias = field = 0;
    if (!OF(tree, extra)) {
      uint16_t production = parent->node->production;
      if (production) alias = g->production_aliases[production * g->aliases_per_production + parent->structural];
      field = field_of(g, parent);
      parent->structural++;
    }
  }
  free(frames);
  out.nodes = nodes;
  return out;
}

enum { LARGE_TEXT = 256 << 10 };

xf_tree xf_parse(const void *language, void *arena, const char *text, uint32_t length, uint32_t max_depth, uint64_t timeout_micros) {
  xf_tree out = {NULL, 0, XF_TIMED_OUT};
  xf_arena_begin(arena);
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  syntax_tree *tree = ts_parser_parse_string(parser, NULL, length ? text : "", length);
  ts_parser_delete(parser);
  if (tree) {
    out = flatten(language, tree->root, max_depth);
    if (xf_arena_overflowed()) ts_tree_delete(tree);
  }
  xf_arena_begin(NULL);
  if (length > LARGE_TEXT) xf_return_memory();
  return out;
}

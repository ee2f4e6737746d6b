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

// A node of the runtime's tree, with what its parent says about it.
typedef struct {
  subtree tree;
  uint32_t start;
  uint16_t alias;
  uint8_t field;
} child;

// A node whose children are being listed. A hidden one lends its field to those that have none.
typedef struct {
  const heap_node *node;
  uint32_t index;      // in the output, or HIDDEN
  uint32_t next;       // the child to list next
  uint32_t position;   // where the child before that one ends
  uint32_t structural; // counts the children so far, comments aside
  uint8_t field;
} frame;

#define HIDDEN UINT32_MAX

// field_of returns the field of a parent's next child.
static uint8_t field_of(const grammar *g, const frame *parent) {
  if (g->fields == 0) return 0; // such a grammar has no tables of fields either
  field_range range = g->field_ranges[parent->node->production];
  const field_entry *entries = g->field_entries + range.first;
  for (uint16_t i = 0; i < range.count; i++) {
    if (!entries[i].inherited && entries[i].child == parent->structural) return entries[i].field;
  }
  return parent->field;
}

// alias_of returns the symbol as which the grammar shows a parent's next child, or 0.
static uint16_t alias_of(const grammar *g, const frame *parent) {
  uint16_t production = parent->node->production;
  if (production == 0) return 0;
  return g->production_aliases[production * g->aliases_per_production + parent->structural];
}

static child take_child(const grammar *g, frame *parent) {
  const subtree *children = (const subtree *)parent->node - parent->node->children;
  child c = {children[parent->next], parent->position, 0, 0};
  if (parent->next > 0) c.start += padding_of(c.tree); // the first one's padding is its parent's
  if (!OF(c.tree, extra)) {
    c.alias = alias_of(g, parent);
    c.field = field_of(g, parent);
    parent->structural++;
  }
  parent->next++;
  parent->position = c.start + size_of(c.tree);
  return c;
}

static xf_node describe(const grammar *g, child c, uint32_t after) {
  uint16_t symbol = c.alias ? c.alias : OF(c.tree, symbol);
  if (symbol < g->symbols + g->aliases) symbol = g->public_symbols[symbol]; // an error's is beyond the table
  bool named = c.alias ? g->traits[c.alias].named : OF(c.tree, named);
  uint8_t flags = named * XF_NAMED | OF(c.tree, missing) * XF_MISSING | OF(c.tree, extra) * XF_EXTRA;
  return (xf_node){symbol, c.field, flags, c.start, c.start + size_of(c.tree), after};
}

typedef struct {
  void *items;
  uint32_t count, capacity;
} array;

// make_room reports whether an array can take one more item.
static bool make_room(array *a, size_t item_size) {
  if (a->items && a->count < a->capacity) return true;
  if (a->items) a->capacity *= 2;
  void *grown = realloc(a->items, a->capacity * item_size);
  if (grown) a->items = grown;
  return grown;
}

typedef struct {
  array nodes;    // of xf_node
  array frames;   // of frame, from the root down
  uint32_t depth; // counts the frames that are not hidden
} listing;

// enter lists a node unless it is hidden, and opens a frame for its children. It returns a status.
static int enter(listing *l, const grammar *g, child c, bool visible, uint32_t max_depth) {
  uint32_t index = HIDDEN;
  if (visible) {
    if (!make_room(&l->nodes, sizeof(xf_node))) return XF_NO_MEMORY;
    index = l->nodes.count++;
    ((xf_node *)l->nodes.items)[index] = describe(g, c, index + 1);
  }
  if (!shows_children(c.tree)) return XF_OK;
  if (visible) l->depth++;
  if (l->depth > max_depth) return XF_TOO_DEEP;
  if (!make_room(&l->frames, sizeof(frame))) return XF_NO_MEMORY;
  ((frame *)l->frames.items)[l->frames.count++] =
      (frame){.node = c.tree.node, .index = index, .position = c.start, .field = visible ? 0 : c.field};
  return XF_OK;
}

// unfinished closes the frames whose children are all listed, and returns the innermost that is left, or NULL.
static frame *unfinished(listing *l) {
  for (; l->frames.count > 0; l->frames.count--) {
    frame *top = (frame *)l->frames.items + l->frames.count - 1;
    if (top->next < top->node->children) return top;
    if (top->index != HIDDEN) {
      ((xf_node *)l->nodes.items)[top->index].after = l->nodes.count;
      l->depth--;
    }
  }
  return NULL;
}

// flatten reads the runtime's nodes directly, at a third of the cost of its cursor.
static xf_tree flatten(const grammar *g, subtree root, uint32_t max_depth) {
  uint32_t expected = 1 + (shows_children(root) ? root.node->visible_descendants : 0);
  listing l = {.nodes.capacity = expected, .frames.capacity = 64};
  child c = {root, padding_of(root), 0, 0};
  bool visible = true;
  int status;
  for (;;) {
    status = enter(&l, g, c, visible, max_depth);
    if (status != XF_OK) break;
    frame *parent = unfinished(&l);
    if (!parent) break;
    c = take_child(g, parent);
    visible = c.alias || OF(c.tree, visible);
  }
  free(l.frames.items);
  return (xf_tree){l.nodes.items, l.nodes.count, status};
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

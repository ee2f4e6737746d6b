#include "flatten.h"

#include <stdlib.h>

typedef struct { uint32_t context[4]; const void *id; const void *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_extra(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// While a node is open, its `after` holds its parent's index, which saves a stack.
static xf_tree flatten(TSNode root, uint32_t max_depth) {
  uint32_t capacity = ts_node_descendant_count(root), depth = 0, parent = 0;
  xf_tree out = {malloc((size_t)capacity * sizeof(xf_node)), 0, XF_OK};
  if (!out.nodes) return (xf_tree){NULL, 0, XF_NO_MEMORY};
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (;;) {
    if (out.count == capacity) {
      xf_node *grown = realloc(out.nodes, (size_t)(capacity *= 2) * sizeof(xf_node));
      if (!grown) {
        out.status = XF_NO_MEMORY;
        break;
      }
      out.nodes = grown;
    }
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint32_t index = out.count++;
    out.nodes[index] = (xf_node){
        ts_node_symbol(node), (uint8_t)ts_tree_cursor_current_field_id(&cursor),
        ts_node_is_named(node) * XF_NAMED | ts_node_is_missing(node) * XF_MISSING | ts_node_is_extra(node) * XF_EXTRA,
        ts_node_start_byte(node), ts_node_end_byte(node), out.count};
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      if (++depth > max_depth) {
        out.status = XF_TOO_DEEP;
        break;
      }
      out.nodes[index].after = parent;
      parent = index;
      continue;
    }
    while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      uint32_t closed = parent;
      parent = out.nodes[closed].after;
      out.nodes[closed].after = out.count;
      depth--;
    }
    if (depth == 0) break;
  }
  ts_tree_cursor_delete(&cursor);
  return out;
}

xf_tree xf_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth, uint64_t timeout_micros) {
  xf_tree out = {NULL, 0, XF_TIMED_OUT};
  xf_arena_begin();
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  void *tree = ts_parser_parse_string(parser, NULL, length ? text : "", length);
  if (tree) {
    out = flatten(ts_tree_root_node(tree), max_depth);
    ts_tree_delete(tree);
  }
  ts_parser_delete(parser);
  xf_arena_end();
  return out;
}

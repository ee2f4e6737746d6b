#include "flatten.h"
#include "layout.h"

#include <stdlib.h>
#include <string.h>

// Most of a grammar's states are packed as lists, which the parser searches at every step.
// Unpacked, they take up to 5 MB. The result is never freed.
const void *xf_unpack_grammar(const void *language) {
  const grammar *packed = language;
  grammar *unpacked = malloc(sizeof(grammar));
  uint16_t *table = calloc((size_t)packed->states * packed->symbols, sizeof(uint16_t));
  if (!unpacked || !table) abort();
  memcpy(table, packed->dense_table, (size_t)packed->dense_states * packed->symbols * sizeof(uint16_t));
  for (uint32_t state = packed->dense_states; state < packed->states; state++) {
    const uint16_t *list = packed->packed_table + packed->packed_offsets[state - packed->dense_states];
    uint16_t *row = table + (size_t)state * packed->symbols;
    for (uint16_t groups = *list++; groups > 0; groups--) {
      uint16_t value = *list++;
      for (uint16_t symbols = *list++; symbols > 0; symbols--) row[*list++] = value;
    }
  }
  *unpacked = *packed;
  unpacked->dense_table = table;
  unpacked->dense_states = packed->states;
  return unpacked;
}

const char *xf_layout_mismatch(const void *language) {
  const grammar *g = language;
  if (ts_language_version(language) != LAYOUT_VERSION || g->version != LAYOUT_VERSION) return "the version";
  if (g->symbols + g->aliases != ts_language_symbol_count(language)) return "the number of symbols";
  if (g->states != ts_language_state_count(language)) return "the number of states";
  if (g->fields != ts_language_field_count(language)) return "the number of fields";
  if (g->fields > UINT8_MAX) return "the size of a field in xf_node";
  if (g->symbol_names[0] != ts_language_symbol_name(language, 0)) return "the names of symbols";
  return NULL;
}

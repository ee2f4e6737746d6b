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

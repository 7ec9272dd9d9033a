#pragma once

#include "core/pieces.h"
#include "core/steps/output.h"

namespace weft {

// For each entry, the inner product or the squared distance of its row's vector and its column's.
struct EdgeScore {
  PiecesView pieces;
  int64_t batch, width;
  const float* row_table;
  const float* column_table;
  bool distance;
  float scale;
  Output result;
};

void edge_score(cpu::Context& context, const EdgeScore& request);
void edge_score(cuda::Context& context, const EdgeScore& request);

}  // namespace weft

#pragma once

#include <algorithm>

#include "core/context.h"
#include "core/steps/output.h"

namespace weft {

// Cell (line, term) of problem p is data[p × lines × inner + line × line_stride + term × term_stride].
struct Operand {
  const float* data;
  int64_t line_stride, term_stride;
};

// The lines of `left` are the result's rows, and those of `right` its columns. The inner dimension is cut
// into `parts`, each with a result of its own: a weight's gradient has few cells and very many terms.
struct MatrixProduct {
  int64_t batch, rows, inner, columns;
  Operand left, right;
  int64_t parts;
  // parts × batch × rows × columns.
  Output result;

  WEFT_SHARED int64_t first_term(int64_t part) const { return part * inner / parts; }
  WEFT_SHARED int64_t cells() const { return batch * rows * columns; }
};

// It depends on the shape alone, so that the sums do too.
inline int64_t product_parts(int64_t cells, int64_t inner) {
  constexpr int64_t kLeastTerms = 512, kMostPartialCells = 1 << 21;
  return std::max<int64_t>(std::min(inner / kLeastTerms, kMostPartialCells / std::max<int64_t>(cells, 1)), 1);
}

void multiply_parts(cpu::Context& context, const MatrixProduct& request);
void multiply_parts(cuda::Context& context, const MatrixProduct& request);

}  // namespace weft

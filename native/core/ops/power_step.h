// One step of the power method in float64, for many columns at once: PageRank, eigenvector centrality and
// HITS are all this. electron/common/backend/native-ops.ts gives its meaning. A long row is summed in pieces,
// and every sum is taken in a fixed order, so a run repeats exactly.
#pragma once

#include <cmath>
#include <vector>

#include "core/pieces.h"

namespace weft {

struct PowerStep {
  // Applied in this order.
  std::vector<const Csr*> matrices;
  int64_t width;
  const double* x;
  double* previous;
  // Either may be null.
  const double* scales;
  const double* restart;
  double laziness, momentum;
};

// For each column.
struct PowerSums {
  Array<double> growths, changes;
};

PowerSums power_step(cpu::Context& context, const PowerStep& request);
PowerSums power_step(cuda::Context& context, const PowerStep& request);

namespace power {

// result = matrix × table.
struct Gather {
  PiecesView pieces;
  int64_t width;
  const double* table;
  double* result;
  double* partials;

  WEFT_SHARED double* sums_of(const Piece& piece) const {
    return piece.slot < 0 ? result + piece.row * width : partials + piece.slot * width;
  }
};

// The steps below are each given a row and a column of a table.
struct Scale {
  const double* x;
  const double* scales;
  int64_t width;
  double* result;

  WEFT_SHARED void operator()(int64_t row, int64_t column) const {
    result[row * width + column] = scales[row] * x[row * width + column];
  }
};

struct Join {
  Gather gather;
  const LongRow* long_rows;

  WEFT_SHARED void operator()(int64_t at, int64_t column) const {
    const LongRow row = long_rows[at];
    double sum = 0;
    for (int64_t slot = row.first_slot; slot < row.first_slot + row.slots; ++slot)
      sum += gather.partials[slot * gather.width + column];
    gather.result[row.row * gather.width + column] = sum;
  }
};

struct Cell {
  const double* table;
  int64_t width;

  WEFT_SHARED double operator()(int64_t row, int64_t column) const { return table[row * width + column]; }
};

// Returns the cell's change.
struct Advance {
  const double* image;
  const double* growths;
  const double* x;
  const double* restart;
  double* previous;
  int64_t width;
  double laziness, momentum;

  WEFT_SHARED double operator()(int64_t row, int64_t column) const {
    const int64_t cell = row * width + column;
    const double growth = growths[column];
    const double moved = restart ? image[cell] + (1 - growth) * restart[cell] : image[cell] / growth;
    const double target = (1 - laziness) * moved + laziness * x[cell];
    previous[cell] = momentum * target + (1 - momentum) * previous[cell];
    return fabs(target - x[cell]);
  }
};

// `passes` has `gather`, `each(rows, step)`, and `sums(rows, term)`, which gives a sum for each column.
template <class Passes>
PowerSums step(Context& context, const Passes& passes, const PowerStep& request) {
  const int64_t rows = request.matrices[0]->rows, width = request.width;
  Array<double> image;
  if (request.scales) {
    image = context.allocate<double>(rows * width);
    passes.each(rows, Scale{request.x, request.scales, width, image.data()});
  }
  for (const Csr* matrix : request.matrices) {
    const Pieces& pieces = Pieces::of(context, *matrix);
    const Array<double> result = context.allocate<double>(rows * width);
    const Array<double> partials = context.allocate<double>(pieces.cuts.size() * width);
    const Gather gather{pieces_view(context, *matrix), width, image ? image.data() : request.x, result.data(),
                        partials.data()};
    passes.gather(gather);
    passes.each(pieces.long_rows.size(), Join{gather, pieces.long_rows.data()});
    image = result;
  }
  const Array<double> growths = passes.sums(rows, Cell{image.data(), width});
  const Array<double> changes =
      passes.sums(rows, Advance{image.data(), growths.data(), request.x, request.restart, request.previous,
                                width, request.laziness, request.momentum});
  return {context.download(growths), context.download(changes)};
}

}  // namespace power
}  // namespace weft

// Reduces the vectors of each row's entries. The segment reduction, the products of a sparse matrix and the
// gradients of both are all this one operation. A long row's pieces leave partial results, which are then
// joined in order, so that no result depends on which thread came first.
#pragma once

#include <cfloat>
#include <string_view>

#include "core/pieces.h"
#include "core/steps/output.h"

namespace weft {

enum class Reduction { sum, mean, min, max };
inline constexpr std::string_view kReductionNames[] = {"sum", "mean", "min", "max"};

// The greatest so far, of values that are negated for a minimum.
struct Best {
  float value = -FLT_MAX;
  int32_t position = -1;

  // In any order.
  WEFT_SHARED void consider(float other, int32_t other_position) {
    const bool wins = position < 0 || other > value || (other == value && other_position < position);
    if (other_position >= 0 && wins) *this = {other, other_position};
  }
};

struct Pool {
  // Without indices, each entry has its own line of the table.
  PiecesView pieces{};
  int64_t batch = 1, width = 1, table_rows = 0;
  Reduction reduction = Reduction::sum;
  const float* table = nullptr;
  const float* weights = nullptr;
  // With these, a cell of the table counts only for the entry whose mark equals the cell's winner.
  const int32_t* winners = nullptr;
  const int32_t* marks = nullptr;
  Output result{};
  int32_t* positions = nullptr;
  // batch × cuts × width.
  float* partial_values = nullptr;
  int32_t* partial_positions = nullptr;

  WEFT_SHARED bool picks() const { return reduction == Reduction::min || reduction == Reduction::max; }
  WEFT_SHARED float sign() const { return reduction == Reduction::min ? -1.0f : 1.0f; }
  WEFT_SHARED int64_t line(int64_t entry) const {
    return pieces.matrix.indices ? pieces.matrix.indices[entry] : entry;
  }
  WEFT_SHARED int64_t partial_at(int64_t problem, int32_t slot) const {
    return (problem * pieces.cut_count + slot) * width;
  }
  WEFT_SHARED int64_t result_at(int64_t problem, int32_t row) const {
    return (problem * pieces.matrix.rows + row) * width;
  }

  WEFT_SHARED float finished(int32_t row, float value) const {
    if (reduction != Reduction::mean) return sign() * value;
    const int64_t length = pieces.matrix.length(row);
    return length > 0 ? value / static_cast<float>(length) : 0;
  }

  // `position` counts only for a minimum or a maximum.
  WEFT_SHARED void deliver(int64_t problem, int32_t row, int32_t slot, int64_t column, float value,
                           int32_t position) const {
    if (slot < 0) {
      result.put(result_at(problem, row) + column, finished(row, value));
      if (positions) positions[result_at(problem, row) + column] = position;
    } else {
      partial_values[partial_at(problem, slot) + column] = value;
      if (partial_positions) partial_positions[partial_at(problem, slot) + column] = position;
    }
  }
};

// One index for each problem, long row and column.
struct JoinPieces {
  Pool pool;
  const LongRow* long_rows;
  int64_t long_count;

  WEFT_SHARED void operator()(int64_t at) const {
    const int64_t column = at % pool.width, line = at / pool.width, problem = line / long_count;
    const LongRow row = long_rows[line % long_count];
    const int64_t first = pool.partial_at(problem, row.first_slot) + column;
    Best best;
    if (pool.picks()) {
      for (int32_t cut = 0; cut < row.slots; ++cut)
        best.consider(pool.partial_values[first + cut * pool.width],
                      pool.partial_positions[first + cut * pool.width]);
    } else {
      double sum = 0;
      for (int32_t cut = 0; cut < row.slots; ++cut) sum += pool.partial_values[first + cut * pool.width];
      best.value = static_cast<float>(sum);
    }
    pool.deliver(problem, row.row, -1, column, best.value, best.position);
  }
};

void pool_pieces(cpu::Context& context, const Pool& request);
void pool_pieces(cuda::Context& context, const Pool& request);

}  // namespace weft

#include <algorithm>

#include "core/best_list.h"
#include "cpu/simd/linear_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {

void add_row_products(cpu::Context& context, const SparseRowProduct& request) {
  context.pool().for_ranges(request.left.count, 4, [&](int64_t begin, int64_t end, int) {
    const auto [left, right, columns, result, last_column, in_order] = request;
    for (int64_t row = begin; row < end; ++row) {
      float* const sums = result + row * columns.count;
      for (int64_t at = left.begin(row); at < left.end(row); ++at) {
        const float weight = left.weight(at);
        const int64_t stop = right.offsets[left.matrix.indices[at] + 1];
        for (int64_t entry = right.offsets[left.matrix.indices[at]]; entry < stop; ++entry) {
          const int32_t place = columns.of(right.indices[entry]);
          if (place > last_column + row) break;
          if (place >= 0) sums[place] += right.values ? weight * right.values[entry] : weight;
        }
      }
    }
  });
}

// All the rows take one strip of the table before the next, so that its busiest lines stay in cache.
void multiply_rows(cpu::Context& context, const DenseRowProduct& request) {
  constexpr int64_t kRows = 256, kStrip = 128;
  const int64_t count = request.left.count, blocks = divide_up(count, kRows);
  const int64_t tasks = blocks * divide_up(request.width, kStrip);
  cpu::for_simd_ranges(context, tasks, 1, [&](auto isa, int64_t task, int64_t, int) {
    const int64_t row = task % blocks * kRows, column = task / blocks * kStrip;
    cpu::multiply_strip<isa()>(request, row, std::min(row + kRows, count), column,
                               std::min(column + kStrip, request.width));
  });
}

void top_of_rows(cpu::Context& context, const TopOfRows& request) {
  TopItems lists{};
  lists.k = request.k, lists.items = request.columns, lists.scores = request.scores;
  context.pool().for_ranges(request.count, 8, [&](int64_t begin, int64_t end, int) {
    const float* const scales = request.scales;
    for (int64_t row = begin; row < end; ++row) {
      const float* const cells = request.table + row * request.width;
      const BestList list(lists, row);
      list.clear();
      float worst = list.worst_score();
      for (int32_t column = 0, width = static_cast<int32_t>(request.width); column < width; ++column) {
        if (!(cells[column] * scales[column] > worst)) continue;
        list.replace_worst(column, cells[column] * scales[column]);
        worst = list.worst_score();
      }
      list.finish(0);
    }
  });
}

}  // namespace weft

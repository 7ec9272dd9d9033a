#include "core/views/links.h"

#include <algorithm>

#include "core/random.h"
#include "core/thread_pool.h"

namespace weft {

Csr part_of_edges(ThreadPool& pool, const Csr& graph, double share, uint64_t seed, bool held_out) {
  const auto each_chosen = [&](auto&& visit) {
    pool.for_ranges(graph.rows, 1 << 10, [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row) {
        for (int64_t entry = graph.offsets[row], found = 0; entry < graph.offsets[row + 1]; ++entry) {
          const int64_t column = graph.indices[entry];
          const uint64_t pair = std::min(row, column) << 32 | std::max(row, column);
          if ((unit_double(random_bits(seed, pair)) < share) == held_out)
            visit(row, found++, graph.indices[entry]);
        }
      }
    });
  };
  const Array<int64_t> offsets = host_array<int64_t>(int64_t{graph.rows} + 1);
  each_chosen([&](int64_t row, int64_t place, int32_t) { offsets[row] = place + 1; });
  const Array<int32_t> indices = host_array<int32_t>(counts_to_offsets(offsets));
  each_chosen([&](int64_t row, int64_t place, int32_t column) { indices[offsets[row] + place] = column; });
  return host_csr(graph.columns, offsets, indices, {});
}

Csr with_column_values(ThreadPool& pool, const Csr& matrix, std::span<const float> of_columns) {
  require(std::ssize(of_columns) == matrix.columns, "Each column needs a value");
  const Array<float> values = host_array<float>(matrix.entries());
  pool.for_ranges(values.size(), 1 << 18, [&](int64_t begin, int64_t end, int) {
    for (int64_t entry = begin; entry < end; ++entry) values[entry] = of_columns[matrix.indices[entry]];
  });
  return host_csr(matrix.columns, matrix.offsets, matrix.indices, values);
}

}  // namespace weft

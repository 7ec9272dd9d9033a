// The host's part in label propagation: it forms the float32 matrix that a device iterates on,
// and measures in float64 what the device's answer leaves over.
#include "core/views/walks.h"

#include <algorithm>

#include "core/thread_pool.h"

namespace weft {
namespace {

constexpr int64_t kRowsAtOnce = 512, kPairsAtOnce = 1 << 18;

double weight_of(const Csr& matrix, int64_t entry) { return matrix.values ? matrix.values[entry] : 1.0; }

void check(const WalkSystem& system) {
  const auto& [graph, row_scales, column_scales] = system;
  require(graph.rows == graph.columns && std::ssize(row_scales) == graph.rows &&
              std::ssize(column_scales) == graph.rows,
          "A walk needs a square matrix, and two scales for each vertex");
}

}  // namespace

Csr arc_matrix(ThreadPool& pool, const PairList& pairs, bool both_ways, bool keep_loops, MergeRule merge) {
  const int64_t given = pairs.from.size();
  require(pairs.rows == pairs.columns && pairs.to.size() == given &&
              (!pairs.values || pairs.values.size() == given),
          "A graph's edges must join vertices of one set");
  const auto arcs_of = [&](int64_t at) -> int {
    return pairs.from[at] == pairs.to[at] ? keep_loops : 1 + both_ways;
  };
  const Array<int64_t> starts = host_array<int64_t>(divide_up(given, kPairsAtOnce) + 1);
  pool.for_ranges(given, kPairsAtOnce, [&](int64_t begin, int64_t end, int) {
    int64_t count = 0;
    for (int64_t at = begin; at < end; ++at) count += arcs_of(at);
    starts[begin / kPairsAtOnce] = count;
  });
  const int64_t arcs = counts_to_offsets(starts);
  const Array<int32_t> from = host_array<int32_t>(arcs), to = host_array<int32_t>(arcs);
  const Array<float> values = pairs.values ? host_array<float>(arcs) : Array<float>();
  pool.for_ranges(given, kPairsAtOnce, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin, next = starts[begin / kPairsAtOnce]; at < end; ++at) {
      for (int reversed = 0; reversed < arcs_of(at); ++reversed, ++next) {
        (reversed ? to : from)[next] = pairs.from[at];
        (reversed ? from : to)[next] = pairs.to[at];
        if (values) values[next] = pairs.values[at];
      }
    }
  });
  return group_rows(pool, {pairs.rows, pairs.columns, from, to, values}, values ? merge : MergeRule::last);
}

void add_column_totals(ThreadPool& pool, const Csr& matrix, std::span<double> totals) {
  require(std::ssize(totals) == matrix.columns, "There must be a total for each column");
  for (int64_t begin = 0; begin < matrix.entries(); begin += kPairsAtOnce) {
    pool.throw_if_cancelled();
    const int64_t end = std::min(begin + kPairsAtOnce, matrix.entries());
    for (int64_t entry = begin; entry < end; ++entry)
      totals[matrix.indices[entry]] += weight_of(matrix, entry);
  }
}

Csr walk_matrix(ThreadPool& pool, const WalkSystem& system) {
  check(system);
  const Csr& graph = system.graph;
  const Array<int64_t> offsets = host_array<int64_t>(int64_t{graph.rows} + 1);
  const auto length_of = [&](int64_t row) -> int64_t {
    return system.row_scales[row] == 0 ? 0 : graph.offsets[row + 1] - graph.offsets[row];
  };
  pool.for_ranges(graph.rows, kRowsAtOnce, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      const int32_t* neighbours = graph.indices.data() + graph.offsets[row];
      offsets[row] = length_of(row) + !std::binary_search(neighbours, neighbours + length_of(row), row);
    }
  });
  const int64_t entries = counts_to_offsets(offsets);
  const Array<int32_t> indices = host_array<int32_t>(entries);
  const Array<float> values = host_array<float>(entries);
  pool.for_ranges(graph.rows, kRowsAtOnce, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t length = length_of(row), first = graph.offsets[row];
      const int64_t added = offsets[row + 1] - offsets[row] - length;
      const int32_t* neighbours = graph.indices.data() + first;
      const int64_t lower = std::lower_bound(neighbours, neighbours + length, row) - neighbours;
      indices[offsets[row] + lower] = static_cast<int32_t>(row);
      values[offsets[row] + lower] = 1;
      for (int64_t at = 0; at < length; ++at) {
        const int64_t place = offsets[row] + at + (at >= lower ? added : 0);
        const double step =
            system.row_scales[row] * weight_of(graph, first + at) * system.column_scales[neighbours[at]];
        indices[place] = neighbours[at];
        values[place] = static_cast<float>((neighbours[at] == row) - step);
      }
    }
  });
  return host_csr(graph.columns, offsets, indices, values);
}

void add_walk_residual(ThreadPool& pool, const WalkSystem& system, int64_t width, std::span<const double> x,
                       std::span<double> result) {
  check(system);
  const Csr& graph = system.graph;
  require(std::ssize(x) == graph.rows * width && result.size() == x.size(),
          "The tables must have a row for each vertex");
  // Scaled beforehand, so that an entry costs one scattered read and not two.
  const Array<double> scaled = host_array<double>(std::ssize(x));
  pool.for_ranges(graph.rows, 16 * kRowsAtOnce, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      for (int64_t cell = row * width; cell < (row + 1) * width; ++cell) {
        scaled[cell] = system.column_scales[row] * x[cell];
        result[cell] -= x[cell];
      }
    }
  });
  pool.for_ranges(graph.rows, kRowsAtOnce, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      const double scale = system.row_scales[row];
      if (scale == 0) continue;
      double* sums = result.data() + row * width;
      for (int64_t entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
        const double weight = scale * weight_of(graph, entry);
        const double* source = scaled.data() + graph.indices[entry] * width;
        for (int64_t column = 0; column < width; ++column) sums[column] += weight * source[column];
      }
    }
  });
}

}  // namespace weft

// A structure without values, from arcs in any order. Scattering them straight to their rows would miss the
// cache at every arc. They go first to a few hundred blocks of rows, and each block is then sorted in cache.
#pragma once

#include <bit>

#include "core/views/stable_scatter.h"

namespace weft {

struct RowBlocks {
  // A block has 2^shift rows.
  int shift;
  Array<uint16_t> rows_within;
  Array<int32_t> columns;
  Array<int64_t> starts;
};

Csr merge_blocks(ThreadPool& pool, int32_t rows, int32_t columns, RowBlocks blocks);

// `scan(begin, end, emit)` calls `emit(row, column)` for the arcs of a range of [0, count), of which there
// are `arcs` in all. Each row of the result is sorted, and has no repeats.
template <class Scan>
Csr distinct_rows(ThreadPool& pool, int32_t rows, int32_t columns, int64_t count, int64_t arcs, Scan&& scan) {
  const int shift = std::clamp(static_cast<int>(std::bit_width(static_cast<uint32_t>(rows))) - 9, 6, 16);
  RowBlocks blocks{shift, host_array<uint16_t>(arcs), host_array<int32_t>(arcs), {}};
  blocks.starts = stable_scatter(
      pool, count, (rows >> shift) + 1,
      [&](int64_t begin, int64_t end, auto&& emit) {
        scan(begin, end, [&](int32_t row, int32_t column) { emit(row >> shift, std::pair(row, column)); });
      },
      [&](int64_t position, std::pair<int32_t, int32_t> arc) {
        blocks.rows_within[position] = static_cast<uint16_t>(arc.first & ((1 << shift) - 1));
        blocks.columns[position] = arc.second;
      });
  return merge_blocks(pool, rows, columns, std::move(blocks));
}

}  // namespace weft

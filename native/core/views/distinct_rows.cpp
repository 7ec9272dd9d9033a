#include "core/views/distinct_rows.h"

#include <numeric>
#include <vector>

#include "core/views/index_sorter.h"

namespace weft {
namespace {

class alignas(64) BlockMerger {
 public:
  // Leaves the block's merged rows at the start of `columns`, and their lengths in `lengths`, which are 0.
  void merge(const uint16_t* rows_within, int32_t* columns, int64_t arcs, int64_t* lengths, int64_t rows) {
    if (grouped_.size() < arcs) grouped_ = host_array<int32_t>(arcs + arcs / 4);
    for (int64_t at = 0; at < arcs; ++at) ++lengths[rows_within[at]];
    cursors_.resize(rows);
    std::exclusive_scan(lengths, lengths + rows, cursors_.begin(), int64_t{0});
    for (int64_t at = 0; at < arcs; ++at) grouped_[cursors_[rows_within[at]]++] = columns[at];
    for (int64_t row = 0; row < rows; ++row) {
      int32_t *last = grouped_.data() + cursors_[row], *first = last - lengths[row];
      sorter_.sort(first, lengths[row]);
      lengths[row] = std::unique_copy(first, last, columns) - columns;
      columns += lengths[row];
    }
  }

 private:
  IndexSorter sorter_;
  Array<int32_t> grouped_;
  std::vector<int64_t> cursors_;
};

}  // namespace

Csr merge_blocks(ThreadPool& pool, int32_t rows, int32_t columns, RowBlocks blocks) {
  const Array<int64_t> offsets = host_array<int64_t>(int64_t{rows} + 1);
  const int64_t block_rows = int64_t{1} << blocks.shift;
  std::vector<BlockMerger> mergers(pool.size());
  pool.for_ranges(rows, block_rows, [&](int64_t begin, int64_t end, int thread) {
    const int64_t start = blocks.starts[begin / block_rows],
                  arcs = blocks.starts[begin / block_rows + 1] - start;
    mergers[thread].merge(blocks.rows_within.data() + start, blocks.columns.data() + start, arcs,
                          offsets.data() + begin, end - begin);
  });
  mergers.clear();
  blocks.rows_within = {};
  const int64_t entries = counts_to_offsets(offsets);
  if (entries == blocks.columns.size()) return host_csr(columns, offsets, blocks.columns, {});

  const Array<int32_t> indices = host_array<int32_t>(entries);
  pool.for_ranges(rows, block_rows, [&](int64_t begin, int64_t end, int) {
    std::copy_n(blocks.columns.data() + blocks.starts[begin / block_rows], offsets[end] - offsets[begin],
                indices.data() + offsets[begin]);
  });
  return host_csr(columns, offsets, indices, {});
}

}  // namespace weft

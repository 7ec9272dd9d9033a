#include "core/csr.h"

#include <algorithm>
#include <limits>

#include "core/rows.h"
#include "core/thread_pool.h"

namespace weft {

Csr host_csr(int32_t columns, Array<const int64_t> offsets, Array<const int32_t> indices,
             Array<const float> values) {
  require(offsets.size() >= 1 && offsets.size() <= std::numeric_limits<int32_t>::max(),
          "A sparse matrix needs one offset more than it has rows");
  Csr matrix;
  matrix.rows = static_cast<int32_t>(offsets.size() - 1);
  matrix.columns = columns;
  matrix.offsets = matrix.host_offsets = std::move(offsets);
  matrix.indices = std::move(indices);
  matrix.values = std::move(values);
  return matrix;
}

void check_offsets(const Csr& matrix) {
  require(matrix.offsets[0] == 0 && matrix.offsets[matrix.rows] == matrix.entries() &&
              std::is_sorted(matrix.offsets.begin(), matrix.offsets.end()),
          "A sparse matrix's offsets must rise from 0 to its number of entries");
  require(!matrix.values || matrix.values.size() == matrix.entries(),
          "A sparse matrix needs one value for each entry");
}

int32_t longest_row(const Csr& matrix) {
  int32_t longest = -1;
  for (int32_t row = 0; row < matrix.rows; ++row) {
    if (longest < 0 || matrix.length(row) > matrix.length(longest)) longest = row;
  }
  return longest;
}

void check_csr(ThreadPool& pool, const Csr& matrix) {
  check_offsets(matrix);
  pool.for_ranges(matrix.entries(), 1 << 20, [&](int64_t begin, int64_t end, int) {
    const int32_t* indices = matrix.indices.data();
    uint32_t largest = 0;
    for (int64_t at = begin; at < end; ++at) largest = std::max(largest, static_cast<uint32_t>(indices[at]));
    require(largest < static_cast<uint32_t>(matrix.columns),
            "A sparse matrix has a column index out of range");
  });
}

int64_t counts_to_offsets(const Array<int64_t>& counts) {
  int64_t total = 0;
  for (int64_t at = 0; at + 1 < counts.size(); ++at) total += std::exchange(counts[at], total);
  return counts[counts.size() - 1] = total;
}

}  // namespace weft

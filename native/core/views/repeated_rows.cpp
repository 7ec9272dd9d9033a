// Finds the rows that an import report lists as merged. Only an id with more rows than matrix entries can
// have a repeat, so only its rows are searched for in the matrix, where a bit for each entry says whether it
// was seen.
#include "core/views/repeated_rows.h"

#include <algorithm>

#include "core/thread_pool.h"

namespace weft {

std::vector<int64_t> repeated_rows(ThreadPool& pool, const PairList& pairs, const Csr& merged,
                                   bool undirected, bool without_loops, size_t limit) {
  const int64_t count = pairs.from.size();
  require(pairs.to.size() == count && merged.offsets.size() == int64_t{pairs.rows} + 1 &&
              (!undirected || pairs.rows == pairs.columns),
          "The matrix is not that of the pairs");
  const auto each_pair = [&](auto&& visit) {
    for (int64_t at = 0; at < count; ++at) {
      if (at % (1 << 20) == 0) pool.throw_if_cancelled();
      const int32_t from = pairs.from[at], to = pairs.to[at];
      require(from >= 0 && from < pairs.rows && to >= 0 && to < pairs.columns, "A pair is out of range");
      if (undirected && from == to) continue;
      if (!(undirected ? visit(at, std::min(from, to), std::max(from, to)) : visit(at, from, to))) return;
    }
  };

  const Array<int64_t> given = host_array<int64_t>(pairs.rows);
  each_pair([&](int64_t, int32_t from, int32_t to) {
    ++given[from];
    if (undirected) ++given[to];
    return true;
  });

  const Array<uint8_t> seen = host_array<uint8_t>(merged.indices.size() / 8 + 1);
  std::vector<int64_t> repeats;
  each_pair([&](int64_t at, int32_t from, int32_t to) {
    const int32_t* const begin = merged.indices.data() + merged.offsets[from];
    const int32_t* const end = merged.indices.data() + merged.offsets[from + 1];
    if (given[from] == end - begin || (without_loops && from == to)) return true;
    const int64_t entry = std::lower_bound(begin, end, to) - merged.indices.data();
    const auto bit = static_cast<uint8_t>(1 << entry % 8);
    if (seen[entry / 8] & bit) repeats.push_back(at);
    seen[entry / 8] |= bit;
    return repeats.size() < limit;
  });
  return repeats;
}

}  // namespace weft

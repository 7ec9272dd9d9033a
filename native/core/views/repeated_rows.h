#pragma once

#include <vector>

#include "core/views/group_rows.h"

namespace weft {

// The first `limit` rows whose pair an earlier row has too. `merged` is the pairs' matrix, or their simple
// graph if `undirected`. `without_loops` passes over the rows that join an id to itself.
std::vector<int64_t> repeated_rows(ThreadPool& pool, const PairList& pairs, const Csr& merged,
                                   bool undirected, bool without_loops, size_t limit);

}  // namespace weft

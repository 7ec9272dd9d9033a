// The matrices of link prediction.
#pragma once

#include <span>

#include "core/csr.h"

namespace weft {

// The edges of a symmetric graph that a draw holds out, with `share` for its chance, or else those that it
// keeps. The draw is made on the pair of ends, so the result is symmetric too.
Csr part_of_edges(ThreadPool& pool, const Csr& graph, double share, uint64_t seed, bool held_out);

// The same entries, each with the value of its column.
Csr with_column_values(ThreadPool& pool, const Csr& matrix, std::span<const float> of_columns);

}  // namespace weft

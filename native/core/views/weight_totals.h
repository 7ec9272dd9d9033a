#pragma once

#include <cstdint>
#include <span>

#include "core/buffer.h"
#include "core/thread_pool.h"

namespace weft {

// For each vertex, the sum of the weights of the rows that have it in `ends`, or in `other_ends` if that is
// given. The sums are those of the decimals that were written: 0.1 and 0.2 make 0.3.
template <class Weight>
Array<double> weight_totals(ThreadPool& pool, int32_t vertices, const Array<const int32_t>& ends,
                            const Array<const int32_t>& other_ends, const Array<const Weight>& weights);

}  // namespace weft

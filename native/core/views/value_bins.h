// Counts numbers between rising edges. A number's bin is how many edges it reaches, so the first bin is for
// those below all of them. NaN is in none.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/thread_pool.h"

namespace weft {

struct ValueBin {
  double count = 0, least = HUGE_VAL, most = -HUGE_VAL;
};

// For float and double.
template <class T>
std::vector<ValueBin> count_in_bins(ThreadPool& pool, const Array<const T>& values,
                                    std::span<const double> edges);

}  // namespace weft

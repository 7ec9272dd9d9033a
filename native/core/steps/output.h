#pragma once

#include <atomic>
#include <cstdint>

#include "core/portable.h"

namespace weft {

// An array of results, which are written over it or added to it.
struct Output {
  float* values;
  bool accumulate;

  WEFT_SHARED void put(int64_t at, float value) const {
    values[at] = accumulate ? values[at] + value : value;
  }
};

// A word that any number of threads may set.
struct Flag {
  int32_t* word;

  WEFT_SHARED void raise() const {
#ifdef __CUDA_ARCH__
    *word = 1;
#else
    reinterpret_cast<std::atomic<int32_t>*>(word)->store(1, std::memory_order_relaxed);
#endif
  }
};

}  // namespace weft

// Runs steps, which are functions of an index, on the thread pool. cuda/on_card.cuh is its twin.
#pragma once

#include "core/csr.h"
#include "cpu/context.h"

namespace weft::cpu {

struct OnThreads {
  Context& context;

  template <class Step>
  void each(int64_t count, const Step& step) const {
    context.pool().for_ranges(count, 1 << 12, [&](int64_t begin, int64_t end, int) {
      for (int64_t at = begin; at < end; ++at) step(at);
    });
  }

  // Exclusive, and in place.
  void prefix_sums(const Array<int64_t>& counts) const { counts_to_offsets(counts); }
};

}  // namespace weft::cpu

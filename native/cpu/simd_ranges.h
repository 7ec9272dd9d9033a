#pragma once

#include "cpu/context.h"

namespace weft::cpu {

// ThreadPool::for_ranges for a kernel of cpu/simd: `body(isa, begin, end, thread)`. The instruction set is a
// parameter, since not every compiler takes a captured one for a constant.
template <class Body>
void for_simd_ranges(Context& context, int64_t count, int64_t grain, const Body& body) {
  context.pool().for_ranges(count, grain, [&](int64_t begin, int64_t end, int thread) {
    context.with_isa([&](auto isa) { body(isa, begin, end, thread); });
  });
}

}  // namespace weft::cpu

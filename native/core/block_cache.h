#pragma once

#include <cstddef>

#include "core/host_memory.h"

namespace weft {

inline constexpr size_t kLargestCachedBlock = size_t{64} << 20;

// Zero-filled memory: a block that was freed lately, or else one from `allocate`. Training asks for tables of
// about the same sizes at every step, and clearing a block costs far less than mapping and faulting in a new
// one.
Memory recycled_block(size_t bytes, Memory (*allocate)(size_t));

}  // namespace weft

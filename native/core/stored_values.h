// Whether the positions that a project's arrays hold can be followed safely.
#pragma once

#include <cstdint>

#include "core/buffer.h"
#include "core/thread_pool.h"

namespace weft {

// Each code is from `least` up to, and not including, `end`.
bool codes_fit(ThreadPool& pool, const Array<const int32_t>& codes, int32_t least, int64_t end);

// The offsets never fall, begin at 0 or more, and finish at `end`.
bool offsets_fit(const Array<const int64_t>& offsets, int64_t end);

}  // namespace weft

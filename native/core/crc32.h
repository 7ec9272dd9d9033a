// Zip's CRC-32, in a form that lets threads sum the parts of one array.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/thread_pool.h"

namespace weft {

// `earlier` is the sum of what comes before the bytes.
uint32_t crc32_of(std::span<const uint8_t> bytes, uint32_t earlier);

// The sum of `size` bytes, given a function that sums any part of them.
uint32_t crc32_in_parts(ThreadPool& pool, int64_t size,
                        const std::function<uint32_t(int64_t begin, int64_t end)>& sum_part);

}  // namespace weft

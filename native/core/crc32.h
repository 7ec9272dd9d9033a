// Zip's CRC-32, in a form that lets threads sum the parts of one array.
#pragma once

#include <cstdint>
#include <span>

namespace weft {

// `earlier` is the sum of what comes before the bytes.
uint32_t crc32_of(std::span<const uint8_t> bytes, uint32_t earlier);

// What a part's sum adds to the whole's when `later` bytes follow it. The whole's is the exclusive or of
// these.
uint32_t crc32_before(uint32_t sum, int64_t later);

}  // namespace weft

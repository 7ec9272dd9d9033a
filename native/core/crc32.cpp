#include "core/crc32.h"

#include <array>
#include <cstring>

namespace weft {
namespace {

// A sum is a polynomial modulo this one, with x^0 in its highest bit.
constexpr uint32_t kPolynomial = 0xedb88320;
constexpr size_t kStride = 16;
// A thread's share is whole huge pages.
constexpr int64_t kShare = int64_t{1} << 22;

uint32_t times_x(uint32_t value) { return (value >> 1) ^ (value & 1 ? kPolynomial : 0); }

uint32_t product(uint32_t left, uint32_t right) {
  uint32_t result = 0;
  for (; left != 0; left <<= 1, right = times_x(right))
    if (left >> 31) result ^= right;
  return result;
}

// Table k gives what a byte adds when k bytes follow it.
const auto kTables = [] {
  std::array<std::array<uint32_t, 256>, kStride> tables;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t value = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) value = times_x(value);
      table[byte] = value;
    }
  }
  return tables;
}();

// What a part's sum adds to the whole's when `later` bytes follow it.
uint32_t crc32_before(uint32_t sum, int64_t later) {
  constexpr uint32_t kOneByte = uint32_t{1} << (31 - 8);
  for (uint32_t power = kOneByte; later != 0; later >>= 1, power = product(power, power))
    if (later & 1) sum = product(power, sum);
  return sum;
}

}  // namespace

uint32_t crc32_of(std::span<const uint8_t> bytes, uint32_t earlier) {
  uint32_t sum = ~earlier;
  for (; bytes.size() >= kStride; bytes = bytes.subspan(kStride)) {
    uint32_t first, next = 0;
    std::memcpy(&first, bytes.data(), sizeof first);
    first ^= sum;
    for (size_t at = sizeof first; at < kStride; ++at) next ^= kTables[kStride - 1 - at][bytes[at]];
    for (size_t at = 0; at < sizeof first; ++at) next ^= kTables[kStride - 1 - at][(first >> 8 * at) & 0xff];
    sum = next;
  }
  for (const uint8_t byte : bytes) sum = (sum >> 8) ^ kTables[0][(sum ^ byte) & 0xff];
  return ~sum;
}

uint32_t crc32_in_parts(ThreadPool& pool, int64_t size,
                        const std::function<uint32_t(int64_t begin, int64_t end)>& sum_part) {
  std::atomic<uint32_t> whole{0};
  pool.for_ranges(size, kShare, [&](int64_t begin, int64_t end, int) {
    whole ^= crc32_before(sum_part(begin, end), size - end);
  });
  return whole;
}

}  // namespace weft

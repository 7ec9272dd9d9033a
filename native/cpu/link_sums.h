// Sums a row's weights by the group that each edge leads to. With few groups, a group is its own slot. With
// many, it is hashed into a table as small as the row, which stays in the cache.
#pragma once

#include <bit>

#include "core/buffer.h"
#include "core/random_word.h"

namespace weft::cpu {

class alignas(64) LinkSums {
 public:
  // `fill(add)` calls `add(group, weight)` at most `most` times, with groups below `groups`. Then `take` is
  // given each group whose sum is above 0, and that sum.
  template <class Fill, class Take>
  void sum(int32_t groups, int64_t most, Fill&& fill, Take&& take) {
    if (groups <= std::max(kCachedSlots, 4 * most))
      sum_in<false>(groups, fill, take);
    else
      sum_in<true>(
          static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(2 * most, 1024)))), fill,
          take);
  }

 private:
  static constexpr int64_t kCachedSlots = 1 << 17;

  template <bool kHashed, class Fill, class Take>
  void sum_in(int64_t slots, Fill& fill, Take& take) {
    if (slots > sums_.size()) {
      sums_ = host_array<int64_t>(slots);
      keys_ = host_array<int32_t>(slots);
      used_ = host_array<uint32_t>(slots + 1);
    }
    int64_t* const sums = sums_.data();
    int32_t* const keys = keys_.data();
    uint32_t *const used = used_.data(), *end = used;
    const auto mask = static_cast<uint32_t>(slots - 1);
    const int shift = std::countl_zero(mask);
    fill([&](int32_t group, int64_t weight) {
      uint32_t slot = group;
      if constexpr (kHashed) {
        slot = slot * 0x9e3779b1u >> shift;
        while ((sums[slot] != 0) & (keys[slot] != group)) slot = (slot + 1) & mask;
        keys[slot] = group;
      }
      *end = slot;
      end += (sums[slot] == 0) & (weight != 0);
      sums[slot] += weight;
    });
    for (const uint32_t* slot = used; slot < end; ++slot)
      take(kHashed ? keys[*slot] : static_cast<int32_t>(*slot), std::exchange(sums[*slot], 0));
  }

  Array<int64_t> sums_;
  Array<int32_t> keys_;
  Array<uint32_t> used_;
};

}  // namespace weft::cpu

#include "core/views/index_sorter.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/portable.h"

namespace weft {
namespace {

constexpr int kShortRow = 48, kWidestDigit = 11;

// An index goes after all that are smaller, which vector instructions count.
void sort_short(int32_t* indices, int length) {
  constexpr int kStep = 8;
  int32_t given[kShortRow];
  uint8_t repeats[kShortRow] = {};
  std::fill_n(given, kShortRow, INT32_MAX);
  std::copy_n(indices, length, given);
  const int padded = round_up(length, kStep);
  for (int at = 0; at < length; ++at) {
    int32_t smaller = 0;
    for (int other = 0; other < padded; ++other) smaller += given[other] < given[at];
    indices[smaller + repeats[smaller]++] = given[at];
  }
}

// Lowest digit first, with about as many values in a digit as there are indices.
void sort_by_digits(int32_t* indices, int32_t* scratch, int64_t length) {
  int32_t least = INT32_MAX, most = 0;
  for (int64_t at = 0; at < length; ++at) {
    least = std::min(least, indices[at]);
    most = std::max(most, indices[at]);
  }
  const int bits = std::bit_width(static_cast<uint32_t>(most - least) | 1u);
  const int passes =
      divide_up(bits, std::min<int>(std::bit_width(static_cast<uint64_t>(length)) + 1, kWidestDigit));
  const int width = divide_up(bits, passes), digits = 1 << width;
  int32_t *from = indices, *to = scratch;
  for (int shift = 0; shift < bits; shift += width, std::swap(from, to)) {
    const auto digit_of = [&](int32_t index) { return (index - least) >> shift & (digits - 1); };
    int64_t cursors[1 << kWidestDigit];
    std::fill_n(cursors, digits, 0);
    for (int64_t at = 0; at < length; ++at) ++cursors[digit_of(from[at])];
    std::exclusive_scan(cursors, cursors + digits, cursors, int64_t{0});
    for (int64_t at = 0; at < length; ++at) to[cursors[digit_of(from[at])]++] = from[at];
  }
  if (from != indices) std::copy_n(from, length, indices);
}

}  // namespace

void IndexSorter::sort(int32_t* indices, int64_t length) {
  if (length < 2) return;
  if (length <= kShortRow) return sort_short(indices, static_cast<int>(length));
  if (scratch_.size() < length) scratch_ = host_array<int32_t>(length + length / 2);
  sort_by_digits(indices, scratch_.data(), length);
}

}  // namespace weft

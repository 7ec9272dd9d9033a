#include "core/views/index_sorter.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/portable.h"

namespace weft {
namespace {

constexpr int kShortRow = 48, kWidestDigit = 11;

int32_t index_of(int32_t index) { return index; }
int32_t index_of(IndexSorter::Entry entry) { return entry.index; }

// An index goes after all that are smaller, which vector instructions count.
template <class Item>
void sort_short(Item* items, int length) {
  constexpr int kStep = 8;
  Item given[kShortRow];
  int32_t indices[kShortRow];
  uint8_t repeats[kShortRow] = {};
  std::fill_n(indices, kShortRow, INT32_MAX);
  for (int at = 0; at < length; ++at) indices[at] = index_of(given[at] = items[at]);
  const int padded = round_up(length, kStep);
  for (int at = 0; at < length; ++at) {
    int32_t smaller = 0;
    for (int other = 0; other < padded; ++other) smaller += indices[other] < indices[at];
    items[smaller + repeats[smaller]++] = given[at];
  }
}

// Lowest digit first, with about as many values in a digit as there are indices.
template <class Item>
void sort_by_digits(Item* items, Item* scratch, int64_t length) {
  int32_t least = INT32_MAX, most = 0;
  for (int64_t at = 0; at < length; ++at) {
    least = std::min(least, index_of(items[at]));
    most = std::max(most, index_of(items[at]));
  }
  const int bits = std::bit_width(static_cast<uint32_t>(most - least) | 1u);
  const int passes =
      divide_up(bits, std::min<int>(std::bit_width(static_cast<uint64_t>(length)) + 1, kWidestDigit));
  const int width = divide_up(bits, passes), digits = 1 << width;
  Item *from = items, *to = scratch;
  for (int shift = 0; shift < bits; shift += width, std::swap(from, to)) {
    const auto digit_of = [&](Item item) { return (index_of(item) - least) >> shift & (digits - 1); };
    int64_t cursors[1 << kWidestDigit];
    std::fill_n(cursors, digits, 0);
    for (int64_t at = 0; at < length; ++at) ++cursors[digit_of(from[at])];
    std::exclusive_scan(cursors, cursors + digits, cursors, int64_t{0});
    for (int64_t at = 0; at < length; ++at) to[cursors[digit_of(from[at])]++] = from[at];
  }
  if (from != items) std::copy_n(from, length, items);
}

template <class Item>
void sort_items(Item* items, int64_t length, Array<Item>& scratch) {
  if (length < 2) return;
  if (length <= kShortRow) return sort_short(items, static_cast<int>(length));
  if (scratch.size() < length) scratch = host_array<Item>(length + length / 2);
  sort_by_digits(items, scratch.data(), length);
}

}  // namespace

void IndexSorter::sort(int32_t* indices, int64_t length) { sort_items(indices, length, scratch_); }
void IndexSorter::sort(Entry* entries, int64_t length) { sort_items(entries, length, entry_scratch_); }

}  // namespace weft

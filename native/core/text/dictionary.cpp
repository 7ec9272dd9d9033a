// An open-addressing hash table over one run of bytes. A look-up misses the cache twice, on the slot and on
// the text, so cells go in blocks: all of a block's slots are prefetched, then its texts, and the misses
// overlap.
#include "core/text/dictionary.h"

#include <algorithm>
#include <cstring>

#include "core/prefetch.h"

namespace weft::text {
namespace {

constexpr size_t kBlock = 32;

template <class Word>
uint64_t load(const char* at) {
  Word word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

uint64_t stir(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9e3779b97f4a7c15;
  return state ^ state >> 32;
}

uint32_t hash_of(std::string_view text) {
  const char* const at = text.data();
  const size_t size = text.size();
  uint64_t state = size, tail = 0;
  if (size >= 8) {
    for (size_t done = 0; done + 8 < size; done += 8) state = stir(state, load<uint64_t>(at + done));
    tail = load<uint64_t>(at + size - 8);
  } else if (size >= 4) {
    tail = load<uint32_t>(at) << 32 | load<uint32_t>(at + size - 4);
  } else {
    for (size_t done = 0; done < size; ++done) tail = tail << 8 | load<uint8_t>(at + done);
  }
  return static_cast<uint32_t>(stir(stir(state, tail), size));
}

template <class T>
void reserve(Array<T>& array, int64_t size) {
  if (size <= array.size()) return;
  const Array<T> larger = host_array<T>(std::max(size, 2 * array.size()));
  std::copy(array.begin(), array.end(), larger.begin());
  array = larger;
}

}  // namespace

Dictionary::Dictionary()
    : slots_(host_array<Slot>(64)), bytes_(host_array<uint8_t>(256)), offsets_(host_array<int64_t>(32)) {}

Dictionary::Slot& Dictionary::find(uint32_t hash, std::string_view text) const {
  for (uint32_t probe = hash;; ++probe) {
    Slot& slot = home(probe);
    if (slot.length == 0) return slot;
    if (slot.hash == hash && slot.length == text.size() &&
        std::memcmp(&bytes_[slot.offset], text.data(), text.size()) == 0)
      return slot;
  }
}

void Dictionary::insert(Slot& slot, uint32_t hash, std::string_view text) {
  const int64_t offset = offsets_[size_], end = offset + static_cast<int64_t>(text.size());
  require(text.size() < 1 << 24, "A cell is longer than 16 MiB");
  require(size_ < INT32_MAX - 1 && end < int64_t{1} << 40, "A column has too many different values");
  reserve(bytes_, end);
  reserve(offsets_, int64_t{size_} + 2);
  std::memcpy(&bytes_[offset], text.data(), text.size());
  slot = {hash, size_, static_cast<uint64_t>(offset), text.size()};
  offsets_[++size_] = end;
}

void Dictionary::double_slots() {
  const Array<Slot> old = std::exchange(slots_, host_array<Slot>(2 * slots_.size()));
  for (const Slot& slot : old) {
    if (slot.length == 0) continue;
    uint32_t probe = slot.hash;
    while (home(probe).length != 0) ++probe;
    home(probe) = slot;
  }
}

void Dictionary::encode(const Cells& cells, bool add, std::span<int32_t> codes) {
  require(codes.size() == cells.size(), "Each cell needs one code");
  uint32_t hashes[kBlock];
  for (size_t first = 0; first < cells.size(); first += kBlock) {
    const size_t count = std::min(kBlock, cells.size() - first);
    while (3 * (size_ + static_cast<int64_t>(kBlock)) > 2 * slots_.size()) double_slots();
    for (size_t at = 0; at < count; ++at) prefetch(&home(hashes[at] = hash_of(cells[first + at])));
    for (size_t at = 0; at < count; ++at) prefetch(&bytes_[home(hashes[at]).offset]);
    for (size_t at = 0; at < count; ++at) {
      const std::string_view text = cells[first + at];
      Slot& slot = find(hashes[at], text);
      if (slot.length == 0 && add && !text.empty()) insert(slot, hashes[at], text);
      codes[first + at] = slot.length == 0 ? -1 : slot.code;
    }
  }
}

}  // namespace weft::text

// An open-addressing hash table over one run of bytes. A look-up misses the cache on the slot, and again on a
// long text, so cells go in blocks: all of a block's slots are prefetched, then its texts, and the misses
// overlap.
#include "core/text/dictionary.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/prefetch.h"

namespace weft::text {
namespace {

constexpr size_t kBlock = 64;
constexpr int kLengthBits = 24;
constexpr uint64_t kSpread = 0x9e3779b97f4a7c15;

uint64_t load(const char* at) {
  uint64_t word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

uint64_t stir(uint64_t state, uint64_t word) {
  state = (state ^ word) * kSpread;
  return state ^ state >> 32;
}

// Of more than eight bytes.
uint32_t hash_of(std::string_view text) {
  const size_t size = text.size();
  uint64_t state = size;
  for (size_t done = 0; done + 8 < size; done += 8) state = stir(state, load(text.data() + done));
  return static_cast<uint32_t>(stir(stir(state, load(text.data() + size - 8)), size));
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
    : slots_(host_array<Slot>(2 * kBlock)),
      bytes_(host_array<uint8_t>(256)),
      offsets_(host_array<int64_t>(32)) {}

uint32_t Dictionary::Slot::hash() const {
  return is_long() ? tag : static_cast<uint32_t>(stir(word ^ word >> 32, tag) * kSpread >> 32);
}

// Calls `visit(at, slot, key)` with each cell's slot, which is free if the text is not there.
template <class Visit>
void Dictionary::each_slot(const Cells& cells, Visit&& visit) const {
  Slot keys[kBlock];
  uint32_t hashes[kBlock];
  for (size_t first = 0; first < cells.size(); first += kBlock) {
    const size_t count = std::min(kBlock, cells.size() - first);
    bool any_long = false;
    for (size_t at = 0; at < count; ++at) {
      const std::string_view text = cells[first + at];
      keys[at] = text.size() > 8
                     ? Slot{0, std::max(hash_of(text), 9u), 0}
                     : Slot{text.empty() ? 0 : cells.word(text), static_cast<uint32_t>(text.size()), 0};
      any_long |= keys[at].is_long();
      prefetch(&home(hashes[at] = keys[at].hash()));
    }
    for (size_t at = 0; any_long && at < count; ++at) {
      const Slot& slot = home(hashes[at]);
      if (slot.is_long()) prefetch(&bytes_[slot.word >> kLengthBits]);
    }
    for (size_t at = 0; at < count; ++at) {
      const Slot key = keys[at];
      const auto holds_text = [&](const Slot& slot) {
        if (slot.tag != key.tag) return false;
        if (!key.is_long()) return slot.word == key.word;
        return cells[first + at] ==
               std::string_view(reinterpret_cast<const char*>(&bytes_[slot.word >> kLengthBits]),
                                slot.word % (1 << kLengthBits));
      };
      uint32_t probe = hashes[at];
      while (!holds_text(home(probe)) && home(probe).tag != 0) ++probe;
      visit(first + at, home(probe), key);
    }
  }
}

void Dictionary::insert(Slot& slot, Slot key, std::string_view text) {
  const int64_t offset = offsets_[size_], end = offset + static_cast<int64_t>(text.size());
  require(text.size() < 1 << kLengthBits, "A cell is longer than 16 MiB");
  require(size_ < INT32_MAX - 1 && end < int64_t{1} << 40, "A column has too many different values");
  reserve(bytes_, end);
  reserve(offsets_, int64_t{size_} + 2);
  std::memcpy(&bytes_[offset], text.data(), text.size());
  slot = {key.is_long() ? static_cast<uint64_t>(offset) << kLengthBits | text.size() : key.word, key.tag,
          size_};
  offsets_[++size_] = end;
}

void Dictionary::make_room(ThreadPool& pool, int64_t texts) {
  if (has_room(texts)) return;
  const Array<Slot> old = slots_;
  const Array<Slot> larger =
      host_array<Slot>(std::bit_ceil(static_cast<uint64_t>(3 * (size_ + texts) / 2 + 1)));
  const auto old_slot = [&](int64_t at) -> const Slot& { return old[at & (old.size() - 1)]; };
  // What lies between two free slots stays between their copies in the larger table, so threads that divide
  // the old one at free slots never meet.
  pool.for_ranges(old.size(), 1 << 17, [&](int64_t at, int64_t end, int) {
    while (old_slot(at).tag != 0) ++at;
    for (; at < end || old_slot(at).tag != 0; ++at) {
      if (old_slot(at).tag == 0) continue;
      int64_t probe = old_slot(at).hash() & (larger.size() - 1);
      while (larger[probe].tag != 0) probe = (probe + 1) & (larger.size() - 1);
      larger[probe] = old_slot(at);
    }
  });
  slots_ = larger;
}

void Dictionary::encode(const Cells& cells, std::span<int32_t> codes) {
  require(codes.size() == cells.size(), "Each cell needs one code");
  for (size_t first = 0; first < cells.size(); first += kBlock) {
    const Cells block = cells.part(first, std::min(kBlock, cells.size() - first));
    if (!has_room(kBlock)) {
      ThreadPool alone(1);
      make_room(alone, kBlock);
    }
    each_slot(block, [&](size_t at, Slot& slot, Slot key) {
      if (slot.tag == 0 && key.tag != 0) insert(slot, key, block[at]);
      codes[first + at] = slot.tag == 0 ? -1 : slot.code;
    });
  }
}

void Dictionary::find(const Cells& cells, std::span<int32_t> codes) const {
  require(codes.size() == cells.size(), "Each cell needs one code");
  each_slot(cells, [&](size_t at, const Slot& slot, Slot) { codes[at] = slot.tag == 0 ? -1 : slot.code; });
}

}  // namespace weft::text

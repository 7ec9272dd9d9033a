#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/buffer.h"
#include "core/text/split_rows.h"

namespace weft::text {

// Numbers texts in the order in which they first appear.
class Dictionary : public Resource {
 public:
  Dictionary();

  // The code is -1 for an empty cell, and for an unknown text unless `add` is set.
  void encode(const Cells& cells, bool add, std::span<int32_t> codes);

  int32_t size() const { return size_; }
  // The texts end to end, and where each begins.
  Array<const uint8_t> bytes() const { return bytes_.first(offsets_[size_]); }
  Array<const int64_t> offsets() const { return offsets_.first(int64_t{size_} + 1); }

 private:
  struct Slot {
    uint32_t hash;
    int32_t code;
    uint64_t offset : 40;
    // 0 in a free slot.
    uint64_t length : 24;
  };

  Slot& home(uint32_t hash) const { return slots_[hash & (slots_.size() - 1)]; }
  Slot& find(uint32_t hash, std::string_view text) const;
  void insert(Slot& slot, uint32_t hash, std::string_view text);
  void double_slots();

  Array<Slot> slots_;
  Array<uint8_t> bytes_;
  Array<int64_t> offsets_;
  int32_t size_ = 0;
};

}  // namespace weft::text

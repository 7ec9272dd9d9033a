#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/buffer.h"
#include "core/text/split_rows.h"
#include "core/thread_pool.h"

namespace weft::text {

// Numbers texts in the order in which they first appear.
class Dictionary : public Resource {
 public:
  Dictionary();

  // The code of an empty cell is -1.
  void encode(const Cells& cells, std::span<int32_t> codes);
  // So is that of an unknown text. Many threads may look at once.
  void find(const Cells& cells, std::span<int32_t> codes) const;
  // For so many more texts. `encode` would do it by itself, but on one thread.
  void make_room(ThreadPool& pool, int64_t texts);

  int32_t size() const { return size_; }
  // The texts end to end, and where each begins.
  Array<const uint8_t> bytes() const { return bytes_.first(offsets_[size_]); }
  Array<const int64_t> offsets() const { return offsets_.first(int64_t{size_} + 1); }

 private:
  // A text of up to eight bytes is its own `word`, and `tag` is its length. Of a longer one, `word` holds the
  // offset and the length, and `tag` the hash.
  struct Slot {
    uint64_t word;
    // 0 in a free slot.
    uint32_t tag;
    int32_t code;

    bool is_long() const { return tag > sizeof word; }
    uint32_t hash() const;
  };

  bool has_room(int64_t texts) const { return 3 * (size_ + texts) <= 2 * slots_.size(); }
  Slot& home(uint32_t hash) const { return slots_[hash & (slots_.size() - 1)]; }
  template <class Visit>
  void each_slot(const Cells& cells, Visit&& visit) const;
  void insert(Slot& slot, Slot key, std::string_view text);

  Array<Slot> slots_;
  Array<uint8_t> bytes_;
  Array<int64_t> offsets_;
  int32_t size_ = 0;
};

}  // namespace weft::text

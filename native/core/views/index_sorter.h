#pragma once

#include <cstdint>

#include "core/buffer.h"

namespace weft {

// Sorts one row of indices after another, with no branch on their values: those are what make a comparison
// sort several times slower. Its scratch memory grows to the longest row that it meets.
class IndexSorter {
 public:
  struct Entry {
    int32_t index;
    float value;
  };

  // The indices are not negative, and may repeat.
  void sort(int32_t* indices, int64_t length);
  // Entries with the same index keep their order.
  void sort(Entry* entries, int64_t length);

 private:
  Array<int32_t> scratch_;
  Array<Entry> entry_scratch_;
};

}  // namespace weft

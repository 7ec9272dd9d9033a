#include "core/context.h"

#include <algorithm>
#include <utility>

namespace weft {

Memory Context::allocate_bytes(size_t bytes) {
  Memory memory = allocate_untracked(bytes);
  peak_bytes_ = std::max(peak_bytes_, *bytes_in_use_ += bytes);
  void* data = memory.get();
  return Memory(data, [owned = std::move(memory), in_use = bytes_in_use_, bytes](void*) mutable {
    owned.reset();
    *in_use -= bytes;
  });
}

size_t Context::take_peak_bytes() { return std::exchange(peak_bytes_, bytes_in_use()); }

}  // namespace weft

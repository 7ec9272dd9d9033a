#include "core/stored_values.h"

#include <algorithm>
#include <atomic>

namespace weft {

bool codes_fit(ThreadPool& pool, const Array<const int32_t>& codes, int32_t least, int64_t end) {
  const int32_t most = static_cast<int32_t>(std::min<int64_t>(end - 1, INT32_MAX));
  std::atomic<bool> fit = true;
  pool.for_ranges(codes.size(), int64_t{1} << 20, [&](int64_t first, int64_t last, int) {
    int strays = 0;
    for (int64_t at = first; at < last; ++at) strays |= (codes[at] < least) | (codes[at] > most);
    if (strays) fit = false;
  });
  return fit;
}

bool offsets_fit(const Array<const int64_t>& offsets, int64_t end) {
  return offsets.size() > 0 && offsets[0] >= 0 && offsets[offsets.size() - 1] == end &&
         std::is_sorted(offsets.begin(), offsets.end());
}

}  // namespace weft

#include "core/ops/search_rows.h"

#include "cpu/context.h"

namespace weft {

RowSearchStep advance(cpu::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds) {
  const auto each = [&](int64_t count, const auto& step) {
    context.pool().for_ranges(count, 1, [&](int64_t at, int64_t, int) { step(at); });
  };
  const timelines::Crew crew{.walkers = 4 * context.pool().size(), .roots_at_once = 16, .steps = 1 << 14};
  return timelines::advance_with(context, each, crew, search, matches, milliseconds);
}

}  // namespace weft

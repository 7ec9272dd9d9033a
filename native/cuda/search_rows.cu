#include "core/ops/search_rows.h"
#include "cuda/on_card.cuh"

namespace weft {

RowSearchStep advance(cuda::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds) {
  constexpr int64_t kLeastWalkers = 256, kWalkersOfMultiprocessor = 768;
  const auto each = [&](int64_t count, const auto& step) { cuda::OnCard{context}.each(count, step); };
  const int64_t wanted =
      std::min(kWalkersOfMultiprocessor * context.card().multiprocessors, search.timelines->sources.size());
  const int64_t affordable =
      context.affordable(wanted * sizeof(timelines::Walker), 2) / int64_t{sizeof(timelines::Walker)};
  const timelines::Crew crew{
      .walkers = std::max(affordable, kLeastWalkers), .roots_at_once = 1, .steps = 128};
  return timelines::advance_with(context, each, crew, search, matches, milliseconds);
}

}  // namespace weft

// Runs the search over rows with one thread for each walker.
#include "core/ops/search_rows.h"
#include "cuda/on_card.cuh"

namespace weft {
namespace {

using namespace timelines;

struct TakeTurn {
  Walk walk;

  __device__ void operator()(int64_t at) const {
    Turn turn{};
    if (walk.has_work(at)) {
      // A thread's own memory is interleaved with its warp's, which the array of walkers is not.
      Walker walker = walk.walkers[at];
      while (walker.reach(walk.round, turn)) walker.descend(*walk.round.query, turn.next);
      walk.walkers[at] = walker;
    }
    walk.end_turn(at, turn);
  }
};

struct WalkOnCard : cuda::OnCard {
  void walk(int64_t count, const Walk& walk) const { each(count, TakeTurn{walk}); }
};

}  // namespace

RowSearchStep advance(cuda::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds) {
  constexpr int64_t kLeastWalkers = 256, kWalkersOfMultiprocessor = 768, kBytes = sizeof(Walker);
  const int64_t wanted =
      std::min(kWalkersOfMultiprocessor * context.card().multiprocessors, search.timelines->sources.size());
  const int64_t walkers = std::max(context.affordable(wanted * kBytes, 2) / kBytes, kLeastWalkers);
  const Crew crew{.walkers = walkers, .roots_at_once = 1, .steps = 128};
  return advance_with(context, WalkOnCard{{context}}, crew, search, matches, milliseconds);
}

}  // namespace weft

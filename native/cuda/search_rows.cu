// Runs the search over rows with one thread for each walker.
#include "core/ops/search_rows.h"
#include "cuda/on_card.cuh"

namespace weft {
namespace {

using namespace timelines;

// One thread for each bit of the marks.
struct Sift {
  Sieve sieve;
  uint32_t* marks;

  __device__ bool passes(int64_t at, int32_t first_centre) const {
    const Entry row = sieve.roots.entries[at];
    const int tick = sieve.clock.tick(row.time);
    const int32_t centre = sieve.roots.owner_of(at, first_centre, sieve.vertices);
    if (!sieve.has_partners(centre, row, tick)) return false;
    const Sieve::Root root = sieve.root_of(row, tick);
    const auto suits = [&](const Entry& partner, bool is_in_time) {
      Sieve::Eras eras;
      return is_in_time && sieve.ends_suit(root, partner) && sieve.heads_suit(root, partner, eras) &&
             sieve.rows_suit(row, partner, eras);
    };
    return sieve.goes_on(root) && sieve.is_allowed(centre, row) &&
           sieve.any_partner(centre, row, tick, suits);
  }

  __device__ void operator()(int64_t at) const {
    const auto first_centre = static_cast<int32_t>(marks[at / cuda::kWarp]);
    marks[at / cuda::kWarp] = __ballot_sync(cuda::kAllLanes, at < sieve.rows && passes(at, first_centre));
  }
};

// Until it is sifted, a word of the marks holds the centre of its first row.
struct FindCentre {
  Sieve sieve;
  uint32_t* marks;

  __device__ void operator()(int64_t word) const {
    marks[word] = sieve.roots.owner_of(word * cuda::kWarp, 0, sieve.vertices);
  }
};

struct TakeTurn {
  Walk walk;

  __device__ void operator()(int64_t at) const {
    Turn turn{};
    if (walk.has_work(at)) {
      // A thread's own memory is interleaved with its warp's, which the array of walkers is not.
      Walker walker;
      walker.take_over(walk.walkers[at], walk.walkers[at].depth);
      while (walker.reach(walk.round, turn)) walker.descend(walk.round, turn);
      walk.walkers[at].take_over(walker, walker.depth);
    }
    walk.end_turn(at, turn);
  }
};

struct WalkOnCard : cuda::OnCard {
  void sift(const Sieve& sieve, uint32_t* marks) const {
    const int64_t words = divide_up<int64_t>(sieve.rows, cuda::kWarp);
    each(words, FindCentre{sieve, marks});
    each(words * cuda::kWarp, Sift{sieve, marks});
  }

  void walk(int64_t count, const Walk& walk) const { each(count, TakeTurn{walk}); }
};

}  // namespace

RowSearchStep advance(cuda::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds) {
  constexpr int64_t kLeastWalkers = 256, kWalkersOfMultiprocessor = 768, kBytes = sizeof(Walker);
  const int64_t wanted =
      std::min(kWalkersOfMultiprocessor * context.card().multiprocessors, search.timelines->sources.size());
  const int64_t walkers = std::max(context.affordable(wanted * kBytes, 2) / kBytes, kLeastWalkers);
  const Crew crew{.walkers = walkers, .most_roots_at_once = 128, .steps = 64};
  return advance_with(context, WalkOnCard{{context}}, crew, search, matches, milliseconds);
}

}  // namespace weft

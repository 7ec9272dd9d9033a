// Counts or lists the matches of a pattern whose edges are related by time or by comparisons.
// sieve.h and walker.h in core/timelines have the method.
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "core/context.h"
#include "core/timelines/crew.h"
#include "core/timelines/sieve.h"

namespace weft {

struct RowSearch : Resource {
  // What the query points into.
  std::shared_ptr<const timelines::Timelines> timelines;
  std::vector<Memory> owned;
  timelines::Sieve sieve{};
  timelines::Round round{};
  // The words of a match.
  int32_t width = 0;
  // A lone walker lists the matches in an order that depends only on the rows and the query.
  bool ordered = false;
  // Made by the first advance.
  Array<uint32_t> marks;
  Array<timelines::Walker> walkers;
  Array<int32_t> busy, idle;
  int64_t next_root = 0;
};

struct RowSearchStep {
  int64_t found;
  double fraction;
  bool finished;
};

// Searches until the time has passed, or `matches` is full. Without `matches` it only counts.
RowSearchStep advance(cpu::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds);
RowSearchStep advance(cuda::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds);

namespace timelines {

struct Crew {
  int64_t walkers;
  int32_t most_roots_at_once, steps;
};

// `device.sift(sieve, marks)` marks the roots, `device.walk(count, walk)` gives each walker its turn, and
// `device.each(count, step)` runs a step.
template <class Device>
RowSearchStep advance_with(Context& context, const Device& device, Crew crew, RowSearch& search,
                           const Array<int32_t>& matches, int64_t milliseconds) {
  constexpr int64_t kMostHelpers = 256;
  if (!search.walkers) {
    if (search.round.anchor < 0) {
      search.marks = context.zeros<uint32_t>(divide_up<int64_t>(search.sieve.rows, 32));
      device.sift(search.sieve, search.marks.data());
    }
    search.walkers = context.zeros<Walker>(search.ordered ? 1 : crew.walkers);
    search.busy = context.allocate<int32_t>(search.walkers.size());
    search.idle = context.allocate<int32_t>(search.walkers.size());
  }
  const Array<Counters> shared = context.allocate<Counters>(1);
  Round round = search.round;
  round.marks = search.marks.data();
  round.counters = shared.data();
  round.roots_at_once =
      static_cast<int32_t>(std::clamp<int64_t>(round.roots / crew.walkers / 2, 1, crew.most_roots_at_once));
  round.matches = matches.data();
  round.capacity = matches ? matches.size() / search.width : INT64_MAX;

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
  Counters counters{};
  bool finished = false;
  do {
    // Work is shared between rounds, which can be long while many roots are left. Without any time they are
    // as short as can be, which lets small graphs test the sharing.
    const bool has_many_roots = round.roots - search.next_root > 8 * crew.walkers;
    round.steps = milliseconds == 0 ? 4 : has_many_roots ? 4 * crew.steps : crew.steps;
    counters = {search.next_root, counters.found, 0, 0, 0};
    context.upload_bytes(shared.data(), &counters, sizeof counters);
    device.walk(search.walkers.size(),
                Walk{round, search.walkers.data(), search.busy.data(), search.idle.data()});
    context.download_bytes(&counters, shared.data(), sizeof counters);
    search.next_root = std::min(counters.next_root, round.roots);
    if (search.next_root < round.roots) continue;
    finished = counters.busy == 0;
    if (!finished && counters.idle > 0)
      device.each(counters.busy,
                  Share{shared.data(), search.walkers.data(), search.busy.data(), search.idle.data(),
                        std::min(divide_up(counters.idle, counters.busy), kMostHelpers)});
  } while (!finished && counters.found < round.capacity && std::chrono::steady_clock::now() < deadline);
  const auto begun =
      static_cast<double>(std::max<int64_t>(search.next_root - counters.busy * round.roots_at_once, 0));
  return {std::min(counters.found, round.capacity), finished ? 1 : begun / static_cast<double>(round.roots),
          finished};
}

}  // namespace timelines
}  // namespace weft

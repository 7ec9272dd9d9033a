// How the walkers of a search take turns and share their work.
#pragma once

#include "core/timelines/walker.h"

namespace weft::timelines {

// The walkers of a round. When its turn ends, each is listed as busy or as idle.
struct Walk {
  Round round;
  Walker* walkers;
  int32_t *busy, *idle;

  WEFT_SHARED bool has_work(int64_t at) const {
    return walkers[at].is_busy() || load_shared(&round.counters->next_root) < round.roots;
  }

  WEFT_SHARED void end_turn(int64_t at, const Turn& turn) const {
    if (turn.found > 0) add_shared(&round.counters->found, turn.found);
    if (walkers[at].is_busy())
      busy[add_shared(&round.counters->busy, 1)] = static_cast<int32_t>(at);
    else
      idle[add_shared(&round.counters->idle, 1)] = static_cast<int32_t>(at);
  }
};

// The step by which each busy walker deals its roots or else its shallowest rows, which hold the most work,
// to idle ones.
struct Share {
  Counters* counters;
  Walker* walkers;
  const int32_t *busy, *idle;
  int64_t most_helpers;

  WEFT_SHARED void operator()(int64_t at) const {
    Walker& walker = walkers[busy[at]];
    int kept = 0;
    const auto dealt_of = [&](Walker& one) -> Range& {
      return kept == 0 ? one.roots : one.frames[kept - 1].rows;
    };
    while (kept <= walker.depth && dealt_of(walker).length() <= 0) ++kept;
    if (kept > walker.depth) return;
    const Range dealt = dealt_of(walker);
    const int64_t wanted = dealt.length() < most_helpers ? dealt.length() : most_helpers;
    const int64_t first = add_shared(&counters->claimed, wanted);
    const int64_t helpers = first + wanted < counters->idle ? wanted : counters->idle - first;
    for (int64_t part = 0; part < helpers; ++part) {
      Walker& helper = walkers[idle[first + part]];
      helper.take_over(walker, kept);
      dealt_of(helper) = {dealt.begin + dealt.length() * (part + 1) / (helpers + 1),
                          dealt.begin + dealt.length() * (part + 2) / (helpers + 1)};
    }
    if (helpers > 0) dealt_of(walker).end = dealt.begin + dealt.length() / (helpers + 1);
  }
};

}  // namespace weft::timelines

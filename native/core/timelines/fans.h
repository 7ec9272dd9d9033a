// Accounts that deal with many others in one window of time. A *leg* is one row between the account and a
// member, or for scatter-gather two: into the member, and later out of it. A leg lies in the windows that
// start from (its last time − the width) to its first time, so one sweep over those starts finds the fullest
// window.
#pragma once

#include "core/counting/schedule.h"
#include "core/thread_pool.h"
#include "core/timelines/timelines.h"

namespace weft::timelines {

enum class FanKind { in, out, scatter_gather };

struct FanSearch {
  FanKind kind;
  double within;
  int32_t least_members;
  OnProgress on_progress;
};

// For each group, in order of its ends: its source and its sink (−1 if it has none), how many members and
// rows its fullest window has, and those rows. The timelines are on the host, with times, and have the way
// that is needed.
Array<int32_t> find_fans(ThreadPool& pool, const Timelines& timelines, const FanSearch& search);

}  // namespace weft::timelines

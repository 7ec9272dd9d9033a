// The sums from which electron/analyses/mining/triads/census.ts makes the triad census. A pair of vertices
// u, v has the bit 1 for an arc u→v, and the bit 2 for v→u.
#pragma once

#include <array>

#include "core/counting/schedule.h"
#include "core/views/group_rows.h"

namespace weft {

struct TriadSums {
  // By the pair's bits, from each of its ends.
  std::array<uint64_t, 4> pairs{};
  // The paths v, u, w, closed or not, at 4·(u, v) + (u, w). Each is counted once, with the lesser bits first.
  std::array<uint64_t, 16> wedges{};
  // At 16·(u, v) + 4·(u, w) + (v, w). Each is counted once, in some order of its vertices.
  std::array<uint64_t, 64> triangles{};
};

// Self-loops and repeats take no part.
TriadSums sum_triads(ThreadPool& pool, const PairList& arcs, const OnProgress& on_progress);

}  // namespace weft

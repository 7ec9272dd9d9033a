// The kernels of a search from many batches of sources at once. A warp takes one visit, and its lanes are the
// 32 sources of that visit's batch. They look at 32 arcs together, and then follow only those that matter.
#pragma once

#include "core/ops/path_sums.h"
#include "core/paths/lengths.h"
#include "cuda/launch.cuh"

namespace weft::cuda::searches {

// A place is batch × vertices + vertex, and a cell is place × 32 + lane.
struct Visit {
  uint32_t place, lanes;
};

struct Arcs {
  const int64_t* offsets;
  const int32_t* indices;
  // Null for hops.
  const double* lengths;
};

struct Counters {
  // Where the lists of visits and of reached places end.
  uint32_t visits, reached;
  uint32_t overflowed;
};

struct Search {
  uint32_t vertices;
  Arcs outgoing, incoming;
  Visit* visits;
  Counters* counters;
  // For each place: the lanes that have reached it, and those that reach it in the level being made.
  uint32_t *seen, *fresh;
  // By hops: for each place, its last visit at an even level and at an odd one, as the level and the lanes.
  uint2* stamps;
  // For each cell. With lengths, a count of paths is first the predecessors that the cell still waits for. On
  // the way back it becomes (1 + dependency) / paths.
  double *paths, *distances;
  // For each vertex.
  double *sums, *squares;
};

struct Range {
  uint32_t begin, end;
};

// What one warp works on.
struct Visitor {
  const Search& search;
  uint32_t at, place, lanes, vertex;

  __device__ Visitor(const Search& whole, uint32_t number)
      : search(whole),
        at(number),
        place(whole.visits[number].place),
        lanes(whole.visits[number].lanes),
        vertex(place % whole.vertices) {}

  __device__ static int64_t cell_of(uint32_t some_place) { return int64_t{some_place} * kWarp + lane_id(); }
  __device__ static bool has(uint32_t some_lanes) { return some_lanes >> lane_id() & 1; }
  __device__ int64_t cell() const { return cell_of(place); }
  __device__ uint32_t place_of(const Arcs& arcs, int64_t arc) const {
    return place - vertex + arcs.indices[arc];
  }

  // For one thread to call. The first to offer a place lists it.
  __device__ void offer(uint32_t other, uint32_t offered) const {
    if ((offered & ~search.fresh[other]) != 0 && atomicOr(&search.fresh[other], offered) == 0)
      search.visits[atomicAdd(&search.counters->visits, 1)].place = other;
  }

  // Makes the visit of all the lanes that were offered. Returns those that had reached the place before.
  __device__ uint32_t accept() {
    lanes = search.fresh[place];
    const uint32_t before = search.seen[place];
    __syncwarp();
    if (lane_id() == 0)
      search.visits[at].lanes = lanes, search.fresh[place] = 0, search.seen[place] = before | lanes;
    return before;
  }

  // Offers each successor to the lanes for which `wins(its cell, the arc's length)`.
  template <class Wins>
  __device__ void offer_where(Wins&& wins) const {
    const Arcs& arcs = search.outgoing;
    for (int64_t arc = arcs.offsets[vertex]; arc < arcs.offsets[vertex + 1]; ++arc) {
      const uint32_t other = place_of(arcs, arc);
      const uint32_t winners =
          __ballot_sync(kAllLanes, has(lanes) && wins(cell_of(other), arcs.lengths[arc]));
      if (lane_id() == 0) offer(other, winners);
    }
  }

  // Sums `paths` over the neighbours that were visited at `level`, each lane for its own source.
  __device__ double sum_at_level(const Arcs& arcs, uint32_t level) const {
    constexpr int kInFlight = 4;
    double sum = 0;
    for (int64_t first = arcs.offsets[vertex], last = arcs.offsets[vertex + 1]; first < last;
         first += kWarp) {
      uint32_t other = 0, common = 0;
      if (first + lane_id() < last) {
        other = place_of(arcs, first + lane_id());
        const uint2 stamp = search.stamps[2 * other + level % 2];
        common = stamp.x == level ? stamp.y & lanes : 0;
      }
      for (uint32_t left = __ballot_sync(kAllLanes, common != 0); left != 0;) {
        double terms[kInFlight];
#pragma unroll
        for (int turn = 0; turn < kInFlight; ++turn, left &= left - 1) {
          const int from = (__ffs(left) - 1) & (kWarp - 1);
          const uint32_t its_place = __shfl_sync(kAllLanes, other, from);
          const uint32_t its_lanes = __shfl_sync(kAllLanes, common, from);
          terms[turn] = left != 0 && has(its_lanes) ? search.paths[cell_of(its_place)] : 0;
        }
#pragma unroll
        for (const double term : terms) sum += term;
      }
    }
    return sum;
  }

  // Sums `term(cell)` over the lane's successors on shortest paths, or over its predecessors.
  template <bool onward, class Term>
  __device__ double sum_where_tight(Term&& term) const {
    if (!has(lanes)) return 0;
    const Arcs& arcs = onward ? search.outgoing : search.incoming;
    const double own = search.distances[cell()];
    double sum = 0;
#pragma unroll 4
    for (int64_t arc = arcs.offsets[vertex]; arc < arcs.offsets[vertex + 1]; ++arc) {
      const int64_t other = cell_of(place_of(arcs, arc));
      const double its = search.distances[other];
      if (paths::is_tight(onward ? own : its, arcs.lengths[arc], onward ? its : own)) sum += term(other);
    }
    return sum;
  }

  template <bool onward>
  __device__ double sum_of_paths(uint32_t level) const {
    if (search.distances) return sum_where_tight<onward>([&](int64_t other) { return search.paths[other]; });
    const double sum =
        onward ? sum_at_level(search.outgoing, level + 1) : sum_at_level(search.incoming, level - 1);
    if (lane_id() == 0) search.stamps[2 * place + level % 2] = {level, lanes};
    return sum;
  }

  __device__ void add_to_totals(double term) const {
    const double own = has(lanes) ? term : 0, sum = warp_sum(own), squares = warp_sum(own * own);
    if (lane_id() == 0 && sum > 0)
      atomicAdd(&search.sums[vertex], sum), atomicAdd(&search.squares[vertex], squares);
  }
};

template <class Step>
__global__ void __launch_bounds__(128) visit_all(Search search, Range range, Step step) {
  const int64_t at = range.begin + global_thread() / kWarp;
  if (at >= range.end) return;
  Visitor visitor(search, static_cast<uint32_t>(at));
  step(visitor, search);
}

// Lists each source as a visit of its own, at distance 0.
__global__ void start_searches(Search search, const int32_t* sources, Range range) {
  const auto at = static_cast<uint32_t>(global_thread());
  if (at >= range.end - range.begin) return;
  const uint32_t place = at / kWarp * search.vertices + sources[at], lanes = 1u << at % kWarp;
  search.visits[range.begin + at] = {place, lanes};
  search.fresh[place] = lanes;
  if (search.distances) search.distances[Visitor::cell_of(place)] = 0;
  if (search.paths) search.paths[Visitor::cell_of(place)] = 1;
  if (search.stamps) search.stamps[2 * place] = {0, lanes};
}

// Bellman and Ford's method: a lane goes on from wherever its distance fell.
struct Shorten {
  __device__ void operator()(Visitor& visitor, const Search& search) const {
    const double own = search.distances[visitor.cell()];
    visitor.offer_where([&](int64_t other, double length) {
      const double further = paths::extended(own, length);
      // Doubles that are not negative are in the order of their bits.
      const auto bits = static_cast<unsigned long long>(__double_as_longlong(further));
      return further < search.distances[other] &&
             bits < atomicMin(reinterpret_cast<unsigned long long*>(search.distances + other), bits);
    });
  }
};

struct ListReached {
  __device__ void operator()(Visitor& visitor, const Search& search) const {
    if (visitor.accept() == 0 && lane_id() == 0)
      search.visits[atomicAdd(&search.counters->reached, 1)].place = visitor.place;
  }
};

// Once the distances are final. It adds the terms of closeness, or counts what each cell waits for.
struct Measured {
  __device__ void operator()(Visitor& visitor, const Search& search) const {
    visitor.lanes = search.seen[visitor.place];
    const double distance = search.distances[visitor.cell()];
    if (search.paths)
      search.paths[visitor.cell()] = visitor.sum_where_tight<false>([](int64_t) { return 1.0; });
    else
      visitor.add_to_totals(distance > 0 ? 1 / distance : 0);
  }
};

// With lengths, a level is the cells whose predecessors are all in the levels before.
struct Expand {
  __device__ void operator()(Visitor& visitor, const Search& search) const {
    if (search.distances) {
      const double own = search.distances[visitor.cell()];
      return visitor.offer_where([&](int64_t other, double length) {
        return paths::is_tight(own, length, search.distances[other]) &&
               atomicAdd(&search.paths[other], -1.0) == 1;
      });
    }
    const Arcs& arcs = search.outgoing;
    for (int64_t arc = arcs.offsets[visitor.vertex] + lane_id(); arc < arcs.offsets[visitor.vertex + 1];
         arc += kWarp) {
      const uint32_t other = visitor.place_of(arcs, arc), unseen = visitor.lanes & ~search.seen[other];
      if (unseen != 0) visitor.offer(other, unseen);
    }
  }
};

struct Arrive {
  uint32_t level;

  __device__ void operator()(Visitor& visitor, const Search& search) const {
    visitor.accept();
    if (level == 0) return;
    if (!search.paths) return visitor.add_to_totals(1.0 / level);
    const double count = visitor.sum_of_paths<false>(level);
    if (!visitor.has(visitor.lanes)) return;
    search.paths[visitor.cell()] = count;
    if (count > paths::kMostPaths) search.counters->overflowed = 1;
  }
};

struct Return {
  uint32_t level;

  __device__ void operator()(Visitor& visitor, const Search& search) const {
    const double onward = visitor.sum_of_paths<true>(level);
    double count = 0;
    if (visitor.has(visitor.lanes)) {
      count = search.paths[visitor.cell()];
      search.paths[visitor.cell()] = 1 / count + onward;
    }
    visitor.add_to_totals(count * onward);
  }
};

// Leaves a place as it was before the search.
struct Forget {
  __device__ void operator()(Visitor& visitor, const Search& search) const {
    if (search.distances) search.distances[visitor.cell()] = HUGE_VAL;
    if (lane_id() == 0) search.seen[visitor.place] = 0;
    if (search.stamps && lane_id() < 2) search.stamps[2 * visitor.place + lane_id()] = {0, 0};
  }
};

}  // namespace weft::cuda::searches

// Nearly every step of the search waits for memory twice: for where a new vertex's rows are, and for the
// rows. So a thread moves a band of walkers in step, and asks for what they all need before any of them uses
// it.
#include "core/ops/search_rows.h"

#include "core/prefetch.h"
#include "cpu/on_threads.h"
#include "cpu/simd/sift_rows.h"
#include "cpu/simd_ranges.h"

namespace weft {
namespace {

using namespace timelines;

constexpr int kBand = 32;

// Whether `test(edge, lists, vertex)` holds for each edge that is still to be found at this step of the path.
template <class Test>
bool all_open_edges(const Query& query, const Walker& walker, const Frame& frame, int step, Test&& test) {
  const int near = walker.path[step];
  for (int at = 0; at < query.degrees[near]; ++at) {
    const int edge = query.edges_at[near][at];
    if (!(frame.filled & edge_bit(edge)) &&
        !test(edge, query.lists[query.edges[edge].way_at(near)], walker.held[near]))
      return false;
  }
  return true;
}

// The same for the vertices that the walker has yet to read: the newest, or both ends of a root.
template <class Test>
bool all_fresh_edges(const Query& query, const Walker& walker, const Frame& frame, Test&& test) {
  return all_open_edges(query, walker, frame, frame.path_length - 1, test) &&
         (walker.depth > 1 || all_open_edges(query, walker, frame, 0, test));
}

void fetch_heads(const Round& round, Walker& walker, const Frame& frame) {
  const Query& query = *round.query;
  all_fresh_edges(query, walker, frame, [](int, const Lists& lists, int32_t vertex) {
    prefetch(lists.heads + vertex);
    prefetch(lists.heads + vertex + 1);
    return true;
  });
  if (walker.depth > 1 || round.anchor >= 0 || !walker.seek_root(round)) return;
  const Lists& roots = query.lists[walker.frames[0].way];
  prefetch(roots.entries + walker.roots.begin);
  prefetch(roots.heads + walker.centre + 4);
}

// False if the heads show that an edge has none.
bool fetch_rows(const Query& query, const Walker& walker, const Frame& frame) {
  return all_fresh_edges(query, walker, frame, [&](int edge, const Lists& lists, int32_t vertex) {
    const uint64_t eras = walker.period_of(query, edge, frame).eras(query.clock);
    if (!(lists.heads[vertex].eras & eras)) return false;
    lists.prefetch_around(vertex, eras);
    return true;
  });
}

void walk_band(const Walk& walk, int64_t first, int64_t end) {
  struct Member {
    int64_t at;
    Turn turn;
    bool goes_on;
  };
  const Query& query = *walk.round.query;
  Member band[kBand];
  int size = 0;
  for (int64_t at = first; at < end; ++at) {
    if (walk.has_work(at))
      band[size++] = {at, {}, false};
    else
      walk.end_turn(at, {});
  }
  while (size > 0) {
    for (int place = 0; place < size;) {
      Member& member = band[place];
      if (walk.walkers[member.at].reach(walk.round, member.turn)) {
        fetch_heads(walk.round, walk.walkers[member.at], member.turn.next);
        ++place;
      } else {
        walk.end_turn(member.at, member.turn);
        member = band[--size];
      }
    }
    for (Member& member : std::span(band, size))
      member.goes_on = fetch_rows(query, walk.walkers[member.at], member.turn.next);
    for (Member& member : std::span(band, size))
      if (member.goes_on) walk.walkers[member.at].descend(walk.round, member.turn);
  }
}

struct WalkOnThreads : cpu::OnThreads {
  void sift(const Sieve& sieve, uint32_t* marks) const {
    for_simd_ranges(context, sieve.rows, 1 << 14, [&](auto isa, int64_t begin, int64_t end, int) {
      cpu::sift_rows<isa()>(sieve, begin, end, marks);
    });
  }

  void walk(int64_t count, const Walk& walk) const {
    context.pool().for_ranges(count, kBand,
                              [&](int64_t begin, int64_t end, int) { walk_band(walk, begin, end); });
  }
};

}  // namespace

RowSearchStep advance(cpu::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds) {
  const Crew crew{.walkers = kBand * context.pool().size(), .most_roots_at_once = 1 << 13, .steps = 1 << 11};
  return advance_with(context, WalkOnThreads{{context}}, crew, search, matches, milliseconds);
}

}  // namespace weft

// Nearly every step of the search waits for memory twice: for where a new vertex's rows are, and for the
// rows. So a thread moves a band of walkers in step, and asks for what they all need before any of them uses
// it.
#include "core/ops/search_rows.h"

#include "core/prefetch.h"
#include "cpu/on_threads.h"

namespace weft {
namespace {

using namespace timelines;

constexpr int kBand = 16;

// The lists in which the walker is about to look up its newest vertex, as a bit for each way.
int ways_ahead(const Query& query, int newest, uint32_t filled) {
  int ways = 0;
  for (int at = 0; at < query.degrees[newest]; ++at) {
    const Edge& edge = query.edges[query.edges_at[newest][at]];
    if (!(filled & slot_bit(edge.opposite(newest)))) ways |= 1 << edge.way_at(newest);
  }
  return ways;
}

void walk_band(const Walk& walk, int64_t first, int64_t end) {
  struct Member {
    int64_t at;
    Turn turn;
    int32_t vertex, ways;
  };
  const Query& query = *walk.round.query;
  Member band[kBand];
  int size = 0;
  for (int64_t at = first; at < end; ++at) {
    if (walk.has_work(at))
      band[size++] = {at, {}, 0, 0};
    else
      walk.end_turn(at, {});
  }
  while (size > 0) {
    for (int place = 0; place < size;) {
      Member& member = band[place];
      Walker& walker = walk.walkers[member.at];
      if (!walker.reach(walk.round, member.turn)) {
        walk.end_turn(member.at, member.turn);
        member = band[--size];
        continue;
      }
      const int newest = walker.path[member.turn.next.path_length - 1];
      member.vertex = walker.held[newest];
      member.ways = ways_ahead(query, newest, member.turn.next.filled);
      for (int way = 0; way < kWays; ++way)
        if (member.ways >> way & 1) prefetch(query.lists[way].offsets + member.vertex);
      ++place;
    }
    for (const Member& member : std::span(band, size)) {
      for (int way = 0; way < kWays; ++way) {
        if (!(member.ways >> way & 1)) continue;
        const Range rows = query.lists[way].of(member.vertex);
        for (int part = 0; part <= 3; ++part)
          prefetch(query.lists[way].entries + rows.begin + (rows.length() - 1) * part / 3);
      }
    }
    for (const Member& member : std::span(band, size))
      walk.walkers[member.at].descend(query, member.turn.next);
  }
}

struct WalkOnThreads : cpu::OnThreads {
  void walk(int64_t count, const Walk& walk) const {
    context.pool().for_ranges(count, kBand,
                              [&](int64_t begin, int64_t end, int) { walk_band(walk, begin, end); });
  }
};

}  // namespace

RowSearchStep advance(cpu::Context& context, RowSearch& search, const Array<int32_t>& matches,
                      int64_t milliseconds) {
  const Crew crew{.walkers = 2 * kBand * context.pool().size(), .roots_at_once = 64, .steps = 1 << 12};
  return advance_with(context, WalkOnThreads{{context}}, crew, search, matches, milliseconds);
}

}  // namespace weft

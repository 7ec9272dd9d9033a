// The depth-first search over rows, for one CPU thread or one GPU thread. It has no plan: at each depth it
// takes the edge with the fewest rows left in its period, so it meets a cycle from both ends, steps around
// hubs, and turns back as soon as any edge has none. Its whole state is plain data, so it can stop after any
// step, and hand part of its work to an idle walker.
#pragma once

#include "core/atomic.h"
#include "core/timelines/query.h"

namespace weft::timelines {

struct Counters {
  int64_t next_root, found, busy, idle, claimed;
};

// One round of a search.
struct Round {
  const Query* query;
  Counters* counters;
  // A root is a row of the root edge's lists, with a bit that says whether it passed the sieve. With an
  // anchor it is a slot for that vertex.
  int64_t roots;
  const uint32_t* marks;
  int32_t anchor, roots_at_once, steps;
  // Optional. Each match is its vertices and then its rows.
  int32_t* matches;
  int64_t capacity;
};

// The rows still to be tried for one edge.
struct Frame {
  Range rows;
  double first, last;
  uint32_t filled;
  int8_t edge, far, way, path_length;
};

// What a walker has done in this round.
struct Turn {
  Frame next;
  int32_t steps;
  int64_t found;
};

struct Position {
  // Those that it has claimed and not yet begun. None of them, and no later one, is listed before `centre`.
  Range roots;
  int32_t centre, depth;
  int32_t held[kSlots];
  // The filled vertices, in the order of their filling.
  int8_t path[kMostVertices];
};

// All zeros is an idle walker.
struct Walker : Position {
  double times[kMostEdges];
  Frame frames[kMostEdges];

  WEFT_SHARED bool is_busy() const { return depth > 0 || roots.begin < roots.end; }

  // Copies another's state down to a depth. Most of a walker is frames that it does not use.
  WEFT_SHARED void take_over(const Walker& other, int levels) {
    static_cast<Position&>(*this) = other;
    depth = levels;
    for (int level = 0; level < levels; ++level) {
      frames[level] = other.frames[level];
      times[other.frames[level].edge] = other.times[other.frames[level].edge];
    }
  }

  WEFT_SHARED Period period_of(const Query& query, int edge, const Frame& frame) const {
    Period period{-kNever, kNever, frame.first, frame.last, query.within};
    if (!query.in_order) return period;
    for (int other = 0; other < edge; ++other)
      if (frame.filled & edge_bit(other)) period.after = times[other];
    for (int other = query.edge_count - 1; other > edge; --other)
      if (frame.filled & edge_bit(other)) period.before = times[other];
    return period;
  }

  // What the heads of the older vertices say of the newest. They are in the cache, and its own are not.
  WEFT_SHARED bool may_close(const Query& query, const Frame& frame) const {
    const int newest = path[frame.path_length - 1];
    for (int at = 0; at < query.degrees[newest]; ++at) {
      const int edge = query.edges_at[newest][at], far = query.edges[edge].opposite(newest);
      if ((frame.filled & (edge_bit(edge) | slot_bit(far))) == slot_bit(far) &&
          !query.lists[query.edges[edge].way_at(far)].heads[held[far]].may_lead_to(held[newest]))
        return false;
    }
    return true;
  }

  // The older vertices are asked first: their rows are in the cache, and often settle the matter.
  WEFT_SHARED bool choose_edge(const Query& query, Frame& frame) const {
    // A row that must close a cycle is refused at a glance, where one that adds a vertex starts a search.
    constexpr int kCostOfAdding = 16;
    int64_t least = INT64_MAX;
    for (int step = 0; step < frame.path_length; ++step) {
      const int near = path[step];
      for (int at = 0; at < query.degrees[near]; ++at) {
        const int edge = query.edges_at[near][at];
        if (frame.filled & edge_bit(edge)) continue;
        const int far = query.edges[edge].opposite(near);
        const bool closes = frame.filled & slot_bit(far);
        const Way way = query.edges[edge].way_at(near);
        const Range rows =
            query.rows_at(way, held[near], closes ? held[far] : -1, period_of(query, edge, frame));
        if (rows.length() == 0) return false;
        const int64_t cost = rows.length() * (closes ? 1 : kCostOfAdding);
        if (cost >= least) continue;
        least = cost;
        frame.rows = rows;
        frame.edge = static_cast<int8_t>(edge);
        frame.far = static_cast<int8_t>(far);
        frame.way = static_cast<int8_t>(way);
        if (closes && cost <= kCostOfAdding) return true;
      }
    }
    return true;
  }

  // Counts the rows of a last edge that has no test to pass: those that lead to the vertex it closes on, or
  // all but those that lead to a held one. The latter are sought from their other end where that is shorter,
  // so that a hub's rows are not read. False if there is too much to read in one step.
  WEFT_SHARED bool count_last(const Query& query, const Frame& frame, Turn& turn) const {
    constexpr int kFew = 16, kMostRead = 1 << 12;
    const Edge& edge = query.edges[frame.edge];
    const int32_t near = held[edge.opposite(frame.far)];
    const bool closes = frame.filled & slot_bit(frame.far);
    int64_t to_held = 0;
    for (int step = 0; step < frame.path_length; ++step) {
      int32_t other = held[path[step]];
      if (other == near || (closes && path[step] != frame.far) ||
          !query.lists[frame.way].heads[near].may_lead_to(other))
        continue;
      Range rows = frame.rows;
      const Entry* entries = query.lists[frame.way].entries;
      if (!closes && rows.length() > kFew) {
        const Way way = edge.way_at(frame.far);
        const Range back = query.rows_at(way, other, near, period_of(query, frame.edge, frame));
        if (back.length() < rows.length()) rows = back, entries = query.lists[way].entries, other = near;
      }
      if (rows.length() > kMostRead) return false;
      for (int64_t at = rows.begin; at < rows.end; ++at) to_held += entries[at].other == other;
      turn.steps += static_cast<int32_t>(rows.length() / kFew);
    }
    turn.found += closes ? to_held : frame.rows.length() - to_held;
    return true;
  }

  WEFT_SHARED void descend(const Round& round, Turn& turn) {
    const Query& query = *round.query;
    Frame& frame = frames[depth] = turn.next;
    if (!choose_edge(query, frame)) return;
    const uint32_t added = edge_bit(frame.edge) | (slot_bit(frame.far) & ~frame.filled);
    const bool is_plain = !round.matches && query.parallels == Parallels::each && query.rival_count == 0;
    if (!(depth + 1 == query.edge_count && is_plain && !(added & query.tested) &&
          count_last(query, frame, turn)))
      ++depth;
  }

  // False when there is none left.
  WEFT_SHARED bool claim_roots(const Round& round) {
    const int64_t first = add_shared(&round.counters->next_root, round.roots_at_once);
    if (first >= round.roots) return false;
    roots.begin = first;
    roots.end = first + round.roots_at_once < round.roots ? first + round.roots_at_once : round.roots;
    return true;
  }

  // Whether the vertex may stand there. If so, `frame` is the partial match of it alone.
  WEFT_SHARED bool begin_at(const Query& query, int slot, int32_t vertex, Frame& frame) {
    held[slot] = vertex;
    path[0] = static_cast<int8_t>(slot);
    frame = {{}, kNever, -kNever, slot_bit(slot), 0, 0, 0, 1};
    return !(frame.filled & query.tested) || query.passes(held, frame.filled, frame.filled);
  }

  // Moves on to the next marked root that it has claimed, if there is one.
  WEFT_SHARED bool seek_root(const Round& round) {
    uint32_t marks = 0;
    while (roots.begin < roots.end && !(marks = round.marks[roots.begin / 32] >> roots.begin % 32))
      roots.begin += 32 - roots.begin % 32;
    if (marks) roots.begin += lowest_one(marks);
    return roots.begin < roots.end;
  }

  // Makes the first frame of its next root.
  WEFT_SHARED bool take_root(const Round& round) {
    if (!seek_root(round)) return false;
    const Query& query = *round.query;
    const Edge& edge = query.edges[query.root.edge];
    const Way way = edge.way_at(query.root.centre);
    const int64_t at = roots.begin++;
    centre = query.lists[way].owner_of(at, centre, query.graph_vertices);
    Frame& frame = frames[0];
    if (!begin_at(query, query.root.centre, centre, frame)) return false;
    frame.rows = {at, at + 1};
    frame.edge = static_cast<int8_t>(query.root.edge);
    frame.far = static_cast<int8_t>(edge.opposite(query.root.centre));
    frame.way = static_cast<int8_t>(way);
    depth = 1;
    return true;
  }

  // A ring is followed on from its first edge and back from its last. Of the rows between two vertices, one
  // is enough: that which leaves the most time for the edges still to be found.
  WEFT_SHARED bool leaves_most_time(const Query& query) const {
    const Frame& frame = frames[depth - 1];
    if (query.parallels != Parallels::earliest || frame.edge == 0) return true;
    const bool goes_on = frame.filled & edge_bit(frame.edge - 1);
    const Entry best =
        query.outermost_row(query.edges[frame.edge], held, period_of(query, frame.edge, frame), goes_on);
    return best.row == held[kMostVertices + frame.edge];
  }

  // Tries the next row of the deepest frame. If it fits, `next` is the partial match with it.
  WEFT_SHARED bool take_row(const Query& query, Frame& next) {
    Frame& frame = frames[depth - 1];
    const Entry* entries = query.lists[frame.way].entries;
    const bool closes = frame.filled & slot_bit(frame.far);
    if (closes) {
      constexpr int kMostSkipped = 32;
      const int64_t end =
          frame.rows.length() > kMostSkipped ? frame.rows.begin + kMostSkipped : frame.rows.end;
      int64_t at = frame.rows.begin;
      while (at < end && entries[at].other != held[frame.far]) ++at;
      frame.rows.begin = at;
      if (at == end) return false;
    }
    const Entry entry = entries[frame.rows.begin++];
    next = frame;
    if (!closes) {
      for (int step = 0; step < frame.path_length; ++step)
        if (held[path[step]] == entry.other) return false;
      held[frame.far] = entry.other;
      path[next.path_length++] = frame.far;
    }
    held[kMostVertices + frame.edge] = entry.row;
    times[frame.edge] = entry.time;
    next.filled |= edge_bit(frame.edge) | slot_bit(frame.far);
    next.first = lesser(entry.time, frame.first);
    next.last = greater(entry.time, frame.last);
    const uint32_t added = next.filled ^ frame.filled;
    return (depth == query.edge_count || may_close(query, next)) &&
           (!(added & query.tested) || query.passes(held, next.filled, added)) && leaves_most_time(query);
  }

  // False when there is no room.
  WEFT_SHARED bool list(const Round& round) const {
    const Query& query = *round.query;
    const int64_t place = add_shared(&round.counters->found, 1);
    if (place >= round.capacity) return false;
    int32_t* words = round.matches + place * (query.vertices + query.edge_count);
    for (int vertex = 0; vertex < query.vertices; ++vertex) *words++ = held[vertex];
    for (int edge = 0; edge < query.edge_count; ++edge) words[edge] = held[kMostVertices + edge];
    if (query.parallels != Parallels::earliest) return true;
    double time = times[0];
    for (int edge = 1; edge < query.edge_count; ++edge) {
      const Entry entry = query.outermost_row(query.edges[edge], held, {time}, true);
      words[edge] = entry.row;
      time = entry.time;
    }
    return true;
  }

  // Goes on to the next partial match that needs `descend`. False when its steps, its work or the room have
  // run out.
  WEFT_SHARED bool reach(const Round& round, Turn& turn) {
    const Query& query = *round.query;
    while (turn.steps++ < round.steps) {
      while (depth > 0 && frames[depth - 1].rows.length() == 0) --depth;
      if (depth == 0) {
        if (roots.begin >= roots.end && !claim_roots(round)) return false;
        if (round.anchor >= 0 && begin_at(query, static_cast<int>(roots.begin++), round.anchor, turn.next))
          return true;
        if (round.anchor >= 0 || !take_root(round)) continue;
      }
      if (take_row(query, turn.next)) {
        if (depth < query.edge_count) return true;
        if (query.has_lesser_rival(held)) continue;
        if (!round.matches) {
          ++turn.found;
        } else if (!list(round)) {
          --frames[depth - 1].rows.begin;
          return false;
        }
      }
    }
    return false;
  }
};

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

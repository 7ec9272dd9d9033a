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
  // A root is a vertex of the graph for the first slot or, with an anchor, a slot for that vertex.
  int64_t roots;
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

// All zeros is an idle walker.
struct Walker {
  int32_t depth, root, roots_end;
  int32_t held[kSlots];
  // The filled vertices, in the order of their filling.
  int8_t path[kMostVertices];
  double times[kMostEdges];
  Frame frames[kMostEdges];

  WEFT_SHARED bool is_busy() const { return depth > 0 || root < roots_end; }

  WEFT_SHARED Period period_of(const Query& query, int edge, const Frame& frame) const {
    Period period{-kNever, kNever, frame.first, frame.last, query.within};
    if (!query.in_order) return period;
    for (int other = 0; other < edge; ++other)
      if (frame.filled & edge_bit(other)) period.after = times[other];
    for (int other = query.edge_count - 1; other > edge; --other)
      if (frame.filled & edge_bit(other)) period.before = times[other];
    return period;
  }

  // The older vertices are asked first: their rows are in the cache, and often settle the matter.
  WEFT_SHARED void descend(const Query& query, Frame frame) {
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
        if (rows.length() == 0) return;
        const int64_t cost = rows.length() * (closes ? 1 : kCostOfAdding);
        if (cost >= least) continue;
        least = cost;
        frame.rows = rows;
        frame.edge = static_cast<int8_t>(edge);
        frame.far = static_cast<int8_t>(far);
        frame.way = static_cast<int8_t>(way);
        if (closes && cost <= kCostOfAdding) {
          frames[depth++] = frame;
          return;
        }
      }
    }
    frames[depth++] = frame;
  }

  // False when there is none left.
  WEFT_SHARED bool take_root(const Round& round) {
    if (root == roots_end) {
      const int64_t first = add_shared(&round.counters->next_root, round.roots_at_once);
      if (first >= round.roots) return false;
      root = static_cast<int32_t>(first);
      roots_end = static_cast<int32_t>(first + round.roots_at_once < round.roots ? first + round.roots_at_once
                                                                                 : round.roots);
    }
    const int slot = round.anchor < 0 ? 0 : root;
    held[slot] = round.anchor < 0 ? root : round.anchor;
    path[0] = static_cast<int8_t>(slot);
    ++root;
    return true;
  }

  WEFT_SHARED bool is_earliest(const Query& query, int edge, uint32_t filled) const {
    if (edge == 0 || !(filled & edge_bit(edge - 1)) || !(filled & edge_bit(edge))) return true;
    return query.first_row(query.edges[edge], held, times[edge - 1]) == held[kMostVertices + edge];
  }

  // Tries the next row of the deepest frame. If it fits, `next` is the partial match with it.
  WEFT_SHARED bool take_row(const Query& query, Frame& next) {
    Frame& frame = frames[depth - 1];
    const Entry entry = query.lists[frame.way].entries[frame.rows.begin++];
    const bool closes = frame.filled & slot_bit(frame.far);
    if (closes && entry.other != held[frame.far]) return false;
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
    next.first = entry.time < frame.first ? entry.time : frame.first;
    next.last = entry.time > frame.last ? entry.time : frame.last;
    const uint32_t added = next.filled ^ frame.filled;
    if ((added & query.tested) && !query.passes(held, next.filled, added)) return false;
    return query.parallels != Parallels::earliest ||
           (is_earliest(query, frame.edge, next.filled) && is_earliest(query, frame.edge + 1, next.filled));
  }

  // False when there is no room.
  WEFT_SHARED bool list(const Round& round) const {
    const Query& query = *round.query;
    const int64_t place = add_shared(&round.counters->found, 1);
    if (place >= round.capacity) return false;
    int32_t* words = round.matches + place * (query.vertices + query.edge_count);
    for (int vertex = 0; vertex < query.vertices; ++vertex) *words++ = held[vertex];
    for (int edge = 0; edge < query.edge_count; ++edge) *words++ = held[kMostVertices + edge];
    return true;
  }

  // Goes on to the next partial match that needs `descend`. False when its steps, its work or the room have
  // run out.
  WEFT_SHARED bool reach(const Round& round, Turn& turn) {
    const Query& query = *round.query;
    while (turn.steps++ < round.steps) {
      while (depth > 0 && frames[depth - 1].rows.length() == 0) --depth;
      if (depth == 0) {
        if (!take_root(round)) return false;
        turn.next = {{}, kNever, -kNever, slot_bit(path[0]), 0, 0, 0, 1};
        if (query.passes(held, turn.next.filled, turn.next.filled)) return true;
      } else if (take_row(query, turn.next)) {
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

// The step by which each busy walker deals its shallowest rows, which hold the most work, to idle ones.
struct Share {
  Counters* counters;
  Walker* walkers;
  const int32_t *busy, *idle;
  int64_t most_helpers;

  WEFT_SHARED void operator()(int64_t at) const {
    Walker& walker = walkers[busy[at]];
    int level = 0;
    while (level < walker.depth && walker.frames[level].rows.length() == 0) ++level;
    if (level == walker.depth) return;
    const Range rows = walker.frames[level].rows;
    const int64_t wanted = rows.length() < most_helpers ? rows.length() : most_helpers;
    const int64_t first = add_shared(&counters->claimed, wanted);
    const int64_t helpers = first + wanted < counters->idle ? wanted : counters->idle - first;
    for (int64_t part = 0; part < helpers; ++part) {
      Walker& helper = walkers[idle[first + part]];
      helper = walker;
      helper.depth = level + 1;
      helper.root = helper.roots_end;
      helper.frames[level].rows = {rows.begin + rows.length() * (part + 1) / (helpers + 1),
                                   rows.begin + rows.length() * (part + 2) / (helpers + 1)};
    }
    if (helpers > 0) walker.frames[level].rows.end = rows.begin + rows.length() / (helpers + 1);
  }
};

}  // namespace weft::timelines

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
  // A bit for each slot that is filled, and for each outlook that holds.
  uint32_t filled, looked;
  int8_t edge, far, way, path_length;
};

// The rows that an edge could take at one of its ends when it was first asked, and the hashed bits of where
// they lead. Its period only shrinks from then on, so later questions start from these.
struct Outlook {
  uint32_t begin, end;
  uint64_t others;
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
  Outlook outlooks[2 * kMostEdges];

  WEFT_SHARED bool is_busy() const { return depth > 0 || roots.begin < roots.end; }

  // Copies another's state down to a depth. Most of a walker is frames that it does not use.
  WEFT_SHARED void take_over(const Walker& other, int levels) {
    static_cast<Position&>(*this) = other;
    depth = levels;
    for (int level = 0; level < levels; ++level) {
      frames[level] = other.frames[level];
      times[other.frames[level].edge] = other.times[other.frames[level].edge];
    }
    for (uint32_t left = levels > 0 ? frames[levels - 1].looked : 0; left; left &= left - 1)
      outlooks[lowest_one(left)] = other.outlooks[lowest_one(left)];
  }

  WEFT_SHARED static int outlook_of(const Query& query, int edge, int end) {
    return 2 * edge + (query.edges[edge].to == end);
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

  // What the older vertices say of the newest, which takes no read of its lists.
  WEFT_SHARED bool may_close(const Query& query, const Frame& frame) const {
    const int newest = frame.far;
    for (int at = 0; at < query.degrees[newest]; ++at) {
      const int edge = query.edges_at[newest][at], far = query.edges[edge].opposite(newest);
      const int outlook = outlook_of(query, edge, far);
      if (edge != frame.edge && (frame.looked >> outlook & 1) &&
          !(outlooks[outlook].others & hashed_bit<uint64_t>(held[newest])))
        return false;
    }
    return true;
  }

  WEFT_SHARED Range rows_of(const Query& query, const Frame& frame, int edge, int near, int32_t other) const {
    const Way way = query.edges[edge].way_at(near);
    const Period period = period_of(query, edge, frame);
    const int at = outlook_of(query, edge, near);
    if (!query.timed || !(frame.looked >> at & 1)) return query.rows_at(way, held[near], other, period);
    return period.rows_in(query.lists[way].entries, {outlooks[at].begin, outlooks[at].end});
  }

  // The older vertices are asked first: their rows are in the cache, and often settle the matter.
  WEFT_SHARED bool choose_edge(const Query& query, Frame& frame) {
    // A row that must close a cycle is refused at a glance, where one that adds a vertex starts a search.
    constexpr int kCostOfAdding = 16;
    int64_t least = INT64_MAX;
    uint32_t fresh = 0;
    for (int step = 0; step < frame.path_length; ++step) {
      const int near = path[step];
      for (int at = 0; at < query.degrees[near]; ++at) {
        const int edge = query.edges_at[near][at];
        if (frame.filled & edge_bit(edge)) continue;
        const int far = query.edges[edge].opposite(near);
        const bool closes = frame.filled & slot_bit(far);
        const Way way = query.edges[edge].way_at(near);
        const Range rows = rows_of(query, frame, edge, near, closes ? held[far] : -1);
        if (rows.length() == 0) return false;
        if (const int outlook = outlook_of(query, edge, near); !closes && !(frame.looked >> outlook & 1)) {
          outlooks[outlook] = {static_cast<uint32_t>(rows.begin), static_cast<uint32_t>(rows.end),
                               ~uint64_t{0}};
          fresh |= 1u << outlook;
        }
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
    frame.looked |= fresh;
    for (; fresh; fresh &= fresh - 1)
      if (lowest_one(fresh) / 2 != frame.edge) note_others(query, lowest_one(fresh));
    return true;
  }

  WEFT_SHARED void note_others(const Query& query, int at) {
    constexpr int kMostNoted = 256;
    const Edge& edge = query.edges[at / 2];
    const Entry* entries = query.lists[edge.way_at(at % 2 ? edge.to : edge.from)].entries;
    const Range rows{outlooks[at].begin, outlooks[at].end};
    if (rows.length() > kMostNoted) return;
    uint64_t others = 0;
    for (int64_t row = rows.begin; row < rows.end; ++row) others |= hashed_bit<uint64_t>(entries[row].other);
    outlooks[at].others = others;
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
    frame = {{}, kNever, -kNever, slot_bit(slot), 0, 0, 0, 0, 1};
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
    const Edge& edge = query.edges[frame.edge];
    const Period period = period_of(query, frame.edge, frame);
    // The rows beside it are in the cache, and mostly settle the matter.
    constexpr int kNear = 64;
    const Lists& lists = query.lists[frame.way];
    const Range all = lists.of(held[edge.opposite(frame.far)]);
    for (int64_t at = frame.rows.begin - 1, tried = 0; tried < kNear; ++tried) {
      at += goes_on ? -1 : 1;
      if (at < all.begin || at == all.end) return true;
      const Entry beside = lists.entries[at];
      if (period.is_early(beside.time) || period.is_late(beside.time)) return true;
      if (beside.other == held[frame.far]) return false;
    }
    return query.outermost_row(edge, held, period, goes_on).row == held[kMostVertices + frame.edge];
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
    if (!closes) {
      held[frame.far] = entry.other;
      if (!may_close(query, frame)) return false;
      for (int step = 0; step < frame.path_length; ++step)
        if (held[path[step]] == entry.other) return false;
    }
    next = frame;
    if (!closes) path[next.path_length++] = frame.far;
    held[kMostVertices + frame.edge] = entry.row;
    times[frame.edge] = entry.time;
    next.filled |= edge_bit(frame.edge) | slot_bit(frame.far);
    next.first = lesser(entry.time, frame.first);
    next.last = greater(entry.time, frame.last);
    const uint32_t added = next.filled ^ frame.filled;
    return (!(added & query.tested) || query.passes(held, next.filled, added)) && leaves_most_time(query);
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

}  // namespace weft::timelines
